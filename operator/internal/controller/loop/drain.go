package loop

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// acknowledge answers a request to drain an object. An object has one pass at a time,
// so the answer proves that none is running, and every later one will see the request.
func (l *Loop[T, P]) acknowledge(ctx context.Context, object P) error {
	if v1alpha1.IsDrained(object) {
		return nil
	}
	if l.Drain != nil && !l.Drain(ctx, object) {
		return scope.ErrStale
	}
	return l.Client.Patch(ctx, object, func() {
		annotations := object.GetAnnotations()
		annotations[v1alpha1.DrainedAnnotation] = annotations[v1alpha1.DrainAnnotation]
	})
}

// storeStatus outlasts a request to drain that came during the pass. The
// status may be the only record of a request to the BMC, which the next owner must not repeat.
func (l *Loop[T, P]) storeStatus(ctx context.Context, object P) error {
	err := l.Client.UpdateStatus(ctx, object)
	if l.Drain == nil || !errors.Is(err, scope.ErrStale) {
		return err
	}
	live := P(new(T))
	if l.Client.Live.Get(ctx, client.ObjectKeyFromObject(object), live) != nil || !v1alpha1.IsDraining(live) {
		return err
	}
	delete(live.GetAnnotations(), v1alpha1.DrainAnnotation)
	if revisionOf(live) != revisionOf(object) {
		return err
	}
	object.SetResourceVersion(live.GetResourceVersion())
	return l.Client.UpdateStatus(ctx, object)
}
