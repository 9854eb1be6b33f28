package check

import (
	"net"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// noticeTime is how long an instance may take to notice what someone else did
// to an object that stays in its scope, such as closing a gate.
const noticeTime = 2 * time.Second

// version is an object from one change to the next.
type version struct {
	history.Change
	// previous and next are the changes around this one, of the same object.
	previous, next *version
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

func (v *version) text(fields ...string) string {
	value, _, _ := unstructured.NestedString(v.Object.Object, fields...)
	return value
}

func (v *version) annotation(key string) string { return v.text("metadata", "annotations", key) }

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
	// lastState is each BMC's latest state.
	lastState map[string]history.BMCState
}

func newWorld(s *scenario.Scenario, h *history.History) *world {
	w := &world{
		History: h, scenario: s,
		byKind: map[string][]*version{}, byName: map[string][]*version{}, holders: map[string][]*version{},
		lastState: map[string]history.BMCState{},
	}
	bmcAt := map[string]string{}
	for name, address := range h.Fleet.Addresses {
		ip, _, _ := net.SplitHostPort(address)
		bmcAt[address], bmcAt[endpointAddress(ip, h.Fleet.MACs[name])] = name, name
	}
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
		if bmc, ok := bmcAt[heldAddress(v)]; ok {
			w.holders[bmc] = append(w.holders[bmc], v)
		}
	}
	for _, state := range h.Fleet.States {
		w.lastState[state.BMC] = state
	}
	return w
}

// endpointAddress has the MAC in place of a port: it selects the port in the MAC database, and BMCs may share an IP.
func endpointAddress(ip, mac string) string {
	return ip + " " + strings.ToLower(strings.ReplaceAll(mac, ":", ""))
}

// heldAddress returns the address in a BMC, an Endpoint or an inline bmc. A reference to a BMC holds nothing.
func heldAddress(v *version) string {
	if v.Object.GetKind() == "Endpoint" {
		return endpointAddress(v.text("spec", "ip"), v.text("spec", "macAddress"))
	}
	host, portField := v.text("spec", "bmc", "address"), []string{"spec", "bmc", "protocol", "port"}
	if v.Object.GetKind() == "BMC" {
		host, portField = v.text("spec", "access", "ip"), []string{"spec", "protocol", "port"}
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	port, _, _ := unstructured.NestedInt64(v.Object.Object, portField...)
	return net.JoinHostPort(host, strconv.FormatInt(port, 10))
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

// within reports whether t falls in a span or up to grace after it, not counting the time that the sender was paused.
func (w *world) within(span history.Span, grace time.Duration, sender string, t time.Time) bool {
	if t.Before(span.From) || span.Contains(t) {
		return span.Contains(t)
	}
	late := t.Sub(span.Until)
	for _, process := range w.Processes {
		for _, pause := range process.Pauses {
			if process.Sender == sender {
				late -= overlap(pause, history.Span{From: span.Until, Until: t})
			}
		}
	}
	return late <= grace
}

// overlap measures what a span shares with a closed one.
func overlap(span, closed history.Span) time.Duration {
	if span.From.After(closed.From) {
		closed.From = span.From
	}
	if !span.Until.IsZero() && span.Until.Before(closed.Until) {
		closed.Until = span.Until
	}
	return max(0, closed.Until.Sub(closed.From))
}
