// Package objectgraph reads a whole cluster across all scopes, for the kubectl plugin. It reads no secret's values.
package objectgraph

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

const pageSize = 500

// laterKinds were not in the first release, so a cluster may lack their CRDs, and a user's role the right to list them.
var laterKinds = []string{"BIOSVersion", "BIOSVersionSet", "BMCVersion", "BMCVersionSet", "BMCSettingsSet", "ServerReadinessRule"}

// ID names an object.
type ID struct{ Kind, Namespace, Name string }

func (id ID) String() string {
	if id.Namespace == "" {
		return id.Kind + "/" + id.Name
	}
	return id.Kind + "/" + id.Namespace + "/" + id.Name
}

// Object is one object, with its references to those that exist.
type Object struct {
	unstructured.Unstructured
	ID ID
	// Out are its references, and In those that others have to it.
	Out, In []Link
	// Unresolved are its references that cannot be followed, because they have a variable in them.
	Unresolved []ID
}

// Text returns a field, or nothing.
func (o *Object) Text(path ...string) string {
	value, found, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	if !found {
		return ""
	}
	return fmt.Sprint(value)
}

// Graph is the running instances, and every object that matters to them.
type Graph struct {
	Instances []scope.Registration
	// Objects has each kind after those that it normally refers to.
	Objects []*Object
	// Unread lists the kinds that the user may not list: those of Kubernetes itself, and the [laterKinds].
	Unread []string

	byID map[ID]*Object
}

// Read reads the cluster in pages.
func Read(ctx context.Context, reader client.Reader) (*Graph, error) {
	g := &Graph{byID: map[ID]*Object{}}
	var err error
	if g.Instances, err = scope.Running(ctx, reader); err != nil {
		return nil, fmt.Errorf("listing the instances: %w", err)
	}
	for _, kind := range []string{"Secret", "ConfigMap"} {
		if err := g.read(ctx, reader, schema.GroupVersionKind{Version: "v1", Kind: kind}); apierrors.IsForbidden(err) {
			g.Unread = append(g.Unread, kind)
		} else if err != nil {
			return nil, err
		}
	}
	for _, kind := range v1alpha1.Kinds() {
		switch err, later := g.read(ctx, reader, v1alpha1.GroupVersion.WithKind(kind)), slices.Contains(laterKinds, kind); {
		case later && (meta.IsNoMatchError(err) || apierrors.IsNotFound(err)):
		case later && apierrors.IsForbidden(err):
			g.Unread = append(g.Unread, kind)
		case err != nil:
			return nil, err
		}
	}
	for _, object := range g.Objects {
		g.link(object)
	}
	g.Objects = slices.DeleteFunc(g.Objects, func(o *Object) bool {
		_, labelled := o.GetLabels()[v1alpha1.WatchFilterLabel]
		return o.GroupVersionKind().Group == "" && !labelled && len(o.In)+len(o.Out) == 0
	})
	return g, nil
}

// HoldsValues reports whether a kind is only a store of values, which several BMCs may share.
func HoldsValues(kind string) bool {
	return kind == "BMCSecret" || kind == "Secret" || kind == "ConfigMap"
}

func (g *Graph) read(ctx context.Context, reader client.Reader, kind schema.GroupVersionKind) error {
	for next := ""; ; {
		var page client.ObjectList = &unstructured.UnstructuredList{}
		if HoldsValues(kind.Kind) {
			page = &metav1.PartialObjectMetadataList{}
		}
		page.GetObjectKind().SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := reader.List(ctx, page, client.Limit(pageSize), client.Continue(next))
		if err == nil {
			err = meta.EachListItem(page, func(item runtime.Object) error { return g.add(kind, item) })
		}
		if err != nil {
			return fmt.Errorf("listing %s: %w", kind.Kind, err)
		}
		if next = page.GetContinue(); next == "" {
			return nil
		}
	}
}

func (g *Graph) add(kind schema.GroupVersionKind, item runtime.Object) (err error) {
	object := &Object{}
	if object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(item); err != nil {
		return err
	}
	object.SetGroupVersionKind(kind)
	object.SetManagedFields(nil)
	object.ID = ID{kind.Kind, object.GetNamespace(), object.GetName()}
	g.Objects, g.byID[object.ID] = append(g.Objects, object), object
	return nil
}

// Find returns an object, or nil.
func (g *Graph) Find(id ID) *Object { return g.byID[id] }

// Owners returns the running instances whose scope has the object.
func (g *Graph) Owners(object *Object) []scope.Registration {
	return slices.DeleteFunc(slices.Clone(g.Instances), func(instance scope.Registration) bool { return !instance.Scope.Owns(&object.Unstructured) })
}
