package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Endpoint is a device that was seen on the management network. One that the MAC database knows as a BMC gets a BMC and a BMCSecret.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=mep,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.spec.ip`
// +kubebuilder:selectablefield:JSONPath=`.spec.macAddress`
// +kubebuilder:printcolumn:name="MAC",type=string,JSONPath=`.spec.macAddress`
// +kubebuilder:printcolumn:name="IP",type=string,JSONPath=`.spec.ip`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Endpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EndpointSpec `json:"spec"`
	// +optional
	Status EndpointStatus `json:"status,omitzero"`
}

// EndpointList is a list of Endpoint objects.
//
// +kubebuilder:object:root=true
type EndpointList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Endpoint `json:"items"`
}

// EndpointSpec is the address of a device.
type EndpointSpec struct {
	// MACAddress is the device's MAC address.
	// +optional
	MACAddress string `json:"macAddress,omitempty"`
	// IP is the device's IP address.
	// +optional
	IP string `json:"ip,omitempty"`
}

// EndpointStatus says what became of a device.
type EndpointStatus struct {
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
