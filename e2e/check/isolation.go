package check

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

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
	return append(findings, unscopedTrespasses(w)...)
}

// electionLease is the name of the lease by which metal-operator elects a leader. A watch filter goes before it.
const electionLease = "f26702e4.ironcore.dev"

// unscopedTrespasses finds writes to another shard's Lease, or to its object of any other kind that no scope covers.
// Such an object belongs to the first instance that wrote it, even after a deletion, unless it is named as a shard's lease.
func unscopedTrespasses(w *world) []Finding {
	var findings []Finding
	owners := map[history.ObjectKey]*scenario.Instance{}
	latest := map[history.ObjectKey]history.Written{}
	reported := map[string]bool{}
	for _, call := range w.Calls {
		if isScoped(call.Resource.Group, call.Resource.Resource) {
			continue
		}
		for _, object := range call.Written {
			key := history.ObjectKey{Resource: call.Resource.GroupResource(), Namespace: object.Namespace, Name: object.Name}
			before, writer := latest[key], w.scenario.Instance(history.InstanceOf(call.From))
			latest[key] = object
			if writer == nil || object.Name == "" || object.Removed && isAbandoned(before, call.When.From) {
				continue
			}
			if owners[key] == nil {
				owners[key] = cmp.Or(w.electsBy(key), writer)
			}
			if owner := owners[key]; !isSameShard(owner, writer) && !reported[call.From+object.Name] {
				reported[call.From+object.Name] = true
				findings = append(findings, foundAt(call.When.Until, "%s; the object is instance %s's", describeCall(call), owner.Name))
			}
		}
	}
	return findings
}

// electsBy returns the instance after whose watch filter a Lease is named, or nil.
func (w *world) electsBy(key history.ObjectKey) *scenario.Instance {
	i := slices.IndexFunc(w.scenario.Instances, func(instance scenario.Instance) bool {
		return key.Resource.Resource == "leases" && key.Name == strings.TrimPrefix(instance.WatchFilter+"-"+electionLease, "-") &&
			isSameShard(&instance, &scenario.Instance{WatchFilter: instance.WatchFilter})
	})
	if i < 0 {
		return nil
	}
	return &w.scenario.Instances[i]
}

// isSameShard is true of an old and a new version of one instance, which share a lease.
func isSameShard(a, b *scenario.Instance) bool {
	return a.WatchFilter == b.WatchFilter && a.LabelSelector == b.LabelSelector && a.Expression == b.Expression &&
		reflect.DeepEqual(a.ScopeAnnotation, b.ScopeAnnotation)
}

// isAbandoned reports whether a Lease had run out by some time, and had no holder who might come back to it.
func isAbandoned(object history.Written, at time.Time) bool {
	lease := object.Lease()
	return lease.Holder == "" && !lease.Renewed.IsZero() && at.After(lease.Renewed.Add(lease.Duration))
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
