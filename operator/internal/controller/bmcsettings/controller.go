// Package bmcsettings applies the settings of a BMC itself, with each of its Servers in maintenance.
package bmcsettings

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcsettings,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcsettings/status;bmcsettings/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;list;watch

// sourceIndex files settings under the [sourceKey] of their BMC, and of each object that they read.
const sourceIndex = "source"

// Controller reconciles BMCSettings.
type Controller struct {
	Client *scope.Client
	Access *access.Resolver
	Pace   loop.Pace
	// Namespace is where maintenances go.
	Namespace string
	// Retries is the number of automatic retries for settings that have no retryPolicy.
	Retries int
}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.BMCSettings{}, sourceIndex, sourcesOf); err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.BMCSettings, *v1alpha1.BMCSettings]{Client: c.Client, Pace: c.Pace, Pass: c.pass}
	readers := loop.EnqueueIndexed(c.Client, &v1alpha1.BMCSettingsList{}, sourceIndex, func(_ context.Context, object client.Object) []string {
		if rival, ok := object.(*v1alpha1.BMCSettings); ok {
			return []string{bmcKey(rival.Spec.BMCRef.Name)}
		}
		kind := scope.KindOf(object)
		return []string{sourceKey(kind, object.GetNamespace(), object.GetName()), kind}
	})
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.BMC{}, readers).
		Watches(&corev1.Secret{}, readers).
		Watches(&corev1.ConfigMap{}, readers).
		Watches(&v1alpha1.ServerMaintenance{}, readers).
		Watches(&v1alpha1.BMCSettings{}, readers, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Owns(&v1alpha1.ServerMaintenance{}).
		Complete(reconciler)
}

func (c *Controller) pass(ctx context.Context, settings *v1alpha1.BMCSettings) (loop.Outcome, error) {
	status := &settings.Status
	restart := func() {
		status.State = v1alpha1.SettingsPending
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionChangesIssued)
	}
	deleted := !settings.DeletionTimestamp.IsZero()
	if status.ObservedGeneration != settings.Generation && !deleted {
		status.ObservedGeneration, status.FailedAttempts = settings.Generation, 0
		restart()
	}
	object := &v1alpha1.BMC{}
	err := c.Client.Get(ctx, client.ObjectKey{Name: settings.Spec.BMCRef.Name}, object)
	if deleted && (err == nil || apierrors.IsNotFound(err)) {
		return c.finalize(ctx, settings, object)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	if outcome, err := c.takeBMC(ctx, settings, object); outcome.EndsPass() || err != nil {
		return outcome, err
	}
	attempts := loop.Attempts{
		Last: loop.LastFailure(status.State, status.Conditions), Failed: status.FailedAttempts,
		Policy: settings.Spec.RetryPolicy, Default: c.Retries, Restart: restart,
	}
	if failure, err := attempts.RetryIfAsked(ctx, c.Client, settings); failure.EndsPass() || err != nil {
		return failure, err
	}

	outcome, err := (&job{Controller: c, settings: settings, bmc: object}).run(ctx)
	// Failed settings keep their maintenances, so that no host is handed back in an unknown state.
	if err == nil && (outcome.IsReady() || outcome.Reason == v1alpha1.ReasonVersionUpdatePending || outcome.Reason == v1alpha1.ReasonRestartRequired) {
		outcome.Then = func(ctx context.Context) error { return c.endMaintenances(ctx, c.Client.Reader, settings) }
	}
	return outcome, err
}

func holds(settings *v1alpha1.BMCSettings, object *v1alpha1.BMC) bool {
	return object.Spec.BMCSettingsRef != nil && object.Spec.BMCSettingsRef.Name == settings.Name
}

// takeBMC uses the BMC's bmcSettingsRef as the lock. It returns an outcome only if another has it.
func (c *Controller) takeBMC(ctx context.Context, settings *v1alpha1.BMCSettings, object *v1alpha1.BMC) (loop.Outcome, error) {
	var readers v1alpha1.BMCSettingsList
	if err := c.Client.List(ctx, &readers, client.MatchingFields{sourceIndex: bmcKey(object.Name)}); err != nil {
		return loop.Outcome{}, err
	}
	rivals := slices.DeleteFunc(append(readers.Items, *settings), func(rival v1alpha1.BMCSettings) bool { return rival.Spec.BMCRef.Name != object.Name })
	if holder := loop.Holder(rivals, func(rival *v1alpha1.BMCSettings) bool { return holds(rival, object) }); holder.UID != settings.UID {
		settings.Status.State = v1alpha1.SettingsPending
		return loop.Wait(v1alpha1.ReasonConflict, "BMCSettings %q holds BMC %q", holder.Name, object.Name), nil
	}
	if err := c.Client.Patch(ctx, settings, func() { controllerutil.AddFinalizer(settings, v1alpha1.BMCSettingsFinalizer) }); err != nil {
		return loop.Outcome{}, err
	}
	return loop.Continue(), c.Client.Patch(ctx, object, func() { object.Spec.BMCSettingsRef = &v1alpha1.Reference{Name: settings.Name} })
}

// finalize hands no Server back while its BMC is restarting.
func (c *Controller) finalize(ctx context.Context, settings *v1alpha1.BMCSettings, object *v1alpha1.BMC) (loop.Outcome, error) {
	if settings.Status.AwaitsRestartAfter != "" && object.Status.State != v1alpha1.BMCStateError && isRestarting(object) {
		return waitForRestart(), nil
	}
	if err := c.endMaintenances(ctx, c.Client.Live, settings); err != nil {
		return loop.Outcome{}, err
	}
	if holds(settings, object) {
		if err := c.Client.Patch(ctx, object, func() { object.Spec.BMCSettingsRef = nil }); err != nil {
			return loop.Outcome{}, err
		}
	}
	return loop.Deleted(), c.Client.Patch(ctx, settings, func() { controllerutil.RemoveFinalizer(settings, v1alpha1.BMCSettingsFinalizer) })
}
