package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problem is one fault in a file.
type Problem struct {
	Path string
	// Line is 0 when the file could not be read at all.
	Line    int
	Message string
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

// Problems is an error that prints one problem a line.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// sorted orders by file, beginning with first, and by line. It drops repeats, which an anchor causes once for each alias.
func (ps Problems) sorted(first string) Problems {
	ps = slices.Clone(ps)
	rank := func(p Problem) string {
		if p.Path == first {
			return ""
		}
		return p.Path
	}
	slices.SortFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(ps)
}

// Unknown words the message for a name that is not among the choices, such as
// `unknown key "whithin"; did you mean "within"?`.
func Unknown(what, name string, choices []string) string {
	const mostListed = 20
	message := fmt.Sprintf("unknown %s %q", what, name)
	choices = slices.Sorted(slices.Values(choices))

	nearest, nearestDistance := "", min(3, (len(name)+2)/3, len(name)-1)+1
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(choice)); d < nearestDistance {
			nearest, nearestDistance = choice, d
		}
	}
	switch {
	case nearest != "":
		return fmt.Sprintf("%s; did you mean %q?", message, nearest)
	case len(choices) == 0:
		return message + "; there are none"
	case len(choices) > mostListed:
		choices = append(choices[:mostListed], "...")
	}
	return message + "; choose from " + strings.Join(choices, ", ")
}
