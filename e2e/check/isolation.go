package check

import (
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// bmcIsolation finds attempts on a BMC whose address no object in the sender's scope holds.
func bmcIsolation(w *world) []Finding {
	carriesLogout := map[uint64]bool{}
	for _, request := range w.Fleet.Requests {
		if request.Op == journal.Logout {
			carriesLogout[request.Conn] = true
		}
	}
	// Requests far outnumber versions, so the versions are sifted once for each sender and BMC.
	type pair struct{ sender, bmc string }
	owned := map[pair][]*version{}

	var offences []journal.Entry
	for _, request := range w.Fleet.Requests {
		if request.Sender == "" {
			continue
		}
		key := pair{request.Sender, request.BMC}
		if _, sifted := owned[key]; !sifted {
			owned[key] = slices.DeleteFunc(slices.Clone(w.holders[request.BMC]), func(v *version) bool {
				return !w.owns(request.Sender, v.scoped())
			})
		}
		grace := w.scenario.Grace
		if request.Op == journal.Logout || request.Op == journal.Connect && carriesLogout[request.Conn] {
			grace = math.MaxInt64
		}
		if !slices.ContainsFunc(owned[key], func(v *version) bool { return w.within(v.possible(), grace, request.Sender, request.Time) }) {
			offences = append(offences, request)
		}
	}
	return summarise(offences, "no object in its scope held that BMC's address")
}

// apiIsolation finds writes to an object outside the writer's scope, or that put one there, if they succeeded or only the fence stopped them.
func apiIsolation(w *world) []Finding {
	var findings []Finding
	reported := map[string]bool{}
	report := func(sender, uid string, finding Finding) {
		if !reported[sender+uid] {
			reported[sender+uid] = true
			findings = append(findings, finding)
		}
	}
	// The reply shows what a write left, even if it changed nothing.
	for _, call := range w.Calls {
		if call.From == "" || !isScoped(call.Resource.Group, call.Resource.Resource) {
			continue
		}
		if call.Fenced {
			report(call.From, call.Resource.Resource+"/"+call.Name, foundAt(call.When.From, "%s; only the fence stopped it", describeCall(call)))
		}
		for _, object := range call.Written {
			if object.Version != 0 && !w.owns(call.From, scopedOf(object)) {
				report(call.From, object.UID, foundAt(call.When.Until, "%s; the object is outside its scope", describeCall(call)))
			}
		}
	}
	// The watch shows what a write found: a foreign object that it deleted, or relabelled into its own scope.
	// It also shows what a write left if the writer hung up before the reply.
	for _, v := range w.versions {
		if kind := v.Object.GroupVersionKind(); v.By == "" || !isScoped(kind.Group, strings.ToLower(kind.Kind)+"s") {
			continue
		}
		var message string
		switch {
		case v.previous != nil && !w.owns(v.By, v.previous.scoped()):
			message = "%s changed or deleted %s at %s; the object was outside its scope"
		case !v.Deleted && !w.owns(v.By, v.scoped()):
			message = "%s wrote %s at %s; the object is outside its scope"
		default:
			continue
		}
		report(v.By, string(v.Object.GetUID()), foundAt(v.When.Until, message, describeSender(v.By), v, v.When.From.Local().Format(clock)))
	}
	return findings
}

func scopedOf(object history.Written) scenario.Scoped {
	return scenario.Scoped{
		Kind: object.Kind, Namespace: object.Namespace, Name: object.Name, Labels: object.Labels, Annotations: object.Annotations,
		Spec: func() (spec map[string]any) {
			_ = json.Unmarshal(object.Spec, &spec) // a kind may have none
			return spec
		},
	}
}

func isScoped(group, resource string) bool {
	return group == v1alpha1.Group || group == "" && (resource == "secrets" || resource == "configmaps")
}
