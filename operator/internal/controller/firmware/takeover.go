package firmware

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// The conditions with which metal-operator records that it has switched the host off, or restarted the BMC, after the task.
const (
	conditionPowerOff = "VersionUpgradePowerOff"
	conditionReboot   = "VersionUpgradeReboot"
)

// takeOver turns the conditions of an update that metal-operator left into a record. Such a status has no Ready.
func (j *job) takeOver() {
	status := j.status
	begun := status.State == v1alpha1.FirmwareInProgress || status.State == v1alpha1.FirmwareFailed
	if !begun || status.Flash != nil || j.condition(v1alpha1.ConditionReady) != nil || j.condition(v1alpha1.ConditionAttemptFailed) != nil {
		return
	}
	is := func(name string) bool { return meta.IsStatusConditionTrue(status.Conditions, name) }
	completed := cmp.Or(j.condition(v1alpha1.ConditionVersionUpgradeCompleted), &metav1.Condition{})
	flash := &v1alpha1.Flash{Version: j.spec.Version, ImageDigest: j.imageDigest(), RequestTime: j.now(), PhaseTime: j.now(), Inherited: true}
	switch {
	case is(conditionPowerOff), is(conditionReboot):
		flash.Phase = v1alpha1.FlashVerifying
	case completed.Status == metav1.ConditionTrue && completed.Reason != v1alpha1.ReasonUpgradeTaskFailed:
		flash.Phase = v1alpha1.FlashStaged
	case is(v1alpha1.ConditionVersionUpgradeIssued):
		flash.Phase = v1alpha1.FlashRunning
	case is(v1alpha1.ConditionResetIssued):
		// Its request follows this restart, and it records that only afterwards.
		flash.Phase = v1alpha1.FlashRequested
		flash.RequestTime.Time = j.condition(v1alpha1.ConditionResetIssued).LastTransitionTime.Time
	default:
		flash = nil
	}
	status.Flash, status.ObservedGeneration = flash, j.object.GetGeneration()
	j.removeConditions(v1alpha1.ConditionResetIssued, v1alpha1.ConditionVersionUpgradeVerification, "ServerMaintenanceWaiting")
	if status.State == v1alpha1.FirmwareFailed {
		reason := v1alpha1.ReasonUpgradeIssueFailed
		if flash != nil && flash.Phase != v1alpha1.FlashRequested {
			reason = v1alpha1.ReasonUpgradeTaskFailed
		}
		// It counts a failure only when it retries.
		j.fail(reason, "the update failed under metal-operator: %s", cmp.Or(completed.Message, "its conditions say no more"))
	}
}
