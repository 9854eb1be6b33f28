package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// saveInterval is the time between looks at the files. A change counts once they have stayed the same for one more.
const saveInterval = 25 * time.Millisecond

// stamps tell whether files have been saved, by path. A missing file has the zero stamp.
type stamps map[string]stamp

type stamp struct {
	modified time.Time
	size     int64
}

// stampsOf takes files, and the YAML files below folders.
func stampsOf(paths []string) stamps {
	found := stamps{}
	for _, root := range paths {
		found[root] = stamp{}
		if info, err := os.Stat(root); err == nil && !info.IsDir() {
			found[root] = stamp{info.ModTime(), info.Size()}
			continue
		}
		// The slash follows a link to a folder, as loading does.
		_ = filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
			hidden := err == nil && path != root+"/" && strings.HasPrefix(entry.Name(), ".")
			if hidden && entry.IsDir() {
				return fs.SkipDir
			}
			if info, err := os.Stat(path); err == nil && !hidden && !info.IsDir() && scenario.IsYAML(path) {
				found[filepath.Clean(path)] = stamp{info.ModTime(), info.Size()}
			}
			return nil // loading reports what cannot be read
		})
	}
	return found
}

// changedSince returns the paths that were saved, added or removed.
func (s stamps) changedSince(before stamps) (paths []string) {
	for _, path := range slices.Concat(slices.Collect(maps.Keys(s)), slices.Collect(maps.Keys(before))) {
		if !s[path].modified.Equal(before[path].modified) || s[path].size != before[path].size {
			paths = append(paths, filepath.Clean(path))
		}
	}
	return paths
}

// awaitSave returns once some files differ from their stamps and have come to rest, or the context ends.
func awaitSave(ctx context.Context, paths []string, before stamps) {
	for last, tick := before, time.Tick(saveInterval); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		now := stampsOf(paths)
		if len(now.changedSince(before)) > 0 && len(now.changedSince(last)) == 0 {
			return
		}
		last = now
	}
}

// watcher runs scenarios again when their files are saved, on control planes that it keeps.
type watcher struct {
	*runCommand
	paths []string
	// runner is nil until some scenarios have been valid.
	runner *e2e.Runner
	// companions are the files that the scenarios name.
	companions []string
	// ran has the stamps of the files when scenarios were last run.
	ran stamps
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
		awaitSave(ctx, w.watched(), before)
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
	results, err := w.runner.RunAll(ctx, jobs)
	return before, w.conclude(ctx, results, w.paths, err)
}

// affected returns the scenarios whose own files have changed. Any other change, such as of an included file, affects them all.
func (w *watcher) affected(scenarios []*scenario.Scenario, now stamps) []*scenario.Scenario {
	changed := now.changedSince(w.ran)
	w.ran = now
	some := slices.DeleteFunc(slices.Clone(scenarios), func(s *scenario.Scenario) bool { return !slices.Contains(changed, filepath.Clean(s.File)) })
	if len(some) == 0 || slices.ContainsFunc(w.companions, func(path string) bool { return slices.Contains(changed, filepath.Clean(path)) }) {
		return scenarios
	}
	return some
}
