package check

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// This file answers what an instance knew, or could have known, when it acted.

// decode returns a version as its API type.
func decode[T any](v *version) (typed T) {
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(v.Object.Object, &typed) // the schema has been checked
	return typed
}

func (v *version) state() string     { return v.text("status", "state") }
func (v *version) operation() string { return v1alpha1.OperationOf(v.Object) }

func (v *version) isIn(states ...v1alpha1.ServerState) bool {
	return slices.Contains(states, v1alpha1.ServerState(v.state()))
}

func (v *version) isParked() bool { return v.annotation(v1alpha1.ParkedAnnotation) == "true" }

// edits returns the versions of a kind that an instance made from an earlier one. With an optimistic lock, that one is what it had read.
func (w *world) edits(kind string) []*version {
	return slices.DeleteFunc(slices.Clone(w.byKind[kind]), func(v *version) bool { return v.By == "" || v.previous == nil })
}

// blame is a finding about a version that an instance made. What it did follows the instance's name.
func blame(v *version, did, why string) Finding {
	return foundAt(v.When.Until, "%s %s at %s, although %s", describeSender(v.By), did, v.When.From.Local().Format(clock), why)
}

// anyBy reports whether one of the versions that may have existed by some time passes a test.
func anyBy(versions []*version, t time.Time, test func(*version) bool) bool {
	return slices.ContainsFunc(versions, func(v *version) bool { return !v.When.From.After(t) && test(v) })
}

// overlap reports whether two spans have a moment in common.
func overlap(a, b history.Span) bool { return a.Contains(b.From) || b.Contains(a.From) }

// wasHindered reports whether a pause or a fault of the API server came in a sender's way at some time in a span.
func (w *world) wasHindered(sender string, span history.Span) bool {
	return slices.ContainsFunc(w.Processes, func(p history.Process) bool {
		return p.Sender == sender && slices.ContainsFunc(p.Pauses, func(pause history.Span) bool { return overlap(pause, span) })
	}) || slices.ContainsFunc(w.Proxy.Stalls, func(stall history.Stall) bool {
		return stall.Sender == sender && overlap(stall.When, span)
	}) || slices.ContainsFunc(w.Calls, func(call history.Call) bool {
		return call.From == sender && call.Fault != nil && overlap(call.Fault.When, span)
	})
}

// mustKnow reports whether a change has surely reached a sender's cache by some time.
func (w *world) mustKnow(sender string, change *version, t time.Time) bool {
	return t.Sub(change.When.Until) > noticeTime && !w.wasHindered(sender, history.Span{From: change.When.From, Until: t})
}

// lastLookDepth is how many of its requests to a BMC may lie between a sender's last look at the objects and its write.
const lastLookDepth = 3

// sinceLastLook returns the time in which the sender of a write, given by its index, has confirmed the objects that it is for.
func (w *world) sinceLastLook(index int) history.Span {
	write := w.Fleet.Requests[index]
	span, left := history.Span{Until: write.Time}, lastLookDepth
	for _, request := range slices.Backward(w.Fleet.Requests[:index]) {
		if request.Sender == write.Sender && request.BMC == write.BMC && request.Op == journal.Read {
			if left--; left == 0 {
				span.From = request.Time
				break
			}
		}
	}
	return span
}

// seenHosts returns the versions of a kind of host that the sender of a write may have had before it.
func (w *world) seenHosts(kind string, index int) (hosts []*version) {
	span := w.sinceLastLook(index)
	for _, host := range w.byKind[kind] {
		if overlap(host.possible(), span) && w.standsFor(host, w.Fleet.Requests[index]) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// judgeWrites gathers the instances' writes to BMCs against which a judge, given their index, has something to say.
func (w *world) judgeWrites(whyNot func(int, journal.Entry) string) []Finding {
	var found offences
	for i, request := range w.Fleet.Requests {
		if request.Sender != "" && request.Op.Is(journal.Write) {
			found.add(request, whyNot(i, request))
		}
	}
	return found.findings()
}

// wasHandled reports whether a step or an actor may have changed a machine behind the operator's back.
func (w *world) wasHandled(bmc string) bool {
	return len(w.scenario.Actors) > 0 || slices.ContainsFunc(w.scenario.Steps, func(step scenario.Step) bool {
		onlyTakesTime := step.Hardware != nil && (step.Hardware.Change.Do == control.HoldUpdates || step.Hardware.Change.Do == control.ReleaseUpdates)
		return step.Host != nil && slices.Contains(w.scenario.SelectBMCs(step.Host.Names(), nil), bmc) ||
			step.Hardware != nil && !onlyTakesTime && slices.Contains(w.scenario.SelectBMCs(step.Hardware.BMC, nil), bmc)
	})
}

// machineOf returns the machine that has the UUID of a version of a Server, if one had it then.
func (w *world) machineOf(server *version) (machine, bool) {
	for bmc, state := range w.lastState {
		for i := range state.Systems {
			if m := (machine{bmc, i}); strings.EqualFold(w.uuidAt(m, server.When.Until), server.text("spec", "systemUUID")) && w.leadsTo(server, bmc) {
				return m, true
			}
		}
	}
	return machine{}, false
}

// hasFlag reports whether a process of a sender was started with a flag.
func (w *world) hasFlag(sender, name string) bool {
	return slices.ContainsFunc(w.Processes, func(p history.Process) bool { return p.Sender == sender && slices.Contains(p.Flags, name) })
}

func spanOf(from, until time.Time) history.Span { return history.Span{From: from, Until: until} }
