// Package biossettings applies BIOS settings: to a Server under a maintenance,
// and to an UnmanagedServer when its gate allows.
package biossettings

import (
	"context"
	"errors"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biossettings/status;biossettings/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=unmanagedservers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=servermaintenances,verbs=create;delete

// HostIndex files BIOSSettings under the [HostKey] of their host.
const HostIndex = "host"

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
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	keys := func(object client.Object) []string { return []string{HostKey(object)} }
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.BIOSSettings{}, HostIndex, keys); err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.BIOSSettings, *v1alpha1.BIOSSettings]{Client: c.Client, Pace: c.Pace, Pass: c.pass}
	sameHost := loop.EnqueueIndexed(c.Client, &v1alpha1.BIOSSettingsList{}, HostIndex, func(_ context.Context, object client.Object) []string {
		return keys(object)
	})
	sameBMC := loop.EnqueueIndexed(c.Client, &v1alpha1.BIOSSettingsList{}, HostIndex, c.hostsOf)
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.UnmanagedServer{}, sameHost).
		Watches(&v1alpha1.Server{}, sameHost).
		Watches(&v1alpha1.ServerMaintenance{}, sameHost).
		Watches(&v1alpha1.BMC{}, sameBMC, builder.WithPredicates(predicate.AnnotationChangedPredicate{})).
		Watches(&v1alpha1.BIOSSettings{}, sameHost, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(reconciler)
}

// HostKey identifies a host, or the host that settings or a maintenance are for.
func HostKey(object client.Object) string {
	const server, unmanaged = "Server/", "UnmanagedServer/"
	switch o := object.(type) {
	case *v1alpha1.Server:
		return server + o.Name
	case *v1alpha1.UnmanagedServer:
		return unmanaged + o.Name
	case *v1alpha1.ServerMaintenance:
		return server + o.Spec.ServerRef.Name
	case *v1alpha1.BIOSSettings:
		if o.Spec.ServerRef != nil {
			return server + o.Spec.ServerRef.Name
		} else if o.Spec.UnmanagedServerRef != nil {
			return unmanaged + o.Spec.UnmanagedServerRef.Name
		}
	}
	return ""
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
		return unmanagedPass{client: c.Client, access: c.Access, clock: c.Pace.Clock}.run(ctx, j)
	default:
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "neither serverRef nor unmanagedServerRef names a host"), nil
	}
}

// hostsOf returns the keys of the hosts of a BMC, whose settings may be waiting for it.
func (c *Controller) hostsOf(ctx context.Context, object client.Object) (keys []string) {
	servers, serversErr := c.Access.Servers(ctx, object)
	hosts, hostsErr := c.Access.UnmanagedServers(ctx, object)
	if err := errors.Join(serversErr, hostsErr); err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot look up the hosts of a BMC")
	}
	for _, server := range servers {
		keys = append(keys, HostKey(&server))
	}
	for _, host := range hosts {
		keys = append(keys, HostKey(&host))
	}
	return keys
}

// cachedRivals returns the settings that name the same host, these among them.
func cachedRivals(ctx context.Context, c *scope.Client, settings *v1alpha1.BIOSSettings) ([]v1alpha1.BIOSSettings, error) {
	var all v1alpha1.BIOSSettingsList
	err := c.List(ctx, &all, client.MatchingFields{HostIndex: HostKey(settings)})
	// The cache may have an older version of these.
	others := slices.DeleteFunc(all.Items, func(other v1alpha1.BIOSSettings) bool { return other.Name == settings.Name })
	return append(others, *settings), err
}
