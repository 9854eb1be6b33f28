package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// quiet is how long a lab that has settled goes without a write. It spans a resync at the lab's pace.
const quiet = 3 * time.Second

// source is what messages call the text that the explorer writes.
const source = "(generated)"

// run is one lab, with what has been done in it.
type run struct {
	// plan has the moves that were carried out.
	plan
	trial    *e2e.Trial
	scenario *scenario.Scenario
	view     *view
	// pending are the waits for the next move that is carried out.
	pending  []wait
	attempts int
	// err is the first error of the lab.
	err error
}

// outcome is a run that has ended.
type outcome struct {
	plan
	// ending are the steps after the moves: they heal, wait for the lab to settle, and make the checks.
	ending   []string
	failures []failure
	// doubt says why the run proves nothing, if it does not.
	doubt string
	// started means that the instances came up.
	started bool
	result  report.Result
	// last is the lab before its instances were stopped.
	last *view
}

// impatience says whether to stop waiting for a lab to settle, by what it lacks, how long it has lacked just that, and the whole wait.
type impatience func(lacks []failure, lasted, waited time.Duration) bool

// execute builds a world, lets play make moves in it, heals it and judges it.
func (e *explorer) execute(ctx context.Context, p plan, play func(context.Context, *run) error, givesUp impatience) (outcome, error) {
	s, err := e.parse(p.world)
	if err != nil {
		return outcome{}, err
	}
	trial, err := e.Runner.Start(ctx, e2e.Job{Scenario: s, Seed: p.seed})
	if err != nil {
		return outcome{}, err
	}
	r := &run{plan: plan{world: p.world, seed: p.seed}, trial: trial, scenario: s, view: newView(&history.History{}, s, trial.BMCs())}
	r.err = cmp.Or(play(ctx, r), r.err)
	o := outcome{}
	o.ending, o.failures = r.end(ctx, e.can, givesUp)
	o.plan, o.last = r.plan, r.view
	o.dropIdleFaults()
	if o.result, err = trial.Finish(ctx); err != nil || r.err != nil {
		return o, errors.Join(r.err, err)
	}
	o.started = !slices.ContainsFunc(o.result.Doubts, func(doubt check.Finding) bool { return strings.HasSuffix(doubt.Message, "never watched the API") })
	o.failures, o.doubt = append(failuresOf(o.result), o.failures...), doubtOf(o.result)
	return o, nil
}

// dropIdleFaults takes out the faults that never fired. They did nothing, and would make a scenario inconclusive.
func (o *outcome) dropIdleFaults() {
	for _, set := range o.moves {
		if f := set.sets; f != nil && !o.last.fired(f.name) {
			o.plan = o.without(func(m move) bool { return m.sets == f || m.clears == f.name })
			o.ending = slices.DeleteFunc(o.ending, func(step string) bool { return step == clearStep(f) })
		}
	}
}

// parse reads a world as a scenario that is yet to get its steps.
func (e *explorer) parse(w world) (*scenario.Scenario, error) {
	// A move may take a BMC away before its owner has got to it. One that is never reached does not settle.
	w.Fleet = slices.Clone(w.Fleet)
	for i := range w.Fleet {
		w.Fleet[i].Unreached = true
	}
	head, err := w.yaml()
	if err != nil {
		return nil, err
	}
	return e.Runner.Parse(source, header("explore")+head)
}

// doubtOf ignores a fault that never fired: it was only a guess at what the operator would send.
func doubtOf(result report.Result) string {
	for _, doubt := range result.Doubts {
		if doubt.Rule != "idle-fault" {
			return doubt.Rule + ": " + doubt.Message
		}
	}
	return ""
}

// look keeps the view up to date until done says so, or the time is up.
func (r *run) look(ctx context.Context, within time.Duration, done func(*view) bool) error {
	if r.err == nil {
		r.err = r.trial.Await(ctx, within, func(h *history.History) bool {
			r.view = newView(h, r.scenario, r.trial.BMCs())
			return done(r.view)
		})
	}
	return r.err
}

// scaled lengthens a wait by the time that the fleet's transitions take.
func (r *run) scaled(wait time.Duration) time.Duration {
	return wait + time.Duration(float64(wait)*r.world.TimeScale*60)
}

