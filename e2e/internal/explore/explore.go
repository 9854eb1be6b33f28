// Package explore looks for the bugs that no scenario was written for. It draws worlds and what
// happens in them, heals each, requires it to settle, and shrinks a failure to a scenario file.
package explore

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/internal/invariant"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Options configure an exploration.
type Options struct {
	// Runner has the operator, whose Profile and CRDDir these are. It must allow Parallel runs at once.
	Runner   *e2e.Runner
	Profile  *operatorprofile.Profile
	CRDDir   string
	Parallel int
	// World, if set, has the instances and the fleet of every run.
	World *scenario.Scenario
	Seed  int64
	// Focus, if set, leaves only the themes that have one of these actions.
	Focus []string
	// For is how long runs are started. The time spent on findings is not counted, and ShrinkFor bounds that of shrinking each.
	For, ShrinkFor time.Duration
	// MaxFindings ends the exploration early.
	MaxFindings int
	// Dir gets the findings.
	Dir      string
	Observer Observer
}

// Observer is told how an exploration goes, from one goroutine.
type Observer interface {
	// RunEnded is called after each explored run.
	RunEnded(Report)
	// Found is called once a failure has its file, and Finished once that has been shrunk and run again, which may be much later.
	Found(Finding)
	Finished(Finding)
	// Shrinking is called when the shrinking of a finding begins, and whenever its file has become simpler.
	Shrinking(Finding)
}

// Report is what an exploration has done so far.
type Report struct {
	// Runs counts those that ended, and Explored is the time that they took.
	Runs     int
	Explored time.Duration
	// Inconclusive counts the runs that prove nothing, and Doubt is the reason of the first.
	Inconclusive int
	Doubt        string
	Findings     []*Finding
	Coverage     Coverage
}

type explorer struct {
	Options
	can    abilities
	themes []theme
	report Report
	known  signatures
	// ends has a channel for each explored run, which is closed when that ends.
	ends []chan struct{}
	// deferred are the findings that are shrunk at the end, each with its run.
	deferred []deferredFinding
}

type deferredFinding struct {
	outcome
	found *Finding
}

// Run explores. The report is good even with an error, as after an interruption, and its findings are on the disk.
func Run(ctx context.Context, options Options) (Report, error) {
	e := &explorer{Options: options, can: abilities{profile: options.Profile}}
	empty, err := e.parse(world{Instances: []scenario.Instance{{Name: "prod"}}})
	if err != nil {
		return Report{}, err
	}
	e.can.kinds = empty.Watched
	if e.themes = themesFor(e.can, e.Focus...); len(e.themes) == 0 {
		return Report{}, fmt.Errorf("the operator lacks the kinds or the features for the actions %v", e.Focus)
	}
	e.report.Coverage = newCoverage(e.can)
	err = e.explore(ctx)
	for _, d := range e.deferred {
		if err == nil {
			err = e.refine(ctx, d.outcome, d.found)
		}
	}
	return e.report, err
}

type ended struct {
	outcome
	err error
}

func (e *explorer) explore(ctx context.Context) (err error) {
	// The runs that are under way when a failure comes end by themselves, and wait here.
	results := make(chan ended, e.Parallel)
	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	for started, running := 0, 0; ; running-- {
		if err != nil || len(e.report.Findings) >= e.MaxFindings {
			cancel()
		}
		for ; running < e.Parallel && e.report.Explored < e.For && runCtx.Err() == nil; started, running = started+1, running+1 {
			end := make(chan struct{})
			e.ends = append(e.ends, end)
			go func(number int) {
				defer close(end)
				o, err := e.exploreOne(runCtx, number)
				results <- ended{o, err}
			}(started)
		}
		if running == 0 {
			return errors.Join(err, ctx.Err())
		}
		waiting := time.Now()
		result := <-results
		e.report.Explored += time.Since(waiting)
		if runCtx.Err() != nil {
			continue
		}
		if err = result.err; err == nil {
			err = e.record(ctx, result.outcome)
		}
	}
}

// exploreOne makes the run with some number. Its world and its kinds of action follow from the seed; its moves also from the timing.
func (e *explorer) exploreOne(ctx context.Context, number int) (outcome, error) {
	dice := rand.New(rand.NewPCG(uint64(e.Seed), uint64(number)))
	s := newSwarm(dice, e.can, themeOf(e.Seed, number, e.themes))
	p := plan{seed: dice.Int64N(1_000_000), world: newWorld(dice, e.can, s.theme)}
	if e.World != nil {
		p.world = worldOf(e.World)
	}
	if e.can.has(reference) {
		p.world.Invariants = invariant.Optional
	}
	g := &generator{dice: dice, can: e.can, swarm: s.within(p.world)}
	// There is nothing to learn from waiting out a bug that is known.
	return e.execute(ctx, p, g.play, func(lacks []failure, lasted, _ time.Duration) bool {
		return !slices.ContainsFunc(lacks, e.known.lacks) && lasted >= 2*quiet
	})
}

