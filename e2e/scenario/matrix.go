package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// MaxCombinations is the most scenarios that one matrix may stand for.
const MaxCombinations = 256

var (
	matrixPlaceholder = regexp.MustCompile(`\$\{matrix\.([^}]*)\}`)
	axisName          = regexp.MustCompile(`^[\w-]+$`)
	unsafeInName      = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
)

// combination is one value of each axis of a matrix. A scenario without a matrix has the empty one.
type combination struct {
	values map[string]*yaml.Node
	// suffix sets the scenario's name apart from those of the other combinations.
	suffix string
	*usage
}

// usage is what the combinations of one matrix have filled in.
type usage struct {
	used         map[string]bool // by axis
	nodes, bytes int
}

func (u *usage) overspent() bool { return u.nodes > yamlfile.MaxNodes || u.bytes > yamlfile.MaxBytes }

// combinations returns nothing for a matrix that has a problem.
func combinations(file *yamlfile.File, document *yaml.Node) []combination {
	all := []combination{{values: map[string]*yaml.Node{}, usage: &usage{used: map[string]bool{}}}}
	matrix := yamlfile.Lookup(document, "matrix")
	if matrix == nil {
		return all
	}
	if matrix.Kind != yaml.MappingNode || len(matrix.Content) == 0 {
		file.Problemf(matrix.Line, "matrix needs a map from names to lists of values, such as {profile: [dell, hpe]}")
		return nil
	}
	for axis, list := range yamlfile.Pairs(matrix) {
		values := yamlfile.Items(list)
		switch {
		case !axisName.MatchString(axis.Value):
			file.Problemf(axis.Line, "matrix: name %.60q: use letters, digits, '-' and '_'", axis.Value)
			return nil
		case yamlfile.IsNull(list) || len(values) == 0:
			file.Problemf(axis.Line, "matrix: %s has no values, so nothing would run", axis.Value)
			return nil
		case len(all)*len(values) > MaxCombinations:
			file.Problemf(axis.Line, "the matrix has more than the limit of %d combinations", MaxCombinations)
			return nil
		}
		all = cross(all, axis.Value, values)
	}
	if len(all)*countNodes(document) > yamlfile.MaxNodes {
		file.Problemf(matrix.Line, "more than the limit of %d values once the matrix is expanded", yamlfile.MaxNodes)
		return nil
	}
	return all
}

func cross(partial []combination, axis string, values []*yaml.Node) []combination {
	var crossed []combination
	for _, c := range partial {
		for i, value := range values {
			next := combination{values: maps.Clone(c.values), suffix: c.suffix + "-" + labelOf(value, i), usage: c.usage}
			next.values[axis] = value
			crossed = append(crossed, next)
		}
	}
	return crossed
}

// labelOf names a value by its text, a map by its first value, and anything else by its place.
func labelOf(value *yaml.Node, index int) string {
	if value.Kind == yaml.MappingNode && len(value.Content) > 0 {
		value = value.Content[1]
	}
	if label := strings.Trim(unsafeInName.ReplaceAllString(value.Value, "-"), "._-"); label != "" {
		return label
	}
	return strconv.Itoa(index)
}

func countNodes(n *yaml.Node) int {
	count := 1
	for _, child := range n.Content {
		count += countNodes(child)
	}
	return count
}

// filler copies nodes with a combination's values in place of their placeholders.
type filler struct {
	combination
	file   *yamlfile.File
	failed bool
}

// fill reports whether every placeholder could be filled.
func (c combination) fill(file *yamlfile.File, n *yaml.Node) (*yaml.Node, bool) {
	f := &filler{combination: c, file: file}
	filled := f.copy(n)
	return filled, !f.failed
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
			f.problemf(key.Line, "a key must be plain text, but the matrix makes it %s", yamlfile.Describe(key))
		} else if keys[key.Value] {
			f.problemf(key.Line, "duplicate key %q once the matrix is filled in", key.Value)
		}
		keys[key.Value] = true
	}
	return &copied
}

func (f *filler) copyScalar(n *yaml.Node) *yaml.Node {
	whole := matrixPlaceholder.FindString(n.Value)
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
	copied.Value = matrixPlaceholder.ReplaceAllStringFunc(n.Value, func(one string) string {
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

// lookup follows ${matrix.axis.key}, and returns nil for a problem.
func (f *filler) lookup(placeholder string, line int) *yaml.Node {
	path := strings.Split(matrixPlaceholder.FindStringSubmatch(placeholder)[1], ".")
	value := f.values[path[0]]
	if value == nil {
		f.problemf(line, "%s: %s", placeholder, yamlfile.Unknown("name in the matrix", path[0], slices.Collect(maps.Keys(f.values))))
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
	if f.overspent() {
		f.failed = true
		return nil
	}
	if f.nodes, f.bytes = f.nodes+countNodes(value), f.bytes+len(value.Value); f.overspent() {
		f.problemf(line, "the matrix fills in more than the limit of %d values or %d MiB", yamlfile.MaxNodes, yamlfile.MaxBytes>>20)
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
