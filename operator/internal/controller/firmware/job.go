package firmware

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// job is one pass of an update over its target.
type job struct {
	*Controller
	update
	// list is an empty list of the update's kind.
	list   client.ObjectList
	memory *memory
	run    *lifecycle.Run
	// gates has that of each unmanaged host which the update affects, by name.
	gates []*lifecycle.Gate

	hardware access.Firmware
	wasRead  bool
	// held is the object that has the address, and so the hold.
	held client.Object
	// restarter is set once every host of the BMC is accounted for.
	restarter bmc.Restarter
	// isPreparing means that the window is open, and that the machine is held for a request that is still to be sent.
	isPreparing bool
	// lacksSecret means that the Secret of the image is not found.
	lacksSecret bool
	// isAbandoned means that the update is being deleted, and leaves its image staged.
	isAbandoned bool
}

func (j *job) pass(ctx context.Context) (loop.Outcome, error) {
	target := lifecycle.TargetOf(j.object)
	if target == nil {
		return j.withoutTarget(ctx)
	}
	j.run = &lifecycle.Run{
		Lifecycle: lifecycle.Lifecycle{Client: j.Client, Hosts: j.Access, Namespace: j.Options.Namespace, Retries: j.Options.Retries},
		Fields: lifecycle.Fields{
			Status: lifecycle.Status{
				Object: j.object, State: (*v1alpha1.SettingsState)(&j.status.State), Done: v1alpha1.SettingsState(v1alpha1.FirmwareCompleted),
				FailedAttempts: &j.status.FailedAttempts, ObservedGeneration: &j.status.ObservedGeneration, ForgetProgress: j.forgetAttempt,
			},
			Finalizer: j.finalizer, RetryPolicy: j.spec.RetryPolicy, Maintenances: j.maintenances,
			Target: target, TargetName: lifecycle.TargetKey(target),
			Failure: j.standingFailure, Gated: j.openGates, Busy: j.isBusy,
		},
	}
	j.takeOver()
	if err := j.readGates(ctx); err != nil {
		return loop.Outcome{}, err
	}
	outcome, err := j.run.Pass(ctx, j)
	if outcome.Result == loop.Deleting || !j.run.HasTarget() {
		return outcome, err
	}
	if loop.IsOutOfReach(err) {
		outcome, err = j.outOfReach(err), nil
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	return j.conclude(ctx, outcome)
}

func (j *job) withoutTarget(ctx context.Context) (loop.Outcome, error) {
	if j.object.GetDeletionTimestamp() == nil {
		j.status.State, j.status.ObservedGeneration = v1alpha1.FirmwarePending, j.object.GetGeneration()
		return loop.Wait(v1alpha1.ReasonInvalidSpec, "the spec names no host or BMC"), nil
	}
	return loop.Deleted(), j.Client.Patch(ctx, j.object, func() { controllerutil.RemoveFinalizer(j.object, j.finalizer) })
}

// conclude has the status say which openings are answered. Once that is stored, the hold and the gates are let go.
func (j *job) conclude(ctx context.Context, outcome loop.Outcome) (loop.Outcome, error) {
	j.stopClockIfWaitingForOthers(outcome)
	answered, err := j.answerGates(ctx, outcome)
	if err != nil {
		return loop.Outcome{}, err
	}
	rest := outcome.Then
	outcome.Then = func(ctx context.Context) error {
		// The hold goes first, since it would stop what the others do next.
		err := j.releaseIfIdle(ctx)
		for _, gate := range answered {
			if err == nil {
				err = gate.Leave(ctx)
			}
		}
		if rest != nil {
			err = errors.Join(err, rest(ctx))
		}
		return err
	}
	return outcome, nil
}

func (j *job) isOfBMC() bool { return is[*v1alpha1.BMC](j.run.Target) }

func (j *job) isUnmanaged() bool { return is[*v1alpha1.UnmanagedServer](j.run.Target) }

func is[T client.Object](object client.Object) bool {
	_, ok := object.(T)
	return ok
}

// target is the host or the BMC. An unmanaged host is the one whose gate was read.
func (j *job) target() client.Object {
	if j.isUnmanaged() && len(j.gates) > 0 {
		return j.gates[0].Host
	}
	return j.run.Target
}

// read reads the version, once a pass.
func (j *job) read(ctx context.Context) (err error) {
	if j.wasRead {
		return nil
	}
	if j.hardware, err = j.Access.Firmware(ctx, j.target(), j.object); err != nil {
		j.memory.reads = goodReads{}
		return err
	}
	j.hardware.Hide, j.wasRead = j.hider(ctx), true
	return nil
}

// Applied implements [lifecycle.Job].
func (j *job) Applied() string {
	return fmt.Sprintf("%s runs version %q", j.run.TargetName, j.spec.Version)
}

// Compare implements [lifecycle.Job]. An image that was sent is followed to its end, whatever the spec says by now.
func (j *job) Compare(ctx context.Context) (lifecycle.Due, loop.Outcome, error) {
	if j.status.Flash != nil {
		due, outcome, err := j.follow(ctx)
		if j.status.Flash != nil || err != nil {
			return due, outcome, err
		}
	}
	if err := j.read(ctx); err != nil {
		return lifecycle.Nothing, loop.Outcome{}, err
	}
	switch {
	case j.object.GetDeletionTimestamp() != nil:
		return lifecycle.Nothing, loop.Continue(), nil
	case j.hardware.Version == "":
		j.leaveCompleted()
		return lifecycle.Nothing, j.await(v1alpha1.ReasonVersionUnknown, "the BMC reports no version"), nil
	case j.hardware.Version == j.spec.Version:
		j.noteInForce()
		return lifecycle.Nothing, loop.Continue(), nil
	}
	j.leaveCompleted()
	outcome, err := j.checkBeforeWindow(ctx)
	return lifecycle.Write, outcome, err
}

// Rivals implements [lifecycle.Change].
func (j *job) Rivals(ctx context.Context) ([]lifecycle.Object, error) {
	return lifecycle.CachedRivals(ctx, j.Client, j.list.DeepCopyObject().(client.ObjectList), j.object)
}

// isBusy reports whether an image is on its way in, and the rest is not up to the owner of an unmanaged host.
func (j *job) isBusy() bool {
	flash := j.status.Flash
	return flash.IsUnderWay() && (!j.isUnmanaged() || flash.Phase != v1alpha1.FlashStaged)
}

// Interruptible implements [lifecycle.Change].
func (j *job) Interruptible() bool { return !j.isBusy() || j.isAbandoned }

// Abandon implements [lifecycle.Change]. An image cannot be taken back.
func (j *job) Abandon(ctx context.Context) (left string, err error) {
	if err := j.release(ctx); err != nil {
		return "", err
	}
	for _, gate := range j.gates {
		if err := j.leaveForGood(ctx, gate); err != nil {
			return "", err
		}
	}
	if flash := j.status.Flash; flash.IsUnderWay() || flash != nil && flash.Failure == v1alpha1.ReasonOutcomeUnknown {
		return fmt.Sprintf("version %q may come into force at the next boot or restart", flash.Version), nil
	}
	return "", nil
}
