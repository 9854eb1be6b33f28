// Package servermaintenance decides which maintenance holds a Server. The Server's
// serverMaintenanceRef is the lock; the Server controller applies the holder's power.
package servermaintenance

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=servermaintenances,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=servermaintenances/status;servermaintenances/finalizers,verbs=update

// Cache indexes of maintenances: by the name of their Server, and by the namespace/name of their ignition.
const (
	serverIndex = "spec.serverRef.name"
	secretIndex = "secret"
)

// Controller reconciles ServerMaintenances.
type Controller struct {
	Client *scope.Client
	Pace   loop.Pace
}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	bySecret := func(object client.Object) (keys []string) {
		if key, named := ignitionOf(object.(*v1alpha1.ServerMaintenance)); named {
			return []string{key.String()}
		}
		return nil
	}
	indexer := mgr.GetFieldIndexer()
	err := errors.Join(indexer.IndexField(ctx, &v1alpha1.ServerMaintenance{}, serverIndex, serverNames), indexer.IndexField(ctx, &v1alpha1.ServerMaintenance{}, secretIndex, bySecret))
	if err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.ServerMaintenance, *v1alpha1.ServerMaintenance]{Client: c.Client, Pace: c.Pace, Pass: c.pass}
	sameServer := loop.EnqueueIndexed(c.Client, &v1alpha1.ServerMaintenanceList{}, serverIndex, func(_ context.Context, object client.Object) []string {
		return serverNames(object)
	})
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.Server{}, sameServer).
		Watches(&v1alpha1.ServerClaim{}, sameServer).
		Watches(&v1alpha1.ServerMaintenance{}, sameServer, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&corev1.Secret{}, loop.EnqueueIndexed(c.Client, &v1alpha1.ServerMaintenanceList{}, secretIndex, loop.ByNamespaceAndName)).
		Owns(&v1alpha1.ServerBootConfiguration{}).
		Complete(reconciler)
}

func ignitionOf(maintenance *v1alpha1.ServerMaintenance) (key client.ObjectKey, named bool) {
	template := maintenance.Spec.ServerBootConfigurationTemplate
	if template == nil || template.Spec.IgnitionSecretRef == nil {
		return key, false
	}
	return client.ObjectKey{Namespace: maintenance.Namespace, Name: template.Spec.IgnitionSecretRef.Name}, true
}

// serverNames returns the Server that an object is about.
func serverNames(object client.Object) []string {
	switch o := object.(type) {
	case *v1alpha1.Server:
		return []string{o.Name}
	case *v1alpha1.ServerMaintenance:
		return []string{o.Spec.ServerRef.Name}
	case *v1alpha1.ServerClaim:
		if o.Spec.ServerRef != nil {
			return []string{o.Spec.ServerRef.Name}
		}
	}
	return nil
}

func (c *Controller) pass(ctx context.Context, maintenance *v1alpha1.ServerMaintenance) (loop.Outcome, error) {
	if !maintenance.DeletionTimestamp.IsZero() {
		return loop.Deleted(), c.finalize(ctx, maintenance)
	}
	if err := c.Client.Patch(ctx, maintenance, func() { controllerutil.AddFinalizer(maintenance, v1alpha1.ServerMaintenanceFinalizer) }); err != nil {
		return loop.Outcome{}, err
	}
	wasHolding := maintenance.Status.State == v1alpha1.MaintenanceInMaintenance
	maintenance.Status.State = v1alpha1.MaintenancePending
	q, err := c.readQueue(ctx, c.Client.Reader, maintenance)
	// After a move, the cache may have the maintenance before it has the Server.
	if apierrors.IsNotFound(err) && wasHolding {
		q, err = c.readQueue(ctx, c.Client.Live, maintenance)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	if problem := problemWith(maintenance); problem != "" {
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "%s", problem), nil
	}
	if err := c.labelClaim(ctx, q); err != nil {
		return loop.Outcome{}, err
	}

	if q.isTurnOf(maintenance) {
		// Taking a server can switch it off, so an approval or a rival must not be missed by the cache.
		if q, err = c.readQueue(ctx, c.Client.Live, maintenance); err != nil {
			return loop.Outcome{}, err
		}
	}
	if q.isTurnOf(maintenance) {
		if err := c.Client.Patch(ctx, q.server, func() { q.server.Spec.ServerMaintenanceRef = v1alpha1.ReferenceTo(maintenance) }); err != nil {
			return loop.Outcome{}, err
		}
	}
	switch {
	case q.server.Spec.ServerMaintenanceRef.Names(maintenance):
		return c.hold(ctx, maintenance, q.server)
	case access.HandsOff(q.server) != nil:
		return loop.Outcome{}, access.HandsOff(q.server)
	case q.returning:
		return loop.Wait(v1alpha1.ReasonWaitingForServer, "Server %q goes back to its claim first", q.server.Name), nil
	case !q.isEligible(maintenance):
		return loop.Wait(v1alpha1.ReasonWaitingForApproval, "the Server is claimed; this needs the policy Enforced, or OwnerApproval and the label %s on claim %s",
			v1alpha1.MaintenanceApprovedLabel, q.server.Spec.ServerClaimRef), nil
	default:
		return loop.Wait(v1alpha1.ReasonQueued, "another maintenance has Server %q first", q.server.Name), nil
	}
}

