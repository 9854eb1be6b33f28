package firmware

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// now is as exact as a status keeps it.
func (j *job) now() metav1.MicroTime {
	return metav1.NewMicroTime(j.Pace.Clock.Now().Truncate(time.Microsecond))
}

func (j *job) condition(name string) *metav1.Condition {
	return meta.FindStatusCondition(j.status.Conditions, name)
}

func (j *job) setCondition(name string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&j.status.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: message, LastTransitionTime: j.Pace.Now(),
	})
}

func (j *job) removeConditions(names ...string) {
	for _, name := range names {
		meta.RemoveStatusCondition(&j.status.Conditions, name)
	}
}

func (j *job) imageDigest() string {
	sum := sha256.Sum256([]byte(string(j.object.GetUID()) + j.spec.Image.URI))
	return fmt.Sprintf("%x", sum[:8])
}

func (j *job) isOfSpec(flash *v1alpha1.Flash) bool {
	return flash.Version == j.spec.Version && flash.ImageDigest == j.imageDigest()
}

// beginFlash starts the record of the spec's image.
func (j *job) beginFlash(phase v1alpha1.FlashPhase) {
	j.status.State, j.status.UpgradeTask, j.memory.reads = v1alpha1.FirmwareInProgress, nil, goodReads{}
	j.status.Flash = &v1alpha1.Flash{
		Version: j.spec.Version, ImageDigest: j.imageDigest(), PreviousVersion: j.hardware.Version, RequestTime: j.now(),
	}
	j.enter(phase)
}

// enter moves the flash on, and has the conditions that metal-operator's users know follow it.
func (j *job) enter(phase v1alpha1.FlashPhase) {
	flash := j.status.Flash
	flash.Phase, flash.PhaseTime = phase, j.now()
	if phase == v1alpha1.FlashRequested {
		return
	}
	flash.EarlierTasks = nil
	j.setCondition(v1alpha1.ConditionVersionUpgradeIssued, metav1.ConditionTrue, v1alpha1.ReasonUpgradeIssued, "the BMC has the image")
	if phase == v1alpha1.FlashRunning {
		j.setCondition(v1alpha1.ConditionVersionUpgradeCompleted, metav1.ConditionFalse, string(phase), "its task is not over")
	} else {
		j.setCondition(v1alpha1.ConditionVersionUpgradeCompleted, metav1.ConditionTrue, v1alpha1.ReasonUpgradeTaskCompleted, "the image is written")
	}
}

func (j *job) inPhaseFor() time.Duration { return j.Pace.Clock.Since(j.status.Flash.PhaseTime.Time) }

// finishFlash ends the record of an image whose version was read back.
func (j *job) finishFlash() {
	j.enter(v1alpha1.FlashVerifying)
	j.setCondition(v1alpha1.ConditionVersionUpgradeVerification, metav1.ConditionTrue, v1alpha1.ReasonVersionUpdateVerified,
		fmt.Sprintf("version %q was read back", j.status.Flash.Version))
	j.status.Flash = nil
}

// noteInForce forgets what was still to be done for a version that has come by another way.
func (j *job) noteInForce() {
	j.removeConditions(v1alpha1.ConditionResetIssued, v1alpha1.ConditionAttemptFailed)
	j.stopClock()
}

// leaveCompleted forgets the last update, once the version differs again.
func (j *job) leaveCompleted() {
	if j.status.State == v1alpha1.FirmwareCompleted || j.condition(v1alpha1.ConditionVersionUpgradeVerification) != nil {
		j.status.State = v1alpha1.FirmwarePending
		j.forgetRecord()
	}
}

func (j *job) forgetRecord() {
	j.status.Flash, j.status.UpgradeTask = nil, nil
	j.status.Conditions = slices.DeleteFunc(j.status.Conditions, func(condition metav1.Condition) bool {
		return condition.Type != v1alpha1.ConditionReady && (condition.Type != v1alpha1.ConditionResetIssued || condition.Status == metav1.ConditionTrue)
	})
}

// forgetAttempt is for a new spec or a retry. Neither forgets an image that is on its way in,
// and an edit that leaves the version and the image as they are is no reason to send that again.
func (j *job) forgetAttempt() {
	flash := j.status.Flash
	switch {
	case flash.IsUnderWay():
		j.status.State = v1alpha1.FirmwareInProgress
	case lifecycle.IsFinal(flash) && !j.run.AsksForRetry() && j.isOfSpec(flash):
		j.status.State = v1alpha1.FirmwareFailed
	default:
		j.forgetRecord()
		if flash != nil && flash.Failure == v1alpha1.ReasonUpgradeTaskFailed {
			j.setCondition(v1alpha1.ConditionResetIssued, metav1.ConditionFalse, v1alpha1.ReasonUpgradeTaskFailed, "the BMC is restarted before the next attempt")
		}
	}
}

