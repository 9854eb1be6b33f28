package fanout

import (
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// State is how far a child is.
type State int

// The states of a child.
const (
	Pending State = iota
	// AwaitingHosts says InProgress, but has sent nothing and waits for a maintenance. That can take days, in which its image may be withdrawn.
	AwaitingHosts
	// InProgress keeps the set from changing or deleting the child.
	InProgress
	Completed
	Failed
)

// StateOfSettings is the state of a BIOSSettings or a BMCSettings.
func StateOfSettings(state v1alpha1.SettingsState) State {
	switch state {
	case v1alpha1.SettingsInProgress:
		return InProgress
	case v1alpha1.SettingsApplied:
		return Completed
	case v1alpha1.SettingsFailed:
		return Failed
	default:
		return Pending
	}
}

// StateOfFirmware is the state of a BIOSVersion or a BMCVersion.
// One that has sent an image is InProgress until that succeeds or fails, whatever it waits for meanwhile.
func StateOfFirmware(status *v1alpha1.FirmwareStatus) State {
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	switch {
	case status.Flash == nil && status.State == v1alpha1.FirmwareInProgress && ready != nil && ready.Reason == v1alpha1.ReasonWaitingForMaintenance:
		return AwaitingHosts
	case status.State == v1alpha1.FirmwareInProgress, status.Flash.IsUnderWay():
		return InProgress
	case status.State == v1alpha1.FirmwareCompleted:
		return Completed
	case status.State == v1alpha1.FirmwareFailed:
		return Failed
	default:
		return Pending
	}
}

// SameVersion is the [Kind.SameGoal] of firmware.
func SameVersion(wanted, actual v1alpha1.FirmwareTemplate) bool {
	return wanted.Version == actual.Version
}
