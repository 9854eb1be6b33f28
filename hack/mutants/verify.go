package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// catcher returns the scenario that must fail with the mutant.
func (m mutant) catcher(library []*scenario.Scenario) (*scenario.Scenario, error) {
	if m.CaughtBy == "" || m.Saying == "" {
		return nil, m.errorf("needs caughtBy and saying; --survey finds them")
	}
	i := slices.IndexFunc(library, func(s *scenario.Scenario) bool { return s.Name == m.CaughtBy })
	if i < 0 {
		return nil, m.errorf("names the scenario %q, which is not bundled", m.CaughtBy)
	}
	return library[i], nil
}

func catchers(mutants []mutant, library []*scenario.Scenario) (map[string]*scenario.Scenario, error) {
	byName := map[string]*scenario.Scenario{}
	var problems []error
	for _, m := range mutants {
		s, err := m.catcher(library)
		byName[m.CaughtBy], problems = s, append(problems, err)
	}
	return byName, errors.Join(problems...)
}

// verify runs each mutant against its scenario, and each of those scenarios with the sound operator.
func verify(ctx context.Context, t tester, mutants []mutant, scenarios map[string]*scenario.Scenario, o options, out io.Writer) error {
	// Neighbours in a list share a scenario. Mixed, those that wait leave the processor to those that work.
	mutants = slices.Clone(mutants)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(mutants), reflect.Swapper(mutants))
	// Each mutant has a place for its own problem, and one for that of its control.
	problems := make([]error, 2*len(mutants))
	var caught atomic.Int32
	runs, ctx := errgroup.WithContext(ctx)
	runs.SetLimit(o.parallel)
	controlled := map[string]bool{}
	for i, m := range mutants {
		runs.Go(func() error {
			result, err := t.runMutant(ctx, scenarios[m.CaughtBy], m.Name)
			if err != nil {
				return m.errorf("was not judged: %w", err)
			}
			if problems[2*i] = m.judge(result); problems[2*i] != nil {
				fmt.Fprintf(out, "SURVIVED  %s\n", m.Name)
				return nil //nolint:nilerr // a survivor must not stop the other runs
			}
			caught.Add(1)
			line := fmt.Sprintf("caught    %-42s %3.0fs by %s", m.Name, result.Seconds, m.CaughtBy)
			if o.verbose {
				line += ": " + firstReason(result)
			}
			fmt.Fprintln(out, line)
			return nil
		})
		if o.skipControls || controlled[m.CaughtBy] {
			continue
		}
		controlled[m.CaughtBy] = true
		runs.Go(func() error {
			result, _, err := t.runSound(ctx, scenarios[m.CaughtBy])
			if err == nil && result.Verdict != check.Pass {
				problems[2*i+1] = fmt.Errorf("%s does not pass with the sound operator, so it shows nothing\n%s", m.CaughtBy, result.Explain(3))
			}
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d of %d mutants caught\n", caught.Load(), len(mutants))
	return errors.Join(problems...)
}

// judge returns an error unless the result is a failure for the expected reason.
func (m mutant) judge(result report.Result) error {
	reasons := result
	reasons.LastEvents = nil // they are no reason, and could have the words by chance
	if result.Verdict == check.Fail && strings.Contains(reasons.Explain(math.MaxInt), m.Saying) {
		return nil
	}
	return m.errorf("should fail %s, saying %q. The verdict is %s\n%s", m.CaughtBy, m.Saying, result.Verdict, result.Explain(3))
}

// firstReason is the weightiest reason why a scenario failed, in one line.
func firstReason(result report.Result) string {
	var reason string
	if len(result.Violations) > 0 {
		reason = result.Violations[0].Rule + ": " + result.Violations[0].Message
	} else if i := slices.IndexFunc(result.Steps, func(step report.Step) bool { return step.Verdict == check.Fail }); i >= 0 {
		reason = fmt.Sprintf("line %d: %s", result.Steps[i].Line, result.Steps[i].Message)
	}
	line, _, _ := strings.Cut(reason, "\n")
	return line
}
