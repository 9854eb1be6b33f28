package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// verifySound runs scenarios with the sound operator alone. With a slow side, it finds those that pass only by winning a race.
func verifySound(ctx context.Context, t tester, scenarios []*scenario.Scenario, o options, out io.Writer) error {
	scenarios = slices.Repeat(scenarios, o.repeat)
	problems := make([]error, len(scenarios))
	runs, ctx := errgroup.WithContext(ctx)
	runs.SetLimit(o.parallel)
	for i, s := range scenarios {
		runs.Go(func() error {
			result, _, err := t.runSound(ctx, s)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%-12s  %3.0fs %s\n", result.Verdict, result.Seconds, s.Name)
			if result.Verdict != check.Pass {
				problems[i] = fmt.Errorf("%s does not pass with the sound operator\n%s", s.Name, result.Explain(3))
			}
			return nil
		})
	}
	if err := runs.Wait(); err != nil {
		return err
	}
	problems = slices.DeleteFunc(problems, func(err error) bool { return err == nil })
	fmt.Fprintf(out, "%d of %d runs passed\n", len(scenarios)-len(problems), len(scenarios))
	return errors.Join(problems...)
}
