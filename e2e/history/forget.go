package history

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// callMargin is how much longer calls are kept than changes, since a change is dated by a call that came before it.
const callMargin = 5 * time.Second

// Forget drops the changes and calls from before a moment, so that a lab can run for days.
// Each object that existed then keeps its last version, which later histories show as there from the start.
// The audit log can no longer say what was created, so its API server cannot be wiped and used again.
func (r *Recorder) Forget(before time.Time) {
	r.audit.forget(before.Add(-callMargin))

	r.mu.Lock()
	defer r.mu.Unlock()
	old, _ := slices.BinarySearchFunc(r.changes, before, func(change Change, t time.Time) int { return change.When.Until.Compare(t) })
	r.baseline = lastVersions(slices.Concat(r.baseline, r.changes[:old]))
	r.changes, r.forgotten = slices.Clone(r.changes[old:]), r.forgotten+old
	// A deletion is remembered for as long as a call may show it.
	maps.DeleteFunc(r.deleted, func(_ string, at time.Time) bool { return at.Before(before.Add(-callMargin - catchUpTimeout)) })
}

// lastVersions returns the last version of each object that is not deleted, in their order.
func lastVersions(changes []Change) (kept []Change) {
	last := map[types.UID]int{}
	for i, change := range changes {
		last[change.Object.GetUID()] = i
	}
	for i, change := range changes {
		if last[change.Object.GetUID()] == i && !change.Deleted {
			kept = append(kept, change)
		}
	}
	return kept
}

func (a *AuditLog) forget(before time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	old := slices.IndexFunc(a.calls, func(call Call) bool { return !call.When.From.Before(before) })
	if old < 0 {
		old = len(a.calls)
	}
	a.calls, a.isPartial = slices.Clone(a.calls[old:]), true
	for id, index := range a.unfinished {
		if a.unfinished[id] = index - old; index < old {
			delete(a.unfinished, id)
		}
	}
}

// IsPartial reports whether calls have been dropped by [Recorder.Forget].
func (a *AuditLog) IsPartial() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.isPartial
}

// ForgetStates returns the states from a moment on, after the last one of each BMC from before it.
func ForgetStates(states []BMCState, before time.Time) (kept []BMCState) {
	lastOld := map[string]int{}
	for i, state := range states {
		if state.Time.Before(before) {
			lastOld[state.BMC] = i
		}
	}
	for i, state := range states {
		if !state.Time.Before(before) || lastOld[state.BMC] == i {
			kept = append(kept, state)
		}
	}
	return kept
}
