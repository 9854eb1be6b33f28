package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Folder holds the results of one run, from its start to its end. Its methods are for one goroutine.
type Folder struct {
	dir  string
	lock *os.File
	// saved is by the run's name.
	saved map[string]savedRun
	// noPage is set once report.html has been given up. From then on, its room is for the verdicts alone.
	noPage error
}

// OpenFolder creates a folder, or removes an earlier run's results from it and nothing else.
// It refuses one that another run has open.
func OpenFolder(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir, lock: lock}
	// Any other error means a file system that cannot lock a folder, which is no reason to refuse it.
	if errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("another run is writing its results to %s", dir), f.Close())
	}
	if err := f.clear(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot remove the last run's results: %w", err), f.Close())
	}
	return f, nil
}

// Close leaves the folder to other runs.
func (f *Folder) Close() error { return f.lock.Close() }

// clear removes only the logs that the old result.json accounts for, since logs/ may hold the user's own too.
func (f *Folder) clear() error {
	var old Document
	if text, err := os.ReadFile(filepath.Join(f.dir, resultFile)); err == nil {
		_ = json.Unmarshal(text, &old) // a broken one accounts for nothing
	}
	for _, name := range []string{resultFile, junitFile, pageFile} {
		if err := removeWithDrafts(f.dir, name); err != nil {
			return err
		}
	}
	for _, name := range runNames(old.Scenarios) {
		if name = fileName(name); !filepath.IsLocal(name) || name == "." {
			continue
		}
		dir := filepath.Join(f.dir, logsDir, name)
		if err := removeWithDrafts(dir, "*.log"); err != nil {
			return err
		}
		_ = os.Remove(dir) // it stays if it holds something else
	}
	return nil
}

// removeWithDrafts removes the files that fit a pattern, and any that a killed run had not finished writing.
func removeWithDrafts(dir, pattern string) error {
	for _, pattern := range []string{pattern, "." + pattern + "[0-9]*"} {
		names, err := fs.Glob(os.DirFS(dir), pattern)
		for _, name := range names {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
