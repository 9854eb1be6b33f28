// Package bmcsettings applies the settings of a BMC itself, with each of its Servers in maintenance.
package bmcsettings

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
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
		if update, ok := object.(*v1alpha1.BMCVersion); ok && update.Spec.BMCRef != nil {
			return []string{bmcKey(update.Spec.BMCRef.Name)}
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
		Watches(&v1alpha1.BMCVersion{}, readers, builder.WithPredicates(lifecycle.TurnChanged)).
		Owns(&v1alpha1.ServerMaintenance{}).
		Complete(reconciler)
}

func (c *Controller) pass(ctx context.Context, settings *v1alpha1.BMCSettings) (loop.Outcome, error) {
	status := &settings.Status
	j := &job{Controller: c, settings: settings, bmc: &v1alpha1.BMC{ObjectMeta: metav1.ObjectMeta{Name: settings.Spec.BMCRef.Name}}}
	j.status = lifecycle.Status{
		Object: settings, State: &status.State, FailedAttempts: &status.FailedAttempts, ObservedGeneration: &status.ObservedGeneration,
		ForgetProgress: func() { meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionChangesIssued) },
	}
	run := &lifecycle.Run{
		Lifecycle: lifecycle.Lifecycle{Client: c.Client, Hosts: c.Access, Namespace: c.Namespace, Retries: c.Retries},
		Fields: lifecycle.Fields{
			Status: j.status, Finalizer: v1alpha1.BMCSettingsFinalizer, RetryPolicy: settings.Spec.RetryPolicy, Maintenances: maintenancesOf(settings),
			Target: j.bmc, TargetName: fmt.Sprintf("BMC %q", j.bmc.Name), Lock: &j.bmc.Spec.BMCSettingsRef,
		},
	}
	return j.redact(run.Pass(ctx, j))
}

func maintenancesOf(settings *v1alpha1.BMCSettings) lifecycle.MaintenanceFields {
	fields := lifecycle.MaintenanceFields{
		Policy:  settings.Spec.ServerMaintenancePolicy,
		OwnName: lifecycle.HashedNames("bmc-settings", settings),
		Unname: func(maintenance *v1alpha1.ServerMaintenance) {
			settings.Spec.ServerMaintenanceRefs = slices.DeleteFunc(settings.Spec.ServerMaintenanceRefs, func(item v1alpha1.ServerMaintenanceRefItem) bool {
				return item.ServerMaintenanceRef.Names(maintenance)
			})
		},
	}
	for _, item := range settings.Spec.ServerMaintenanceRefs {
		if item.ServerMaintenanceRef != nil {
			fields.Named = append(fields.Named, *item.ServerMaintenanceRef)
		}
	}
	return fields
}

// Rivals implements [lifecycle.Change].
func (j *job) Rivals(ctx context.Context) ([]lifecycle.Object, error) {
	var readers v1alpha1.BMCSettingsList
	err := j.Client.List(ctx, &readers, client.MatchingFields{sourceIndex: bmcKey(j.bmc.Name)})
	readers.Items = slices.DeleteFunc(append(readers.Items, *j.settings), func(rival v1alpha1.BMCSettings) bool { return rival.Spec.BMCRef.Name != j.bmc.Name })
	return scope.ItemsOf[lifecycle.Object](&readers), err
}
