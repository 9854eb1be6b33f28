package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

func listed(names []string) string { return plaintext.List(names, 8) }

// stragglers says why the first few things fail, each by its name, and names the others.
func stragglers(failing map[string]string) string {
	const explained = 3
	var parts []string
	names := slices.Sorted(maps.Keys(failing))
	for _, name := range names[:min(len(names), explained)] {
		parts = append(parts, name+": "+failing[name])
	}
	if len(names) > explained {
		parts = append(parts, "nor do "+listed(names[explained:]))
	}
	return strings.Join(parts, "; ")
}

// whatKeeps says which finalizers keep an object that is being deleted, or nothing.
func whatKeeps(object *unstructured.Unstructured) string {
	if object.GetDeletionTimestamp() == nil || len(object.GetFinalizers()) == 0 {
		return ""
	}
	text := "it is being deleted, and is kept by the finalizers " + listed(object.GetFinalizers())
	if len(object.GetFinalizers()) == 1 {
		text = strings.Replace(text, "finalizers", "finalizer", 1)
	}
	return text
}

// derivedName strips the kind and a Server's suffix from a name. What is left is a BMC's, after any prefix that a set gives its children.
var derivedName = regexp.MustCompile(`^\w+/(.+?)(-system-\d+)?$`)

// bmcsWithoutObject returns the enrolled BMCs that none of some objects is named after, if all of those are named after BMCs.
// An object that was never made cannot say why it fails, but its BMC can be named.
func (q Question) bmcsWithoutObject(objects []string) []string {
	if len(objects) == 0 || !q.Selector.Empty() {
		return nil
	}
	var enrolled []string
	for _, entry := range q.Scenario.Fleet {
		if entry.Enroll != scenario.EnrollNone && (q.Objects.Name != "Server" || entry.Enroll != scenario.EnrollUnmanaged) &&
			(q.Objects.Name != "UnmanagedServer" || entry.Enroll == scenario.EnrollUnmanaged) {
			enrolled = append(enrolled, entry.BMCNames()...)
		}
	}
	present := map[string]bool{}
	for _, object := range objects {
		name := derivedName.FindStringSubmatch(object)[1]
		for !slices.Contains(enrolled, name) {
			var cut bool
			if _, name, cut = strings.Cut(name, "-"); !cut {
				return nil
			}
		}
		present[name] = true
	}
	return slices.DeleteFunc(enrolled, func(bmc string) bool { return present[bmc] })
}
