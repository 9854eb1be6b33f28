package firmware

import (
	"context"
	"fmt"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// followBIOS is the step of a BIOS image that is written. Only a boot installs it, whatever its task says.
func (j *job) followBIOS(ctx context.Context) (loop.Outcome, error) {
	if j.runsFlashed() {
		j.finishFlash()
		return loop.Continue(), nil
	}
	task, failure, err := j.checkWritten(ctx)
	switch {
	case failure.EndsPass() || err != nil:
		return failure, err
	case j.isUnmanaged():
		return j.awaitOwnersBoot(ctx, task)
	case j.status.Flash.Phase != v1alpha1.FlashVerifying:
		return loop.Continue(), nil
	case j.inPhaseFor() > j.Options.Timeout, j.isGivenUp(task):
		return j.mismatch(), nil
	case j.status.Flash.Inherited && j.hardware.Power == v1alpha1.PowerStateOff:
		return loop.Continue(), nil // metal-operator's maintenance may still say Off
	}
	return j.verifying("the reboot; if it will not come, correct the spec or delete the object"), nil
}

// isGivenUp reports whether nobody wants the image any more, and nothing shows that the host is still installing it.
// An image that leaves the version as it was cannot otherwise be told from a slow boot.
func (j *job) isGivenUp(task bmc.UpdateTask) bool {
	isWanted := j.object.GetDeletionTimestamp() == nil && j.isOfSpec(j.status.Flash)
	return !isWanted && task.Progress >= bmc.TaskDone && j.inPhaseFor() > j.Options.Settle
}

// awaitOwnersBoot waits for as long as the BMC shows the image as staged, since the boot is up to the host's owner.
// It asks once the deadline has passed, or sooner if the image is no longer wanted.
func (j *job) awaitOwnersBoot(ctx context.Context, task bmc.UpdateTask) (loop.Outcome, error) {
	if j.inPhaseFor() > j.Options.Timeout || j.isGivenUp(task) {
		survey, err := j.hardware.Survey(ctx)
		if err != nil {
			return loop.Outcome{}, err
		}
		if !survey.HasOwnStaged() && task.Progress != bmc.TaskAwaitsBoot {
			return j.fail(v1alpha1.ReasonUpgradeTimedOut, "the host still runs version %q, and the BMC shows no staged image; a boot may yet install it",
				j.hardware.Version), nil
		}
		j.enter(v1alpha1.FlashStaged)
	}
	return loop.Poll(v1alpha1.ReasonRebootRequired, "version %q is staged for the host's next boot", j.status.Flash.Version), nil
}

// rebootIntoImage has the host switched off and on, once. The name of the reboot outlasts a crash.
func (j *job) rebootIntoImage(ctx context.Context) (loop.Outcome, error) {
	flash, power := j.status.Flash, j.run.Power()
	reboot := fmt.Sprintf("flash/%d", flash.RequestTime.UnixMicro())
	switch {
	case flash.Phase == v1alpha1.FlashStaged:
		j.enter(v1alpha1.FlashActivating)
	case flash.Phase == v1alpha1.FlashActivating && power.HasBeenOff(reboot):
		j.enter(v1alpha1.FlashVerifying)
	}
	if flash.Phase == v1alpha1.FlashVerifying {
		return power.On(j.verifying("the reboot")), j.keepHold(ctx)
	}
	return power.Reboot(loop.Poll(v1alpha1.ReasonRebooting, "the host is being rebooted to install the image"), reboot), j.keepHold(ctx)
}
