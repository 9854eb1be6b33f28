// Package loop is the part of reconciling that is the same for every kind:
// fetch the object, run one pass, store the status, and decide when to return.
package loop

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// The wait after a stale pass gives the cache time to learn of the change. It doubles
// while passes stay stale, since a cache that is far behind means an API server that is in trouble.
const (
	firstStaleRetry   = 50 * time.Millisecond
	longestStaleRetry = time.Second
)

// The wait after a failed pass doubles too. Passes that events cause count as well, so with controller-runtime's
// own limit a few seconds of API errors could put an object to sleep for a quarter of an hour.
const (
	firstErrorRetry   = 5 * time.Millisecond
	longestErrorRetry = 5 * time.Second
)

// Object is a pointer to a kind that has conditions.
type Object[T any] interface {
	*T
	client.Object
	ConditionList() *[]metav1.Condition
}

// Pace says how hard a controller works, and by which clock.
type Pace struct {
	Clock clock.PassiveClock
	// Resync is the time between passes when nothing changes.
	Resync time.Duration
	// Poll is the time between passes while waiting for hardware.
	Poll time.Duration
	// Workers is how many passes may run at once. One that waits for a BMC does not count.
	Workers int
	// Quiet saves the writes that only report a routine enrolment.
	Quiet bool
}

// youth is how long a child may be without a Ready condition while it waits for something that is usually quick.
const youth = 3 * time.Second

// IsYoung reports whether an object was created a moment ago.
func (p Pace) IsYoung(object client.Object) bool {
	return p.Clock.Since(object.GetCreationTimestamp().Time).Abs() < youth
}

// Now is the clock's time, in the form that a status takes.
func (p Pace) Now() metav1.Time { return metav1.NewTime(p.Clock.Now()) }

// Loop reconciles one kind.
type Loop[T any, P Object[T]] struct {
	Client *scope.Client
	Pace   Pace
	// Pass moves the object forward, and may change its status in memory.
	Pass func(context.Context, P) (Outcome, error)
	// Gone, if set, is called for an object that was deleted or has left the scope; the two look the same.
	Gone func(client.ObjectKey)
	// Drain, if set, reports whether the instance is done with the BMC that a draining object leads to.
	Drain func(context.Context, client.Object) bool
	// LegacyFinalizer, if set, is a finalizer that metal-operator put on the kind, and that has no work to guard here.
	LegacyFinalizer string

	queue   *pausingQueue // nil until the controller starts
	events  events.EventRecorder
	stale   workqueue.TypedRateLimiter[client.ObjectKey]
	written sync.Map // object key to the resourceVersion of our last write, until the cache has it
}

type rateLimiter = workqueue.TypedRateLimiter[reconcile.Request]

// Builder starts a controller for the kind. Its own status writes do not trigger it.
func (l *Loop[T, P]) Builder(mgr manager.Manager) *builder.Builder {
	l.events = mgr.GetEventRecorder("metal-operator")
	l.stale = workqueue.NewTypedItemExponentialFailureRateLimiter[client.ObjectKey](firstStaleRetry, longestStaleRetry)
	return builder.ControllerManagedBy(mgr).
		For(P(new(T)), builder.WithPredicates(SpecOrMetadataChanged)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: l.Pace.Workers,
			RateLimiter:             ErrorRetries(),
			NewQueue: func(name string, limiter rateLimiter) workqueue.TypedRateLimitingInterface[reconcile.Request] {
				l.queue = newPausingQueue(priorityqueue.New(name, func(options *priorityqueue.Opts[reconcile.Request]) {
					options.Log, options.RateLimiter = mgr.GetLogger().WithValues("controller", name), limiter
				}))
				return l.queue
			},
		})
}

// ErrorRetries returns the waits of a controller after failed passes.
func ErrorRetries() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstErrorRetry, longestErrorRetry)
}

// SpecOrMetadataChanged passes every event but an update of the status alone.
var SpecOrMetadataChanged = predicate.Or[client.Object](
	predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{}, predicate.AnnotationChangedPredicate{})

// Reconcile implements reconcile.Reconciler.
func (l *Loop[T, P]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if l.queue == nil {
		return l.reconcile(ctx, request)
	}
	return l.queue.attend(ctx, request, l.reconcile)
}

