package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// builder compiles mutants of a program through overlays, so the checkout is not touched.
type builder struct {
	// root is the folder from which edits name their files, and main the program's package.
	root, main string
	// dir gets the programs.
	dir string
	log io.Writer
}

// programs are the result of a build.
type programs struct {
	// shared has the switch, and is sound while no mutant is selected.
	shared string
	// own has, by name, the programs of the mutants that the switch cannot express.
	own map[string]string
}

func (b builder) build(ctx context.Context, mutants []mutant) (programs, error) {
	var mutations []*mutation
	var problems []error
	for _, m := range mutants {
		next, err := mutationOf(m, b.root)
		mutations, problems = append(mutations, next), append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return programs{}, err
	}
	shared, err := b.buildShared(ctx, mutations)
	if err != nil {
		return programs{}, err
	}
	built := programs{shared: shared, own: map[string]string{}}
	for _, m := range mutations {
		if m.needsOwnBuild == "" {
			continue
		}
		fmt.Fprintf(b.log, "Building %s on its own: %s\n", m.Name, m.needsOwnBuild)
		sources := map[string]string{}
		for _, file := range m.files {
			sources[file.path] = file.mutated.text
		}
		if built.own[m.Name], err = b.compile(ctx, b.main, sources); err != nil {
			problems = append(problems, m.errorf("does not compile: %w", err))
		}
	}
	return built, errors.Join(problems...)
}

// buildShared leaves out the mutants that the compiler objects to. Their own builds show whether they are at fault.
func (b builder) buildShared(ctx context.Context, mutations []*mutation) (string, error) {
	for {
		mutations = slices.DeleteFunc(slices.Clone(mutations), func(m *mutation) bool { return m.needsOwnBuild != "" })
		fmt.Fprintf(b.log, "Building one program with %d mutants\n", len(mutations))
		program, err := b.compile(ctx, b.main, withSwitch(mutations))
		if err == nil || ctx.Err() != nil {
			return program, err
		}
		suspects := suspectsOf(err, mutations)
		if len(suspects) == 0 {
			return "", fmt.Errorf("building the program with the switch: %w", err)
		}
		for _, m := range suspects {
			m.buildAlone("it does not compile beside the others")
		}
	}
}

// suspectsOf returns the mutants that a compiler's error names. One about an import may name none.
func suspectsOf(err error, mutations []*mutation) (suspects []*mutation) {
	var importers []*mutation
	for _, m := range mutations {
		if strings.Contains(err.Error(), blamePrefix+m.Name+"/") {
			suspects = append(suspects, m)
		}
		if slices.ContainsFunc(m.files, func(file fileDiff) bool { return len(file.imports) > 0 }) {
			importers = append(importers, m)
		}
	}
	if len(suspects) == 0 && strings.Contains(err.Error(), "import") {
		return importers
	}
	return suspects
}

// compile builds a package with some files replaced, and returns the program.
func (b builder) compile(ctx context.Context, pkg string, sources map[string]string) (string, error) {
	dir, err := os.MkdirTemp(b.dir, "build-")
	if err != nil {
		return "", err
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range sources {
		overlay.Replace[path] = filepath.Join(dir, strings.ReplaceAll(path, "/", "-"))
		err = errors.Join(err, os.WriteFile(overlay.Replace[path], []byte(text), 0o600))
	}
	description, jsonErr := json.Marshal(overlay)
	overlayPath, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, filepath.Base(pkg))
	if err := errors.Join(err, jsonErr, os.WriteFile(overlayPath, description, 0o600)); err != nil {
		return "", err
	}
	// Without debugging information, linking takes half the time. Without cgo, `make build` has filled the cache.
	command := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-overlay", overlayPath, "-o", program, pkg)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return program, nil
}
