package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FirmwareTemplate is the part of the spec of a BIOSVersion or a BMCVersion that is the same for any target.
type FirmwareTemplate struct {
	// Version is the version as the BMC reports it once the image is installed. Any other is replaced, a later one too.
	Version string `json:"version"`
	// Image is the file that the BMC fetches.
	Image ImageSpec `json:"image"`
	// UpdatePolicy is Force to have the BMC install an image that it would refuse, such as an older one.
	// +optional
	UpdatePolicy UpdatePolicy `json:"updatePolicy,omitempty"`
	// RetryPolicy limits automatic retries after a failure.
	// +optional
	RetryPolicy *RetryPolicy `json:"retryPolicy,omitempty"`
	// ServerMaintenancePolicy is the policy of a Server's maintenance: OwnerApproval or Enforced.
	// +optional
	ServerMaintenancePolicy MaintenancePolicy `json:"serverMaintenancePolicy,omitempty"`
}

// ImageSpec says where a BMC finds a firmware image.
type ImageSpec struct {
	// URI is the address of the image, as the BMC reaches it.
	URI string `json:"URI"`
	// TransferProtocol is Redfish's name for the protocol, such as HTTPS. Some BMCs need it although the URI has a scheme.
	// +optional
	TransferProtocol string `json:"transferProtocol,omitempty"`
	// SecretRef names a Secret with the keys username and password, which the BMC needs to fetch the image.
	// +optional
	SecretRef *SecretReference `json:"secretRef,omitempty"`
}

// SecretReference names a Secret.
type SecretReference struct {
	// Name is the name of the Secret.
	// +optional
	Name string `json:"name,omitempty"`
	// Namespace is its namespace, by default the operator's own.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// UpdatePolicy says whether a BMC's own checks of an image apply.
type UpdatePolicy string

// UpdatePolicyForce sets ForceUpdate in the request.
const UpdatePolicyForce UpdatePolicy = "Force"

// FirmwareState says how far an update has come.
type FirmwareState string

// The states of an update.
const (
	FirmwarePending    FirmwareState = "Pending"
	FirmwareInProgress FirmwareState = "InProgress"
	FirmwareCompleted  FirmwareState = "Completed"
	FirmwareFailed     FirmwareState = "Failed"
)

// FirmwareStatus says how far a BIOSVersion or a BMCVersion has come.
type FirmwareStatus struct {
	// State is Pending, InProgress, Completed or Failed.
	// +optional
	State FirmwareState `json:"state,omitempty"`
	// UpgradeTask is the BMC's task, as it was last read.
	// +optional
	UpgradeTask *UpgradeTask `json:"upgradeTask,omitempty"`
	// Flash is stored before an image is sent, and stays until its version is read back or another attempt is asked for.
	// +optional
	Flash *Flash `json:"flash,omitempty"`
	// FailedAttempts counts the failures since the spec last changed.
	// +optional
	FailedAttempts int32 `json:"failedAttempts,omitempty"`
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// SpentOpenings identifies the last opening of each UnmanagedServer's gate that this status has answered.
	// +optional
	SpentOpenings []string `json:"spentOpenings,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// UpgradeTask is a Redfish task, or the job that took its work over.
type UpgradeTask struct {
	// URI is the path of the task on the BMC.
	// +optional
	URI string `json:"URI,omitempty"`
	// State is its TaskState or JobState.
	// +optional
	State string `json:"state,omitempty"`
	// Status is its health: OK, Warning or Critical.
	// +optional
	Status string `json:"status,omitempty"`
	// PercentComplete is how far the BMC says that it is.
	// +optional
	PercentComplete int32 `json:"percentageComplete,omitempty"`
}

// Flash is the record of one image that was sent, or may have been.
type Flash struct {
	// Version is what the image installs. A later edit of the spec does not change it.
	Version string `json:"version"`
	// ImageDigest is a hash of the image's URI, which may hold a credential.
	// +optional
	ImageDigest string `json:"imageDigest,omitempty"`
	// PreviousVersion is what ran before.
	// +optional
	PreviousVersion string `json:"previousVersion,omitempty"`
	// RequestTime is when the request was about to be sent.
	RequestTime metav1.MicroTime `json:"requestTime"`
	// Phase is Requested, Running, Staged, Activating or Verifying.
	Phase FlashPhase `json:"phase"`
	// PhaseTime is when the phase began. Its deadline counts from then.
	PhaseTime metav1.MicroTime `json:"phaseTime"`
	// EarlierTasks has the ids of the tasks that the BMC had before, so that the task of a request whose reply was lost can be found.
	// +optional
	EarlierTasks []string `json:"earlierTasks,omitempty"`
	// Inherited means that metal-operator began the update. It records nothing before a request.
	// +optional
	Inherited bool `json:"inherited,omitempty"`
	// Failure is the reason for which the attempt has failed, if it has.
	// +optional
	Failure string `json:"failure,omitempty"`
}

// FlashPhase says how far one image has come.
type FlashPhase string

// The phases of a flash.
const (
	// FlashRequested means that the request may or may not have reached the BMC.
	FlashRequested FlashPhase = "Requested"
	// FlashRunning means that the BMC has a task for it.
	FlashRunning FlashPhase = "Running"
	// FlashStaged means that the image waits for the host's next boot, or the BMC's next restart.
	FlashStaged FlashPhase = "Staged"
	// FlashActivating means that this reboot or restart is being asked for.
	FlashActivating FlashPhase = "Activating"
	// FlashVerifying means that only the new version is still awaited.
	FlashVerifying FlashPhase = "Verifying"
)
