package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BIOSVersionSet gives each host that its selectors match a BIOSVersion of its own.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=biosvs,categories=metal
// +kubebuilder:printcolumn:name="Hosts",type=integer,JSONPath=`.status.fullyLabeledServers`
// +kubebuilder:printcolumn:name="Completed",type=integer,JSONPath=`.status.completedBIOSVersion`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failedBIOSVersion`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BIOSVersionSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BIOSVersionSetSpec `json:"spec"`
	// +optional
	Status BIOSVersionSetStatus `json:"status,omitzero"`
}

// BIOSVersionSetList is a list of BIOSVersionSet objects.
//
// +kubebuilder:object:root=true
type BIOSVersionSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BIOSVersionSet `json:"items"`
}

// BIOSVersionSetSpec chooses hosts and says which BIOS they run.
//
// +kubebuilder:validation:XValidation:rule="has(self.serverSelector) || has(self.unmanagedServerSelector)",message="serverSelector or unmanagedServerSelector is required"
type BIOSVersionSetSpec struct {
	// ServerSelector chooses Servers by label. Their children are named <set>-<server>.
	// +optional
	ServerSelector *metav1.LabelSelector `json:"serverSelector,omitempty"`
	// UnmanagedServerSelector chooses UnmanagedServers by label. Their children are named <set>-unmanaged-<name>.
	// +optional
	UnmanagedServerSelector *metav1.LabelSelector `json:"unmanagedServerSelector,omitempty"`
	// BIOSVersionTemplate is given to each child, once it is not InProgress.
	// +optional
	BIOSVersionTemplate FirmwareTemplate `json:"biosVersionTemplate,omitzero"`
	// Rollout limits how many children are changed at once. Without it, all are.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`
}

// BIOSVersionSetStatus counts the children.
type BIOSVersionSetStatus struct {
	// FullyLabeledServers counts the hosts that the selectors match.
	// +optional
	FullyLabeledServers int32 `json:"fullyLabeledServers"`
	// AvailableBIOSVersion counts the children.
	// +optional
	AvailableBIOSVersion int32 `json:"availableBIOSVersion"`
	// PendingBIOSVersion counts the children that are Pending, or that no other count fits, such as one with an old template.
	// +optional
	PendingBIOSVersion int32 `json:"pendingBIOSVersion"`
	// InProgressBIOSVersion counts the children that are InProgress.
	// +optional
	InProgressBIOSVersion int32 `json:"inProgressBIOSVersion"`
	// CompletedBIOSVersion counts the children that are Completed and Ready with the present template.
	// +optional
	CompletedBIOSVersion int32 `json:"completedBIOSVersion"`
	// FailedBIOSVersion counts the children that are Failed with the present template.
	// +optional
	FailedBIOSVersion int32 `json:"failedBIOSVersion"`
	// Rollout is there while the spec has one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
