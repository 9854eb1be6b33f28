// Command mutants builds broken operators, and shows that the bundled scenarios catch each one.
// Its arguments are the names of the mutants to try; without any, it tries them all.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

const parallel = 3

func main() {
	log.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) error {
	mutants, err := choose(names)
	if err != nil {
		return err
	}
	workspace, err := supervise.NewWorkspace()
	if err != nil {
		return err
	}
	defer workspace.Close()
	sound, err := mutant{Name: "sound"}.build(ctx, workspace.Dir)
	if err != nil {
		return err
	}
	trials, controls, err := plan(ctx, mutants, workspace.Dir)
	if err != nil {
		return err
	}

	runner, err := e2e.NewRunner(e2e.Options{Operator: sound, Parallel: parallel})
	if err != nil {
		return err
	}
	fmt.Printf("Running each mutant's scenario, and %d with the sound operator\n", len(controls))
	results, err := runner.RunAll(ctx, slices.Concat(trials, controls))
	if err := errors.Join(err, runner.Close()); err != nil {
		return err
	}
	return judge(mutants, results[:len(trials)], results[len(trials):])
}

func choose(names []string) ([]mutant, error) {
	all, err := readMutants()
	if err != nil || len(names) == 0 {
		return all, err
	}
	var chosen []mutant
	for _, name := range names {
		i := slices.IndexFunc(all, func(m mutant) bool { return m.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("%s has no mutant %q", listPath, name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// plan builds the mutants. It returns a job for each, and one with the sound operator for each of their scenarios.
func plan(ctx context.Context, mutants []mutant, dir string) (trials, controls []e2e.Job, err error) {
	library, err := e2e.Load("")
	if err != nil {
		return nil, nil, err
	}
	for _, m := range mutants {
		s, err := m.catcher(library)
		if err != nil {
			return nil, nil, err
		}
		fmt.Println("Building", m.Name)
		program, err := m.build(ctx, dir)
		if err != nil {
			return nil, nil, err
		}
		mutated := *s
		mutated.Instances = slices.Clone(s.Instances)
		for i := range mutated.Instances {
			mutated.Instances[i].Operator = program
		}
		trials = append(trials, e2e.Job{Scenario: &mutated})
		if control := (e2e.Job{Scenario: s}); !slices.Contains(controls, control) {
			controls = append(controls, control)
		}
	}
	return trials, controls, nil
}

func (m mutant) catcher(library []*scenario.Scenario) (*scenario.Scenario, error) {
	i := slices.IndexFunc(library, func(s *scenario.Scenario) bool { return s.Name == m.CaughtBy })
	if i < 0 {
		return nil, fmt.Errorf("%s: the mutant %s names the scenario %q, which is not bundled", listPath, m.Name, m.CaughtBy)
	}
	return library[i], nil
}

func judge(mutants []mutant, trials, controls []report.Result) error {
	var problems []error
	caught := 0
	for i, m := range mutants {
		explanation := trials[i].Explain(math.MaxInt)
		if trials[i].Verdict == check.Fail && strings.Contains(explanation, m.Saying) {
			caught++
			fmt.Printf("caught    %-34s by %s\n", m.Name, m.CaughtBy)
		} else {
			fmt.Printf("SURVIVED  %s\n", m.Name)
			problems = append(problems, fmt.Errorf("%s should fail on %s, saying %q. Its verdict is %s\n%s", m.CaughtBy, m.Name, m.Saying, trials[i].Verdict, explanation))
		}
	}
	for _, control := range controls {
		if control.Verdict != check.Pass {
			problems = append(problems, fmt.Errorf("%s does not pass with the sound operator, so it shows nothing\n%s", control.Name, control.Explain(math.MaxInt)))
		}
	}
	fmt.Printf("%d of %d mutants caught\n", caught, len(mutants))
	return errors.Join(problems...)
}
