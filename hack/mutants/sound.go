package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// runAllSound runs scenarios with the sound operator, and gives ended the index and the outcome of each. Parallel runs call it at the same time.
func runAllSound(ctx context.Context, t tester, scenarios []*scenario.Scenario, parallel int, ended func(i int, result report.Result, reached []string)) error {
	runs, ctx := errgroup.WithContext(ctx)
	runs.SetLimit(parallel)
	for i, s := range scenarios {
		runs.Go(func() error {
			result, reached, err := t.runSound(ctx, s)
			if err == nil {
				ended(i, result, reached)
			}
			return err
		})
	}
	return runs.Wait()
}

// verifySound runs scenarios with the sound operator alone. With a slow side, it finds those that pass only by winning a race.
func verifySound(ctx context.Context, t tester, scenarios []*scenario.Scenario, o options, out io.Writer) error {
	scenarios = slices.Repeat(scenarios, o.repeat)
	problems := make([]error, len(scenarios))
	err := runAllSound(ctx, t, scenarios, o.parallel, func(i int, result report.Result, _ []string) {
		fmt.Fprintf(out, "%-12s  %3.0fs %s\n", result.Verdict, result.Seconds, scenarios[i].Name)
		if result.Verdict != check.Pass {
			problems[i] = fmt.Errorf("%s does not pass with the sound operator\n%s", scenarios[i].Name, result.Explain(3))
		}
	})
	if err != nil {
		return err
	}
	problems = slices.DeleteFunc(problems, func(err error) bool { return err == nil })
	fmt.Fprintf(out, "%d of %d runs passed\n", len(scenarios)-len(problems), len(scenarios))
	return errors.Join(problems...)
}
