package journal

import (
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/internal/glob"
)

// Filter selects entries. An entry must match every field, and matches a field
// that is empty or lists one of its values.
type Filter struct {
	// Senders also match their parts: "a" matches "a" and "a/1".
	Senders []string
	BMCs    []string
	// Networks are those that the BMC may have been on when the entry was made.
	Networks []string
	// Ops are compared with [Op.Is].
	Ops     []Op
	Methods []string
	// Paths are exact but for a final slash, with * for any run of characters.
	Paths    []string
	Statuses []int
	Applied  *bool
}

// Matches reports whether f selects e.
func (f Filter) Matches(e Entry) bool {
	return anyOf(f.Senders, func(s string) bool { return e.Sender == s || strings.HasPrefix(e.Sender, s+"/") }) &&
		anyOf(f.BMCs, func(name string) bool { return e.BMC == name }) &&
		anyOf(f.Networks, func(name string) bool { return e.Network == name }) &&
		anyOf(f.Ops, e.Op.Is) &&
		anyOf(f.Methods, func(method string) bool { return strings.EqualFold(e.Method, method) }) &&
		anyOf(f.Paths, func(pattern string) bool { return matchPath(pattern, e.Path) }) &&
		anyOf(f.Statuses, func(status int) bool { return e.Status == status }) &&
		(f.Applied == nil || *f.Applied == e.Applied)
}

func anyOf[T any](wanted []T, matches func(T) bool) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, matches)
}

func matchPath(pattern, path string) bool {
	return path != "" && glob.Match(strings.TrimSuffix(pattern, "/"), strings.TrimSuffix(path, "/"))
}
