package check

import (
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Promise is one of the three things that bmclab is there to prove.
type Promise string

// The promises.
const (
	// ShardsKeepApart is that BMC traffic never crosses a shard.
	ShardsKeepApart Promise = "shards-keep-apart"
	// ForeignIsNotFound is that a reference to an object in another scope is NotFound.
	ForeignIsNotFound Promise = "foreign-is-not-found"
	// GateHolds is that an unmanaged host's BIOS changes only through its gate.
	GateHolds Promise = "gate-holds"
)

// Tested returns the promises that a run put to the test. One that passed has shown them.
// It goes by what happened, since a run with one instance or no gate keeps them without trying.
func Tested(s *scenario.Scenario, h *history.History) (promises []Promise) {
	w := newWorld(s, h)
	if w.hadShardsAtWork() {
		promises = append(promises, ShardsKeepApart)
	}
	if slices.ContainsFunc(w.versions, w.missesForeignTarget) {
		promises = append(promises, ForeignIsNotFound)
	}
	if slices.ContainsFunc(w.Fleet.Requests, func(request journal.Entry) bool {
		return request.Op == journal.WriteBIOS && request.Sender != "" && request.Applied && w.isUnmanaged(request)
	}) {
		promises = append(promises, GateHolds)
	}
	return promises
}

// hadShardsAtWork reports whether instances of two scopes have each sent requests to BMCs.
func (w *world) hadShardsAtWork() bool {
	var first *scenario.Instance
	for _, request := range w.Fleet.Requests {
		switch instance := w.scenario.Instance(history.InstanceOf(request.Sender)); {
		case instance == nil || instance == first:
		case first == nil:
			first = instance
		case !isSameShard(first, instance):
			return true
		}
	}
	return false
}

// missesForeignTarget reports whether an instance has marked an object NotFound, for a target that existed outside its scope.
func (w *world) missesForeignTarget(v *version) bool {
	if v.By == "" || v.Deleted {
		return false
	}
	ready := FindCondition(v.Object, v1alpha1.ConditionReady)
	if ready == nil || ready.Reason != v1alpha1.ReasonNotFound {
		return false
	}
	names := referencedNames(v)
	return slices.ContainsFunc(w.versions, func(target *version) bool {
		name := target.Object.GetName()
		return !target.Deleted && slices.Contains(names, name) && strings.Contains(ready.Message, name) &&
			target.possible().Contains(v.When.From) && !w.owns(v.By, target.scoped())
	})
}
