package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// survey looks for a scenario that catches each mutant.
type survey struct {
	tester   tester
	parallel int
	// known are mutants whose scenarios are known. They only decide which scenario is tried first.
	known []mutant
	out   io.Writer

	mu       sync.Mutex // guards the searches
	searches []*search
}

// baseline is what a scenario did with the sound operator.
type baseline struct {
	scenario *scenario.Scenario
	seconds  float64
	reached  []string
}

// search is the state of the survey for one mutant.
type search struct {
	mutant
	untried        []baseline
	running, tried int
	caught         bool
}

// run prints each mutant's fate and the score. A survivor is a measurement, and no error.
func (s *survey) run(ctx context.Context, mutants []mutant, library []*scenario.Scenario) error {
	baselines, err := s.runSound(ctx, library)
	if err != nil {
		return err
	}
	for _, m := range mutants {
		next := &search{mutant: m, untried: s.candidates(m, baselines)}
		if s.searches = append(s.searches, next); len(next.untried) == 0 {
			fmt.Fprintf(s.out, "%-42s SURVIVED: no scenario reaches its change\n", m.Name)
		}
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range s.parallel {
		workers.Go(func() error { return s.work(ctx) })
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	caught := slices.DeleteFunc(slices.Clone(s.searches), func(one *search) bool { return !one.caught })
	fmt.Fprintf(s.out, "%d of %d mutants caught\n", len(caught), len(mutants))
	return nil
}

// runSound runs every scenario with the sound operator. One that does not pass can catch nothing, and is left out.
func (s *survey) runSound(ctx context.Context, library []*scenario.Scenario) ([]baseline, error) {
	fmt.Fprintf(s.out, "Running %d scenarios with the sound operator\n", len(library))
	baselines := make([]baseline, len(library))
	err := runAllSound(ctx, s.tester, library, s.parallel, func(i int, result report.Result, reached []string) {
		if result.Verdict == check.Pass {
			baselines[i] = baseline{scenario: library[i], seconds: result.Seconds, reached: reached}
		} else {
			fmt.Fprintf(s.out, "Leaving out %s, which does not pass with the sound operator\n%s", library[i].Name, result.Explain(1))
		}
	})
	return baselines, err
}

// candidates returns the scenarios that reach a mutant's change. Those that catch bugs near it are first, then the quickest.
func (s *survey) candidates(m mutant, baselines []baseline) []baseline {
	nearness := map[string]int{}
	for _, other := range s.known {
		nearness[other.CaughtBy] = max(nearness[other.CaughtBy], nearnessOf(m, other))
	}
	found := slices.DeleteFunc(slices.Clone(baselines), func(b baseline) bool { return !slices.Contains(b.reached, m.Name) })
	slices.SortStableFunc(found, func(a, b baseline) int {
		return cmp.Or(cmp.Compare(nearness[b.scenario.Name], nearness[a.scenario.Name]), cmp.Compare(a.seconds, b.seconds))
	})
	return found
}

// nearnessOf is 2 for mutants that edit one file, 1 for those that edit one package, and otherwise 0.
func nearnessOf(a, b mutant) (nearness int) {
	for _, ours := range a.Edits {
		for _, theirs := range b.Edits {
			if ours.File == theirs.File {
				return 2
			} else if path.Dir(ours.File) == path.Dir(theirs.File) {
				nearness = 1
			}
		}
	}
	return nearness
}

func (s *survey) work(ctx context.Context) error {
	for {
		one, next := s.take()
		if one == nil {
			return nil
		}
		reason, caught, err := s.try(ctx, one.mutant, next)
		if err != nil {
			return one.errorf("was not judged: %w", err)
		}
		s.record(one, next, reason, caught)
	}
}

// take returns the next run, for the open search that has the fewest under way. It returns nil if none is left.
func (s *survey) take() (*search, *scenario.Scenario) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(s.searches), func(one *search) bool { return one.caught || len(one.untried) == 0 })
	if len(open) == 0 {
		return nil, nil
	}
	one := slices.MinFunc(open, func(a, b *search) int { return cmp.Or(a.running-b.running, a.tried-b.tried) })
	next := one.untried[0].scenario
	one.untried = one.untried[1:]
	one.running++
	return one, next
}

// try counts only a failure that happens twice in a row, so that a flake is no catch.
func (s *survey) try(ctx context.Context, m mutant, next *scenario.Scenario) (reason string, caught bool, err error) {
	for range 2 {
		result, err := s.tester.runMutant(ctx, next, m.Name)
		if err != nil || result.Verdict != check.Fail {
			if err == nil && reason != "" {
				fmt.Fprintf(s.out, "Not counted: %s failed only once with %s: %s\n", next.Name, m.Name, reason)
			}
			return "", false, err
		}
		reason = firstReason(result)
	}
	return reason, true, nil
}

func (s *survey) record(one *search, by *scenario.Scenario, reason string, caught bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	one.running--
	one.tried++
	switch {
	case one.caught:
	case caught:
		one.caught = true
		fmt.Fprintf(s.out, "%-42s caught by %s: %s\n", one.Name, by.Name, reason)
	case one.running == 0 && len(one.untried) == 0:
		fmt.Fprintf(s.out, "%-42s SURVIVED the %d scenarios that reach its change\n", one.Name, one.tried)
	}
}
