package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BMCVersion holds the desired firmware version of a BMC, and the image that installs it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=bmcv,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.spec.bmcRef.name`
// +kubebuilder:printcolumn:name="BMC",type=string,JSONPath=`.spec.bmcRef.name`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BMCVersion struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BMCVersionSpec `json:"spec"`
	// +optional
	Status FirmwareStatus `json:"status,omitzero"`
}

// BMCVersionList is a list of BMCVersion objects.
//
// +kubebuilder:object:root=true
type BMCVersionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BMCVersion `json:"items"`
}

// BMCVersionSpec names a BMC and the firmware it should run.
//
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.bmcRef) || has(self.bmcRef)",message="bmcRef cannot be removed once set"
type BMCVersionSpec struct {
	FirmwareTemplate `json:",inline"`

	// BMCRef names the BMC. The update waits for a maintenance of each of its Servers, and for the gate of each of its UnmanagedServers.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="bmcRef is immutable"
	// +optional
	BMCRef *Reference `json:"bmcRef,omitempty"`
	// ServerMaintenanceRefs name maintenances of your own. A Server that none of them is for gets one created.
	// +optional
	ServerMaintenanceRefs []NamespacedReference `json:"serverMaintenanceRefs,omitempty"`
}