// fail records a failure apart from Ready, which a BMC that is out of reach would overwrite.
func (j *job) fail(reason, format string, args ...any) loop.Outcome {
	outcome := j.run.FailAttempt(reason, format, args...)
	j.setCondition(v1alpha1.ConditionAttemptFailed, metav1.ConditionTrue, reason, outcome.Message)
	if j.isPreparing = false; j.status.Flash != nil {
		j.status.Flash.Failure = reason
	}
	if reason == v1alpha1.ReasonUpgradeTaskFailed {
		j.setCondition(v1alpha1.ConditionVersionUpgradeCompleted, metav1.ConditionTrue, reason, outcome.Message)
	}
	return outcome
}

// standingFailure returns the failure of the last attempt, unless the BMC has since shown that it was none.
func (j *job) standingFailure(ctx context.Context) (failure loop.Outcome, stands bool) {
	failed := j.condition(v1alpha1.ConditionAttemptFailed)
	if failed == nil {
		return failure, false
	}
	// The spec was edited while the image that has failed was under way.
	if flash := j.status.Flash; flash != nil && !j.isOfSpec(flash) {
		j.status.State, j.status.FailedAttempts = v1alpha1.FirmwarePending, 0
		j.forgetAttempt()
		return failure, false
	}
	if j.read(ctx) == nil && j.wasNoFailure(ctx) {
		j.removeConditions(v1alpha1.ConditionAttemptFailed)
		if j.status.State = v1alpha1.FirmwareInProgress; j.status.Flash != nil {
			j.status.Flash.Failure = ""
		}
		return failure, false
	}
	j.status.State = v1alpha1.FirmwareFailed
	return loop.Wait(failed.Reason, "%s", failed.Message), true
}

func (j *job) wasNoFailure(ctx context.Context) bool {
	flash := j.status.Flash
	switch {
	case j.hardware.Version != "" && j.hardware.Version == j.spec.Version:
		if flash != nil {
			j.finishFlash()
		}
		return true
	case flash != nil && flash.Failure == v1alpha1.ReasonOutcomeUnknown:
		found, _ := j.findRequest(ctx) // the failure stands while the BMC cannot be read
		return found
	}
	return false
}

// await is the outcome of a wait for hardware before any request. One clock runs for all of them, in the condition that says why.
func (j *job) await(reason, format string, args ...any) loop.Outcome {
	outcome := loop.Poll(reason, format, args...)
	j.setCondition(v1alpha1.ConditionVersionUpgradeIssued, metav1.ConditionFalse, reason, outcome.Message)
	if j.Pace.Clock.Since(j.condition(v1alpha1.ConditionVersionUpgradeIssued).LastTransitionTime.Time) > j.Options.Timeout {
		return j.fail(v1alpha1.ReasonUpgradeTimedOut, "no image could be sent within %s: %s", j.Options.Timeout, outcome.Message)
	}
	return outcome
}

func (j *job) stopClock() {
	if meta.IsStatusConditionFalse(j.status.Conditions, v1alpha1.ConditionVersionUpgradeIssued) {
		j.removeConditions(v1alpha1.ConditionVersionUpgradeIssued)
	}
}

// waitsForOthers has the reasons of the waits that only a person, or the owner of a host, can end. They have no deadline.
var waitsForOthers = []string{
	v1alpha1.ReasonWaitingForMaintenance, v1alpha1.ReasonWaitingForGate, v1alpha1.ReasonWaitingForTurn, v1alpha1.ReasonFirmwareStaged,
	v1alpha1.ReasonIgnored, v1alpha1.ReasonMoving, v1alpha1.ReasonParked, v1alpha1.ReasonNotFound, v1alpha1.ReasonConflict,
	v1alpha1.ReasonWaitingForServer, v1alpha1.ReasonInvalidSpec,
}

func (j *job) stopClockIfWaitingForOthers(outcome loop.Outcome) {
	if slices.Contains(waitsForOthers, outcome.Reason) {
		j.stopClock()
	}
}

// outOfReach is the outcome of a pass that could not get at the BMC. That too has a deadline, once the update has begun.
func (j *job) outOfReach(err error) loop.Outcome {
	outcome := loop.Continue().WithError(err)
	switch flash := j.status.Flash; {
	case j.isBusy() && j.inPhaseFor() > j.Options.Timeout:
		return j.fail(v1alpha1.ReasonUpgradeTimedOut, "version %q was not read back within %s: %s", flash.Version, j.Options.Timeout, outcome.Message)
	case j.isBusy():
		return loop.Poll(outcome.Reason, "%s", outcome.Message)
	case flash == nil && j.status.State == v1alpha1.FirmwareInProgress && !slices.Contains(waitsForOthers, outcome.Reason):
		return j.await(outcome.Reason, "%s", outcome.Message)
	}
	return outcome
}
