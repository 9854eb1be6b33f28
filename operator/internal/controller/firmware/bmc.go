package firmware

import (
	"cmp"
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// steadyReads is how many reads in a row show that a BMC is back. One that has just restarted may answer, and fail again.
const steadyReads = 3

// goodReads are the reads of one version since the BMC last failed.
type goodReads struct {
	version string
	count   int
	// interrupted is when the BMC had last failed before them.
	first, last, interrupted time.Time
}

// countRead returns the good reads so far. Events bring passes close together, so at most two count in a polling interval.
func (j *job) countRead() goodReads {
	reads, now := &j.memory.reads, j.Pace.Clock.Now()
	if reads.count == 0 || reads.version != j.hardware.Version || !j.hardware.Interrupted.Equal(reads.interrupted) {
		*reads = goodReads{version: j.hardware.Version, count: 1, first: now, last: now, interrupted: j.hardware.Interrupted}
	} else if now.Sub(reads.last) >= j.Pace.Poll/2 {
		reads.count, reads.last = reads.count+1, now
	}
	return *reads
}

// followBMC is the step of a BMC's own image that is written. Most BMCs restart into it by themselves, so they get time for that.
func (j *job) followBMC(ctx context.Context) (loop.Outcome, error) {
	reads, phase := j.countRead(), j.status.Flash.Phase
	isSteady := reads.count >= steadyReads && reads.version != ""
	if isSteady && j.runsFlashed() {
		j.finishFlash()
		return loop.Continue(), nil
	}
	if !isSteady {
		if j.inPhaseFor() > j.Options.Timeout {
			return j.fail(v1alpha1.ReasonUpgradeTimedOut, "the BMC did not report a version %d times in a row within %s", steadyReads, j.Options.Timeout), nil
		}
		return j.verifying("the BMC's restart"), nil
	}
	if _, failure, err := j.checkWritten(ctx); failure.EndsPass() || err != nil {
		return failure, err
	}
	hasSettled := min(j.inPhaseFor(), j.Pace.Clock.Since(reads.first)) > j.Options.Settle
	if phase != v1alpha1.FlashStaged && !hasSettled {
		return j.verifying("the BMC's restart"), nil
	}
	survey, err := j.hardware.Survey(ctx)
	switch {
	case err != nil:
		return loop.Outcome{}, err
	case phase == v1alpha1.FlashStaged && !hasSettled && !survey.HasOwnStaged():
		return j.verifying("the BMC's restart"), nil
	// An image that is still staged shows that a restart which was recorded has not happened.
	case phase == v1alpha1.FlashStaged, phase == v1alpha1.FlashActivating && survey.HasOwnStaged():
		return loop.Continue(), nil
	}
	return j.mismatch(), nil
}

// restartIntoImage records the restart before it sends it, and that the BMC took it afterwards.
func (j *job) restartIntoImage(ctx context.Context) (loop.Outcome, error) {
	flash, before := j.status.Flash, *j.status.Flash
	j.enter(v1alpha1.FlashActivating)
	if before.Phase == v1alpha1.FlashActivating {
		flash.PhaseTime = before.PhaseTime // one deadline for all tries
	}
	if err := j.Client.UpdateStatus(ctx, j.object); err != nil {
		return loop.Outcome{}, err
	}
	j.memory.reads = goodReads{}
	_, err := j.restarter.Restart(ctx, j.managerUUID())
	failure, answered := errors.AsType[*bmc.Error](err)
	switch {
	case err == nil:
		j.enter(v1alpha1.FlashVerifying)
	case answered && failure.Refused():
		return j.fail(v1alpha1.ReasonUpgradeIssueFailed, "the image needs a restart of the BMC: %s", failure.Message), nil
	case bmc.WasNotTaken(err):
		*j.status.Flash = before
		return loop.Outcome{}, cmp.Or(j.Client.UpdateStatus(ctx, j.object), err)
	}
	return j.verifying("the BMC's restart"), nil
}

func (j *job) managerUUID() string {
	if object, ok := j.hardware.Holder.(*v1alpha1.BMC); ok {
		return object.Spec.BMCUUID
	}
	return ""
}

// recoverBMC restarts a BMC once before the attempt that follows a failed task, since iDRAC may fail every update until then.
// A BIOS does without that where an unmanaged host would be affected.
func (j *job) recoverBMC(ctx context.Context, survey bmc.UpdateSurvey) (loop.Outcome, error) {
	reset := j.condition(v1alpha1.ConditionResetIssued)
	if reset == nil {
		return loop.Continue(), nil
	}
	if reset.Status == metav1.ConditionTrue {
		return j.awaitRecovery(reset.LastTransitionTime.Time, survey), nil
	}
	if !j.isOfBMC() {
		var err error
		if j.restarter, err = j.Access.AccountForHosts(ctx, j.hardware, nil); err != nil {
			if _, isObstacle := errors.AsType[*access.Obstacle](err); isObstacle {
				j.removeConditions(v1alpha1.ConditionResetIssued)
				err = nil
			}
			return loop.Continue(), err
		}
	}
	j.setCondition(v1alpha1.ConditionResetIssued, metav1.ConditionTrue, v1alpha1.ConditionResetIssued, "the BMC is restarted, since the last task failed")
	if err := j.Client.UpdateStatus(ctx, j.object); err != nil {
		return loop.Outcome{}, err
	}
	var err error
	if j.memory.restartSent, err = j.restarter.Restart(ctx, j.managerUUID()); bmc.IsUnsent(err) {
		j.setCondition(v1alpha1.ConditionResetIssued, metav1.ConditionFalse, v1alpha1.ReasonNotSent, "the BMC is restarted before the next attempt")
		return loop.Outcome{}, cmp.Or(j.Client.UpdateStatus(ctx, j.object), err)
	}
	return j.await(v1alpha1.ReasonWaitingForBMC, "the BMC is restarting"), nil
}

// awaitRecovery continues once the BMC has been away, or has had its time to go.
func (j *job) awaitRecovery(asked time.Time, survey bmc.UpdateSurvey) loop.Outcome {
	if sent := j.memory.restartSent; !sent.IsZero() && survey.Interrupted.After(sent) || j.Pace.Clock.Since(asked) > j.Options.Settle {
		return loop.Continue()
	}
	return j.await(v1alpha1.ReasonWaitingForBMC, "the BMC is restarting")
}
