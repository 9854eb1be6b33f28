package firmware

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// follow takes a flash through its phases, until it must wait, needs a reboot or a restart, or is over.
// A step that continues without leaving its phase asks for that reboot or restart.
func (j *job) follow(ctx context.Context) (lifecycle.Due, loop.Outcome, error) {
	j.isPreparing = false
	if flash := j.status.Flash; flash.Phase == v1alpha1.FlashRequested && slices.ContainsFunc(j.memory.untaken, flash.RequestTime.Time.Equal) {
		j.status.Flash = nil
		return lifecycle.Nothing, loop.Continue(), nil
	}
	j.status.State = v1alpha1.FirmwareInProgress
	// The hold needs no BMC, and must be there while that is silent.
	if err := j.keepHold(ctx); err != nil {
		return lifecycle.Nothing, loop.Outcome{}, err
	}
	if err := j.read(ctx); err != nil {
		return lifecycle.Nothing, loop.Outcome{}, err
	}
	for j.status.Flash != nil {
		phase := j.status.Flash.Phase
		outcome, err := j.step(ctx)
		switch {
		case err != nil || outcome.EndsPass():
			return lifecycle.Nothing, outcome, err
		case j.status.Flash != nil && j.status.Flash.Phase == phase:
			return lifecycle.Activate, j.beforeActivating(), nil
		}
	}
	return lifecycle.Nothing, loop.Continue(), nil
}

func (j *job) step(ctx context.Context) (loop.Outcome, error) {
	switch phase := j.status.Flash.Phase; {
	case phase == v1alpha1.FlashRequested:
		return j.followRequest(ctx)
	case phase == v1alpha1.FlashRunning:
		return j.followTask(ctx)
	case j.isOfBMC():
		return j.followBMC(ctx)
	default:
		return j.followBIOS(ctx)
	}
}

func (j *job) runsFlashed() bool { return j.hardware.Version == j.status.Flash.Version }

// followRequest never sends a request again of which the BMC shows nothing: it may have forgotten it, or still have it to come.
func (j *job) followRequest(ctx context.Context) (loop.Outcome, error) {
	found, err := j.findRequest(ctx)
	wasAccepted := meta.IsStatusConditionTrue(j.status.Conditions, v1alpha1.ConditionVersionUpgradeIssued)
	switch {
	case found || err != nil:
	case j.runsFlashed():
		j.enter(v1alpha1.FlashVerifying)
	case j.inPhaseFor() <= j.Options.Settle:
		return loop.Poll(v1alpha1.ReasonFlashing, "the request may have reached the BMC, which shows no task for it yet"), nil
	case wasAccepted:
		j.enter(v1alpha1.FlashStaged)
	case j.status.Flash.Inherited:
		j.forgetRecord() // metal-operator stopped before its request
	default:
		return j.fail(v1alpha1.ReasonOutcomeUnknown, "the request may or may not have reached the BMC, which shows no task, staged image "+
			"or new version for it; the operation retry sends it again"), nil
	}
	return loop.Continue(), err
}

// readTask updates the status. A task that is gone stays there as it was last seen.
func (j *job) readTask(ctx context.Context) (bmc.UpdateTask, error) {
	if j.status.UpgradeTask == nil || j.status.UpgradeTask.URI == "" {
		return bmc.UpdateTask{Progress: bmc.TaskGone}, nil
	}
	task, err := j.hardware.Task(ctx, j.status.UpgradeTask.URI)
	if err == nil && task.Progress != bmc.TaskGone {
		j.status.UpgradeTask = &task.UpgradeTask
	}
	return task, err
}

func (j *job) failTask(task bmc.UpdateTask) loop.Outcome {
	return j.fail(v1alpha1.ReasonUpgradeTaskFailed, "the task ended as %s: %s", strings.TrimSuffix(task.State+", "+task.Status, ", "), task.Message)
}

