package main

import (
	"context"
	"fmt"
	"os/signal"
	"sync"

	"github.com/bmclab-dev/bmclab/e2e/report"
)

// Why a run is unfinished. An error's own text stays out of the files, since it is not redacted.
const (
	stillGoing  = "it is still going, or it was killed"
	interrupted = "it was interrupted"
	unsaved     = "it stopped because its results could not be written"
	brokeDown   = "it stopped on an error, which it printed"
)

// resultFiles keeps the folder of --out up to date during a run. Without a folder, it does nothing.
type resultFiles struct {
	// abort ends the run. There is no use in results that cannot be kept.
	abort context.CancelFunc
	// planned is how many scenarios are to run. It changes only while none does.
	planned int

	mu      sync.Mutex // guards the fields below
	folder  *report.Folder
	results []report.Result
	// failure is why the run was aborted.
	failure error
}

// open replaces the last run's results with those of a run that has only begun, which also shows that they can be written.
func (f *resultFiles) open(dir string) (err error) {
	if f.planned, f.results = 0, nil; dir == "" {
		return nil
	}
	if f.folder, err = report.OpenFolder(dir); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return f.save(stillGoing)
}

// plan counts more scenarios that are to run.
func (f *resultFiles) plan(more int) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.planned += more
	return f.save(stillGoing)
}

func (f *resultFiles) add(result report.Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.results = append(f.results, result)
	if err := f.save(stillGoing); err != nil {
		f.failure = err
		f.abort()
	}
}

// finish saves the results in their final order, and closes the folder. Later calls do nothing.
func (f *resultFiles) finish(results []report.Result, unfinished string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.folder == nil {
		return nil
	}
	if f.results = results; f.failure != nil && unfinished != "" {
		unfinished = unsaved
	}
	defer func() {
		f.folder.Close()
		f.folder = nil
	}()
	if err := f.save(unfinished); err != nil || unfinished == "" {
		return err
	}
	return f.failure
}

func (f *resultFiles) save(unfinished string) error {
	if f.folder == nil {
		return nil
	}
	// While this is registered, not even a second Ctrl-C ends the process.
	_, stop := signal.NotifyContext(context.Background(), interruptions...)
	defer stop()
	if err := f.folder.Save(f.results, report.Progress{Unfinished: unfinished, NotRun: f.planned - len(f.results)}); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}
