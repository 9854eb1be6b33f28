// Package plugin finds the kubectl plugin, which a move step runs, and our other programs.
package plugin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Name is the plugin's program.
const Name = "kubectl-metal"

// Lab is the harness's own program, which an actor may run.
const Lab = "bmclab"

// Find returns the plugin's path.
func Find() (string, error) {
	path, found := FindProgram(Name)
	if !found {
		return "", fmt.Errorf("a move step needs %s, which is neither beside this program nor on PATH; run `make build`", Name)
	}
	return path, nil
}

// FindProgram returns the path of one of our programs: beside this one, or else on PATH.
func FindProgram(name string) (path string, found bool) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path, true
		}
	}
	path, err := exec.LookPath(name)
	return path, err == nil
}