// record counts a run, and follows up each of its failures that is new.
func (e *explorer) record(ctx context.Context, o outcome) error {
	if err := o.failureToStart(); err != nil && e.report.Runs == 0 {
		return err
	}
	e.report.Runs++
	e.report.Coverage.add(o)
	if o.doubt != "" && len(o.failures) == 0 {
		if e.report.Inconclusive++; e.report.Doubt == "" {
			e.report.Doubt = o.doubt
		}
	}
	counted := map[*Finding]bool{}
	for _, f := range o.failures {
		if i := slices.IndexFunc(e.report.Findings, func(found *Finding) bool { return found.standsFor(f) }); i >= 0 {
			if found := e.report.Findings[i]; !counted[found] {
				counted[found] = true
				found.Runs++
			}
		} else if len(e.report.Findings) < e.MaxFindings {
			if err := e.followUp(ctx, o, f); err != nil {
				return err
			}
			counted[e.report.Findings[len(e.report.Findings)-1]] = true
		}
	}
	e.Observer.RunEnded(e.report)
	return nil
}

// failureToStart returns an error if an instance crashed, before all had first watched the API. That is a matter of flags, and no finding.
func (o outcome) failureToStart() error {
	crash := slices.IndexFunc(o.failures, func(f failure) bool { return f.rule == "no-crash" })
	if crash >= 0 && !o.started {
		return fmt.Errorf("the operator does not start: %s", o.failures[crash].message)
	}
	return nil
}

// followUp saves a failure at once, so that an interruption cannot lose it.
// Only harm is shrunk at once: an operator may have many lesser faults, which would keep the search from it.
func (e *explorer) followUp(ctx context.Context, o outcome, f failure) error {
	found, err := newFinding(e.Dir, f)
	if err == nil {
		err = found.save(o)
	}
	if err != nil {
		return fmt.Errorf("saving a finding: %w", err)
	}
	e.known.add(f)
	e.report.Findings = append(e.report.Findings, found)
	found.Deferred = !f.isHarm
	e.Observer.Found(*found)
	if found.Deferred {
		e.deferred = append(e.deferred, deferredFinding{o, found})
		return nil
	}
	return e.refine(ctx, o, found)
}

// refine shrinks a finding and confirms it, or takes it for an earlier one.
func (e *explorer) refine(ctx context.Context, o outcome, found *Finding) error {
	shrunk, err := e.shrink(ctx, o, found)
	if err != nil {
		return err
	}
	if twin := e.twinOf(found, shrunk); twin != nil {
		twin.signatures, twin.Runs = append(twin.signatures, found.signatures[0]), twin.Runs+found.Runs
		e.report.Findings = slices.DeleteFunc(e.report.Findings, func(other *Finding) bool { return other == found })
		e.Observer.Finished(*twin)
		return found.remove()
	}
	if err := e.confirm(ctx, found); err != nil {
		return err
	}
	// Shrinking has gone astray, as to a lab that is only slow to settle.
	if found.Reproduced == 0 && found.Steps < len(o.steps()) {
		if err := errors.Join(found.save(o), e.confirm(ctx, found)); err != nil {
			return err
		}
	}
	e.Observer.Finished(*found)
	return nil
}

func (e *explorer) shrink(ctx context.Context, o outcome, found *Finding) (outcome, error) {
	if e.ShrinkFor == 0 {
		return o, nil
	}
	signature := found.signatures[0]
	e.Observer.Shrinking(*found)
	improved := func(better outcome) error {
		if err := found.save(better); err != nil {
			return err
		}
		e.Observer.Shrinking(*found)
		return nil
	}
	s := shrinker{best: o, signature: signature, parallel: e.Parallel, improved: improved, reproduce: func(ctx context.Context, p plan) (outcome, bool, error) {
		if _, err := e.parse(p.world); err != nil {
			return outcome{}, false, nil //nolint:nilerr // an edit has left the world invalid, as with no instance
		}
		// Only the runs of the finished file wait in full.
		o, err := e.execute(ctx, p, replay(p.moves), func(_ []failure, lasted, waited time.Duration) bool {
			return lasted >= 2*quiet || waited >= 6*quiet
		})
		_, same := find(o.failures, signature)
		return o, same && err == nil, err
	}}
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	// The time counts once the explored runs that are under way have left their control planes to the shrinking.
	go func(ends []chan struct{}) {
		defer cancel()
		for _, end := range ends {
			<-end
		}
		select {
		case <-time.After(e.ShrinkFor):
		case <-bounded.Done():
		}
	}(e.ends)
	err := s.shrink(bounded)
	if err != nil && bounded.Err() == nil {
		return s.best, err
	}
	found.OutOfTime = err != nil && ctx.Err() == nil
	return s.best, ctx.Err()
}

// twinOf returns a finished finding that is the same bug, or nil: the shrunk run shows its failure too, and takes no other kind of action.
func (e *explorer) twinOf(found *Finding, shrunk outcome) *Finding {
	for _, earlier := range e.report.Findings {
		_, showsIt := find(shrunk.failures, earlier.signatures[0])
		if earlier.Tries > 0 && slices.Equal(earlier.actions, found.actions) && (showsIt || earlier.Rule == found.Rule && len(found.actions) > 0) {
			return earlier
		}
	}
	return nil
}
