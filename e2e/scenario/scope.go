package scenario

import (
	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Scoped is the part of an object that a scope can depend on.
type Scoped struct {
	Kind, Namespace, Name string
	Labels, Annotations   map[string]string
	// Spec is called only for an expression. It may be nil, or return nil.
	Spec func() map[string]any
}

// Owns reports whether an object is in the instance's declared scope.
// An object on which the expression fails is not.
func (i *Instance) Owns(object Scoped) bool {
	selected := hasExactly(object.Labels, v1alpha1.WatchFilterLabel, i.WatchFilter)
	if i.Selector != nil {
		selected = i.Selector.Matches(labels.Set(object.Labels))
	}
	return selected &&
		(i.ScopeAnnotation == nil || hasExactly(object.Annotations, v1alpha1.ScopeAnnotation, *i.ScopeAnnotation)) &&
		(i.Program == nil || isTrueOf(i.Program, object))
}

// hasExactly takes an empty want for an absent key.
func hasExactly(keys map[string]string, key, want string) bool {
	value, present := keys[key]
	return value == want && present == (want != "")
}

func isTrueOf(program cel.Program, object Scoped) bool {
	var spec map[string]any
	if object.Spec != nil {
		spec = object.Spec()
	}
	metadata := map[string]any{"name": object.Name, "namespace": object.Namespace, "labels": object.Labels, "annotations": object.Annotations}
	result, _, err := program.Eval(map[string]any{"object": map[string]any{"kind": object.Kind, "metadata": metadata, "spec": spec}})
	return err == nil && result.Value() == true
}

// Marks returns the labels and annotations with which the lab puts an entry's objects into the instance's scope.
func (i *Instance) Marks(entry FleetEntry) (objectLabels, annotations map[string]string) {
	objectLabels = labels.Merge(nil, entry.Labels)
	if i.WatchFilter != "" {
		objectLabels[v1alpha1.WatchFilterLabel] = i.WatchFilter
	}
	if i.ScopeAnnotation != nil && *i.ScopeAnnotation != "" {
		annotations = map[string]string{v1alpha1.ScopeAnnotation: *i.ScopeAnnotation}
	}
	return objectLabels, annotations
}