// labelClaim tells the claim's owner that the server is wanted, and forgets the approval once it is not.
func (c *Controller) labelClaim(ctx context.Context, q queue) error {
	if q.claim == nil {
		return nil
	}
	// The cache may show the Server as it was for an earlier claim of that name, and nothing would take the label off again.
	if len(q.waiting) > 0 && q.claim.Labels[v1alpha1.MaintenanceNeededLabel] == "" {
		if err := c.Client.Confirm(ctx, q.server); err != nil {
			return err
		}
	}
	return c.Client.Patch(ctx, q.claim, func() {
		if len(q.waiting) > 0 {
			metav1.SetMetaDataLabel(&q.claim.ObjectMeta, v1alpha1.MaintenanceNeededLabel, "true")
			return
		}
		delete(q.claim.Labels, v1alpha1.MaintenanceNeededLabel)
		delete(q.claim.Labels, v1alpha1.MaintenanceApprovedLabel)
	})
}

// hold equips the Server that the maintenance has taken.
func (c *Controller) hold(ctx context.Context, maintenance *v1alpha1.ServerMaintenance, server *v1alpha1.Server) (loop.Outcome, error) {
	template := maintenance.Spec.ServerBootConfigurationTemplate
	configuration := &v1alpha1.ServerBootConfiguration{ObjectMeta: metav1.ObjectMeta{Namespace: maintenance.Namespace, Name: maintenance.Name}}
	if key, named := ignitionOf(maintenance); named {
		if err := c.Client.Get(ctx, key, &corev1.Secret{}); err != nil {
			return loop.Outcome{}, err
		}
	}
	if template != nil {
		err := c.Client.EnsureChild(ctx, maintenance, configuration, func() {
			configuration.Spec = *template.Spec.DeepCopy()
			configuration.Spec.ServerRef = maintenance.Spec.ServerRef
		})
		if err != nil {
			return loop.Outcome{}, err
		}
	}
	err := c.Client.Patch(ctx, server, func() {
		server.Spec.IndicatorLED = cmp.Or(maintenance.Spec.LocatorLED, server.Spec.IndicatorLED)
		if template != nil {
			server.Spec.MaintenanceBootConfigurationRef = v1alpha1.ReferenceTo(configuration)
		}
	})
	switch {
	case err != nil:
		return loop.Outcome{}, err
	case configuration.Status.State == v1alpha1.BootConfigurationError:
		maintenance.Status.State = v1alpha1.MaintenanceFailed
		return loop.Wait(v1alpha1.ReasonBootConfigurationFailed, "the boot service marked the boot configuration as Error"), nil
	case server.Status.State != v1alpha1.ServerStateMaintenance:
		return loop.Wait(v1alpha1.ReasonWaitingForServer, "Server %q is not in Maintenance yet", server.Name), nil
	}
	maintenance.Status.State = v1alpha1.MaintenanceInMaintenance
	return loop.Ready(v1alpha1.ReasonInMaintenance, "the maintenance holds Server %q", server.Name), nil
}

// finalize hands the Server straight to the next maintenance, so that it does not leave Maintenance between them.
func (c *Controller) finalize(ctx context.Context, maintenance *v1alpha1.ServerMaintenance) error {
	q, err := c.readQueue(ctx, c.Client.Live, maintenance)
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	if spec := &q.server.Spec; spec.ServerMaintenanceRef.Names(maintenance) {
		err := c.Client.Patch(ctx, q.server, func() {
			spec.ServerMaintenanceRef, spec.MaintenanceBootConfigurationRef = q.heir(), nil
			if maintenance.Spec.LocatorLED != "" {
				spec.IndicatorLED = "Off"
			}
		})
		if err != nil {
			return err
		}
	} else if err := c.awaitHandOver(ctx, q.server); err != nil {
		return err
	}
	if err := c.labelClaim(ctx, q); err != nil {
		return err
	}
	if err := c.Client.DeleteChild(ctx, maintenance, client.ObjectKeyFromObject(maintenance), &v1alpha1.ServerBootConfiguration{}); err != nil {
		return err
	}
	return c.Client.Patch(ctx, maintenance, func() { controllerutil.RemoveFinalizer(maintenance, v1alpha1.ServerMaintenanceFinalizer) })
}

// awaitHandOver returns [scope.ErrStale] while the Server's holder is being deleted.
// That one may have chosen its heir already, and would give the Server to a maintenance that is gone.
func (c *Controller) awaitHandOver(ctx context.Context, server *v1alpha1.Server) error {
	if server.Spec.ServerMaintenanceRef == nil {
		return nil
	}
	var holder v1alpha1.ServerMaintenance
	if err := c.Client.Live.Get(ctx, server.Spec.ServerMaintenanceRef.Key(), &holder); client.IgnoreNotFound(err) != nil {
		return err
	}
	if holder.DeletionTimestamp != nil {
		return scope.ErrStale
	}
	// The holder may have handed over, and gone, since the Server was read.
	return c.Client.Confirm(ctx, server)
}
