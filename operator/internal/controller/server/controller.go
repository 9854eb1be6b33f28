// Package server takes a Server through its life: discovery, reservation and release.
package server

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"text/template"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/serverbootconfiguration"
	"github.com/bmclab-dev/bmclab/operator/internal/registry"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=servers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=servers/status;servers/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=serverbootconfigurations,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=serverbootconfigurations/status;serverbootconfigurations/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;patch

// Cache indexes of Servers.
const (
	// ClaimIndex files a Server under the namespace/name of its claim.
	ClaimIndex = "claim"
	uuidIndex  = "systemUUID"
)

// Options are the settings of the Server controller.
type Options struct {
	// Namespace is where discovery boot configurations go.
	Namespace                string
	ProbeImage, ProbeOSImage string
	// RegistryURL is where hosts reach this instance's registry.
	RegistryURL string
	// Ignition is the template of the discovery ignition; see [ReadIgnition].
	Ignition         *template.Template
	DiscoveryTimeout time.Duration
	ReportMaxAge     time.Duration
	// PowerTimeout is how long a power request may take before it is sent again.
	PowerTimeout     time.Duration
	EnforceFirstBoot bool
	EnforcePowerOff  bool
}

// Controller reconciles Servers.
type Controller struct {
	Client  *scope.Client
	Access  *access.Resolver
	Pace    loop.Pace
	Options Options
	// Passed is told how each pass ended.
	Passed func(error)

	events   events.EventRecorder
	registry *registry.Registry
	reported chan event.GenericEvent
	// outcomes has the [resetOutcome] of each Server's last operation, by name.
	outcomes sync.Map
}

// AddTo registers the controller, and returns the handler of its discovery registry.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) (http.Handler, error) {
	if err := AddIndexes(ctx, mgr.GetFieldIndexer()); err != nil {
		return nil, err
	}
	c.events = mgr.GetEventRecorder("metal-operator")
	c.reported = make(chan event.GenericEvent, 1024)
	c.registry = registry.New(callbacks{c})

	reconciler := &loop.Loop[v1alpha1.Server, *v1alpha1.Server]{
		Client: c.Client, Pace: c.Pace, Drain: c.Access.Drain,
		Pass: func(ctx context.Context, server *v1alpha1.Server) (loop.Outcome, error) {
			outcome, err := c.pass(ctx, server)
			c.Passed(err)
			return outcome, err
		},
		Gone: func(key client.ObjectKey) {
			c.Access.Release(&v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: key.Name}})
			c.outcomes.Delete(key.Name)
		},
	}
	related := loop.EnqueueIndexed(c.Client, &v1alpha1.ServerList{}, access.Index, c.Access.RelatedKeys)
	claimed := loop.EnqueueIndexed(c.Client, &v1alpha1.ServerList{}, ClaimIndex, loop.ByNamespaceAndName)
	booted := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: object.(*v1alpha1.ServerBootConfiguration).Spec.ServerRef.Name}}}
	})
	maintained := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: object.(*v1alpha1.ServerMaintenance).Spec.ServerRef.Name}}}
	})
	// A new configuration that still waits for the boot service is not worth a read of the BMC.
	notPending := builder.WithPredicates(predicate.Funcs{CreateFunc: func(created event.CreateEvent) bool {
		return created.Object.(*v1alpha1.ServerBootConfiguration).Status.State != v1alpha1.BootConfigurationPending
	}}, predicate.Or[client.Object](serverbootconfiguration.StateChanged, predicate.GenerationChangedPredicate{}))
	claimChanged := builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}))
	return c.registry.Handler(), reconciler.Builder(mgr).
		Watches(&v1alpha1.BMC{}, related).
		Watches(&v1alpha1.BMCSecret{}, related).
		Watches(&v1alpha1.UnmanagedServer{}, related, builder.WithPredicates(access.HostChanged)).
		Watches(&v1alpha1.Server{}, related, builder.WithPredicates(loop.OnlyGone)).
		Watches(&v1alpha1.ServerClaim{}, related, builder.WithPredicates(loop.OnlyGone)).
		Watches(&v1alpha1.ServerClaim{}, claimed, claimChanged).
		Watches(&v1alpha1.ServerBootConfiguration{}, booted, notPending).
		Watches(&v1alpha1.ServerMaintenance{}, maintained, builder.WithPredicates(loop.SpecOrMetadataChanged)).
		WatchesRawSource(source.Channel(c.reported, &handler.EnqueueRequestForObject{})).
		Complete(reconciler)
}

