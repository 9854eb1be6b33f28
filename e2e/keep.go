package e2e

import (
	"context"
	"errors"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// RunAndKeep runs jobs one by one, up to the first that does not pass, or else the last. That one's lab
// stays up until use returns, and use is given every result. It is not called if that job was skipped.
func (r *Runner) RunAndKeep(ctx context.Context, jobs []Job, use func([]report.Result, *lab.Lab) error) ([]report.Result, error) {
	var results []report.Result
	for i, job := range jobs {
		t, err := r.Start(ctx, job)
		if skipped, ok := r.skipped(job, err); ok {
			results = append(results, skipped)
			continue
		}
		if err != nil {
			return results, job.explain(ctx, err)
		}
		kept, err := t.concludeAndKeep(ctx, i == len(jobs)-1)
		if t.result.Verdict != "" {
			results = append(results, t.result)
		}
		if kept && err == nil {
			err = use(results, t.lab)
		}
		if err = errors.Join(err, t.close()); kept || err != nil {
			return results, job.explain(ctx, err)
		}
	}
	return results, nil
}

// concludeAndKeep leaves the instances as they are where a step went wrong, since their state is of interest. Otherwise
// they are stopped, because some invariants can be judged only then, and are started again if the lab is to be kept.
func (t *Trial) concludeAndKeep(ctx context.Context, evenIfPassed bool) (kept bool, err error) {
	if !t.Passing() {
		h, err := t.lab.Snapshot(ctx)
		if err == nil {
			t.judge(h, time.Now())
		}
		return true, err
	}
	var running []string
	for _, instance := range t.scenario.Instances {
		if t.lab.IsRunning(instance.Name) {
			running = append(running, instance.Name)
		}
	}
	if err := t.conclude(ctx); err != nil || t.result.Verdict == check.Pass && !evenIfPassed {
		return false, err
	}
	for _, name := range running {
		if err := t.lab.Do(ctx, &scenario.Step{Instance: &scenario.InstanceAction{Name: name, Do: scenario.DoStart}}); err != nil {
			return true, err
		}
	}
	return true, nil
}
