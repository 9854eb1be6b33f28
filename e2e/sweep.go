package e2e

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/sweep"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// cleanRuns is how many runs show what a scenario does by itself. What differs between them is not compared.
const cleanRuns = 3

// restTime is how long nothing must be written before a swept run's end is looked at. It spans a resync at the lab's pace.
const restTime = 2500 * time.Millisecond

// Sweep chooses the points at which scenarios are perturbed.
type Sweep struct {
	// Names are those of sweeps: crash, api-crash, lost-reply, conflict, stale-watch, expired-watch, move or all.
	Names []string
	// Sample, if above 0, takes only so many of each scenario's points, drawn from its seed.
	Sample int
	// Point, if set, takes the place of the others. The clean runs are then not shown or returned.
	// A scenario that passes only when it is perturbed is run all the same, and its end is not compared.
	Point *scenario.SweepPoint
}

// Validate reports a name that no sweep has, and a point that one of the scenarios cannot have.
func (s Sweep) Validate(scenarios ...*scenario.Scenario) error {
	for _, swept := range scenarios {
		if s.Point != nil && swept.Lacks == "" {
			if _, err := newPerturbation(swept, *s.Point); err != nil {
				return fmt.Errorf("%s: %w", swept.Name, err)
			}
		}
	}
	for _, name := range s.Names {
		if name != "all" && !slices.Contains(sweep.Names, name) {
			return errors.New(yamlfile.Unknown("sweep", name, append([]string{"all"}, sweep.Names...)))
		}
	}
	return nil
}

func (s Sweep) choose(records []sweep.Record, seed int64) []scenario.SweepPoint {
	points := slices.DeleteFunc(append([]scenario.SweepPoint{}, sweep.Points(records)...), func(point scenario.SweepPoint) bool {
		return !slices.Contains(s.Names, "all") && !slices.Contains(s.Names, sweep.NameOf(point))
	})
	for dice := rand.New(rand.NewPCG(uint64(seed), 0)); s.Sample > 0 && len(points) > s.Sample; {
		i := dice.IntN(len(points))
		points = slices.Delete(points, i, i+1)
	}
	return points
}

// PlanSweep runs each job a few times as it is, and returns one result for each: a run that did not pass, if there is one.
// Of each job that passed, it returns a job for every point. Those must end as the clean runs did.
func (r *Runner) PlanSweep(ctx context.Context, jobs []Job, s Sweep) (clean []report.Result, perturbed []Job, err error) {
	if err := s.Validate(); err != nil {
		return nil, nil, err
	}
	records := make([]sweep.Record, len(jobs)*cleanRuns)
	var copies []Job
	for _, job := range jobs {
		for round := range cleanRuns {
			copies = append(copies, Job{Scenario: job.Scenario, Seed: job.Seed, record: &records[len(copies)], silent: round > 0 || s.Point != nil})
		}
	}
	results, err := r.runEach(ctx, copies)
	for i, job := range jobs {
		own, ownRecords := results[i*cleanRuns:][:cleanRuns], records[i*cleanRuns:][:cleanRuns]
		failed := slices.IndexFunc(own, func(result report.Result) bool { return result.Verdict != check.Pass && result.Verdict != "" })
		shown := own[max(failed, 0)]
		var baseline *sweep.Baseline
		if failed < 0 && err == nil {
			baseline, shown.SweepPoints = sweep.NewBaseline(ownRecords), s.choose(ownRecords, job.Seed)
		}
		if s.Point != nil {
			shown.SweepPoints = []scenario.SweepPoint{*s.Point}
		} else if shown.Verdict != "" {
			clean = append(clean, shown)
		}
		for _, point := range shown.SweepPoints {
			perturbed = append(perturbed, Job{Scenario: job.Scenario, Seed: job.Seed, Point: &point, baseline: baseline})
		}
	}
	return clean, perturbed, err
}

// sweepMoves lets a sweep count the plugin's writes, strike at one, and take its course while the plugin runs.
func (t *Trial) sweepMoves() {
	if t.job.record == nil && t.perturbation == nil {
		return
	}
	t.lab.Sweep = &lab.MoveSweep{Tend: func(ctx context.Context) error {
		h, err := t.snapshot(ctx)
		if err != nil {
			return err
		}
		return t.advanceSweep(ctx, h)
	}}
	t.perturbation.armMove(t.lab)
}

// rest waits until a run of a sweep has stopped writing, and has the end that it should have, if it gets there in time.
func (t *Trial) rest(ctx context.Context) error {
	if t.job.record == nil && t.job.baseline == nil {
		return nil
	}
	return t.wait(ctx, time.Now().Add(t.options.StartTimeout), func(h *history.History) bool {
		last, _ := check.LastWrite(h)
		if t.perturbation != nil && t.perturbation.done.After(last) {
			last = t.perturbation.done
		}
		if t.rested = h; t.perturbation.isPending() || h.Taken.Sub(last) < restTime {
			return false
		}
		return len(t.differences()) == 0
	})
}

// differences says how the run's end differs from that of the clean runs.
func (t *Trial) differences() (findings []check.Finding) {
	if t.job.baseline == nil || t.rested == nil {
		return nil
	}
	for _, difference := range t.job.baseline.Differences(sweep.EndOf(t.rested)) {
		findings = append(findings, check.Finding{Rule: "same-end", Message: difference})
	}
	return findings
}

// asSwept returns the run as a sweep sees it.
func (t *Trial) asSwept(h *history.History, stepsEnded time.Time) sweep.Run {
	run := sweep.Run{Scenario: t.scenario, History: h, Faults: slices.Concat(t.scenario.Faults, t.faults), StepsEnded: stepsEnded}
	for _, step := range t.result.Steps {
		run.Steps = append(run.Steps, step.Began)
	}
	if t.lab.Sweep != nil {
		run.PluginWrites = t.lab.Sweep.Writes()
	}
	return run
}
