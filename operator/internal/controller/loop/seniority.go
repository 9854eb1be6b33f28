package loop

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// BySeniority settles a contest between objects: the older comes first, then the first by namespace and name.
func BySeniority(a, b client.Object) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
		strings.Compare(a.GetNamespace(), b.GetNamespace()), strings.Compare(a.GetName(), b.GetName()))
}

// Holder picks the one of several settings that may act on some hardware: the one that
// has its lock, else the present holder, else the most senior.
func Holder[T any, P Object[T]](rivals []T, hasLock func(P) bool) P {
	rank := func(rival P) int {
		ready := meta.FindStatusCondition(*rival.ConditionList(), v1alpha1.ConditionReady)
		switch {
		case hasLock(rival):
			return 0
		case rival.GetDeletionTimestamp() != nil:
			return 3
		case ready != nil && ready.Reason != v1alpha1.ReasonConflict:
			return 1
		default:
			return 2
		}
	}
	return new(slices.MinFunc(rivals, func(a, b T) int { return cmp.Or(cmp.Compare(rank(&a), rank(&b)), BySeniority(P(&a), P(&b))) }))
}
