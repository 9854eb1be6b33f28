package scope

import (
	"context"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// Reader reads the objects of a scope. A foreign object cannot be told from a missing one.
type Reader struct {
	scope  *Scope
	source client.Reader
	scheme *runtime.Scheme
}

// Get reads one object. If that fails, the object is left empty.
func (r Reader) Get(ctx context.Context, key client.ObjectKey, object client.Object) error {
	reflect.ValueOf(object).Elem().SetZero()
	err := r.source.Get(ctx, key, object)
	if apierrors.IsNotFound(err) || err == nil && !r.scope.Owns(object) {
		reflect.ValueOf(object).Elem().SetZero()
		return r.notFound(object, key.Name)
	}
	return err
}

// List reads the objects that are in the scope and match the options.
func (r Reader) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	scoped := (&client.ListOptions{}).ApplyOptions(options)
	if scoped.LabelSelector == nil {
		scoped.LabelSelector = r.scope.selector
	} else {
		requirements, _ := r.scope.selector.Requirements()
		scoped.LabelSelector = scoped.LabelSelector.Add(requirements...)
	}
	return r.source.List(ctx, list, scoped)
}

// notFound names the kind, not the resource, because the message ends up in conditions.
func (r Reader) notFound(object client.Object, name string) error {
	kind, err := apiutil.GVKForObject(object, r.scheme)
	if err != nil {
		return err
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: kind.Kind}, name)
}
