package e2e

import (
	"context"
	"errors"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// errBroken ends the steps early: waiting out their timeouts could not change the verdict.
var errBroken = errors.New("an invariant was broken")

// errUpdateLost ends them too: the operator rightly waits for a user, whom the steps do not play.
var errUpdateLost = errors.New("the crash came between the record of an update and its request, so the outcome is rightly unknown")

const (
	shortestPause = 20 * time.Millisecond
	longestPause  = 200 * time.Millisecond
	// alarmInterval is the time between checks of the invariants while steps run.
	alarmInterval = time.Second
	// alarmChecks is how many checks in a row must fail. The wait lets a leak show what it was after.
	alarmChecks = 3
)

// wait shows the history to done until it says so, or has seen a history that reaches the deadline.
// Each round reads the history, lets a sweep act on the lab if its moment has come, and then judges what it read.
// The pauses lose nothing, since each history holds all that came before.
func (t *Trial) wait(ctx context.Context, deadline time.Time, done func(*history.History) bool) error {
	for began := time.Now(); ; {
		h, err := t.snapshot(ctx)
		if err != nil {
			return err
		}
		if err := t.advanceSweep(ctx, h); err != nil {
			return err
		}
		judging := time.Now()
		if t.lab.HasCrash() || t.alarm.isDue(t.scenario, h) {
			return errBroken
		}
		if t.perturbation.lostAnUpdate(t.scenario, h) {
			return errUpdateLost
		}
		if done(h) || !h.Taken.Before(deadline) {
			return nil
		}
		// A long wait or a long history is judged less often, to leave the processor to the operators.
		pause := min(max(shortestPause, min(time.Since(began)/4, longestPause), 5*time.Since(judging)), time.Until(deadline))
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// snapshot returns the history so far. It changes nothing in the lab.
func (t *Trial) snapshot(ctx context.Context) (*history.History, error) {
	h, err := t.lab.Snapshot(ctx)
	if err == nil {
		t.latest = h
	}
	return h, err
}

// alarm notices a broken invariant while the steps still run.
type alarm struct {
	checked  time.Time
	failures int
}

// isDue reports whether the steps are to end.
func (a *alarm) isDue(s *scenario.Scenario, h *history.History) bool {
	if h.Taken.Sub(a.checked) < alarmInterval {
		return false
	}
	a.checked = h.Taken
	// An optional invariant is judged at the end only: its breach need do no harm, and the steps may yet show some.
	always := *s
	always.Invariants = nil
	if a.failures++; len(check.Invariants(&always, h)) == 0 {
		a.failures = 0
	}
	return a.failures >= alarmChecks
}
