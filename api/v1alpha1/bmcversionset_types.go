package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BMCVersionSet gives each BMC that its selector matches a BMCVersion of its own.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=bmcvs,categories=metal
// +kubebuilder:printcolumn:name="BMCs",type=integer,JSONPath=`.status.fullyLabeledBMCs`
// +kubebuilder:printcolumn:name="Completed",type=integer,JSONPath=`.status.completedBMCVersion`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failedBMCVersion`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BMCVersionSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BMCVersionSetSpec `json:"spec"`
	// +optional
	Status BMCVersionSetStatus `json:"status,omitzero"`
}

// BMCVersionSetList is a list of BMCVersionSet objects.
//
// +kubebuilder:object:root=true
type BMCVersionSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BMCVersionSet `json:"items"`
}

// BMCVersionSetSpec chooses BMCs and says which firmware they run.
type BMCVersionSetSpec struct {
	// BMCSelector chooses BMCs by label. Their children are named <set>-<bmc>.
	BMCSelector metav1.LabelSelector `json:"bmcSelector"`
	// BMCVersionTemplate is given to each child, once it is not InProgress.
	// +optional
	BMCVersionTemplate FirmwareTemplate `json:"bmcVersionTemplate,omitzero"`
	// Rollout limits how many children are changed at once. Without it, all are.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`
}

// BMCVersionSetStatus counts the children.
type BMCVersionSetStatus struct {
	// FullyLabeledBMCs counts the BMCs that the selector matches.
	// +optional
	FullyLabeledBMCs int32 `json:"fullyLabeledBMCs"`
	// AvailableBMCVersion counts the children.
	// +optional
	AvailableBMCVersion int32 `json:"availableBMCVersion"`
	// PendingBMCVersion counts the children that are Pending, or that no other count fits, such as one with an old template.
	// +optional
	PendingBMCVersion int32 `json:"pendingBMCVersion"`
	// InProgressBMCVersion counts the children that are InProgress.
	// +optional
	InProgressBMCVersion int32 `json:"inProgressBMCVersion"`
	// CompletedBMCVersion counts the children that are Completed and Ready with the present template.
	// +optional
	CompletedBMCVersion int32 `json:"completedBMCVersion"`
	// FailedBMCVersion counts the children that are Failed with the present template.
	// +optional
	FailedBMCVersion int32 `json:"failedBMCVersion"`
	// Rollout is there while the spec has one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
