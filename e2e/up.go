package e2e

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// Up builds a job's lab, starts its instances, carries out the apply steps that it begins with,
// and keeps it running until use returns. The instances serve metrics. Judging the lab is left to use.
func (r *Runner) Up(ctx context.Context, job Job, use func(*lab.Lab) error) (err error) {
	if job.Scenario, err = r.fit(job.Scenario); err != nil {
		return err
	}
	backend, err := r.backends.borrow(ctx)
	if err != nil {
		return err
	}
	defer r.backends.giveBack(backend)
	options := r.options.forLab(job)
	options.Metrics = true
	world, err := lab.Open(ctx, backend, job.Scenario, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, world.Close()) }()

	if err := world.StartInstances(ctx); err != nil {
		var printed strings.Builder
		for sender, output := range world.Logs() {
			fmt.Fprintf(&printed, "\n%s printed:\n%s", sender, supervise.Excerpt(output))
		}
		return fmt.Errorf("%w%s", err, &printed)
	}
	for _, step := range job.Scenario.Steps {
		if step.Edit.Apply == nil {
			break
		}
		if err := world.Do(ctx, &step); err != nil {
			return fmt.Errorf("%s:%d: %w", step.File, step.Line, err)
		}
	}
	return use(world)
}
