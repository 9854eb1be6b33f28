package v1alpha1

// ConditionReady is true when an object is as its spec asks; otherwise its reason says what it waits for.
const ConditionReady = "Ready"

// Conditions of a Server that are true from a power request until the BMC confirms it.
const (
	ConditionPoweringOn         = "PoweringOn"
	ConditionWaitingForPowerOff = "WaitingForPowerOff"
)

// ConditionOperationDone says what became of the last power operation that an annotation asked of a Server.
const ConditionOperationDone = "OperationDone"

// Conditions about what is optional. Each is there, and false, only while that part fails. None holds Ready up.
const (
	// ConditionInventoryComplete, ConditionIndicatorLEDSet and ConditionBootOrderSet are a Server's.
	ConditionInventoryComplete = "InventoryComplete"
	ConditionIndicatorLEDSet   = "IndicatorLEDSet"
	ConditionBootOrderSet      = "BootOrderSet"
	// ConditionRegistryRead is that of a BIOSSettings whose values are checked without the BMC's attribute registry.
	ConditionRegistryRead = "RegistryRead"
	// ReasonUnreadable means that a part of a BMC cannot be read.
	ReasonUnreadable = "Unreadable"
)

// ConditionResponsive is there, and false, only while a BMC is slow to answer. It does not hold Ready up.
// It is on the object that holds the address: a BMC, or a host with an inline bmc.
const ConditionResponsive = "Responsive"

// ReasonSlow is the reason of [ConditionResponsive].
const ReasonSlow = "Slow"

// ConditionReset is true from a request to restart a BMC until it answers again.
const ConditionReset = "Reset"

// Reasons of [ConditionReset].
const (
	ReasonUserRequested = "UserRequested"
	ReasonAutoResetting = "AutoResetting"
	ReasonResetComplete = "ResetComplete"
)

// ConditionSubscribed says whether a BMC sends its events to its owner. It is its own reason when true.
const ConditionSubscribed = "Subscribed"

// ConditionChangesIssued is Unknown on BMCSettings from before a request that cannot be read back until it is answered.
const ConditionChangesIssued = "ChangesIssued"

// ConditionPasswordSet names, on a BMCUser, the version of the BMCSecret whose password is in force. It is its own reason.
const ConditionPasswordSet = "PasswordSet"

// ConditionBootStateReceived is set on a boot configuration when its host reports that it has booted. It is its own reason.
const ConditionBootStateReceived = "BootStateReceived"

// Reasons of [ConditionOperationDone].
const (
	ReasonAccepted = "Accepted"
	ReasonRefused  = "Refused"
	// ReasonOutcomeUnknown means that the request may or may not have arrived. It is not repeated.
	ReasonOutcomeUnknown       = "OutcomeUnknown"
	ReasonUnsupportedOperation = "UnsupportedOperation"
	// ReasonNotSent means that the request never left the operator.
	ReasonNotSent = "NotSent"
)

// Reasons of a ServerMaintenance, or of its Server.
const (
	ReasonInMaintenance           = "InMaintenance"
	ReasonWaitingForApproval      = "WaitingForApproval"
	ReasonQueued                  = "Queued"
	ReasonBootConfigurationFailed = "BootConfigurationFailed"
)

// Conditions of a step of a Server's BIOSSettings. Each is set once that much is done, and is its own reason.
const (
	ConditionSettingsUpdateIssued = "SettingsUpdateIssued"
	ConditionRebootPowerOff       = "RebootPowerOff"
)

