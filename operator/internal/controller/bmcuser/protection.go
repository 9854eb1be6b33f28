package bmcuser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcs;bmcsecrets;endpoints,verbs=patch

const (
	// deletionGrace is how long a deletion waits for the BMCUsers to be deleted too, as with kubectl delete -f.
	deletionGrace = 3 * time.Second
	// longestCleanUp is how long it then waits for their accounts to be removed.
	longestCleanUp = 30 * time.Second
)

// protection keeps the way to a BMC open, for a short while after its deletion, so that BMCUsers can remove their accounts.
type protection struct {
	*Controller
	// kind is a BMC, a BMCSecret or an Endpoint.
	kind client.Object
}

func (c *Controller) addProtection(mgr manager.Manager) error {
	for _, kind := range []client.Object{&v1alpha1.BMC{}, &v1alpha1.BMCSecret{}, &v1alpha1.Endpoint{}} {
		p := protection{c, kind}
		needed := handler.EnqueueRequestsFromMapFunc(p.neededBy)
		err := builder.ControllerManagedBy(mgr).
			Named(strings.ToLower(scope.KindOf(kind))+"-protection").
			For(kind).
			Watches(&v1alpha1.BMC{}, needed, builder.WithPredicates(loop.SpecOrMetadataChanged)).
			Watches(&v1alpha1.BMCUser{}, needed, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
			WithOptions(controller.Options{RateLimiter: loop.ErrorRetries()}).
			Complete(p)
		if err != nil {
			return err
		}
	}
	return nil
}

// neededBy returns the object of the kind that is on the way of a BMC or a BMCUser.
func (p protection) neededBy(ctx context.Context, changed client.Object) []reconcile.Request {
	object, isBMC := changed.(*v1alpha1.BMC)
	if !isBMC {
		object = &v1alpha1.BMC{}
		if p.Client.Get(ctx, client.ObjectKey{Name: nameIn(changed.(*v1alpha1.BMCUser).Spec.BMCRef)}, object) != nil {
			return nil // the BMC's own event follows
		}
	}
	name := object.Name
	switch p.kind.(type) {
	case *v1alpha1.BMCSecret:
		name = object.Spec.BMCSecretRef.Name
	case *v1alpha1.Endpoint:
		name = nameIn(object.Spec.EndpointRef)
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: name}}}
}

// Reconcile implements reconcile.Reconciler.
func (p protection) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	object := p.kind.DeepCopyObject().(client.Object)
	if err := p.Client.Get(ctx, request.NamespacedName, object); err != nil || access.Suspension(object) != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	users, err := p.usersOf(ctx, object)
	if err != nil {
		return reconcile.Result{}, err
	}
	deleted := object.GetDeletionTimestamp()
	if deleted != nil && controllerutil.ContainsFinalizer(object, v1alpha1.InUseFinalizer) {
		if wait := patience(users) - p.Pace.Clock.Since(deleted.Time); len(users) > 0 && wait > 0 {
			return reconcile.Result{RequeueAfter: wait}, nil
		}
	}
	err = p.Client.Patch(ctx, object, func() {
		if deleted == nil && len(users) > 0 {
			controllerutil.AddFinalizer(object, v1alpha1.InUseFinalizer)
		} else {
			controllerutil.RemoveFinalizer(object, v1alpha1.InUseFinalizer)
		}
	})
	if errors.Is(err, scope.ErrStale) {
		return reconcile.Result{}, nil // the newer version brings its own event
	}
	return reconcile.Result{}, err
}

func patience(users []v1alpha1.BMCUser) time.Duration {
	if slices.ContainsFunc(users, func(user v1alpha1.BMCUser) bool { return user.DeletionTimestamp != nil }) {
		return deletionGrace + longestCleanUp
	}
	return deletionGrace
}

// usersOf returns the BMCUsers that need an object. A deletion waits for none whose BMC is known to fail.
func (p protection) usersOf(ctx context.Context, object client.Object) (users []v1alpha1.BMCUser, err error) {
	var bmcs []v1alpha1.BMC
	if own, isBMC := object.(*v1alpha1.BMC); isBMC {
		bmcs = append(bmcs, *own)
	} else if bmcs, err = p.Access.BMCsUsing(ctx, object); err != nil {
		return nil, err
	}
	return p.usersOn(ctx, slices.DeleteFunc(bmcs, func(used v1alpha1.BMC) bool {
		return object.GetDeletionTimestamp() != nil && used.Status.State != v1alpha1.BMCStateEnabled
	}))
}
