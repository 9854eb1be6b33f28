package kind

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
)

// packCaptures puts the captures that a plan's specs name into the plan, since a container has none of this machine's files.
func packCaptures(plan agent.FleetPlan) (agent.FleetPlan, error) {
	plan.Captures = map[string][]byte{}
	for _, spec := range plan.Specs {
		if spec.Mockup == "" || plan.Captures[spec.Mockup] != nil {
			continue
		}
		var err error
		if plan.Captures[spec.Mockup], err = archiveOf(spec.Mockup); err != nil {
			return plan, fmt.Errorf("packing the capture %s: %w", spec.Mockup, err)
		}
	}
	return plan, nil
}

// archiveOf returns a folder as a .tar.gz, and any other file as it is.
func archiveOf(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return os.ReadFile(path)
	}
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	files := tar.NewWriter(compressed)
	err := errors.Join(files.AddFS(os.DirFS(path)), files.Close(), compressed.Close())
	return archive.Bytes(), err
}
