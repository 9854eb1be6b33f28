package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// watcher runs scenarios again when their files are saved, on control planes that it keeps.
type watcher struct {
	*runCommand
	paths []string
	// runner is nil until some scenarios have been valid.
	runner *e2e.Runner
	// companions are the files that the scenarios name.
	companions []string
	// ran has the stamps of the files in the last round that was complete, and unmet the scenarios that did not pass in it.
	ran   stamps
	unmet []string
}

// watch ends on an interruption, with the exit status of the last round that was complete.
func (r *runCommand) watch(ctx context.Context, paths []string, out io.Writer) error {
	if len(paths) == 0 {
		return errors.New("--watch needs the files or folders to watch")
	}
	if err := r.check(); err != nil {
		return err
	}
	w := &watcher{runCommand: r, paths: paths}
	last := exitError{status: exitInconclusive}
	for ctx.Err() == nil {
		before, outcome := w.round(ctx)
		if errors.Is(outcome, errSaved) {
			fmt.Fprint(out, "\nA file was saved, so this run is broken off.\n\n")
			continue
		}
		exit, isVerdict := errors.AsType[exitError](outcome)
		if outcome != nil && !isVerdict {
			return errors.Join(outcome, w.close()) // no edit of a scenario would mend it
		}
		if ctx.Err() != nil {
			break
		}
		if exit.cause != nil {
			fmt.Fprintln(os.Stderr, errorText(exit.cause))
		}
		last = exitError{status: exit.status}
		fmt.Fprintln(out, "\nWatching for changes; Ctrl-C ends it.")
		if saved := awaitSave(ctx, w.watched(), before); saved != nil {
			fmt.Fprintf(out, "\n%s: %s changed\n", time.Now().Format(time.TimeOnly), plaintext.Line(plaintext.List(saved, 3)))
		}
	}
	if err := w.close(); err != nil {
		return exitError{exitInconclusive, err}
	}
	if last.status == 0 {
		return nil
	}
	return last
}

func (w *watcher) close() error {
	if w.runner == nil {
		return nil
	}
	return w.runner.Close()
}

func (w *watcher) watched() []string { return slices.Concat(w.paths, w.companions) }

// round runs the scenarios that have changed. It returns the stamps from before it read them, so that no save is missed.
func (w *watcher) round(ctx context.Context) (stamps, error) {
	before := stampsOf(w.watched())
	w.onCompanion = func(path string) {
		if !slices.Contains(w.companions, path) {
			w.companions = append(w.companions, path)
			maps.Copy(before, stampsOf([]string{path}))
		}
	}
	if err := w.files.open(w.out); err != nil {
		return before, err
	}
	scenarios, err := w.load(w.paths, os.Stderr)
	if err == nil && w.runner == nil {
		w.runner, err = w.newRunner(scenarios, w.paths)
	}
	var jobs []e2e.Job
	if err == nil {
		jobs = w.jobsOf(w.affected(scenarios, before))
		err = w.plan(len(jobs))
	}
	if err != nil {
		_ = w.files.finish(nil, brokeDown) // the files say "unfinished" either way
		return before, err
	}
	return before, w.runUntilSaved(ctx, jobs, before)
}

// errSaved ends a round whose verdicts would be about a text that is gone.
var errSaved = errors.New("a file was saved")

func (w *watcher) runUntilSaved(ctx context.Context, jobs []e2e.Job, before stamps) error {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watched := w.watched()
	go func() {
		if awaitSave(running, watched, before) != nil {
			stop(errSaved)
		}
	}()
	results, err := w.runner.RunAll(running, jobs)
	if err != nil && errors.Is(context.Cause(running), errSaved) {
		_ = w.files.finish(results, interrupted) // the next round replaces them
		return errSaved
	}
	w.ran, w.unmet = before, nil
	for _, job := range jobs {
		if !slices.ContainsFunc(results, func(r report.Result) bool {
			return r.Name == job.Scenario.Name && r.Seed == job.Seed && r.Verdict == check.Pass
		}) {
			w.unmet = append(w.unmet, job.Scenario.Name)
		}
	}
	return w.conclude(ctx, results, w.paths, err)
}

// affected returns the scenarios whose own files have changed, and those that have yet to pass.
// Any other change, such as of an included file, affects them all.
func (w *watcher) affected(scenarios []*scenario.Scenario, now stamps) []*scenario.Scenario {
	changed := now.changedSince(w.ran)
	some := slices.DeleteFunc(slices.Clone(scenarios), func(s *scenario.Scenario) bool {
		return !slices.Contains(changed, filepath.Clean(s.File)) && !slices.Contains(w.unmet, s.Name)
	})
	if len(some) == 0 || slices.ContainsFunc(w.companions, func(path string) bool { return slices.Contains(changed, filepath.Clean(path)) }) {
		return scenarios
	}
	return some
}
