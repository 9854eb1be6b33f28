package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/hack/mutants/selector"
)

// tester runs scenarios. It is safe for concurrent use.
type tester interface {
	// runMutant runs one with a mutant.
	runMutant(ctx context.Context, s *scenario.Scenario, name string) (report.Result, error)
	// runSound runs one with the sound operator, and names the mutants that could have made a difference.
	runSound(ctx context.Context, s *scenario.Scenario) (result report.Result, reached []string, err error)
}

// labTester is the tester that runs real labs.
type labTester struct {
	runner   *e2e.Runner
	programs programs
	dir      string
	slow     slowSide
}

func (t labTester) runMutant(ctx context.Context, s *scenario.Scenario, name string) (report.Result, error) {
	return t.run(ctx, s, t.programs.own[name], map[string]string{selector.MutantVariable: name})
}

func (t labTester) runSound(ctx context.Context, s *scenario.Scenario) (report.Result, []string, error) {
	record, err := os.CreateTemp(t.dir, "reach-")
	if err != nil {
		return report.Result{}, nil, err
	}
	defer record.Close()
	result, err := t.run(ctx, s, "", map[string]string{selector.MutantVariable: "", selector.ReachVariable: record.Name()})
	names, readErr := os.ReadFile(record.Name())
	// Nothing records whether a mutant with a build of its own is reached.
	reached := slices.AppendSeq(strings.Fields(string(names)), maps.Keys(t.programs.own))
	return result, reached, errors.Join(err, readErr)
}

// run gives every instance a program, or the shared one if that is empty, and more variables.
func (t labTester) run(ctx context.Context, s *scenario.Scenario, program string, variables map[string]string) (report.Result, error) {
	changed := *s
	changed.Instances = slices.Clone(s.Instances)
	for i := range changed.Instances {
		instance := &changed.Instances[i]
		instance.Operator, instance.Env = program, maps.Clone(variables)
		maps.Copy(instance.Env, s.Instances[i].Env)
	}
	job := e2e.Job{Scenario: &changed}
	if t.slow != "" {
		t.slow.slowDown(&changed)
		job.Seed = rand.Int64() // it draws the calls that are late
	}
	result, err := t.runner.Run(ctx, job)
	if err != nil {
		return result, fmt.Errorf("the lab could not run %s: %w", s.Name, err)
	}
	excuseIdleLag(&result)
	result.Logs, result.Timeline, result.Hosts = nil, nil, nil // hundreds of results are kept
	return result, nil
}

// putOnPath lets the lab find a program by its name.
func putOnPath(program string) error {
	return os.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
}
