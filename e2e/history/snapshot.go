package history

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// catchUpTimeout is how long evidence may lag before it counts as missing.
const catchUpTimeout = 30 * time.Second

// caughtUp waits for a source of evidence, and reports whether it came.
func caughtUp(ctx context.Context, done func() bool) bool {
	return wait.PollUntilContextTimeout(ctx, time.Millisecond, catchUpTimeout, true, func(context.Context) (bool, error) { return done(), nil }) == nil
}

// Snapshot waits until the audit log and the watches have caught up with the
// moment of the call, and returns a history with the changes and the calls.
// The processes are for [AuditLog.CatchUp].
func (r *Recorder) Snapshot(ctx context.Context, processes ...Process) (*History, error) {
	h := &History{Taken: time.Now()}
	var err error
	if h.Calls, h.Gaps, err = r.audit.CatchUp(ctx, r.config, processes...); err != nil {
		return nil, err
	}
	if !caughtUp(ctx, func() bool { return r.hasSeen(h.Calls) }) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		r.addGap("a write in the audit log never showed in a watch")
	}

	r.mu.Lock()
	h.Changes, h.Gaps = slices.Concat(r.baseline, r.changes), append(h.Gaps, r.gaps...)
	recent := h.Changes[len(r.baseline):]
	r.mu.Unlock()
	// The watches may have run ahead of the calls above, so their changes are dated by the newest log.
	date(recent, r.audit.Calls())
	return h, nil
}

// hasSeen reports whether the watches have shown every write, or have a gap that makes waiting pointless.
func (r *Recorder) hasSeen(calls []Call) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, call := range slices.Backward(calls) {
		reached, watched := r.reached[call.Resource.GroupResource()]
		for _, object := range call.Written {
			if watched && (object.Version > reached || object.Removed && r.deleted[object.UID].IsZero()) {
				return len(r.gaps) > 0
			}
		}
	}
	return true
}
