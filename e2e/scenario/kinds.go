package scenario

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// Kind is a kind that a scenario can name.
type Kind struct {
	Name       string
	Resource   schema.GroupVersionResource
	Namespaced bool
}

// UnmarshalText takes the name. Linting completes the rest.
func (k *Kind) UnmarshalText(text []byte) error {
	if k.Name = string(text); k.Name == "" {
		return errors.New("expected the name of a kind")
	}
	return nil
}

// GroupVersionKind returns the kind with its API version.
func (k Kind) GroupVersionKind() schema.GroupVersionKind {
	return k.Resource.GroupVersion().WithKind(k.Name)
}

// builtinKinds are the kinds of Kubernetes itself that can be named without an apiVersion.
var builtinKinds = []struct {
	apiVersion, name    string
	namespaced, watched bool
}{
	{apiVersion: "v1", name: "Secret", namespaced: true, watched: true},
	{apiVersion: "v1", name: "ConfigMap", namespaced: true, watched: true},
	{apiVersion: "v1", name: "Event", namespaced: true},
	{apiVersion: "v1", name: "Namespace"},
	{apiVersion: "coordination.k8s.io/v1", name: "Lease", namespaced: true},
}

var (
	powerStates    = []string{"On", "Off", "Paused", "PoweringOn", "PoweringOff", "Unknown"}
	settingsStates = []string{"Pending", "InProgress", "Applied", "Failed"}
	firmwareStates = []string{"Pending", "InProgress", "Completed", "Failed"}

	// statusWords are the values of status fields, by kind. The schemas leave them open, but a misspelt one would never match.
	statusWords = map[string]map[string][]string{
		"BIOSSettings":            {"state": settingsStates},
		"BMCSettings":             {"state": settingsStates},
		"BIOSVersion":             {"state": firmwareStates},
		"BMCVersion":              {"state": firmwareStates},
		"Server":                  {"state": {"Initial", "Discovery", "Available", "Reserved", "Released", "Maintenance", "Parked", "Error"}, "powerState": powerStates},
		"ServerBootConfiguration": {"state": {"Pending", "Ready", "Error"}},
		"ServerClaim":             {"phase": {"Unbound", "Bound"}},
		"ServerMaintenance":       {"state": {"Pending", "InMaintenance", "Failed"}},
		"UnmanagedServer":         {"powerState": powerStates},
		"BMC":                     {"state": {"Pending", "Enabled", "Error"}, "powerState": powerStates},
	}
)

func addStatusWords(object *shape, kind string) {
	for name, words := range statusWords[kind] {
		if field := object.field("status", 0, ignoreProblems).field(name, 0, ignoreProblems); field != nil {
			field.choices = words
		}
	}
}

// catalog knows the kinds by name, and their fields.
type catalog struct {
	kinds  map[string]Kind
	mu     sync.Mutex // guards shapes, which grow while parallel runs read further steps
	shapes map[schema.GroupVersionKind]*shape
	// watched are the kinds that the invariants need in every scenario.
	watched []Kind
}

func newCatalog(crds []*apiextensionsv1.CustomResourceDefinition) *catalog {
	c := &catalog{kinds: map[string]Kind{}, shapes: map[schema.GroupVersionKind]*shape{}}
	c.shapes[apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")] = shapeOfType(reflect.TypeFor[apiextensionsv1.CustomResourceDefinition]())
	for _, builtin := range builtinKinds {
		resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(builtin.apiVersion, builtin.name))
		c.kinds[builtin.name] = Kind{builtin.name, resource, builtin.namespaced}
		if builtin.watched {
			c.watched = append(c.watched, c.kinds[builtin.name])
		}
	}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			kind := Kind{
				Name:       crd.Spec.Names.Kind,
				Resource:   schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural},
				Namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
			}
			if version.Schema != nil {
				c.shapes[kind.GroupVersionKind()] = shapeOfCustomResource(version.Schema.OpenAPIV3Schema)
				addStatusWords(c.shapes[kind.GroupVersionKind()], kind.Name)
			}
			if version.Storage {
				c.kinds[kind.Name] = kind
				c.watched = append(c.watched, kind)
			}
		}
	}
	return c
}

func (c *catalog) names() []string { return slices.Collect(maps.Keys(c.kinds)) }

// shapeOf returns nil for a kind whose fields are unknown.
func (c *catalog) shapeOf(kind schema.GroupVersionKind) *shape {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shapes[kind] == nil {
		if object, err := scheme.Scheme.New(kind); err == nil {
			c.shapes[kind] = shapeOfType(reflect.TypeOf(object))
		}
	}
	return c.shapes[kind]
}
