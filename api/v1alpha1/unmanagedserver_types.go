package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// UnmanagedServer is a host whose lifecycle belongs to another system, such as Ironic.
// It cannot be claimed, and the operator never sends it a power, boot or media request.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.powerState`
// +kubebuilder:selectablefield:JSONPath=`.spec.bmcRef.name`
// +kubebuilder:printcolumn:name="BMC",type=string,JSONPath=`.spec.bmcRef.name`
// +kubebuilder:printcolumn:name="Model",type=string,JSONPath=`.status.model`
// +kubebuilder:printcolumn:name="Power",type=string,JSONPath=`.status.powerState`
// +kubebuilder:printcolumn:name="Gate",type=string,JSONPath=`.metadata.annotations.metal\.ironcore\.dev/maintenance-ready`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type UnmanagedServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec UnmanagedServerSpec `json:"spec"`
	// +optional
	Status UnmanagedServerStatus `json:"status,omitzero"`
}

// UnmanagedServerList is a list of UnmanagedServer objects.
//
// +kubebuilder:object:root=true
type UnmanagedServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []UnmanagedServer `json:"items"`
}

// UnmanagedServerSpec identifies a host.
//
// +kubebuilder:validation:XValidation:rule="has(self.bmcRef) != has(self.bmc)",message="exactly one of bmcRef and bmc is required"
type UnmanagedServerSpec struct {
	// BMCRef names the BMC of the host.
	// +optional
	BMCRef *Reference `json:"bmcRef,omitempty"`
	// BMC reaches a BMC that has no BMC object.
	// +optional
	BMC *BMCAccess `json:"bmc,omitempty"`
	// SystemUUID chooses the system by UUID, on a BMC that has several.
	// +optional
	SystemUUID string `json:"systemUUID,omitempty"`
	// SystemURI chooses the system by Redfish URI, on a BMC that has several.
	// +optional
	SystemURI string `json:"systemURI,omitempty"`
}

// UnmanagedServerStatus is what was last read from the host's BMC.
type UnmanagedServerStatus struct {
	// PowerState is the power state that the BMC last reported.
	// +optional
	PowerState PowerState `json:"powerState,omitempty"`
	// Manufacturer is the maker, as the BMC reports it.
	// +optional
	Manufacturer string `json:"manufacturer,omitempty"`
	// Model is the product name.
	// +optional
	Model string `json:"model,omitempty"`
	// SerialNumber is the maker's serial number.
	// +optional
	SerialNumber string `json:"serialNumber,omitempty"`
	// BIOSVersion is the version of the running BIOS.
	// +optional
	BIOSVersion string `json:"biosVersion,omitempty"`
	// SystemUUID is the UUID of the system that answered at first contact. Nothing is written to another.
	// +optional
	SystemUUID string `json:"systemUUID,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
