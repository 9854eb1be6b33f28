package main

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	slices.Sort(paths)
	return slices.Compact(paths)
}

// awaitSave returns the files that differ from their stamps, once they have come to rest. It returns nil if the context ends first.
func awaitSave(ctx context.Context, paths []string, before stamps) []string {
	for last, tick := before, time.Tick(saveInterval); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return nil
		}
		now := stampsOf(paths)
		if saved := now.changedSince(before); len(saved) > 0 && len(now.changedSince(last)) == 0 {
			return saved
		}
		last = now
	}
}