func (j *job) followTask(ctx context.Context) (loop.Outcome, error) {
	task, err := j.readTask(ctx)
	isOverdue := j.inPhaseFor() > j.Options.Timeout
	switch {
	// A BMC may lose or end a task by restarting into its image. One that is at work is believed until its deadline.
	case j.runsFlashed() && (err != nil || task.Progress != bmc.TaskRunning || isOverdue):
		j.enter(v1alpha1.FlashVerifying)
		return loop.Continue(), nil //nolint:nilerr // the version outranks a task that cannot be read
	case err != nil:
		return loop.Outcome{}, err
	case task.Progress == bmc.TaskFailed:
		return j.failTask(task), nil
	case task.Progress == bmc.TaskDone, task.Progress == bmc.TaskAwaitsBoot:
		j.enter(v1alpha1.FlashStaged)
		return loop.Continue(), nil
	case task.Progress != bmc.TaskRunning:
		if outcome, err := j.judgeSilentTask(ctx, task); outcome.EndsPass() || err != nil || j.status.Flash.Phase != v1alpha1.FlashRunning {
			return outcome, err
		}
	}
	if isOverdue {
		return j.fail(v1alpha1.ReasonUpgradeTimedOut, "the task did not end within %s", j.Options.Timeout), nil
	}
	return loop.Poll(v1alpha1.ReasonFlashing, "the BMC is installing version %q", j.status.Flash.Version), nil
}

// judgeSilentTask asks the rest of the BMC about a task that is pending or gone.
// Where nothing says how it has ended, a reboot or a restart will show that.
func (j *job) judgeSilentTask(ctx context.Context, task bmc.UpdateTask) (loop.Outcome, error) {
	survey, err := j.hardware.Survey(ctx)
	switch {
	case err != nil || survey.IsRunning():
	case survey.HasOwnStaged():
		j.enter(v1alpha1.FlashStaged)
	case j.inPhaseFor() <= j.Options.Settle:
	case task.Progress == bmc.TaskGone && j.hardware.KeepsJobs() && !j.isOfBMC():
		return j.fail(v1alpha1.ReasonUpgradeTaskFailed, "the task is gone, and the BMC has neither a job nor a staged image for it"), nil
	default:
		j.enter(v1alpha1.FlashStaged)
	}
	return loop.Continue(), err
}

// checkWritten fails a flash whose image has turned out to be another, or could not be installed after all.
func (j *job) checkWritten(ctx context.Context) (bmc.UpdateTask, loop.Outcome, error) {
	flash, version := j.status.Flash, j.hardware.Version
	if version != "" && flash.PreviousVersion != "" && version != flash.PreviousVersion {
		return bmc.UpdateTask{}, j.mismatch(), nil
	}
	task, err := j.readTask(ctx)
	if err == nil && task.Progress == bmc.TaskFailed {
		return task, j.failTask(task), nil
	}
	return task, loop.Continue(), err
}

func (j *job) mismatch() loop.Outcome {
	return j.fail(v1alpha1.ReasonVersionMismatch, "after the update, the BMC reports version %q, not %q", j.hardware.Version, j.status.Flash.Version)
}

func (j *job) verifying(after string) loop.Outcome {
	return loop.Poll(v1alpha1.ReasonVerifying, "version %q is awaited after %s", j.status.Flash.Version, after)
}

// beforeActivating continues unless it is too late for the reboot or the restart, or nobody is left to want it.
func (j *job) beforeActivating() loop.Outcome {
	if j.inPhaseFor() > j.Options.Timeout {
		return j.fail(v1alpha1.ReasonUpgradeTimedOut, "the image is staged, but no reboot or restart came about within %s", j.Options.Timeout)
	}
	// A new maintenance would be collected as garbage at once.
	if server, managed := j.run.Target.(*v1alpha1.Server); j.object.GetDeletionTimestamp() != nil && (!managed || !j.run.Holds(server)) {
		j.isAbandoned = true
		return loop.Wait(v1alpha1.ReasonFirmwareStaged, "the image stays staged")
	}
	return loop.Continue()
}

// Activate implements [lifecycle.Job].
func (j *job) Activate(ctx context.Context) (loop.Outcome, error) {
	if j.isOfBMC() {
		return j.restartIntoImage(ctx)
	}
	return j.rebootIntoImage(ctx)
}
