package e2e

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/internal/sweep"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Job is one run of a scenario.
type Job struct {
	Scenario *scenario.Scenario
	// Seed decides the fleet's identities and passwords.
	Seed int64
	// Crash, if set, is the write at which its sender is killed and started again.
	Crash *scenario.CrashPoint
	// Point, if set, is where the run is perturbed. It takes the place of Crash.
	Point *scenario.SweepPoint

	// In a sweep, a clean run fills in record, and a perturbed one must end as baseline says. A silent one is not shown.
	record   *sweep.Record
	baseline *sweep.Baseline
	silent   bool
}

// points returns the job's point in both forms, as far as it has them.
func (j Job) points() (*scenario.SweepPoint, *scenario.CrashPoint) {
	switch p := j.Point; {
	case p == nil && j.Crash != nil:
		return new(j.Crash.Point()), j.Crash
	case p != nil && p.BMC != "" && p.IsCrash():
		return p, &scenario.CrashPoint{BMC: p.BMC, Op: p.Op, Nth: p.Nth, After: p.What == scenario.CrashAfter}
	}
	return j.Point, nil
}

// explain says of an error, if there is one, that it kept the job from a verdict.
func (j Job) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("interrupted during %s", j.Scenario.Name)
	default:
		return fmt.Errorf("the lab could not run %s: %w", j.Scenario.Name, err)
	}
}

// RunAll runs jobs, [Options.Parallel] at a time, and returns their results in the jobs' order.
// Once a lab could not run, no more are started, and the error comes with the results of those that ended.
func (r *Runner) RunAll(ctx context.Context, jobs []Job) ([]report.Result, error) {
	results, err := r.runEach(ctx, jobs)
	return slices.DeleteFunc(results, func(result report.Result) bool { return result.Verdict == "" }), err
}

// runEach is [Runner.RunAll] with a result for each job. One that did not end has no verdict.
func (r *Runner) runEach(ctx context.Context, jobs []Job) ([]report.Result, error) {
	results := make([]report.Result, len(jobs))
	var runs errgroup.Group
	var broken atomic.Bool
	runs.SetLimit(r.options.Parallel)
	for i, job := range jobs {
		runs.Go(func() (err error) {
			if broken.Load() {
				return nil
			}
			if results[i], err = r.Run(ctx, job); err == nil {
				return nil
			}
			broken.Store(true)
			return job.explain(ctx, err)
		})
	}
	return results, runs.Wait()
}

// CrashJobs returns a job for each crash point of the results that passed.
// It is kept for released callers; [Runner.PlanSweep] does more.
func CrashJobs(results []report.Result) []Job {
	var jobs []Job
	for _, result := range results {
		if result.Verdict != check.Pass {
			continue
		}
		for _, point := range result.CrashPoints {
			jobs = append(jobs, Job{Scenario: result.Scenario, Seed: result.Seed, Crash: &point})
		}
	}
	return jobs
}
