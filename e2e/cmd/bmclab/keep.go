package main

import (
	"context"
	"errors"
	"io"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// runAndKeep is the detached half of --keep. It reports on the run, and then serves a lab as `up` does.
func (r *runCommand) runAndKeep(ctx context.Context, runner *e2e.Runner, jobs []e2e.Job, paths []string, out io.Writer) error {
	workspace, err := supervise.NewWorkspace()
	if err != nil {
		return exitError{exitInconclusive, err}
	}
	defer workspace.Close()
	if ctx, err = untilDown(ctx, workspace.Dir, r.backend.name); err != nil {
		return exitError{exitInconclusive, err}
	}
	served := false
	results, err := runner.RunAndKeep(ctx, jobs, func(results []report.Result, world *lab.Lab) error {
		served = true
		exit, _ := errors.AsType[exitError](r.conclude(ctx, results, paths, nil))
		if exit.cause != nil {
			return exit.cause
		}
		kept := results[len(results)-1]
		return serveLab(ctx, world, e2e.Job{Scenario: kept.Scenario, Seed: kept.Seed}, workspace.Dir, out, exit.status)
	})
	if err = errors.Join(err, runner.Close()); served {
		return exitError{exitInconclusive, err}
	}
	return r.conclude(ctx, results, paths, err)
}