func (l *Loop[T, P]) reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	object, err := l.fetch(ctx, request.NamespacedName)
	if apierrors.IsNotFound(err) {
		l.stale.Forget(request.NamespacedName)
		if l.Gone != nil {
			l.Gone(request.NamespacedName)
		}
		return reconcile.Result{}, nil
	}
	if err != nil {
		return reconcile.Result{}, err
	}

	read := object.GetResourceVersion()
	var outcome Outcome
	switch {
	// Even its deletion waits, since the objects that it must tidy up may be out of sight.
	case v1alpha1.IsDraining(object):
		err = l.acknowledge(ctx, object)
	case access.Suspension(object) != nil:
		return reconcile.Result{}, nil //nolint:nilerr // a suspension is no failure
	default:
		outcome, err = l.passAndStore(ctx, object)
	}
	if object.GetResourceVersion() != read {
		l.written.Store(request.NamespacedName, object.GetResourceVersion())
	}
	isStale := errors.Is(err, scope.ErrStale) || errors.Is(err, bmc.ErrClosed)
	if !isStale {
		l.stale.Forget(request.NamespacedName)
	}
	switch {
	case ctx.Err() != nil:
		return reconcile.Result{}, nil //nolint:nilerr // the instance is shutting down
	case isStale:
		return reconcile.Result{RequeueAfter: l.stale.When(request.NamespacedName)}, nil
	case err != nil:
		return reconcile.Result{}, err
	case outcome.Result == Postponed:
		return reconcile.Result{RequeueAfter: youth}, nil
	case outcome.Result == Polling:
		return reconcile.Result{RequeueAfter: l.Pace.Poll}, nil
	default:
		return reconcile.Result{RequeueAfter: wait.Jitter(l.Pace.Resync, 0.1)}, nil
	}
}

// fetch never returns a version older than this loop's last write, which would make a pass repeat itself.
// It remembers that write until the cache has caught up, even if the object is gone: a pass over the cached one would take back what it gave up.
func (l *Loop[T, P]) fetch(ctx context.Context, key client.ObjectKey) (P, error) {
	object := P(new(T))
	if err := l.Client.Get(ctx, key, object); err != nil {
		if apierrors.IsNotFound(err) {
			l.written.Delete(key)
		}
		return nil, err
	}
	written, ok := l.written.LoadAndDelete(key)
	if !ok || written == object.GetResourceVersion() {
		// The write that takes the last finalizer off gives no new version, so only the API server knows whether the object is gone.
		if object.GetDeletionTimestamp() != nil {
			return object, l.Client.Live.Get(ctx, key, object)
		}
		return object, nil
	}
	cached := object.GetResourceVersion()
	err := l.Client.Live.Get(ctx, key, object)
	if object.GetResourceVersion() != cached {
		l.written.Store(key, written)
	}
	return object, err
}

func (l *Loop[T, P]) passAndStore(ctx context.Context, object P) (Outcome, error) {
	if l.LegacyFinalizer != "" && object.GetDeletionTimestamp() != nil {
		return Deleted(), l.Client.Patch(ctx, object, func() { controllerutil.RemoveFinalizer(object, l.LegacyFinalizer) })
	}
	// The end of the context tells a drain that the pass is done with its BMC.
	ctx, end := context.WithCancel(ctx)
	defer end()
	before := object.DeepCopyObject().(P)
	outcome, err := l.Pass(bmc.WithRevision(ctx, revisionOf(object)), object)
	if err != nil {
		var explained bool
		if outcome, explained = explain(err); !explained {
			return outcome, err
		}
	}
	switch outcome.Result {
	case Succeeded, Waiting, Polling:
	case Postponed:
		return outcome, nil
	case Deleting:
		l.warnOfLeftovers(object, outcome)
		return outcome, nil
	default:
		return outcome, errors.New("the pass ended with neither a result nor an error")
	}

	ready := metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse,
		Reason: outcome.Reason, Message: outcome.Message, ObservedGeneration: object.GetGeneration(),
		LastTransitionTime: l.Pace.Now(),
	}
	if outcome.IsReady() {
		ready.Status = metav1.ConditionTrue
	}
	if meta.SetStatusCondition(object.ConditionList(), ready) {
		log.FromContext(ctx).Info("Condition changed", "ready", outcome.IsReady(), "reason", outcome.Reason, "message", outcome.Message)
	}
	if !equality.Semantic.DeepEqual(statusOf(before), statusOf(object)) {
		if err := l.storeStatus(ctx, object); err != nil {
			return outcome, err
		}
	}
	l.announce(object, meta.FindStatusCondition(*before.ConditionList(), v1alpha1.ConditionReady), outcome)
	if outcome.Then != nil {
		return outcome, outcome.Then(ctx)
	}
	return outcome, nil
}

// revisionOf changes with every edit of an object but those of its status.
func revisionOf(object client.Object) string {
	return fmt.Sprint(object.GetUID(), object.GetGeneration(), object.GetLabels(), object.GetAnnotations())
}

func statusOf(object any) any {
	return reflect.ValueOf(object).Elem().FieldByName("Status").Interface()
}
