package scope

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// secretFilter reads a single secret through a list. A get takes no label selector, so it would bring a foreign secret into this process.
type secretFilter struct {
	client.Reader
	selector labels.Selector
}

func (f secretFilter) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	only := []client.ListOption{
		client.InNamespace(key.Namespace), client.MatchingFields{"metadata.name": key.Name}, client.MatchingLabelsSelector{Selector: f.selector},
	}
	switch secret := object.(type) {
	case *v1alpha1.BMCSecret:
		var list v1alpha1.BMCSecretList
		err := f.List(ctx, &list, only...)
		return takeOnly(list.Items, err, secret, key)
	case *corev1.Secret:
		var list corev1.SecretList
		err := f.List(ctx, &list, only...)
		return takeOnly(list.Items, err, secret, key)
	default:
		return f.Reader.Get(ctx, key, object, options...)
	}
}

// takeOnly turns the result of a list by name into that of a get.
func takeOnly[T any, P interface {
	*T
	client.Object
}](items []T, err error, into P, key client.ObjectKey) error {
	switch {
	case err != nil:
		return err
	case len(items) == 0:
		return notFound(into, key.Name)
	}
	*into = items[0]
	return nil
}
