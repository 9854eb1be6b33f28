package fanout

import (
	"cmp"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// targetKey names a target by its place in [Kind.Targets] and its name.
type targetKey struct {
	kind int
	name string
}

func compareKeys(a, b targetKey) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
}

// targets sorts the targets that can be seen by whether a selector matches them.
type targets struct {
	wanted   map[targetKey]client.Object
	unwanted map[targetKey]bool
}

func (k Kind[Set, Child, Template]) readTargets(ctx context.Context, c *scope.Client, set *Set) (targets, error) {
	found := targets{wanted: map[targetKey]client.Object{}, unwanted: map[targetKey]bool{}}
	for i, kind := range k.Targets {
		selector, err := metav1.LabelSelectorAsSelector(kind.Selector(set))
		if err != nil {
			return found, &access.Obstacle{Reason: v1alpha1.ReasonInvalidSpec, Message: "a selector is invalid: " + err.Error()}
		}
		objects, err := listShared(ctx, c, kind.List)
		if err != nil {
			return found, err
		}
		for _, target := range objects {
			key := targetKey{i, target.GetName()}
			if target.GetDeletionTimestamp() == nil && selector.Matches(labels.Set(target.GetLabels())) {
				found.wanted[key] = target
			} else {
				found.unwanted[key] = true
			}
		}
	}
	return found, nil
}

// targetOf returns the key of a child's target. If it names none, no target has that key.
func (k Kind[Set, Child, Template]) targetOf(child *Child) targetKey {
	for i, kind := range k.Targets {
		if ref := kind.Ref(child); ref != nil {
			return targetKey{i, ref.Name}
		}
	}
	return targetKey{}
}

// listShared returns all objects of a kind. They share their memory with the cache, and must not be changed.
func listShared(ctx context.Context, c *scope.Client, empty client.ObjectList) ([]client.Object, error) {
	list := empty.DeepCopyObject().(client.ObjectList)
	if err := c.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	return scope.ItemsOf[client.Object](list), nil
}
