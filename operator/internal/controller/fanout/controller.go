package fanout

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// everySet is an index that files every set under one key, which is also its name.
const everySet = "every"

// Options are what the controller of any kind of set needs.
type Options struct {
	Client *scope.Client
	Pace   loop.Pace
	// Retries is the number of automatic retries of a child that has no retryPolicy.
	Retries int
}

// AddTo registers the controller of a kind of set.
//
// A set needs no finalizer: the garbage collector deletes its children, and each of those waits until it is safe.
func AddTo[S, C, T any, Set loop.Object[S], Child loop.Object[C]](
	ctx context.Context, mgr manager.Manager, options Options, kind Kind[S, C, T],
) error {
	c := options.Client
	oneKey := func(client.Object) []string { return []string{everySet} }
	if err := mgr.GetFieldIndexer().IndexField(ctx, Set(new(S)), everySet, oneKey); err != nil {
		return err
	}
	reconciler := &loop.Loop[S, Set]{
		Client: c, Pace: options.Pace, LegacyFinalizer: kind.LegacyFinalizer,
		Pass: func(ctx context.Context, set Set) (loop.Outcome, error) {
			return (&pass[S, C, T, Set, Child]{client: c, retries: options.Retries, kind: kind, set: set}).run(ctx)
		},
	}
	all := loop.EnqueueIndexed(c, kind.SetList, everySet, func(_ context.Context, changed client.Object) []string {
		return oneKey(changed)
	})
	// A child's status concerns only its own set. Its coming and going frees or takes a target for all of them.
	controller := reconciler.Builder(mgr).
		Owns(Child(new(C))).
		Watches(Child(new(C)), all, builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	relabelled := predicate.Or[client.Object](predicate.LabelChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	for _, target := range kind.Targets {
		controller = controller.Watches(target.Object, all, builder.WithPredicates(relabelled))
	}
	return controller.Complete(reconciler)
}
