package scope

import (
	"context"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Reader reads the objects of a scope. A foreign object cannot be told from a missing one.
type Reader struct {
	scope  *Scope
	source client.Reader
	// unsifted means that the source applies only the label selector, and the scope is narrower.
	unsifted bool
}

// Get reads one object. If that fails, the object is left empty.
func (r Reader) Get(ctx context.Context, key client.ObjectKey, object client.Object) error {
	reflect.ValueOf(object).Elem().SetZero()
	err := r.source.Get(ctx, key, object)
	if apierrors.IsNotFound(err) || err == nil && !r.scope.Owns(object) {
		reflect.ValueOf(object).Elem().SetZero()
		return notFound(object, key.Name)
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
	if err := r.source.List(ctx, list, scoped); err != nil || !r.unsifted {
		return err
	}
	return keepItems(list, r.scope.Owns)
}

// ItemsOf returns the items of a list of any kind, as an interface that they have.
func ItemsOf[T client.Object](list client.ObjectList) (items []T) {
	_ = meta.EachListItem(list, func(item runtime.Object) error { // it fails only for what is no list
		items = append(items, item.(T))
		return nil
	})
	return items
}

// notFound names the kind, not the resource, because the message ends up in conditions.
func notFound(object client.Object, name string) error {
	return apierrors.NewNotFound(schema.GroupResource{Resource: KindOf(object)}, name)
}
