package move

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

func (d Destination) place(object *objectgraph.Object) { setKey(object, d.field(), d.Key, d.Value) }

// setKey removes the key if the value is empty.
func setKey(object *objectgraph.Object, field, key, value string) {
	unstructured.RemoveNestedField(object.Object, "metadata", field, key)
	if value != "" {
		_ = unstructured.SetNestedField(object.Object, value, "metadata", field, key) // the API server has made sure that these are maps
	}
}

// Pending returns the objects that have yet to move, in their order.
func (p *Plan) Pending() []*objectgraph.Object {
	return slices.DeleteFunc(slices.Clone(p.group), p.to.holds)
}

// Apply moves the group, and calls moved after each object. It fails with a conflict if one has changed since it was read.
//
// Hosts and BMCs are marked first, which makes both instances leave them alone. Otherwise one that sees
// half the group could replace what seems to be missing, or bind a claim.
func (p *Plan) Apply(ctx context.Context, writer client.Writer, moved func(objectgraph.ID)) error {
	pending := p.Pending()
	hardware := slices.DeleteFunc(slices.Clone(p.group), func(object *objectgraph.Object) bool {
		return !slices.Contains([]string{"BMC", "Server", "UnmanagedServer"}, object.ID.Kind)
	})
	mark := func(value string) error {
		for _, object := range hardware {
			if err := patch(ctx, writer, object, func(o *objectgraph.Object) { setKey(o, "annotations", v1alpha1.MovingAnnotation, value) }); err != nil {
				return err
			}
		}
		return nil
	}
	if len(pending) > 0 {
		if err := mark(p.to.String()); err != nil {
			return err
		}
	}
	for _, object := range pending {
		if err := patch(ctx, writer, object, p.to.place); err != nil {
			return err
		}
		moved(object.ID)
	}
	return mark("")
}

// patch goes through the metadata alone, so that no reply holds a secret's values.
func patch(ctx context.Context, writer client.Writer, object *objectgraph.Object, change func(*objectgraph.Object)) error {
	metadata := func() *metav1.PartialObjectMetadata {
		partial := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
			Namespace: object.ID.Namespace, Name: object.ID.Name, ResourceVersion: object.GetResourceVersion(),
			Labels: object.GetLabels(), Annotations: object.GetAnnotations(),
		}}
		partial.SetGroupVersionKind(object.GroupVersionKind())
		return partial
	}
	before := metadata()
	change(object)
	after := metadata()
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	if err := writer.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("%s: %w", object.ID, err)
	}
	object.SetResourceVersion(after.ResourceVersion)
	return nil
}
