package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BIOSVersion holds the desired BIOS version of one host, and the image that installs it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=biosv,categories=metal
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
type BIOSVersion struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BIOSVersionSpec `json:"spec"`
	// +optional
	Status FirmwareStatus `json:"status,omitzero"`
}

// BIOSVersionList is a list of BIOSVersion objects.
//
// +kubebuilder:object:root=true
type BIOSVersionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BIOSVersion `json:"items"`
}

// BIOSVersionSpec names a host and the BIOS it should run.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.serverRef) && has(self.unmanagedServerRef))",message="serverRef and unmanagedServerRef exclude each other"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.serverRef) || has(self.serverRef)",message="serverRef cannot be removed once set"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.unmanagedServerRef) || has(self.unmanagedServerRef)",message="unmanagedServerRef cannot be removed once set"
type BIOSVersionSpec struct {
	FirmwareTemplate `json:",inline"`

	// ServerRef names a Server.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="serverRef is immutable"
	// +optional
	ServerRef *Reference `json:"serverRef,omitempty"`
	// UnmanagedServerRef names an UnmanagedServer. The update waits for its maintenance-ready annotation.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="unmanagedServerRef is immutable"
	// +optional
	UnmanagedServerRef *Reference `json:"unmanagedServerRef,omitempty"`
	// ServerMaintenanceRef names the maintenance under which a Server is updated.
	// +optional
	ServerMaintenanceRef *NamespacedReference `json:"serverMaintenanceRef,omitempty"`
}
