package check

import "github.com/bmclab-dev/bmclab/api/v1alpha1"

// knownReasons are those that a condition or an event can have. A test keeps the list complete.
var knownReasons = []string{
	"ScopesCanOverlap", "WarningAlert", "CriticalAlert",
	v1alpha1.ReasonRolloutHalted, v1alpha1.ReasonRolloutPaused, v1alpha1.ReasonEnforced,
	v1alpha1.ConditionPasswordSet, v1alpha1.ConditionSettingsUpdateIssued, v1alpha1.ConditionRebootPowerOff,
	v1alpha1.ReasonUserRequested, v1alpha1.ReasonAutoResetting, v1alpha1.ReasonResetComplete,
	v1alpha1.ReasonAccepted, v1alpha1.ReasonRefused, v1alpha1.ReasonOutcomeUnknown,
	v1alpha1.ReasonUnsupportedOperation, v1alpha1.ReasonInMaintenance, v1alpha1.ReasonWaitingForApproval,
	v1alpha1.ReasonIgnored, v1alpha1.ReasonMoving, v1alpha1.ReasonLeftBehind, v1alpha1.ReasonUnreadable, v1alpha1.ReasonNotSent,
	v1alpha1.ReasonQueued, v1alpha1.ReasonBootConfigurationFailed, v1alpha1.ReasonNotFound, v1alpha1.ReasonConflict,
	v1alpha1.ReasonOutOfScope, v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonConnected,
	v1alpha1.ReasonAuthenticationFailed, v1alpha1.ReasonInternalServerError, v1alpha1.ReasonConnectionFailed,
	v1alpha1.ReasonUnknownError, v1alpha1.ReasonInvalidAccess, v1alpha1.ReasonWaitingForBMC,
	v1alpha1.ReasonUnknownSystem, v1alpha1.ReasonPrepared, v1alpha1.ReasonWaitingForBootService,
	v1alpha1.ReasonEnrolled, v1alpha1.ReasonUnknownDevice, v1alpha1.ReasonLoginVerified, v1alpha1.ReasonAvailable,
	v1alpha1.ReasonReserved, v1alpha1.ReasonReleased, v1alpha1.ReasonParked, v1alpha1.ReasonBound,
	v1alpha1.ReasonWaitingForBootConfiguration, v1alpha1.ReasonWaitingForRegistration,
	v1alpha1.ReasonWaitingForPowerOn, v1alpha1.ReasonWaitingForPowerOff, v1alpha1.ReasonServerPowerOn,
	v1alpha1.ReasonPowerOnConfirmed, v1alpha1.ReasonPowerOffConfirmed, v1alpha1.ReasonWaitingForServer,
	v1alpha1.ReasonApplied, v1alpha1.ReasonWaitingForGate, v1alpha1.ReasonRebootRequired,
	v1alpha1.ReasonVersionUpdatePending, v1alpha1.ReasonSettingsValidationFailed,
	v1alpha1.ReasonSettingsDuplicateKeys, v1alpha1.ReasonSettingsRefused, v1alpha1.ReasonWaitingForMaintenance,
	v1alpha1.ReasonRebooting, v1alpha1.ReasonSettingsTimedOut, v1alpha1.ReasonRestartRequired,
	v1alpha1.ReasonCompleted, v1alpha1.ReasonFlashing, v1alpha1.ReasonVerifying, v1alpha1.ReasonWaitingForUpdate,
	v1alpha1.ReasonVersionUnknown, v1alpha1.ReasonUpgradeIssueFailed, v1alpha1.ReasonUpgradeTaskFailed,
	v1alpha1.ReasonUpgradeTimedOut, v1alpha1.ReasonVersionMismatch, v1alpha1.ReasonUpgradeIssued,
	v1alpha1.ReasonUpgradeTaskCompleted, v1alpha1.ReasonVersionUpdateVerified, v1alpha1.ConditionResetIssued,
	v1alpha1.ReasonFirmwareStaged, v1alpha1.ReasonWaitingForTurn,
	v1alpha1.ReasonPendingSettingsCheck, v1alpha1.ReasonUnknownPendingSettingState,
	v1alpha1.ReasonWaitingForChildren, v1alpha1.ReasonSlow,
}
