// Package firmware installs the images of BIOSVersions and BMCVersions, each at most once:
// on Servers under maintenances, and on UnmanagedServers when their gates allow.
package firmware

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biosversions;bmcversions,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=biosversions/status;biosversions/finalizers;bmcversions/status;bmcversions/finalizers,verbs=update

// secretIndex files an update under the namespace/name of its image's Secret.
const secretIndex = "secret"

// Options are the settings of both controllers.
type Options struct {
	// Namespace is where maintenances go, and where a Secret is that has no namespace.
	Namespace string
	// Timeout is the deadline of each wait for hardware.
	Timeout time.Duration
	// Settle is how long a BMC gets to show a request, to restart by itself, or to show its new version once it is back.
	Settle time.Duration
	// Retries is the number of automatic retries for an update that has no retryPolicy.
	Retries int
}

// Controller reconciles BIOSVersions and BMCVersions.
type Controller struct {
	Client  *scope.Client
	Access  *access.Resolver
	Pace    loop.Pace
	Options Options
}

// memory is what only this process knows of an update. Losing it makes the update wait longer, or stop and ask.
type memory struct {
	// untaken has the times of the requests that are known to have started nothing, and that the status may yet have.
	untaken []time.Time
	// restartSent is when the BMC was restarted to recover from a failed task.
	restartSent time.Time
	reads       goodReads
}

// AddTo registers the controllers.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	return errors.Join(
		addKind(ctx, c, mgr, &v1alpha1.BIOSVersionList{}, ofBIOS),
		addKind(ctx, c, mgr, &v1alpha1.BMCVersionList{}, ofBMC),
	)
}

func addKind[T any, P loop.Object[T]](ctx context.Context, c *Controller, mgr manager.Manager, list client.ObjectList, view func(P) update) error {
	err := mgr.GetFieldIndexer().IndexField(ctx, P(new(T)), secretIndex, func(object client.Object) []string {
		if key, named := c.secretOf(view(object.(P)).spec); named {
			return []string{key.String()}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var memories sync.Map // the name of each update that has had a pass, to its *memory
	reconciler := &loop.Loop[T, P]{
		Client: c.Client, Pace: c.Pace,
		Pass: func(ctx context.Context, object P) (loop.Outcome, error) {
			remembered, _ := memories.LoadOrStore(object.GetName(), &memory{})
			return (&job{Controller: c, update: view(object), list: list, memory: remembered.(*memory)}).pass(ctx)
		},
		Gone: func(key client.ObjectKey) { memories.Delete(key.Name) },
	}
	machineKeys := lifecycle.SameMachine(c.Client, c.Access.Directory)
	sameMachine := loop.EnqueueIndexed(c.Client, list, lifecycle.TargetIndex, func(ctx context.Context, changed client.Object) []string {
		// Every event of a host comes here, and most fleets have no update to wake.
		for range memories.Range {
			return machineKeys(ctx, changed)
		}
		return nil
	})
	turns := builder.WithPredicates(lifecycle.TurnChanged)
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.BMC{}, sameMachine).
		Watches(&v1alpha1.Server{}, sameMachine).
		Watches(&v1alpha1.UnmanagedServer{}, sameMachine).
		Watches(&v1alpha1.ServerMaintenance{}, sameMachine).
		Watches(&v1alpha1.BMCVersion{}, sameMachine, turns).
		Watches(&v1alpha1.BIOSVersion{}, sameMachine, turns).
		Watches(&v1alpha1.BIOSSettings{}, sameMachine, turns).
		Watches(&corev1.Secret{}, loop.EnqueueIndexed(c.Client, list, secretIndex, loop.ByNamespaceAndName)).
		Complete(reconciler)
}