// Reasons for any kind.
const (
	// ReasonNotFound means that a referenced object is missing or outside the instance's scope.
	ReasonNotFound = "NotFound"
	// ReasonConflict means that another object holds a name or a host that this one needs.
	ReasonConflict = "Conflict"
	// ReasonOutOfScope means that a write which the object needs would put its target outside the instance's scope.
	ReasonOutOfScope = "OutOfScope"
	// ReasonInvalidSpec means that the spec has a value that the schema allows, but that cannot be used.
	ReasonInvalidSpec = "InvalidSpec"
	// ReasonIgnored and ReasonMoving mean that a write waits, because an object on the way to the hardware has that annotation.
	ReasonIgnored = "Ignored"
	ReasonMoving  = "Moving"
	// ReasonLeftBehind is that of the warning event which says what a deleted object could not clean up.
	ReasonLeftBehind = "LeftBehind"
)

// Reasons that describe the connection to a BMC.
const (
	ReasonConnected            = "Connected"
	ReasonAuthenticationFailed = "AuthenticationFailed"
	ReasonInternalServerError  = "InternalServerError"
	ReasonConnectionFailed     = "ConnectionFailed"
	ReasonUnknownError         = "UnknownError"
	// ReasonInvalidAccess means that the address, protocol or credentials cannot be used as written.
	ReasonInvalidAccess = "InvalidAccess"
	// ReasonWaitingForBMC means that the referenced BMC is not Ready yet.
	ReasonWaitingForBMC = "WaitingForBMC"
	// ReasonUnknownSystem means that systemUUID and systemURI do not single out a system of the BMC,
	// or that another machine answers at the address.
	ReasonUnknownSystem = "UnknownSystem"
)

// Reasons of a ServerBootConfiguration.
const (
	ReasonPrepared              = "Prepared"
	ReasonWaitingForBootService = "WaitingForBootService"
)

// Reasons of an Endpoint or a BMCUser.
const (
	ReasonEnrolled = "Enrolled"
	// ReasonUnknownDevice means that the MAC database does not know an Endpoint as a BMC.
	ReasonUnknownDevice = "UnknownDevice"
	ReasonLoginVerified = "LoginVerified"
)

// Reasons of a Server or a ServerClaim.
const (
	ReasonAvailable                   = "Available"
	ReasonReserved                    = "Reserved"
	ReasonReleased                    = "Released"
	ReasonParked                      = "Parked"
	ReasonBound                       = "Bound"
	ReasonWaitingForBootConfiguration = "WaitingForBootConfiguration"
	ReasonWaitingForRegistration      = "WaitingForRegistration"
	ReasonWaitingForPowerOn           = "WaitingForPowerOn"
	ReasonWaitingForPowerOff          = "WaitingForPowerOff"
	ReasonServerPowerOn               = "ServerPowerOn"
	ReasonPowerOnConfirmed            = "PowerOnConfirmed"
	ReasonPowerOffConfirmed           = "PowerOffConfirmed"
	ReasonWaitingForServer            = "WaitingForServer"
)

// Reasons of a BIOSSettings or a BMCSettings.
const (
	ReasonApplied                  = "Applied"
	ReasonWaitingForGate           = "WaitingForGate"
	ReasonRebootRequired           = "RebootRequired"
	ReasonVersionUpdatePending     = "VersionUpdatePending"
	ReasonSettingsValidationFailed = "SettingsValidationFailed"
	ReasonSettingsDuplicateKeys    = "SettingsDuplicateKeys"
	ReasonSettingsRefused          = "SettingsRefused"
	ReasonWaitingForMaintenance    = "WaitingForMaintenance"
	ReasonRebooting                = "Rebooting"
	ReasonSettingsTimedOut         = "SettingsTimedOut"
	// ReasonRestartRequired means that values wait for a restart of the BMC, which someone must ask for.
	ReasonRestartRequired = "RestartRequired"
	// ReasonPendingSettingsCheck means that a reboot would also apply changes that someone else has staged.
	ReasonPendingSettingsCheck = "PendingSettingsCheck"
	// ReasonUnknownPendingSettingState means that values which were staged are neither pending nor in force.
	ReasonUnknownPendingSettingState = "UnknownPendingSettingState"
	// ReasonWaitingForChildren is that of a set whose settings are not all Applied.
	ReasonWaitingForChildren = "WaitingForChildren"
)
