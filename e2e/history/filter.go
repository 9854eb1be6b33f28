package history

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CallFilter selects calls. A call must match every field, and matches a field that is empty or lists one of its values.
type CallFilter struct {
	// Senders are instances, instance/replica or actors.
	Senders      []string
	Verbs        []string
	Resources    []schema.GroupResource
	Objects      []ObjectKey
	Subresources []string
	// Statuses are compared with [Call.Answer].
	Statuses []int
	// Selectors are label selectors in their normal form.
	Selectors []string
}

// ObjectKey names an object as a call does.
type ObjectKey struct {
	Resource        schema.GroupResource
	Namespace, Name string
}

// Matches reports whether f selects a call.
func (f CallFilter) Matches(call Call) bool {
	resource := call.Resource.GroupResource()
	return (admits(f.Senders, call.From) || admits(f.Senders, InstanceOf(call.From)) || admits(f.Senders, call.Actor)) &&
		admits(f.Verbs, call.Verb) &&
		admits(f.Resources, resource) &&
		admits(f.Objects, ObjectKey{resource, call.Namespace, call.Name}) &&
		admits(f.Subresources, call.Subresource) &&
		admits(f.Statuses, call.Answer()) &&
		(len(f.Selectors) == 0 || admits(f.Selectors, normalSelector(call.Selector)))
}

func admits[T comparable](choices []T, value T) bool {
	return len(choices) == 0 || slices.Contains(choices, value)
}

// normalSelector leaves a selector that does not parse as it is, which equals no normal one.
func normalSelector(text string) string {
	if selector, err := labels.Parse(text); err == nil {
		return selector.String()
	}
	return text
}
