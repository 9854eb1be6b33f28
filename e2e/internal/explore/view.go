package explore

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// view is the lab as it stands at the end of a history.
type view struct {
	*history.History
	scenario *scenario.Scenario
	bmcs     map[string]scenario.BMCValues
	// objects has the last version of each object of our API, by reference. Those that are gone stay.
	objects map[string]*object
	// machines has the state of each BMC.
	machines map[string]redfishsim.State
}

// object is one version of an object. Its methods accept nil, which stands for none.
type object struct {
	*unstructured.Unstructured
	gone bool
	// order is its place among the history's changes.
	order int
}

func newView(h *history.History, s *scenario.Scenario, bmcs map[string]scenario.BMCValues) *view {
	v := &view{History: h, scenario: s, bmcs: bmcs, objects: map[string]*object{}, machines: map[string]redfishsim.State{}}
	for i, change := range h.Changes {
		if o := (&object{change.Object, change.Deleted, i}); o.GroupVersionKind().Group == v1alpha1.Group {
			v.objects[o.ref()] = o
		}
	}
	for _, state := range h.Fleet.States {
		v.machines[state.BMC] = state.State
	}
	return v
}

// ref names the object as a step does.
func (o *object) ref() string { return path.Join(o.GetKind(), o.GetNamespace(), o.GetName()) }

func (o *object) text(fields ...string) string {
	if o == nil {
		return ""
	}
	value, _, _ := unstructured.NestedString(o.Object, fields...)
	return value
}

func (o *object) has(fields ...string) bool {
	if o == nil {
		return false
	}
	_, found, _ := unstructured.NestedFieldNoCopy(o.Object, fields...)
	return found
}

func (o *object) operation() string {
	return o.text("metadata", "annotations", v1alpha1.OperationAnnotation)
}

// exists reports whether the object is there, and is not being deleted.
func (o *object) exists() bool { return o != nil && !o.gone && o.GetDeletionTimestamp() == nil }

// test says how far the object has come, in the keys of an assertion. It is empty if there is nothing to tell.
func (o *object) test() string {
	if o == nil {
		return ""
	}
	if o.gone {
		return "exists: false"
	}
	var fields []string
	for _, name := range []string{"state", "phase", "powerState"} {
		if value := o.text("status", name); value != "" && (name != "powerState" || o.GetKind() != "BMC") {
			fields = append(fields, name+": "+scalar(value))
		}
	}
	if o.text("status", "effectiveBMCSecretRef", "name") != "" {
		fields = append(fields, "effectiveBMCSecretRef: {}")
	}
	if len(fields) == 0 || o.GetKind() == "ServerBootConfiguration" {
		return ""
	}
	return fmt.Sprintf("match: {status: {%s}}", strings.Join(fields, ", "))
}

// hasNoOperation is the test of an object that is ready for another operation.
const hasNoOperation = "match: {metadata: {annotations: {" + v1alpha1.OperationAnnotation + ": null}}}"

// passes takes a result of [object.test], or hasNoOperation.
func (o *object) passes(test string) bool {
	return o.test() == test || test == hasNoOperation && o.exists() && o.operation() == ""
}

// all returns the objects of some kinds that exist, in the order of their references.
func (v *view) all(kinds ...string) (found []*object) {
	for _, ref := range slices.Sorted(maps.Keys(v.objects)) {
		if o := v.objects[ref]; o.exists() && slices.Contains(kinds, o.GetKind()) {
			found = append(found, o)
		}
	}
	return found
}

func where(objects []*object, test func(*object) bool) []*object {
	return slices.DeleteFunc(objects, func(o *object) bool { return !test(o) })
}

// links are the references that lead from an object towards its machine.
var links = []struct{ field, kind string }{
	{"serverRef", "Server"}, {"unmanagedServerRef", "UnmanagedServer"}, {"bmcRef", "BMC"}, {"BMCRef", "BMC"}, {"endpointRef", "Endpoint"},
}

// machineOf returns the simulated BMC that an object leads to, or led to, or nothing.
func (v *view) machineOf(o *object) string {
	if o == nil {
		return ""
	}
	for _, link := range links {
		if name := o.text("spec", link.field, "name"); name != "" {
			return v.machineOf(v.objects[link.kind+"/"+name])
		}
	}
	port, _, _ := unstructured.NestedInt64(o.Object, "spec", "protocol", "port")
	for name, bmc := range v.bmcs {
		isEnrolled := name == o.GetName() && (o.GetKind() == "BMCSecret" || o.GetKind() == "Endpoint")
		if isEnrolled || bmc.IP == o.text("spec", "access", "ip") && bmc.Port == int(port) {
			return name
		}
	}
	return ""
}

// on returns the objects of some kinds that exist and lead to a machine.
func (v *view) on(bmc string, kinds ...string) []*object {
	return where(v.all(kinds...), func(o *object) bool { return v.machineOf(o) == bmc })
}

// ownerOf returns the first instance whose scope an object is in, or nil.
func (v *view) ownerOf(o *object) *scenario.Instance {
	scoped := scenario.Scoped{
		Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName(), Labels: o.GetLabels(), Annotations: o.GetAnnotations(),
		Spec: func() map[string]any { spec, _ := o.Object["spec"].(map[string]any); return spec },
	}
	if i := slices.IndexFunc(v.scenario.Instances, func(instance scenario.Instance) bool { return instance.Owns(scoped) }); i >= 0 {
		return &v.scenario.Instances[i]
	}
	return nil
}

// marksOf returns the labels and annotations that put an object into an instance's scope. The instance may be nil.
func (v *view) marksOf(instance *scenario.Instance) (labels, annotations map[string]string) {
	if instance == nil {
		return nil, nil
	}
	var entry scenario.FleetEntry
	if i := slices.IndexFunc(v.scenario.Fleet, func(e scenario.FleetEntry) bool { return e.Owner == instance.Name }); i >= 0 && instance.LabelSelector+instance.Expression != "" {
		entry = v.scenario.Fleet[i].Member(0)
	}
	return instance.Marks(entry)
}

// isQuietFor reports whether nothing has been written for a while, counted from some time at the earliest.
func (v *view) isQuietFor(quiet time.Duration, since time.Time) bool {
	last, _ := check.LastWrite(v.History)
	return v.Taken.Sub(last) >= quiet && v.Taken.Sub(since) >= quiet
}

func (v *view) fired(name string) bool { return v.Fleet.Fired[name]+v.Proxy.Fired[name] > 0 }

// replicas counts an instance's processes that run, and those of them that are paused.
func (v *view) replicas(instance string) (running, paused int) {
	for _, process := range v.Processes {
		if history.InstanceOf(process.Sender) == instance && process.Ending == "" {
			running++
			if _, isPaused := process.PausedSince(); isPaused {
				paused++
			}
		}
	}
	return running, paused
}
