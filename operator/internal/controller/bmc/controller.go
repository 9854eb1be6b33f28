// Package bmc reconciles BMC objects: it mirrors the manager, and derives a Server from each system.
package bmc

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	redfish "github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/bmchealth"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcs,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcs/status;bmcs/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcsecrets,verbs=get;list;watch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=servers,verbs=get;list;watch;create;patch

// Options are the settings of the BMC controller.
type Options struct {
	// EventURL is where BMCs reach this instance's receiver. If empty, they get no subscriptions.
	EventURL string
	// FailureResetDelay is how long a BMC may fail before it is restarted. Zero is for ever.
	FailureResetDelay time.Duration
	// ResetWait is how long a BMC may take to go down, or to come back, after a request to restart.
	ResetWait  time.Duration
	SSHTimeout time.Duration
}

// Controller reconciles BMCs.
type Controller struct {
	Client  *scope.Client
	Access  *access.Resolver
	Pace    loop.Pace
	Options Options

	// restartsSent maps a BMC's name to when its restart was sent, more exactly than a status can.
	restartsSent sync.Map
}

// AddTo registers the controller.
func (c *Controller) AddTo(_ context.Context, mgr manager.Manager) error {
	reconciler := &loop.Loop[v1alpha1.BMC, *v1alpha1.BMC]{
		Client: c.Client, Pace: c.Pace, Pass: c.pass, Drain: c.Access.Drain,
		Gone: func(key client.ObjectKey) {
			c.restartsSent.Delete(key.Name)
			c.Access.Forget(key.Name)
			c.Access.Release(&v1alpha1.BMC{ObjectMeta: metav1.ObjectMeta{Name: key.Name}})
		},
	}
	related := loop.EnqueueIndexed(c.Client, &v1alpha1.BMCList{}, access.Index, c.Access.RelatedKeys)
	heirs := loop.EnqueueIndexed(c.Client, &v1alpha1.BMCList{}, access.Index, c.Access.HeirKeys)
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.BMCSecret{}, related).
		Watches(&v1alpha1.Endpoint{}, related, builder.WithPredicates(loop.SpecOrMetadataChanged)).
		Watches(&v1alpha1.UnmanagedServer{}, related, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1alpha1.Server{}, heirs, builder.WithPredicates(loop.OnlyGone)).
		Watches(&v1alpha1.BMC{}, heirs, builder.WithPredicates(loop.OnlyGone)).
		Complete(reconciler)
}

func (c *Controller) pass(ctx context.Context, object *v1alpha1.BMC) (loop.Outcome, error) {
	if !object.DeletionTimestamp.IsZero() {
		return c.finalize(ctx, object)
	}
	if address, err := c.Access.AddressOf(ctx, object); err == nil {
		object.Status.IP, object.Status.MACAddress = address.IP, address.MACAddress
	}
	device, err := c.Access.BMC(ctx, object)
	if err != nil {
		object.Status.State = v1alpha1.BMCStatePending
		return loop.Outcome{}, err
	}
	defer bmchealth.NoteLatency(&object.Status.Conditions, device.Reader, c.Pace.Clock)
	manager, err := device.Manager(ctx, object.Spec.BMCUUID)
	if outcome, err := c.checkMachine(ctx, object, &device, manager, err); outcome.EndsPass() || err != nil {
		return outcome, err
	}
	if err := c.Access.EndStrayHold(ctx, object); err != nil {
		return loop.Outcome{}, err
	}
	if cause := c.reasonToRestart(ctx, object, err); cause != "" {
		return c.restartOnce(ctx, object, device.Restarter, cause)
	}
	restarting := meta.IsStatusConditionTrue(object.Status.Conditions, v1alpha1.ConditionReset)
	if _, failed := errors.AsType[*redfish.Error](err); failed && (!restarting || c.isRestartOverdue(object)) {
		object.Status.State = v1alpha1.BMCStateError
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	mirror(&object.Status, manager)
	if !manager.Enabled {
		object.Status.State = v1alpha1.BMCStatePending
		return loop.Poll(v1alpha1.ReasonWaitingForBMC, "the manager does not report itself as Enabled"), nil
	}
	if restarting {
		if !c.hasRestarted(object, manager) {
			return loop.Poll(v1alpha1.ReasonWaitingForBMC, restartingMessage), nil
		}
		setReset(object, metav1.ConditionFalse, v1alpha1.ReasonResetComplete, "the BMC answers again")
	}
	object.Status.State = v1alpha1.BMCStateEnabled

	if err := c.subscribe(ctx, object, device.Subscriptions); err != nil {
		return loop.Outcome{}, err
	}
	if object.Spec.ServerLifecycle != v1alpha1.ServerLifecycleExternal {
		if err := c.deriveServers(ctx, object, device.Reader); err != nil {
			return loop.Outcome{}, err
		}
	}
	connected := loop.Ready(v1alpha1.ReasonConnected, "the BMC answers")
	connected.Routine = meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ConditionReady) == nil
	return connected, nil
}

func mirror(status *v1alpha1.BMCStatus, manager redfish.Manager) {
	status.Manufacturer = manager.Manufacturer
	status.Model = manager.Model
	status.SKU = manager.PartNumber
	status.SerialNumber = manager.SerialNumber
	status.FirmwareVersion = manager.FirmwareVersion
	status.PowerState = manager.Power
}
