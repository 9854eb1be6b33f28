package scope

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Field is a field that a kind's CRD names under selectableFields.
type Field struct {
	// Path is as in a field selector, such as spec.serverRef.name.
	Path string
	// Of returns the field's value, which is empty if it is absent.
	Of func(client.Object) string
}

// ListByField reads the objects whose field has a value. For the cache, it needs an index that is named like the path.
//
// The API server sends only those objects if it can. Kubernetes 1.30 cannot, nor can any version with
// a CRD that does not name the field. They refuse the selector, and then the whole kind is read.
func (r Reader) ListByField(ctx context.Context, list client.ObjectList, field Field, value string) error {
	err := r.List(ctx, list, client.MatchingFields{field.Path: value})
	if !apierrors.IsBadRequest(err) {
		return err
	}
	if err := r.List(ctx, list); err != nil {
		return err
	}
	return keepItems(list, func(object client.Object) bool { return field.Of(object) == value })
}
