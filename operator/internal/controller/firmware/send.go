package firmware

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// checkBeforeWindow keeps hosts out of maintenance while it is known that nothing could be sent.
func (j *job) checkBeforeWindow(ctx context.Context) (loop.Outcome, error) {
	if _, outcome, err := j.image(ctx); outcome.EndsPass() || err != nil {
		return outcome, err
	}
	if j.status.State != v1alpha1.FirmwareInProgress {
		if offered, err := j.hardware.TakesImages(ctx); err != nil {
			return loop.Outcome{}, err
		} else if !offered {
			return j.run.Fail(v1alpha1.ReasonUpgradeIssueFailed, "the BMC does not offer SimpleUpdate"), nil
		}
	}
	// A survey is dear, so it is made this early only once it has stopped the update.
	if ready := j.condition(v1alpha1.ConditionReady); ready == nil || ready.Reason != v1alpha1.ReasonFirmwareStaged {
		return loop.Continue(), nil
	}
	survey, err := j.hardware.Survey(ctx)
	return j.checkStaged(survey), err
}

// Write implements [lifecycle.Job].
func (j *job) Write(ctx context.Context) (loop.Outcome, error) {
	if server, managed := j.run.Target.(*v1alpha1.Server); managed && !j.isSteadilyOn(server) {
		return j.run.Power().On(j.await(v1alpha1.ReasonWaitingForPowerOn, "the host must be on to take the image")), nil
	}
	if err := j.holdMachine(ctx); err != nil {
		return loop.Outcome{}, err
	}
	j.isPreparing = true
	survey, err := j.hardware.Survey(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	if i := slices.IndexFunc(survey.Tasks, func(task bmc.UpdateTask) bool { return task.Progress == bmc.TaskRunning }); i >= 0 {
		return j.await(v1alpha1.ReasonWaitingForUpdate, "the BMC is running another update: %s", survey.Tasks[i].URI), nil
	}
	if staged := j.checkStaged(survey); staged.EndsPass() {
		j.isPreparing = false
		return staged, nil
	}
	if slices.ContainsFunc(j.stagedIn(survey), j.isWanted) {
		j.beginFlash(v1alpha1.FlashStaged)
		return loop.Continue(), j.Client.UpdateStatus(ctx, j.object)
	}
	if outcome, err := j.recoverBMC(ctx, survey); outcome.EndsPass() || err != nil {
		return outcome, err
	}
	return j.send(ctx, survey)
}

// isSteadilyOn reports whether the host is on, and nothing is about to switch it off.
func (j *job) isSteadilyOn(server *v1alpha1.Server) bool {
	return j.hardware.Power == v1alpha1.PowerStateOn && j.run.Power().AsksForOn() &&
		!meta.IsStatusConditionTrue(server.Status.Conditions, v1alpha1.ConditionWaitingForPowerOff)
}

// stagedIn leaves out what may be a leftover, if the update is forced.
func (j *job) stagedIn(survey bmc.UpdateSurvey) []bmc.StagedImage {
	return slices.DeleteFunc(slices.Clone(survey.Staged), func(image bmc.StagedImage) bool {
		return image.MayBeLeftover && j.spec.UpdatePolicy == v1alpha1.UpdatePolicyForce
	})
}

func (j *job) isWanted(image bmc.StagedImage) bool {
	return image.Own && image.Version == j.spec.Version
}

// checkStaged continues unless an image is staged that a request could disturb. If the wanted one is, none is sent.
func (j *job) checkStaged(survey bmc.UpdateSurvey) loop.Outcome {
	staged := j.stagedIn(survey)
	if len(staged) == 0 || slices.ContainsFunc(staged, j.isWanted) {
		return loop.Continue()
	}
	return j.run.Pending(v1alpha1.ReasonFirmwareStaged, "the BMC has version %q staged as %s; boot the host or restart the BMC to install that, or discard it at the BMC",
		staged[0].Version, staged[0].Name)
}

// send stores the intent before the request. From then on only the BMC can say what became of it.
func (j *job) send(ctx context.Context, survey bmc.UpdateSurvey) (loop.Outcome, error) {
	image, outcome, err := j.image(ctx)
	if outcome.EndsPass() || err != nil {
		return outcome, err
	}
	if err := j.run.ConfirmWindow(ctx); err != nil {
		return loop.Outcome{}, err
	}
	j.beginFlash(v1alpha1.FlashRequested)
	flash := j.status.Flash
	if ready := j.condition(v1alpha1.ConditionReady); ready != nil && ready.Status == metav1.ConditionTrue {
		j.setCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, v1alpha1.ReasonFlashing, "the version has drifted")
	}
	flash.EarlierTasks = survey.TaskIDs
	j.memory.untaken = append(j.memory.untaken, flash.RequestTime.Time)
	if err := j.Client.UpdateStatus(ctx, j.object); err != nil {
		return loop.Outcome{}, err
	}

	j.memory.untaken = nil
	task, sendErr := j.hardware.Install(ctx, image, survey)
	switch {
	case sendErr == nil && task != "":
		j.status.UpgradeTask = &v1alpha1.UpgradeTask{URI: task}
		j.enter(v1alpha1.FlashRunning)
	case sendErr == nil:
		j.setCondition(v1alpha1.ConditionVersionUpgradeIssued, metav1.ConditionTrue, v1alpha1.ReasonUpgradeIssued, "the BMC named no task")
	case bmc.WasNotTaken(sendErr):
		return j.afterRefusal(ctx, sendErr)
	default:
		j.setCondition(v1alpha1.ConditionVersionUpgradeIssued, metav1.ConditionUnknown, v1alpha1.ReasonOutcomeUnknown, sendErr.Error())
	}
	return loop.Continue(), j.Client.UpdateStatus(ctx, j.object)
}

