package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BMCSettingsSet gives each BMC that its selector matches a BMCSettings of its own.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=metal
// +kubebuilder:printcolumn:name="BMCs",type=integer,JSONPath=`.status.fullyLabeledBMCs`
// +kubebuilder:printcolumn:name="Applied",type=integer,JSONPath=`.status.completedBMCSettings`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failedBMCSettings`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BMCSettingsSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BMCSettingsSetSpec `json:"spec"`
	// +optional
	Status BMCSettingsSetStatus `json:"status,omitzero"`
}

// BMCSettingsSetList is a list of BMCSettingsSet objects.
//
// +kubebuilder:object:root=true
type BMCSettingsSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BMCSettingsSet `json:"items"`
}

// BMCSettingsSetSpec chooses BMCs and says what their settings are.
type BMCSettingsSetSpec struct {
	// BMCSelector chooses BMCs by label. Their settings are named <set>-<bmc>.
	BMCSelector metav1.LabelSelector `json:"bmcSelector"`
	// BMCSettingsTemplate is given to each child, once it is not InProgress.
	BMCSettingsTemplate BMCSettingsTemplate `json:"bmcSettingsTemplate"`
	// Rollout limits how many children are changed at once. Without it, all are.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`
}

// BMCSettingsTemplate is the part of a BMCSettings' spec that is the same for any BMC.
type BMCSettingsTemplate struct {
	// Version is the firmware version that the settings are meant for. Nothing is written to another.
	Version string `json:"version"`
	// Settings maps the name of a manager attribute to its value, or "PATCH <uri>" or "POST <uri>" to a JSON body.
	// In a value, $(KEY) stands for a variable.
	// +optional
	Settings map[string]string `json:"settings,omitempty"`
	// Variables are resolved in order, and a later one can use an earlier one in its source.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=key
	// +optional
	Variables []Variable `json:"variables,omitempty"`
	// RetryPolicy limits automatic retries after a failure.
	// +optional
	RetryPolicy *RetryPolicy `json:"retryPolicy,omitempty"`
	// ServerMaintenancePolicy is the policy of the maintenances of the BMC's Servers: OwnerApproval or Enforced.
	// +optional
	ServerMaintenancePolicy MaintenancePolicy `json:"serverMaintenancePolicy,omitempty"`
}

// BMCSettingsSetStatus counts the children.
type BMCSettingsSetStatus struct {
	// FullyLabeledBMCs counts the BMCs that the selector matches.
	// +optional
	FullyLabeledBMCs int32 `json:"fullyLabeledBMCs"`
	// AvailableBMCSettings counts the children.
	// +optional
	AvailableBMCSettings int32 `json:"availableBMCSettings"`
	// PendingBMCSettings counts the children that are Pending, or that no other count fits, such as one with an old template.
	// +optional
	PendingBMCSettings int32 `json:"pendingBMCSettings"`
	// InProgressBMCSettings counts the children that are InProgress.
	// +optional
	InProgressBMCSettings int32 `json:"inProgressBMCSettings"`
	// CompletedBMCSettings counts the children that are Applied and Ready with the present template.
	// +optional
	CompletedBMCSettings int32 `json:"completedBMCSettings"`
	// FailedBMCSettings counts the children that are Failed with the present template.
	// +optional
	FailedBMCSettings int32 `json:"failedBMCSettings"`
	// Rollout is there while the spec has one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
