package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Loader reads and lints scenarios. Its errors list every problem, one a line, as file:line: message.
type Loader struct {
	// CRDs define the kinds and fields that scenarios may use.
	CRDs []*apiextensionsv1.CustomResourceDefinition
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
	b := newBatch(newCatalog(l.CRDs), yamlfile.Read)
	b.openEnded = true
	if err := b.withManifestProblems(b.loadParsed(file)); err != nil {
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

// batch is the state that the files of one load share.
type batch struct {
	catalog   *catalog
	read      func(path string) (*yamlfile.File, error)
	scenarios []*Scenario
	named     map[string]*Scenario
	// companions are the manifests and profiles that scenarios name, by clean path.
	companions    map[string]bool
	manifestFiles []*yamlfile.File
	// openEnded is for scenarios whose steps are yet to come.
	openEnded bool
}

func newBatch(kinds *catalog, read func(string) (*yamlfile.File, error)) *batch {
	return &batch{catalog: kinds, read: read, named: map[string]*Scenario{}, companions: map[string]bool{}}
}

func (b *batch) withManifestProblems(problems ...error) error {
	for _, manifest := range b.manifestFiles {
		problems = append(problems, manifest.Err())
	}
	return errors.Join(problems...)
}

func (l Loader) load(paths []string, read func(string) (*yamlfile.File, error)) ([]*Scenario, error) {
	b := newBatch(newCatalog(l.CRDs), read)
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
		if !b.companions[path] {
			problems = append(problems, byFile[path])
		}
	}
	if err := b.withManifestProblems(problems...); err != nil {
		return nil, err
	}
	return b.scenarios, nil
}

func (b *batch) loadFile(path string) error {
	file, err := b.read(path)
	if err != nil {
		return err
	}
	return b.loadParsed(file)
}

func (b *batch) loadParsed(file *yamlfile.File) error {
	if len(file.Documents) == 0 {
		file.Problemf(1, "the file holds no scenario")
	}
	for _, document := range file.Documents {
		if hasHeader(file, document) {
			b.loadDocument(file, document)
		}
	}
	return file.Err()
}

// loadDocument adds one scenario for each combination of the document's matrix.
func (b *batch) loadDocument(file *yamlfile.File, document *yaml.Node) {
	all := combinations(file, document)
	complete := len(all) > 0
	for _, c := range all {
		filled, ok := c.fill(file, without(document, "matrix"))
		if complete = complete && ok; !ok {
			continue
		}
		s := &Scenario{File: file.Path}
		file.Decode(filled, s)
		if s.Name != "" && !matrixPlaceholder.MatchString(yamlfile.Lookup(document, "name").Value) {
			s.Name += c.suffix
		}
		s.linter = &linter{batch: b, file: file, scenario: s, combination: c}
		s.linter.lint(filled)
		b.add(file, s)
	}
	for axis := range yamlfile.Pairs(yamlfile.Lookup(document, "matrix")) {
		if complete && !all[0].used[axis.Value] {
			file.Problemf(axis.Line, "matrix: nothing uses ${matrix.%s}, so its scenarios would all be the same", axis.Value)
		}
	}
}

func (b *batch) add(file *yamlfile.File, s *Scenario) {
	if other := b.named[s.Name]; other != nil && other.File == s.File && other.Line == s.Line {
		file.Problemf(s.LineOf("name"), "two combinations of the matrix are both named %q", s.Name)
	} else if other != nil {
		file.Problemf(s.LineOf("name"), "the name %q is taken by the scenario at %s:%d", s.Name, other.File, other.Line)
	} else if s.Name != "" {
		b.named[s.Name] = s
	}
	b.scenarios = append(b.scenarios, s)
}

// without returns a copy of a map that lacks a key.
func without(n *yaml.Node, name string) *yaml.Node {
	rest := *n
	rest.Content = nil
	for key, value := range yamlfile.Pairs(n) {
		if key.Value != name {
			rest.Content = append(rest.Content, key, value)
		}
	}
	return &rest
}

func hasHeader(file *yamlfile.File, document *yaml.Node) bool {
	for _, want := range [][2]string{{"apiVersion", APIVersion}, {"kind", DocumentKind}} {
		got := yamlfile.Lookup(document, want[0])
		if got == nil {
			file.Problemf(document.Line, "not a scenario: it lacks the line `%s: %s`", want[0], want[1])
			return false
		}
		if got.Value != want[1] {
			file.Problemf(got.Line, "not a scenario: %s is %s, not %q", want[0], yamlfile.Describe(got), want[1])
			return false
		}
	}
	return true
}
