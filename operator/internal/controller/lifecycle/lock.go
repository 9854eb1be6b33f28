package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// CachedRivals returns the changes that have the target of one, which is among them. list is an empty one of their kind.
func CachedRivals(ctx context.Context, c *scope.Client, list client.ObjectList, change Object) ([]Object, error) {
	err := c.List(ctx, list, client.MatchingFields{TargetIndex: TargetKey(change)})
	// The cache may have an older version of this one.
	others := slices.DeleteFunc(scope.ItemsOf[Object](list), func(other Object) bool { return other.GetName() == change.GetName() })
	return append(others, change), err
}

// YieldTo continues if, of several changes for one target, this is the one that may act: the one that
// has the lock, else the one that has been acting, else the most senior.
func (s Status) YieldTo(rivals []Object, target string, hasLock func(client.Object) bool) loop.Outcome {
	rank := func(rival Object) int {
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
	holder := slices.MinFunc(rivals, func(a, b Object) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), scope.BySeniority(a, b)) })
	if holder.GetUID() != s.Object.GetUID() {
		return s.Pending(v1alpha1.ReasonConflict, "%s %q holds %s", scope.KindOf(holder), holder.GetName(), target)
	}
	return loop.Continue()
}

// locks goes by the finalizer where the target has no field for the kind: only the one that may act gets that.
func (r *Run) locks(change client.Object) bool {
	if r.Lock == nil {
		return controllerutil.ContainsFinalizer(change, r.Finalizer)
	}
	return *r.Lock != nil && (*r.Lock).Name == change.GetName()
}

// takeTarget adds the finalizer before it takes the lock, so that the lock is always given back.
func (r *Run) takeTarget(ctx context.Context, change Change) (loop.Outcome, error) {
	rivals, err := change.Rivals(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	if outcome := r.YieldTo(rivals, r.TargetName, r.locks); outcome.EndsPass() {
		return outcome, nil
	}
	// A write to the target would make its move fail.
	if v1alpha1.IsMoving(r.Target) && !r.locks(r.Object) {
		return r.Pending(v1alpha1.ReasonMoving, "%s is being moved to another scope", r.TargetName), nil
	}
	if r.Object.GetDeletionTimestamp() == nil {
		if err := r.Client.Patch(ctx, r.Object, func() { controllerutil.AddFinalizer(r.Object, r.Finalizer) }); err != nil {
			return loop.Outcome{}, err
		}
	}
	return loop.Continue(), r.setLock(ctx, &v1alpha1.Reference{Name: r.Object.GetName()})
}

func (r *Run) setLock(ctx context.Context, holder *v1alpha1.Reference) error {
	if r.Lock == nil {
		return nil
	}
	return r.Client.Patch(ctx, r.Target, func() { *r.Lock = holder })
}
