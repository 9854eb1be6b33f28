// Package serverbootconfiguration says in a Ready condition what a boot configuration waits for. The boot service does the work.
package serverbootconfiguration

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// targetIndex files a configuration under the namespace/name of its Server and of its ignition.
const targetIndex = "target"

// Controller reconciles ServerBootConfigurations.
type Controller struct {
	Client *scope.Client
	Pace   loop.Pace
}

// StateChanged passes every event but an update that leaves the state as it was.
var StateChanged = predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
	return update.ObjectOld.(*v1alpha1.ServerBootConfiguration).Status.State != update.ObjectNew.(*v1alpha1.ServerBootConfiguration).Status.State
}}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.ServerBootConfiguration{}, targetIndex, func(object client.Object) (keys []string) {
		for _, target := range targetsOf(object.(*v1alpha1.ServerBootConfiguration)) {
			keys = append(keys, client.ObjectKeyFromObject(target).String())
		}
		return keys
	})
	if err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.ServerBootConfiguration, *v1alpha1.ServerBootConfiguration]{Client: c.Client, Pace: c.Pace, Pass: c.pass}
	referrers := loop.EnqueueIndexed(c.Client, &v1alpha1.ServerBootConfigurationList{}, targetIndex, loop.ByNamespaceAndName)
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.ServerBootConfiguration{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(StateChanged)).
		Watches(&v1alpha1.Server{}, referrers, builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Watches(&corev1.Secret{}, referrers).
		Complete(reconciler)
}

// targetsOf leaves out the ignition for discovery, which is created just after its configuration.
func targetsOf(configuration *v1alpha1.ServerBootConfiguration) []client.Object {
	targets := []client.Object{&v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: configuration.Spec.ServerRef.Name}}}
	if ref := configuration.Spec.IgnitionSecretRef; ref != nil && !isForDiscovery(configuration) {
		targets = append(targets, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: configuration.Namespace, Name: ref.Name}})
	}
	return targets
}

// hasNothingToReport reports whether a configuration for discovery is to get no Ready condition for now.
// A boot service usually answers at once, and a write in that moment would only conflict with its own.
func (c *Controller) hasNothingToReport(configuration *v1alpha1.ServerBootConfiguration) bool {
	if !isForDiscovery(configuration) || meta.FindStatusCondition(configuration.Status.Conditions, v1alpha1.ConditionReady) != nil {
		return false
	}
	if configuration.Status.State == v1alpha1.BootConfigurationReady {
		return c.Pace.Quiet
	}
	return configuration.Status.State != v1alpha1.BootConfigurationError && c.Pace.IsYoung(configuration)
}

func isForDiscovery(configuration *v1alpha1.ServerBootConfiguration) bool {
	return configuration.Annotations[v1alpha1.TypeAnnotation] == "Internal"
}

func (c *Controller) pass(ctx context.Context, configuration *v1alpha1.ServerBootConfiguration) (loop.Outcome, error) {
	for _, target := range targetsOf(configuration) {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(target), target); err != nil {
			return loop.Outcome{}, err
		}
	}
	if c.hasNothingToReport(configuration) {
		return loop.Postpone(), nil
	}
	switch configuration.Status.State {
	case v1alpha1.BootConfigurationReady:
		return loop.Ready(v1alpha1.ReasonPrepared, "the boot service has prepared the boot"), nil
	case v1alpha1.BootConfigurationError:
		return loop.Wait(v1alpha1.ReasonBootConfigurationFailed, "the boot service has set the state to Error"), nil
	default:
		return loop.Wait(v1alpha1.ReasonWaitingForBootService, "no boot service has set the state to Ready or Error"), nil
	}
}
