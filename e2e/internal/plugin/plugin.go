// Package plugin finds the kubectl plugin, which a move step runs.
package plugin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Name is the plugin's program.
const Name = "kubectl-metal"

// Find returns the plugin's path: beside this program, or else on PATH.
func Find() (string, error) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), Name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(Name)
	if err != nil {
		return "", fmt.Errorf("a move step needs %s, which is neither beside this program nor on PATH; run `make build`", Name)
	}
	return path, nil
}
