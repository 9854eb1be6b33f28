package scenario

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// batch is the state that the files of one load share.
type batch struct {
	catalog *catalog
	// full is the catalog of [Loader.FullCRDs], or nil.
	full   *catalog
	specs  *redfishsim.Checker
	read   func(path string) (*yamlfile.File, error)
	choose func(name string, tags []string) bool
	// onCompanion may be nil.
	onCompanion func(path string)
	// openEnded is for scenarios whose steps are yet to come.
	openEnded bool

	scenarios []*Scenario
	named     map[string]*Scenario
	// These are by clean path. companions are the manifests, profiles and lists of steps that scenarios
	// name, and leftOut has the problems, or nil, of each scenario that was not chosen.
	companions, holdsScenario map[string]bool
	leftOut                   map[string][]error
	// parsed keeps the companions, since each may name one many times.
	parsed *sync.Map
}

func (l Loader) newBatch(read func(string) (*yamlfile.File, error)) *batch {
	b := &batch{
		catalog: newCatalog(l.CRDs), specs: &redfishsim.Checker{}, read: read, choose: l.Choose, onCompanion: l.OnCompanion,
		named:      map[string]*Scenario{},
		companions: map[string]bool{}, holdsScenario: map[string]bool{}, leftOut: map[string][]error{}, parsed: &sync.Map{},
	}
	if l.FullCRDs != nil {
		b.full = newCatalog(l.FullCRDs)
	}
	if b.choose == nil {
		b.choose = func(string, []string) bool { return true }
	}
	return b
}

// fork returns a batch for linting further steps, which may happen beside other forks.
func (b *batch) fork() *batch {
	return &batch{catalog: b.catalog, specs: b.specs, read: b.read, companions: map[string]bool{}, parsed: b.parsed}
}

// readCompanion returns a file that a scenario names, with only the problems of its syntax.
func (b *batch) readCompanion(path string) (*yamlfile.File, error) {
	b.companions[path] = true
	if b.onCompanion != nil {
		b.onCompanion(path)
	}
	read, _ := b.parsed.LoadOrStore(path, sync.OnceValues(func() (*yamlfile.File, error) { return b.read(path) }))
	file, err := read.(func() (*yamlfile.File, error))()
	if err != nil {
		return nil, err
	}
	fresh := &yamlfile.File{Path: file.Path, Text: file.Text, Documents: file.Documents}
	fresh.Adopt(file.Problems()...)
	return fresh, nil
}

func (b *batch) loadFile(path string) error {
	file, err := b.read(path)
	if err != nil {
		return err
	}
	return b.loadParsed(file)
}

func (b *batch) loadParsed(file *yamlfile.File) error {
	// What parsing found, such as a repeated key, counts once any of the file's scenarios is chosen.
	kept := &yamlfile.File{Path: file.Path}
	keep := func(chosen bool, own *yamlfile.File) {
		own.Adopt(file.Problems()...)
		if path := filepath.Clean(file.Path); chosen {
			kept.Adopt(own.Problems()...)
		} else {
			b.leftOut[path] = append(b.leftOut[path], own.Err())
		}
	}
	if len(file.Documents) == 0 {
		own := &yamlfile.File{Path: file.Path}
		own.Problemf(1, "the file holds no scenario")
		keep(b.choose("", nil), own)
	}
	for _, document := range file.Documents {
		b.loadDocument(file.Path, document, keep)
	}
	return kept.Err()
}

// loadDocument adds one scenario for each combination of the document's matrix that is chosen.
// It hands keep the problems of each, and those of the document as a whole.
func (b *batch) loadDocument(path string, document *yaml.Node, keep func(chosen bool, own *yamlfile.File)) {
	whole := &yamlfile.File{Path: path}
	var all []combination
	if hasHeader(whole, document) {
		b.holdsScenario[filepath.Clean(path)], all = true, combinations(whole, document)
	}
	if len(all) == 0 {
		keep(b.choose(textOf(document, "name"), tagsOf(document)), whole)
		return
	}
	var anyChosen, incomplete bool
	for _, c := range all {
		own := &yamlfile.File{Path: path}
		filled, ok := fillAll(own, without(document, "matrix"), c.variables)
		name := textOf(filled, "name")
		if name != "" && !fromMatrix.pattern.MatchString(textOf(document, "name")) {
			name += c.suffix
		}
		chosen := b.choose(name, tagsOf(filled))
		if ok {
			// Even one that is left out is read, since only that tells its companions from scenarios.
			var s *Scenario
			if s, own = b.decodeOrSkip(path, filled, name, c.variables); chosen {
				b.add(own, s)
			}
		}
		anyChosen, incomplete = anyChosen || chosen, incomplete || !ok
		keep(chosen, own)
	}
	for axis := range yamlfile.Pairs(yamlfile.Lookup(document, "matrix")) {
		if !incomplete && !all[0].used[axis.Value] {
			whole.Problemf(axis.Line, "matrix: nothing uses ${matrix.%s}, so its scenarios would all be the same", axis.Value)
		}
	}
	if anyChosen {
		keep(true, whole)
	}
}

// decodeOrSkip returns a scenario with its problems, or with none if they come from what the CRDs lack.
func (b *batch) decodeOrSkip(path string, document *yaml.Node, name string, matrix variables) (*Scenario, *yamlfile.File) {
	file := &yamlfile.File{Path: path}
	s := b.decode(file, document, name, matrix)
	switch {
	case s.Lacks != "":
		// Its steps use what it requires, so only what it says of itself can be judged.
		file = &yamlfile.File{Path: path}
		(&linter{file: file}).checkName(s.Position, "a scenario", s.Name)
	case file.Err() != nil && b.full != nil:
		withFull, second := *b, &yamlfile.File{Path: path}
		withFull.catalog = b.full
		if valid := withFull.decode(second, document, name, matrix); second.Err() == nil {
			first := file.Problems()[0]
			what, _, _ := strings.Cut(first.Message, ";")
			valid.Lacks = fmt.Sprintf("the CRDs lack what %s:%d needs: %s", first.Path, first.Line, what)
			return valid, second
		}
	}
	return s, file
}

func (b *batch) decode(file *yamlfile.File, document *yaml.Node, name string, matrix variables) *Scenario {
	s, head := &Scenario{File: file.Path}, *document
	// The key stays for its line. The linter decodes the steps, once each and include are resolved.
	head.Content = slices.Clone(head.Content)
	if i := slices.Index(head.Content, yamlfile.Lookup(document, "steps")); i >= 0 {
		head.Content[i] = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	file.Decode(&head, s)
	s.Name = name
	s.linter = &linter{batch: b, file: file, scenario: s, matrix: matrix}
	s.linter.lint(document)
	return s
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

func textOf(document *yaml.Node, key string) string {
	if value := yamlfile.Lookup(document, key); value != nil && !yamlfile.IsNull(value) {
		return value.Value
	}
	return ""
}

func tagsOf(document *yaml.Node) (tags []string) {
	if list := yamlfile.Lookup(document, "tags"); list != nil {
		(&yamlfile.File{}).Decode(list, &tags) // decoding the scenario reports what does not fit
	}
	return tags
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
	if document.Kind == yaml.SequenceNode {
		file.Problemf(document.Line, "not a scenario: it is a list, and no scenario that is being read includes it")
		return false
	}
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
