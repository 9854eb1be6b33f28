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
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

func (d Destination) place(object *objectgraph.Object) { setKey(object, d.field(), d.Key, d.Value) }

// moved returns an object as it would be at the destination.
func (d Destination) moved(object *objectgraph.Object) *objectgraph.Object {
	moved := copyOf(object)
	d.place(moved)
	return moved
}

func copyOf(object *objectgraph.Object) *objectgraph.Object {
	return &objectgraph.Object{Unstructured: *object.DeepCopy(), ID: object.ID}
}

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

// IsHeld reports whether an earlier move has left any of the group out of work.
func (p *Plan) IsHeld() bool {
	return slices.ContainsFunc(p.group, func(o *objectgraph.Object) bool { return access.IsHeldByMove(o) })
}

// Apply moves the group, and calls moved after each object. It fails with a conflict if one has changed since it was read.
//
// Hosts and BMCs are marked first, which makes both instances leave them alone. Otherwise one that sees
// half the group could replace what seems to be missing, or bind a claim.
func (p *Plan) Apply(ctx context.Context, writer client.Writer, moved func(objectgraph.ID)) error {
	pending := p.Pending()
	mark := func(o *objectgraph.Object) { setKey(o, "annotations", v1alpha1.MovingAnnotation, p.to.String()) }
	for _, object := range p.group {
		if len(pending) > 0 && isHardware(object) {
			if err := patch(ctx, writer, object, readVersion, mark); err != nil {
				return err
			}
		}
	}
	for _, object := range pending {
		if err := patch(ctx, writer, object, readVersion, p.to.place); err != nil {
			return err
		}
		moved(object.ID)
	}
	for _, object := range p.inOrderOfRelease() {
		if err := patch(ctx, writer, object, readVersion, release); err != nil {
			return err
		}
	}
	return nil
}

// rehearse has the API server check each object's move, so that a policy or a missing right does not stop it halfway.
func (p *Plan) rehearse(ctx context.Context, api client.Client) error {
	for _, object := range p.Pending() {
		if err := patch(ctx, client.NewDryRunClient(api), copyOf(object), readVersion, p.to.place); err != nil {
			return err
		}
	}
	return nil
}

// release lets an object's owner work on it.
func release(object *objectgraph.Object) {
	for _, key := range []string{v1alpha1.MovingAnnotation, v1alpha1.DrainAnnotation, v1alpha1.DrainedAnnotation} {
		setKey(object, "annotations", key, "")
	}
}

// inOrderOfRelease puts the hardware last, so that its mark shows an unfinished move for as long as any object is held.
func (p *Plan) inOrderOfRelease() []*objectgraph.Object {
	others := slices.DeleteFunc(slices.Clone(p.group), isHardware)
	return append(others, slices.DeleteFunc(slices.Clone(p.group), func(o *objectgraph.Object) bool { return !isHardware(o) })...)
}

// precondition says which version of an object a patch is for.
type precondition []client.MergeFromOption

var (
	readVersion = precondition{client.MergeFromWithOptimisticLock{}}
	anyVersion  = precondition{}
)

// patch goes through the metadata alone, so that no reply holds a secret's values.
func patch(ctx context.Context, writer client.Writer, object *objectgraph.Object, version precondition, change func(*objectgraph.Object)) error {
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
	if err := writer.Patch(ctx, after, client.MergeFromWithOptions(before, version...)); err != nil {
		return fmt.Errorf("%s: %w", object.ID, err)
	}
	object.SetResourceVersion(after.ResourceVersion)
	return nil
}