// afterRefusal takes the record back, unless the BMC turns out to have taken the request for all that it said.
func (j *job) afterRefusal(ctx context.Context, sendErr error) (loop.Outcome, error) {
	failure, answered := errors.AsType[*bmc.Error](sendErr)
	if answered && !failure.Unsent {
		if found, err := j.findRequest(ctx); found || err != nil {
			return loop.Continue(), err
		}
	}
	j.memory.untaken, j.status.Flash = []time.Time{j.status.Flash.RequestTime.Time}, nil
	if answered && failure.Refused() {
		outcome := j.fail(v1alpha1.ReasonUpgradeIssueFailed, "%s", failure.Message)
		j.setCondition(v1alpha1.ConditionVersionUpgradeIssued, metav1.ConditionFalse, outcome.Reason, outcome.Message)
		return outcome, nil
	}
	// The loop stores no status that is as it was before the pass.
	return loop.Outcome{}, cmp.Or(j.Client.UpdateStatus(ctx, j.object), sendErr)
}

// findRequest looks for what a request without a usable reply has started, and moves the flash on if it finds that.
func (j *job) findRequest(ctx context.Context) (found bool, err error) {
	survey, err := j.hardware.Survey(ctx)
	if err != nil {
		return false, err
	}
	flash := j.status.Flash
	tasks := survey.Since(flash.EarlierTasks)
	if flash.Inherited {
		tasks = slices.DeleteFunc(tasks, func(task bmc.UpdateTask) bool {
			return task.Progress >= bmc.TaskDone && task.Started.Before(flash.RequestTime.Time)
		})
	}
	switch {
	case len(tasks) > 0:
		j.status.UpgradeTask = &tasks[len(tasks)-1].UpgradeTask
		j.enter(v1alpha1.FlashRunning)
	case slices.ContainsFunc(survey.Staged, func(image bmc.StagedImage) bool { return image.Own && !image.MayBeLeftover || j.isWanted(image) }):
		j.enter(v1alpha1.FlashStaged)
	default:
		return false, nil
	}
	return true, nil
}
