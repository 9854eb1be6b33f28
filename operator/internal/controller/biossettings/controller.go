// Package biossettings applies BIOS settings: to a Server under a maintenance,
// and to an UnmanagedServer when its gate allows.
package biossettings

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings/status;biossettings/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=unmanagedservers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=servermaintenances,verbs=create;delete

// Options are the settings of the controller. They concern Servers only.
type Options struct {
	// Namespace is where maintenances go.
	Namespace string
	// Timeout is how long staged values may take to come into force.
	Timeout time.Duration
	// Retries is the number of automatic retries for settings that have no retryPolicy.
	Retries int
}

// Controller reconciles BIOSSettings.
type Controller struct {
	Client  *scope.Client
	Access  *access.Resolver
	Pace    loop.Pace
	Options Options
}

// AddTo registers the controller.
func (c *Controller) AddTo(_ context.Context, mgr manager.Manager) error {
	reconciler := &loop.Loop[v1alpha1.BIOSSettings, *v1alpha1.BIOSSettings]{Client: c.Client, Pace: c.Pace, Pass: c.pass}
	sameHost := loop.EnqueueIndexed(c.Client, &v1alpha1.BIOSSettingsList{}, lifecycle.TargetIndex, lifecycle.SameTarget)
	sameBMC := loop.EnqueueIndexed(c.Client, &v1alpha1.BIOSSettingsList{}, lifecycle.TargetIndex, lifecycle.SameMachine(c.Client, c.Access.Directory))
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.UnmanagedServer{}, sameHost).
		Watches(&v1alpha1.Server{}, sameHost).
		Watches(&v1alpha1.ServerMaintenance{}, sameHost).
		Watches(&v1alpha1.BMC{}, sameBMC, builder.WithPredicates(predicate.AnnotationChangedPredicate{})).
		Watches(&v1alpha1.BIOSSettings{}, sameHost, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1alpha1.BIOSVersion{}, sameHost, builder.WithPredicates(lifecycle.TurnChanged)).
		Watches(&v1alpha1.BMCVersion{}, sameBMC, builder.WithPredicates(lifecycle.TurnChanged)).
		Complete(reconciler)
}

func (c *Controller) pass(ctx context.Context, settings *v1alpha1.BIOSSettings) (loop.Outcome, error) {
	j := newJob(settings, c.Pace.Clock)
	j.status.ObserveGeneration()
	defer j.describe(settings.Status.State)
	switch {
	case settings.Spec.ServerRef != nil:
		return c.passManaged(ctx, j)
	case !settings.DeletionTimestamp.IsZero():
		return loop.Deleted(), nil
	case settings.Spec.UnmanagedServerRef != nil:
		// From here on, nothing can reach a host's power.
		return unmanagedPass{gates: lifecycle.Gates{Client: c.Client, BMCs: c.Access, Clock: c.Pace.Clock}, access: c.Access}.run(ctx, j)
	default:
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "neither serverRef nor unmanagedServerRef names a host"), nil
	}
}
