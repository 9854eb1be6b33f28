package v1alpha1

// FlashingAnnotation is on the object that holds a BMC's address while firmware is installed there. It names the
// update, and says until when no power request, restart or other update may come between.
const FlashingAnnotation = Group + "/flashing"

// Finalizers of the firmware kinds.
const (
	BIOSVersionFinalizer = Group + "/biosversion"
	BMCVersionFinalizer  = Group + "/bmcversion"
)

// Conditions of a BIOSVersion or a BMCVersion, as metal-operator names them.
const (
	ConditionVersionUpgradeIssued       = "VersionUpgradeIssued"
	ConditionVersionUpgradeCompleted    = "VersionUpgradeCompleted"
	ConditionVersionUpgradeVerification = "VersionUpgradeVerification"
	// ConditionResetIssued is false while the BMC is to be restarted after a failed task, and true once it was.
	ConditionResetIssued = "ResetIssued"
)

// ConditionAttemptFailed says why an update has failed, until another attempt begins or the version is read back.
const ConditionAttemptFailed = "AttemptFailed"

// Reasons of a BIOSVersion or a BMCVersion.
const (
	ReasonCompleted = "Completed"
	// ReasonFlashing means that an image is being installed. Any object has it whose write must wait for that.
	ReasonFlashing = "Flashing"
	// ReasonVerifying means that the new version is awaited, after the reboot or the restart.
	ReasonVerifying = "Verifying"
	// ReasonWaitingForUpdate means that another update of the machine is running.
	ReasonWaitingForUpdate = "WaitingForUpdate"
	// ReasonFirmwareStaged means that another image waits for a boot or a restart, and that an update could disturb it.
	ReasonFirmwareStaged = "FirmwareStaged"
	// ReasonWaitingForTurn means that the gate is open, and that another object uses it first.
	ReasonWaitingForTurn = "WaitingForTurn"
	// ReasonVersionUnknown means that the BMC reports no version, so nothing can be compared.
	ReasonVersionUnknown = "VersionUnknown"
	// ReasonUpgradeIssueFailed means that the BMC refused the request, or has no way to take it.
	ReasonUpgradeIssueFailed = "UpgradeIssueFailed"
	ReasonUpgradeTaskFailed  = "UpgradeTaskFailed"
	ReasonUpgradeTimedOut    = "UpgradeTimedOut"
	// ReasonVersionMismatch means that the image was installed, and the version is still not the one in the spec.
	ReasonVersionMismatch = "VersionMismatch"
	// The reasons of the other conditions, when they are true.
	ReasonUpgradeIssued         = "UpgradeIssued"
	ReasonUpgradeTaskCompleted  = "UpgradeTaskCompleted"
	ReasonVersionUpdateVerified = "VersionUpdateVerified"
)

// IsUnderWay reports whether there is a flash, and it has not failed.
func (f *Flash) IsUnderWay() bool { return f != nil && f.Failure == "" }