// AddIndexes registers the indexes of Servers. [Controller.AddTo] does that too.
func AddIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	err := indexer.IndexField(ctx, &v1alpha1.Server{}, uuidIndex, func(object client.Object) []string {
		return []string{strings.ToLower(object.(*v1alpha1.Server).Spec.SystemUUID)}
	})
	if err != nil {
		return err
	}
	return indexer.IndexField(ctx, &v1alpha1.Server{}, ClaimIndex, func(object client.Object) []string {
		if claim := object.(*v1alpha1.Server).Spec.ServerClaimRef; claim != nil {
			return []string{claim.String()}
		}
		return nil
	})
}

func (c *Controller) pass(ctx context.Context, server *v1alpha1.Server) (loop.Outcome, error) {
	// A maintenance holds a deletion up, unless the way to the hardware is gone.
	deleted := !server.DeletionTimestamp.IsZero()
	if deleted && server.Spec.ServerMaintenanceRef == nil {
		return loop.Deleted(), c.finalize(ctx, server)
	}
	if access.IsAccepting(server) && !deleted {
		if err := c.acceptReplacement(ctx, server); err != nil {
			return loop.Outcome{}, err
		}
	}
	hardware, err := c.Access.Managed(ctx, server, server)
	if deleted && access.IsGone(err) {
		return loop.DeletedLeaving("the host stays as its maintenance left it: %s", err), c.finalize(ctx, server)
	}
	if c.isAheadOfItsBMC(server, err) {
		return loop.Postpone(), nil
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	err = c.Client.Patch(ctx, server, func() {
		if !deleted {
			controllerutil.AddFinalizer(server, v1alpha1.ServerFinalizer)
		}
		server.Spec.SystemURI = hardware.System.URI
	})
	if err != nil {
		return loop.Outcome{}, err
	}
	if err := c.Access.EndStrayHold(ctx, server); err != nil {
		return loop.Outcome{}, err
	}
	host := &host{Controller: c, server: server, hardware: hardware}
	host.mirror()
	if err := host.operate(ctx); err != nil {
		return loop.Outcome{}, err
	}
	// A light or a boot order that the BMC refuses must not hold the lifecycle up, so they come last.
	outcome, err := host.advance(ctx)
	if err != nil || server.Status.State == v1alpha1.ServerStateParked {
		return outcome, err
	}
	return outcome, host.configure(ctx)
}

// isAheadOfItsBMC reports whether a Server was just derived by a pass that has yet to store the BMC's status.
func (c *Controller) isAheadOfItsBMC(server *v1alpha1.Server, err error) bool {
	obstacle, stopped := errors.AsType[*access.Obstacle](err)
	isNew := metav1.GetControllerOf(server) != nil && len(server.Status.Conditions) == 0 && c.Pace.IsYoung(server)
	return stopped && obstacle.Reason == v1alpha1.ReasonWaitingForBMC && isNew
}

func (c *Controller) finalize(ctx context.Context, server *v1alpha1.Server) error {
	c.registry.Forget(server.Spec.SystemUUID)
	if err := c.deleteDiscoveryConfiguration(ctx, server); err != nil {
		return err
	}
	if err := c.deleteBIOSSettings(ctx, server); err != nil {
		return err
	}
	return c.Client.Patch(ctx, server, func() { controllerutil.RemoveFinalizer(server, v1alpha1.ServerFinalizer) })
}

func (c *Controller) deleteBIOSSettings(ctx context.Context, server *v1alpha1.Server) error {
	if server.Spec.BIOSSettingsRef == nil {
		return nil
	}
	var settings v1alpha1.BIOSSettings
	err := c.Client.Live.Get(ctx, client.ObjectKey{Name: server.Spec.BIOSSettingsRef.Name}, &settings)
	if ref := settings.Spec.ServerRef; err != nil || ref == nil || ref.Name != server.Name || settings.DeletionTimestamp != nil {
		return client.IgnoreNotFound(err)
	}
	return c.Client.Delete(ctx, &settings)
}
