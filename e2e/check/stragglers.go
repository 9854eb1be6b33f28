package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// listed names the first few of some things, and counts the rest.
func listed(names []string) string {
	const most = 8
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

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
