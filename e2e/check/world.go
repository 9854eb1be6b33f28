package check

import (
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// version is an object from one change to the next.
type version struct {
	history.Change
	// previous and next are the changes around this one, of the same object.
	previous, next *version
	// bmc names the BMC whose address the version holds, if any.
	bmc string
}

// possible is the longest that the version can have been the current one.
func (v *version) possible() history.Span {
	if v.next == nil {
		return history.Span{From: v.When.From}
	}
	return history.Span{From: v.When.From, Until: v.next.When.Until}
}

// certain is the time in which the version surely was the current one.
func (v *version) certain() history.Span {
	if v.next == nil {
		return history.Span{From: v.When.Until}
	}
	return history.Span{From: v.When.Until, Until: v.next.When.From}
}

// last returns the last version, from this one on, of the run for which same is true.
func (v *version) last(same func(*version) bool) *version {
	for v.next != nil && !v.next.Deleted && same(v.next) {
		v = v.next
	}
	return v
}

// first returns the first version, up to this one, of the run for which same is true.
func (v *version) first(same func(*version) bool) *version {
	for v.previous != nil && same(v.previous) {
		v = v.previous
	}
	return v
}

// origin returns the version that created the object.
func (v *version) origin() *version { return v.first(func(*version) bool { return true }) }

// runOf returns the time for which a test may have been true of the object, from this version on.
func (v *version) runOf(test func(*version) bool) history.Span {
	return history.Span{From: v.When.From, Until: v.last(test).possible().Until}
}

// userBegan reports whether someone other than an instance made a test true with this version.
func (v *version) userBegan(test func(*version) bool) bool {
	return v.By == "" && test(v) && (v.previous == nil || !test(v.previous))
}

func (v *version) field(fields ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(v.Object.Object, fields...)
	return value
}

func (v *version) text(fields ...string) string {
	value, _, _ := unstructured.NestedString(v.Object.Object, fields...)
	return value
}

func (v *version) annotation(key string) string { return v.text("metadata", "annotations", key) }

// reference returns the name of the object that a field of the spec refers to, or nothing. The version may be nil.
func (v *version) reference(kind, field string) string {
	if v == nil || v.Deleted || v.text("spec", field, "name") == "" {
		return ""
	}
	return kind + "/" + v.text("spec", field, "namespace") + "/" + v.text("spec", field, "name")
}

func (v *version) String() string { return nameOf(v.Object) }

func nameOf(object *unstructured.Unstructured) string {
	return path.Join(object.GetKind(), object.GetNamespace(), object.GetName())
}

// world is a history, indexed for the invariants.
type world struct {
	*history.History
	scenario *scenario.Scenario

	// versions includes deletions; the other indexes do not.
	versions []*version
	byKind   map[string][]*version
	byName   map[string][]*version
	// holders are the versions that hold the address of a BMC, by that BMC's name.
	holders map[string][]*version
	// statesOf has the states of each BMC, oldest first.
	statesOf map[string][]history.BMCState
	// lastState is each BMC's latest state.
	lastState map[string]history.BMCState
	// replacements are the times at which a machine became another, oldest first.
	replacements map[machine][]replacement
	// gets are the instances' reads of single objects, by sender.
	gets map[string][]history.Call
}

func newWorld(s *scenario.Scenario, h *history.History) *world {
	h = withoutActors(s, h)
	w := &world{
		History: h, scenario: s, statesOf: map[string][]history.BMCState{},
		byKind: map[string][]*version{}, byName: map[string][]*version{}, holders: map[string][]*version{},
		lastState: map[string]history.BMCState{}, gets: map[string][]history.Call{}, replacements: map[machine][]replacement{},
	}
	addresses := newAddressBook(h.Fleet)
	latest := map[string]*version{}
	for _, change := range h.Changes {
		uid := string(change.Object.GetUID())
		v := &version{Change: change, previous: latest[uid]}
		if v.previous != nil {
			v.previous.next = v
		}
		latest[uid] = v
		w.versions = append(w.versions, v)
		if v.Deleted {
			continue
		}
		w.byKind[v.Object.GetKind()] = append(w.byKind[v.Object.GetKind()], v)
		w.byName[v.String()] = append(w.byName[v.String()], v)
		if v.bmc = addresses.heldBy(v); v.bmc != "" {
			w.holders[v.bmc] = append(w.holders[v.bmc], v)
		}
	}
	for _, state := range h.Fleet.States {
		for i, before := range w.lastState[state.BMC].Systems {
			if m := (machine{state.BMC, i}); before.UUID != state.Systems[i].UUID {
				w.replacements[m] = append(w.replacements[m], replacement{state.Time, before.UUID})
			}
		}
		w.lastState[state.BMC], w.statesOf[state.BMC] = state, append(w.statesOf[state.BMC], state)
	}
	for _, call := range h.Calls {
		if call.Verb == "get" && call.From != "" && call.Resource.Group == v1alpha1.Group {
			w.gets[call.From] = append(w.gets[call.From], call)
		}
	}
	return w
}

// isBMC reports whether a holder is the BMC object of that name, or the Endpoint that gives that object its address.
func (w *world) isBMC(holder *version, name string) bool {
	if holder.Object.GetKind() == "Endpoint" {
		return slices.ContainsFunc(w.byName["BMC/"+name], func(v *version) bool { return v.text("spec", "endpointRef", "name") == holder.Object.GetName() })
	}
	return holder.String() == "BMC/"+name
}

// owns reports whether an object is in the declared scope of a sender's instance.
func (w *world) owns(sender string, object scenario.Scoped) bool {
	instance := w.scenario.Instance(history.InstanceOf(sender))
	return instance != nil && instance.Owns(object)
}

func (v *version) scoped() scenario.Scoped {
	object := v.Object
	return scenario.Scoped{
		Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), Labels: object.GetLabels(), Annotations: object.GetAnnotations(),
		Spec: func() map[string]any { spec, _ := object.Object["spec"].(map[string]any); return spec },
	}
}

// namesBMC reports whether the BMC object of that name ever led to a BMC.
func (w *world) namesBMC(name, bmc string) bool {
	return slices.ContainsFunc(w.holders[bmc], func(holder *version) bool { return w.isBMC(holder, name) })
}
