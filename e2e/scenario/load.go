package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Loader reads and lints scenarios. Its errors list every problem, one a line, as file:line: message.
type Loader struct {
	// CRDs define the kinds and fields that scenarios may use.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// FullCRDs, if set, tell a mistake from what CRDs merely lack: a scenario that is valid with these alone gets [Scenario.Lacks].
	FullCRDs []*apiextensionsv1.CustomResourceDefinition
	// Choose, if set, picks scenarios by their name and tags. The others are left out, and so are their problems.
	// A file that is not YAML is a problem all the same, since nobody can tell what it holds.
	Choose func(name string, tags []string) bool
	// LeftOut, if set, is told of each scenario that Choose leaves out, and of its problems if it has any.
	LeftOut func(problems error)
	// OnCompanion, if set, is told of each manifest, profile and list of steps that a scenario names, before it is read.
	OnCompanion func(path string)
}

// Load reads files, and the .yaml and .yml files below folders.
func (l Loader) Load(paths ...string) ([]*Scenario, error) {
	var files []string
	var problems []error
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		found, err := findFiles(os.DirFS(path), path)
		files, problems = append(files, found...), append(problems, err)
	}
	scenarios, err := l.load(files, yamlfile.Read)
	if err = errors.Join(append(problems, err)...); err != nil {
		return nil, err
	}
	return scenarios, nil
}

// LoadFS reads every scenario of a file system. Messages name the files as if it were the folder called name.
func (l Loader) LoadFS(folder fs.FS, name string) ([]*Scenario, error) {
	files, err := findFiles(folder, name)
	if err != nil {
		return nil, err
	}
	return l.load(files, func(path string) (*yamlfile.File, error) {
		text, err := fs.ReadFile(folder, strings.TrimPrefix(path, name+"/"))
		if err != nil {
			return nil, err
		}
		return yamlfile.Parse(path, text)
	})
}

// ParseOpenEnded reads one scenario that a [Sequel] will go on with. It need not assert
// anything, and every kind is recorded for it. Messages call the text name.
func (l Loader) ParseOpenEnded(name string, text []byte) (*Scenario, error) {
	file, err := yamlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	b := l.newBatch(yamlfile.Read)
	b.openEnded = true
	if err := b.loadParsed(file); err != nil {
		return nil, err
	}
	if len(b.scenarios) != 1 {
		return nil, fmt.Errorf("%s: expected one scenario, found %d", name, len(b.scenarios))
	}
	return b.scenarios[0], nil
}

func findFiles(folder fs.FS, name string) ([]string, error) {
	var files []string
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		// Hidden entries are editors' and tools' own.
		hidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && IsYAML(path) {
			files = append(files, filepath.Join(name, path))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no .yaml or .yml file", name)
	}
	return files, err
}

// IsYAML reports whether a path ends in .yaml or .yml.
func IsYAML(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

func (l Loader) load(paths []string, read func(string) (*yamlfile.File, error)) ([]*Scenario, error) {
	b := l.newBatch(read)
	var unique []string
	byFile := map[string]error{}
	for _, path := range paths {
		if _, seen := byFile[filepath.Clean(path)]; !seen {
			unique = append(unique, filepath.Clean(path))
			byFile[filepath.Clean(path)] = b.loadFile(path)
		}
	}
	// A companion may lie among the scenarios. Any other file must be one, or a typo in its header would hide it.
	var problems []error
	for _, path := range unique {
		if b.companions[path] && !b.holdsScenario[path] {
			continue
		}
		problems = append(problems, byFile[path])
		for _, leftOut := range b.leftOut[path] {
			if l.LeftOut != nil {
				l.LeftOut(leftOut)
			}
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return b.scenarios, nil
}
