// Package unmanagedserver keeps the status of an UnmanagedServer fresh. It only reads from the BMC.
package unmanagedserver

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmchealth"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=unmanagedservers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=unmanagedservers/status,verbs=update

// Controller reconciles UnmanagedServers.
type Controller struct {
	Client *scope.Client
	Access access.UnmanagedResolver
	Pace   loop.Pace
}

// AddTo registers the controller.
func (c *Controller) AddTo(mgr manager.Manager) error {
	reconciler := &loop.Loop[v1alpha1.UnmanagedServer, *v1alpha1.UnmanagedServer]{
		Client: c.Client, Pace: c.Pace, Pass: c.pass, Drain: c.Access.Drain,
		Gone: func(key client.ObjectKey) {
			c.Access.Release(&v1alpha1.UnmanagedServer{ObjectMeta: metav1.ObjectMeta{Name: key.Name}})
		},
	}
	related := loop.EnqueueIndexed(c.Client, &v1alpha1.UnmanagedServerList{}, access.Index, c.Access.RelatedKeys)
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.BMC{}, related).
		Watches(&v1alpha1.BMCSecret{}, related).
		Watches(&v1alpha1.Server{}, related, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1alpha1.UnmanagedServer{}, related, builder.WithPredicates(loop.OnlyGone)).
		Complete(reconciler)
}

func (c *Controller) pass(ctx context.Context, host *v1alpha1.UnmanagedServer) (loop.Outcome, error) {
	pinned, accepting := host.Status.SystemUUID, access.IsAccepting(host)
	if accepting {
		host.Status.SystemUUID = ""
	}
	hardware, err := c.Access.Unmanaged(ctx, host, host)
	if err != nil {
		if accepting {
			host.Status.SystemUUID = pinned
		}
		return loop.Outcome{}, err
	}
	if err := c.Access.EndStrayHold(ctx, host); err != nil {
		return loop.Outcome{}, err
	}
	host.Status.PowerState = hardware.System.Power
	host.Status.Manufacturer = hardware.System.Manufacturer
	host.Status.Model = hardware.System.Model
	host.Status.SerialNumber = hardware.System.SerialNumber
	host.Status.BIOSVersion = hardware.System.BIOSVersion
	bmchealth.NoteHostLatency(&host.Status.Conditions, host.Spec.BMC, hardware.BIOS, c.Pace.Clock)
	outcome := loop.Ready(v1alpha1.ReasonConnected, "the BMC answers")
	if accepting {
		outcome.Then = func(ctx context.Context) error {
			return c.Client.Patch(ctx, host, func() { delete(host.Annotations, v1alpha1.OperationAnnotation) })
		}
	}
	return outcome, nil
}
