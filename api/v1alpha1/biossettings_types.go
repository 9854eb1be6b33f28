package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BIOSSettings holds the desired BIOS attributes of one host.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=biossettings,scope=Cluster,shortName=bioss,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.spec.serverRef.name`
// +kubebuilder:selectablefield:JSONPath=`.spec.unmanagedServerRef.name`
// +kubebuilder:printcolumn:name="Server",type=string,JSONPath=`.spec.serverRef.name`
// +kubebuilder:printcolumn:name="Unmanaged",type=string,JSONPath=`.spec.unmanagedServerRef.name`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BIOSSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BIOSSettingsSpec `json:"spec"`
	// +optional
	Status BIOSSettingsStatus `json:"status,omitzero"`
}

// BIOSSettingsList is a list of BIOSSettings objects.
//
// +kubebuilder:object:root=true
type BIOSSettingsList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BIOSSettings `json:"items"`
}

// BIOSSettingsSpec names a host and the attributes it should have.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.serverRef) && has(self.unmanagedServerRef))",message="serverRef and unmanagedServerRef exclude each other"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.serverRef) || has(self.serverRef)",message="serverRef cannot be removed once set"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.unmanagedServerRef) || has(self.unmanagedServerRef)",message="unmanagedServerRef cannot be removed once set"
type BIOSSettingsSpec struct {
	BIOSSettingsTemplate `json:",inline"`

	// ServerRef names a Server.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="serverRef is immutable"
	// +optional
	ServerRef *Reference `json:"serverRef,omitempty"`
	// UnmanagedServerRef names an UnmanagedServer. Changes wait for its maintenance-ready annotation.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="unmanagedServerRef is immutable"
	// +optional
	UnmanagedServerRef *Reference `json:"unmanagedServerRef,omitempty"`
	// ServerMaintenanceRef names the maintenance under which a Server's settings change.
	// +optional
	ServerMaintenanceRef *NamespacedReference `json:"serverMaintenanceRef,omitempty"`
}

// BIOSSettingsTemplate is the part of the spec that is the same for any host.
type BIOSSettingsTemplate struct {
	// Version is the BIOS version that the settings are meant for. Nothing is written to another.
	Version string `json:"version"`
	// SettingsFlow lists the steps, applied lowest priority first.
	// +optional
	SettingsFlow []SettingsFlowItem `json:"settingsFlow,omitempty"`
	// RetryPolicy limits automatic retries after a failure on a Server.
	// +optional
	RetryPolicy *RetryPolicy `json:"retryPolicy,omitempty"`
	// ServerMaintenancePolicy is the policy of a Server's maintenance: OwnerApproval or Enforced.
	// +optional
	ServerMaintenancePolicy MaintenancePolicy `json:"serverMaintenancePolicy,omitempty"`
}

// SettingsFlowItem is a set of attributes that are written together.
type SettingsFlowItem struct {
	// Name identifies the step.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1000
	Name string `json:"name"`
	// Priority orders the steps, lowest first.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483645
	Priority int32 `json:"priority"`
	// Settings maps attribute names to values, which are converted to the type in the BMC's registry.
	// +optional
	Settings map[string]string `json:"settings,omitempty"`
}

// RetryPolicy limits automatic retries.
type RetryPolicy struct {
	// MaxAttempts is the number of retries.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10
	// +optional
	MaxAttempts *int32 `json:"maxAttempts,omitempty"`
}

// SettingsState says how far settings, or one step of them, have come.
type SettingsState string

// The states of settings.
const (
	SettingsPending    SettingsState = "Pending"
	SettingsInProgress SettingsState = "InProgress"
	SettingsApplied    SettingsState = "Applied"
	SettingsFailed     SettingsState = "Failed"
)

// BIOSSettingsStatus says how far the settings have come.
type BIOSSettingsStatus struct {
	// State is Pending, InProgress, Applied or Failed.
	// +optional
	State SettingsState `json:"state,omitempty"`
	// FlowState has the state of each step.
	// +optional
	FlowState []SettingsFlowStatus `json:"flowState,omitempty"`
	// LastAppliedTime is when the settings last became Applied.
	// +optional
	LastAppliedTime *metav1.Time `json:"lastAppliedTime,omitempty"`
	// FailedAttempts counts the failures since the spec last changed.
	// +optional
	FailedAttempts int32 `json:"failedAttempts,omitempty"`
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// SpentOpening identifies the last opening of an UnmanagedServer's gate that this status has answered,
	// so that a crash cannot spend it twice.
	// +optional
	SpentOpening string `json:"spentOpening,omitempty"`
	// Staged has the values that were sent and may not be in force yet, to tell them from someone else's.
	// +optional
	Staged map[string]string `json:"staged,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// SettingsFlowStatus is the state of one step.
type SettingsFlowStatus struct {
	// Name identifies the step.
	// +optional
	Name string `json:"name,omitempty"`
	// Priority is the step's priority.
	// +optional
	Priority int32 `json:"priority,omitempty"`
	// State is Pending, InProgress, Applied or Failed.
	// +optional
	State SettingsState `json:"flowState,omitempty"`
	// LastAppliedTime is when the step last became Applied.
	// +optional
	LastAppliedTime *metav1.Time `json:"lastAppliedTime,omitempty"`
	// Conditions describes the progress of the step.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
