package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// source is where the placeholders ${WORD.NAME} get their values.
type source struct {
	word    string
	pattern *regexp.Regexp
	// subject and nameOf are for messages.
	subject, nameOf string
}

func newSource(word, subject, nameOf string) *source {
	return &source{word, regexp.MustCompile(`\$\{` + word + `\.([^}]*)\}`), subject, nameOf}
}

var (
	fromMatrix = newSource("matrix", "the matrix", "name in the matrix")
	fromEach   = newSource("each", "each", "name of an enclosing each")
	fromWith   = newSource("with", "with", "name in the include's with")
	fromSaved  = newSource("saved", "a saved value", "name of an earlier save")
)

// variables are the values of one source.
type variables struct {
	*source
	values map[string]*yaml.Node
	// used has the names that have been filled in.
	used   map[string]bool
	budget *budget
}

func newVariables(from *source, spent *budget) variables {
	return variables{source: from, values: map[string]*yaml.Node{}, used: map[string]bool{}, budget: spent}
}

// budget is what has been filled in or repeated for one document, which must stay within the limits of a file.
type budget struct{ nodes, bytes int }

func (b *budget) overspent() bool { return b.nodes > yamlfile.MaxNodes || b.bytes > yamlfile.MaxBytes }

func countNodes(n *yaml.Node) int {
	count := 1
	for _, child := range n.Content {
		count += countNodes(child)
	}
	return count
}

// fillAll fills in one set of variables after the other, and reports whether every placeholder could be filled.
func fillAll(file *yamlfile.File, n *yaml.Node, sets ...variables) (_ *yaml.Node, ok bool) {
	ok = true
	for _, set := range sets {
		f := &filler{variables: set, file: file}
		n = f.copy(n)
		ok = ok && !f.failed
	}
	return n, ok
}

// filler copies nodes with values in place of their placeholders.
type filler struct {
	variables
	file   *yamlfile.File
	failed bool
}

func (f *filler) problemf(line int, format string, args ...any) {
	f.failed = true
	f.file.Problemf(line, format, args...)
}

func (f *filler) copy(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.ScalarNode {
		return f.copyScalar(n)
	}
	copied := *n
	copied.Content = make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		copied.Content[i] = f.copy(child)
	}
	keys := map[string]bool{}
	for key := range yamlfile.Pairs(&copied) {
		if key.Kind != yaml.ScalarNode {
			f.problemf(key.Line, "a key must be plain text, but %s makes it %s", f.subject, yamlfile.Describe(key))
		} else if keys[key.Value] {
			f.problemf(key.Line, "duplicate key %q once %s is filled in", key.Value, f.subject)
		}
		keys[key.Value] = true
	}
	return &copied
}

func (f *filler) copyScalar(n *yaml.Node) *yaml.Node {
	whole := f.pattern.FindString(n.Value)
	if whole == "" {
		return n
	}
	if whole == n.Value {
		if value := f.lookup(whole, n.Line); value != nil {
			return placedAt(value, n.Line)
		}
		return n
	}
	copied := *n
	copied.Value = f.pattern.ReplaceAllStringFunc(n.Value, func(one string) string {
		value := f.lookup(one, n.Line)
		if value == nil {
			return one
		}
		if value.Kind != yaml.ScalarNode {
			f.problemf(n.Line, "%s is %s, which cannot be part of a text", one, yamlfile.Describe(value))
		}
		return value.Value
	})
	return &copied
}

// lookup follows ${WORD.name.key}, and returns nil for a problem.
func (f *filler) lookup(placeholder string, line int) *yaml.Node {
	path := strings.Split(f.pattern.FindStringSubmatch(placeholder)[1], ".")
	value := f.values[path[0]]
	if value == nil {
		f.problemf(line, "%s: %s", placeholder, yamlfile.Unknown(f.nameOf, path[0], slices.Collect(maps.Keys(f.values))))
		return nil
	}
	f.used[path[0]] = true
	for _, key := range path[1:] {
		inner := yamlfile.Lookup(value, key)
		if inner == nil {
			var keys []string
			for known := range yamlfile.Pairs(value) {
				keys = append(keys, known.Value)
			}
			f.problemf(line, "%s, for the value on line %d: %s", placeholder, value.Line, yamlfile.Unknown("key", key, keys))
			return nil
		}
		value = inner
	}
	return f.spend(value, line)
}

// spend keeps a few placeholders for a large value from multiplying past the limits of a file.
func (f *filler) spend(value *yaml.Node, line int) *yaml.Node {
	b := f.budget
	if b.overspent() {
		f.failed = true
		return nil
	}
	if b.nodes, b.bytes = b.nodes+countNodes(value), b.bytes+len(value.Value); b.overspent() {
		f.problemf(line, "%s fills in more than the limit of %d values or %d MiB", f.subject, yamlfile.MaxNodes, yamlfile.MaxBytes>>20)
		return nil
	}
	return value
}

// placedAt copies a value to the line of its placeholder, where messages about its use belong.
func placedAt(value *yaml.Node, line int) *yaml.Node {
	placed := *value
	placed.Line, placed.Content = line, nil
	for _, child := range value.Content {
		placed.Content = append(placed.Content, placedAt(child, line))
	}
	return &placed
}
