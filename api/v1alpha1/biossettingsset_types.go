package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BIOSSettingsSet gives each host that its selectors match a BIOSSettings of its own.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=biosss,categories=metal
// +kubebuilder:printcolumn:name="Hosts",type=integer,JSONPath=`.status.fullyLabeledServers`
// +kubebuilder:printcolumn:name="Applied",type=integer,JSONPath=`.status.completedBIOSSettings`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failedBIOSSettings`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BIOSSettingsSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BIOSSettingsSetSpec `json:"spec"`
	// +optional
	Status BIOSSettingsSetStatus `json:"status,omitzero"`
}

// BIOSSettingsSetList is a list of BIOSSettingsSet objects.
//
// +kubebuilder:object:root=true
type BIOSSettingsSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BIOSSettingsSet `json:"items"`
}

// BIOSSettingsSetSpec chooses hosts and says what their settings are.
//
// +kubebuilder:validation:XValidation:rule="has(self.serverSelector) || has(self.unmanagedServerSelector)",message="serverSelector or unmanagedServerSelector is required"
type BIOSSettingsSetSpec struct {
	// ServerSelector chooses Servers by label. Their settings are named <set>-<server>.
	// +optional
	ServerSelector *metav1.LabelSelector `json:"serverSelector,omitempty"`
	// UnmanagedServerSelector chooses UnmanagedServers by label. Their settings are named <set>-unmanaged-<name>.
	// +optional
	UnmanagedServerSelector *metav1.LabelSelector `json:"unmanagedServerSelector,omitempty"`
	// BIOSSettingsTemplate is given to each child, once it is not InProgress.
	// +optional
	BIOSSettingsTemplate BIOSSettingsTemplate `json:"biosSettingsTemplate,omitzero"`
	// Rollout limits how many children are changed at once. Without it, all are.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`
}

// BIOSSettingsSetStatus counts the children of both kinds of host together.
type BIOSSettingsSetStatus struct {
	// FullyLabeledServers counts the hosts that the selectors match.
	// +optional
	FullyLabeledServers int32 `json:"fullyLabeledServers"`
	// AvailableBIOSSettings counts the children.
	// +optional
	AvailableBIOSSettings int32 `json:"availableBIOSSettings"`
	// PendingBIOSSettings counts the children that are Pending, or that no other count fits, such as one with an old template.
	// +optional
	PendingBIOSSettings int32 `json:"pendingBIOSSettings"`
	// InProgressBIOSSettings counts the children that are InProgress.
	// +optional
	InProgressBIOSSettings int32 `json:"inProgressBIOSSettings"`
	// CompletedBIOSSettings counts the children that are Applied and Ready with the present template.
	// +optional
	CompletedBIOSSettings int32 `json:"completedBIOSSettings"`
	// FailedBIOSSettings counts the children that are Failed with the present template.
	// +optional
	FailedBIOSSettings int32 `json:"failedBIOSSettings"`
	// Rollout is there while the spec has one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