// take carries a move out, and records it if it passed. One that is not valid, as for a field that the CRDs lack, does not.
func (r *run) take(ctx context.Context, m move) bool {
	r.attempts, m.made = r.attempts+1, time.Now()
	m.enabled = r.view.objects["BMC/"+m.bmc].text("status", "state") == "Enabled"
	if !r.try(ctx, m.text(true)) {
		return false
	}
	m.waits, r.pending = lastOfEach(r.pending), nil
	r.moves = append(r.moves, m)
	return true
}

func (r *run) try(ctx context.Context, step string) (passed bool) {
	if r.err != nil {
		return false
	}
	passed, err := r.trial.Try(ctx, source, step)
	if _, invalid := errors.AsType[yamlfile.Problems](err); !invalid {
		r.err = err
	}
	return passed
}

// lastOfEach keeps of several waits for the state of one object the last.
func lastOfEach(waits []wait) (kept []wait) {
	for _, w := range waits {
		kept = append(slices.DeleteFunc(kept, func(earlier wait) bool {
			return earlier.object == w.object && earlier.fault == w.fault && (earlier.test == hasNoOperation) == (w.test == hasNoOperation)
		}), w)
	}
	return kept
}

// replay makes the moves of a plan again. A wait that is in vain and a move that fails are left out, so what depended on a dropped move goes with it.
func replay(moves []move) func(context.Context, *run) error {
	return func(ctx context.Context, r *run) error {
		for _, m := range moves {
			began, from := time.Now(), len(r.view.Changes)
			for _, w := range m.waits {
				var happened bool
				err := r.look(ctx, r.scaled(4*longestPause), func(v *view) bool {
					happened = v.shows(w, from)
					return happened || v.isQuietFor(r.scaled(quiet*3/4), began)
				})
				if err != nil {
					return err
				}
				if happened {
					r.pending = append(r.pending, w)
				}
			}
			r.take(ctx, m)
		}
		return nil
	}
}

// shows reports whether what a wait is for is true, or has been since some change.
func (v *view) shows(w wait, from int) bool {
	if w.fault != nil {
		return v.fired(w.fault.name)
	}
	return v.objects[w.object].passes(w.test) || slices.ContainsFunc(v.Changes[from:], func(change history.Change) bool {
		o := &object{Unstructured: change.Object, gone: change.Deleted}
		return o.ref() == w.object && o.passes(w.test)
	})
}

// end heals the lab, waits for it to settle and makes the checks. It returns those steps, even if a broken invariant kept them from running.
func (r *run) end(ctx context.Context, can abilities, givesUp impatience) (steps []string, failures []failure) {
	// A fault that holds gets its chance to fire, and what the last move did gets into the view.
	began := time.Now()
	if r.look(ctx, r.scaled(longestPause), func(v *view) bool {
		return len(activeFaults(r.moves)) == 0 || v.isQuietFor(r.scaled(briefQuiet), began)
	}) != nil {
		return nil, nil
	}
	for _, f := range activeFaults(r.moves) {
		if f.subject != "" && r.view.fired(f.name) {
			steps = append(steps, wait{fault: f}.step())
		}
	}
	for _, repair := range r.view.repairs(r.moves) {
		if r.try(ctx, repair.step) || !r.trial.Passing() {
			steps = append(steps, repair.step)
		}
	}
	steps = append(steps, settleStep(r.world))

	if failures = r.awaitSettled(ctx, givesUp); !r.trial.Passing() {
		return steps, nil
	}
	for _, c := range checksOf(r.plan, can) {
		if r.err == nil && r.trial.Passing() {
			if r.err = r.trial.Do(ctx, source, c); !r.trial.Passing() {
				return append(steps, c), failures
			}
		}
	}
	return steps, failures
}

// awaitSettled returns what the lab lacks at the end of the wait.
func (r *run) awaitSettled(ctx context.Context, givesUp impatience) (lacks []failure) {
	began, since := time.Now(), time.Now()
	_ = r.look(ctx, r.world.patience(), func(v *view) bool { // the error stays in r.err
		if v.Taken.Sub(began) < quiet {
			return false
		}
		now := failuresFrom(r.trial.Unsettled(v.History, quiet))
		if !slices.EqualFunc(now, lacks, func(a, b failure) bool { return a.signature == b.signature }) {
			since = v.Taken
		}
		lacks = now
		unscaled := func(from time.Time) time.Duration { return v.Taken.Sub(from) / (r.scaled(time.Second) / time.Second) }
		return len(lacks) == 0 || givesUp(lacks, unscaled(since), unscaled(began))
	})
	return lacks
}
