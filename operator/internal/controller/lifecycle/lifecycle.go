// Package lifecycle takes a change to hardware, such as BIOS settings, through what is the same for every kind:
// the finalizer, the lock on its target, retries, maintenances and deletion.
// A kind supplies only how to compare, write and activate.
package lifecycle

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Change is one object of a kind that changes hardware, for the length of a pass.
type Change interface {
	Job
	// Rivals returns the objects of the kind that name the same target, this one among them.
	Rivals(context.Context) ([]Object, error)
	// Interruptible reports whether the object may be deleted now. If not, its passes go on.
	Interruptible() bool
	// Abandon takes back what is written but not in force, before the object is deleted.
	// It says what it had to leave, if anything.
	Abandon(context.Context) (left string, err error)
}

// Object is a change as the API has it.
type Object interface {
	client.Object
	ConditionList() *[]metav1.Condition
}

// Fields says where a kind keeps what the lifecycle reads and writes.
type Fields struct {
	Status
	Finalizer string
	// Target is a host or a BMC with only its name set. The lifecycle reads it before it calls the [Change].
	Target client.Object
	// TargetName is how a message names Target.
	TargetName string
	// Lock is the field of Target that names the one object of the kind that may change it, if it has such a field.
	Lock         **v1alpha1.Reference
	RetryPolicy  *v1alpha1.RetryPolicy
	Maintenances MaintenanceFields

	// Failure, if set, returns the failure of the last attempt, for a kind that keeps it apart from Ready.
	Failure func(context.Context) (failure loop.Outcome, failed bool)
	// Gated, if set, must continue before any maintenance is asked for.
	Gated Window
	// Busy, if set, reports whether the Servers must be kept whatever the outcome is.
	Busy func() bool
}

// Lifecycle is what the changes of one instance share.
type Lifecycle struct {
	Client *scope.Client
	Hosts  Hosts
	// Namespace is where maintenances go.
	Namespace string
	// Retries is the number of automatic retries for a change that has no retryPolicy.
	Retries int
}

// Run is one pass over a change.
type Run struct {
	Lifecycle
	Fields

	hasTarget bool
	// held has the maintenances that hold the target's Servers, once the window is open.
	held []*v1alpha1.ServerMaintenance
	// wantedReboot is the reboot that this pass asks for, if any.
	wantedReboot string
}

// Pass moves a change forward.
func (r *Run) Pass(ctx context.Context, change Change) (loop.Outcome, error) {
	r.ObserveGeneration()
	err := r.Client.Get(ctx, client.ObjectKeyFromObject(r.Target), r.Target)
	deleted := r.Object.GetDeletionTimestamp() != nil
	switch {
	case deleted && (apierrors.IsNotFound(err) || err == nil && change.Interruptible()):
		return r.finalize(ctx, change, "")
	case err != nil:
		return loop.Outcome{}, err
	}

	outcome, err := r.advance(ctx, change)
	switch {
	case deleted && access.IsGone(err):
		return r.finalize(ctx, change, "the change was cut short: "+err.Error())
	case err != nil:
		return loop.Outcome{}, err
	case deleted && change.Interruptible():
		return r.finalize(ctx, change, "")
	}
	return r.settle(outcome), nil
}

// HasTarget reports whether the pass has found the change to be the one of its kind that may act on the target.
func (r *Run) HasTarget() bool { return r.hasTarget }

func (r *Run) advance(ctx context.Context, change Change) (loop.Outcome, error) {
	if outcome, err := r.takeTarget(ctx, change); outcome.EndsPass() || err != nil {
		return outcome, err
	}
	r.hasTarget = true
	if failure, err := r.retryIfAsked(ctx); failure.EndsPass() || err != nil {
		return failure, err
	}
	return Converge(ctx, r.Status, change, r.openWindow)
}

// handBack has the reasons, beside Applied, for which no Server is kept: they may last until someone acts.
// A failed change keeps its maintenances, so that no host is handed back in an unknown state.
var handBack = []string{
	v1alpha1.ReasonVersionUpdatePending, v1alpha1.ReasonRestartRequired, v1alpha1.ReasonConflict,
	v1alpha1.ReasonWaitingForGate, v1alpha1.ReasonFirmwareStaged,
}

// settle adds what is done once the status is stored, so that a crash cannot come between the two.
func (r *Run) settle(outcome loop.Outcome) loop.Outcome {
	first := outcome.Then
	outcome.Then = func(ctx context.Context) error {
		if first != nil {
			if err := first(ctx); err != nil {
				return err
			}
		}
		var own v1alpha1.ServerMaintenanceList
		if err := r.Client.List(ctx, &own, client.MatchingFields{changeIndex: string(r.Object.GetUID())}); err != nil {
			return err
		}
		busy := r.Busy != nil && r.Busy()
		return r.releaseServers(ctx, own.Items, outcome.IsReady() || slices.Contains(handBack, outcome.Reason) && !busy)
	}
	return outcome
}

// finalize gives back all that the change holds. A warning names what it leaves on the hardware.
func (r *Run) finalize(ctx context.Context, change Change, leftBefore string) (loop.Outcome, error) {
	left, err := change.Abandon(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	outcome := loop.Deleted()
	if left = cmp.Or(left, leftBefore); left != "" {
		outcome = loop.DeletedLeaving("%s", left)
	}
	// The cache may lack a maintenance that was only just created.
	var all v1alpha1.ServerMaintenanceList
	if err := r.Client.Live.List(ctx, &all); err != nil {
		return loop.Outcome{}, err
	}
	if err := r.releaseServers(ctx, all.Items, true); err != nil {
		return loop.Outcome{}, err
	}
	// It may lack the lock too, if that was only just taken.
	if key := client.ObjectKeyFromObject(r.Target); key.Name != "" {
		if err := r.Client.Live.Get(ctx, key, r.Target); client.IgnoreNotFound(err) != nil {
			return loop.Outcome{}, err
		}
	}
	if r.locks(r.Object) {
		if err := r.setLock(ctx, nil); err != nil {
			return loop.Outcome{}, err
		}
	}
	return outcome, r.Client.Patch(ctx, r.Object, func() { controllerutil.RemoveFinalizer(r.Object, r.Finalizer) })
}
