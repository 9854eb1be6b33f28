package scenario

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// MaxCombinations is the most scenarios that one matrix may stand for, and the most rounds of one each.
const MaxCombinations = 256

var (
	axisName     = regexp.MustCompile(`^[\w-]+$`)
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
)

// combination is one value of each axis of a matrix or an each. A scenario without a matrix has the empty one.
type combination struct {
	variables
	// suffix sets the scenario's name apart from those of the other combinations.
	suffix string
}

// combinations returns those of a document's matrix, or nothing if that has a problem.
func combinations(file *yamlfile.File, document *yaml.Node) []combination {
	empty, matrix := newVariables(fromMatrix, &budget{}), yamlfile.Lookup(document, "matrix")
	if matrix == nil {
		return []combination{{variables: empty}}
	}
	all := combine(file, matrix, empty)
	if len(all)*countNodes(document) > yamlfile.MaxNodes {
		file.Problemf(matrix.Line, "more than the limit of %d values once the matrix is expanded", yamlfile.MaxNodes)
		return nil
	}
	return all
}

// combine adds each combination of the values of some axes to base. It returns nothing for axes that have a problem.
func combine(file *yamlfile.File, axes *yaml.Node, base variables) []combination {
	if axes.Kind != yaml.MappingNode || len(axes.Content) == 0 {
		file.Problemf(axes.Line, "%s needs a map from names to lists of values, such as {profile: [dell, hpe]}", base.word)
		return nil
	}
	all := []combination{{variables: base}}
	for axis, list := range yamlfile.Pairs(axes) {
		values := yamlfile.Items(list)
		switch {
		case !checkVariableName(file, base.word, axis):
			return nil
		case base.values[axis.Value] != nil:
			file.Problemf(axis.Line, "%s: an enclosing %[1]s has the name %s already", base.word, axis.Value)
			return nil
		case yamlfile.IsNull(list) || len(values) == 0:
			file.Problemf(axis.Line, "%s: %s has no values, so nothing would run", base.word, axis.Value)
			return nil
		case len(all)*len(values) > MaxCombinations:
			file.Problemf(axis.Line, "%s has more than the limit of %d combinations", base.subject, MaxCombinations)
			return nil
		}
		all = cross(all, axis.Value, values)
	}
	return all
}

func checkVariableName(file *yamlfile.File, key string, name *yaml.Node) bool {
	valid := axisName.MatchString(name.Value)
	if !valid {
		file.Problemf(name.Line, "%s: name %.60q: use letters, digits, '-' and '_'", key, name.Value)
	}
	return valid
}

func cross(partial []combination, axis string, values []*yaml.Node) []combination {
	var crossed []combination
	for _, c := range partial {
		for i, value := range values {
			next := combination{variables: c.variables, suffix: c.suffix + "-" + labelOf(value, i)}
			next.values = maps.Clone(c.values)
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
