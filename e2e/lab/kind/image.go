package kind

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// program is a static Linux executable.
type program struct {
	path         string
	architecture string
}

var architectures = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}

// findProgram takes a path as it is. A bare name is looked for in linux/ beside this executable,
// where other systems build it, then beside this executable, then on PATH and in the current folder.
func findProgram(name string) (program, error) {
	candidates := []string{name}
	if self, err := os.Executable(); err == nil && filepath.Base(name) == name {
		beside := filepath.Dir(self)
		candidates = []string{filepath.Join(beside, "linux", name), filepath.Join(beside, name), name, "./" + name}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return inspectProgram(path)
		}
	}
	return program{}, fmt.Errorf("the program %s was not found; `make build` makes bmclab's own", name)
}

// errNotStatic is a program that may well run on this machine, but not in an empty image.
var errNotStatic = errors.New("only a static Linux executable can run in the lab's images, which hold nothing else")

func inspectProgram(path string) (program, error) {
	file, err := elf.Open(path)
	if err != nil {
		return program{}, fmt.Errorf("%s is no Linux executable: %w", path, errNotStatic)
	}
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(segment *elf.Prog) bool { return segment.Type == elf.PT_INTERP }) {
		return program{}, fmt.Errorf("%s is linked dynamically: %w; build it with CGO_ENABLED=0", path, errNotStatic)
	}
	architecture, known := architectures[file.Machine]
	if !known {
		return program{}, fmt.Errorf("%s is for %s, but kind runs on amd64 and arm64", path, file.Machine)
	}
	path, err = filepath.Abs(path)
	return program{path, architecture}, err
}

// imageArchive returns an image that holds only the program, in the format of `docker save`.
func (p program) imageArchive(name string) ([]byte, error) {
	type settings struct{ Entrypoint []string }
	type layers struct {
		Type    string   `json:"type"`
		DiffIDs []string `json:"diff_ids"`
	}
	type configuration struct {
		OS           string   `json:"os"`
		Architecture string   `json:"architecture"`
		Settings     settings `json:"config"`
		Layers       layers   `json:"rootfs"`
	}
	type manifest struct {
		Config           string
		RepoTags, Layers []string
	}
	code, err := os.ReadFile(p.path)
	if err != nil {
		return nil, err
	}
	layer, layerErr := tarOf(tarFile{"program", code})
	config, configErr := json.Marshal(configuration{
		OS: "linux", Architecture: p.architecture, Settings: settings{[]string{"/program"}},
		Layers: layers{"layers", []string{fmt.Sprintf("sha256:%x", sha256.Sum256(layer))}},
	})
	index, indexErr := json.Marshal([]manifest{{"config.json", []string{name}, []string{"layer.tar"}}})
	archive, err := tarOf(tarFile{"manifest.json", index}, tarFile{"config.json", config}, tarFile{"layer.tar", layer})
	return archive, errors.Join(layerErr, configErr, indexErr, err)
}

type tarFile struct {
	name    string
	content []byte
}

func tarOf(files ...tarFile) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, file := range files {
		if err := writer.WriteHeader(&tar.Header{Name: strings.TrimPrefix(file.name, "/"), Mode: 0o755, Size: int64(len(file.content))}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(file.content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}
