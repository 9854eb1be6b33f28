package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

const listPath = "hack/mutants/mutants.yaml"

// mutant is an operator with a bug put in on purpose.
type mutant struct {
	Name     string `yaml:"name"`
	Edits    []edit `yaml:"edits"`
	CaughtBy string `yaml:"caughtBy"`
	Saying   string `yaml:"saying"`
}

type edit struct {
	yamlfile.Position
	File    string `yaml:"file"`
	Find    string `yaml:"find"`
	Replace string `yaml:"replace"`
}

// readMutants reads the list. It and all else here expect to run at the root of the repository.
func readMutants() ([]mutant, error) {
	file, err := yamlfile.Read(listPath)
	if err != nil {
		return nil, err
	}
	var mutants []mutant
	file.Decode(file.Documents[0], &mutants)
	return mutants, file.Err()
}

// sources returns the edited files, by path.
func (m mutant) sources() (map[string]string, error) {
	sources := map[string]string{}
	for _, e := range m.Edits {
		path := filepath.Join("operator", "internal", e.File)
		if _, read := sources[path]; !read {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", listPath, e.Line, err)
			}
			sources[path] = string(text)
		}
		if n := strings.Count(sources[path], e.Find); n != 1 {
			return nil, fmt.Errorf("%s:%d: %s has %q %d times, not once; fit the mutant %s to the code", listPath, e.Line, path, e.Find, n, m.Name)
		}
		sources[path] = strings.Replace(sources[path], e.Find, e.Replace, 1)
	}
	return sources, nil
}

// build compiles the mutant into a folder, and returns the program. The checkout is not touched.
func (m mutant) build(ctx context.Context, dir string) (string, error) {
	sources, err := m.sources()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, m.Name)
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	err = os.Mkdir(dir, 0o700)
	for path, text := range sources {
		overlay.Replace[path] = filepath.Join(dir, strings.ReplaceAll(path, "/", "-"))
		err = errors.Join(err, os.WriteFile(overlay.Replace[path], []byte(text), 0o600))
	}
	description, jsonErr := json.Marshal(overlay)
	overlayPath, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "metal-operator")
	if err := errors.Join(err, jsonErr, os.WriteFile(overlayPath, description, 0o600)); err != nil {
		return "", err
	}
	// Without debugging information, linking takes half the time.
	output, err := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-overlay", overlayPath, "-o", program, "./operator/cmd/metal-operator").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", m.Name, err, output)
	}
	return program, nil
}
