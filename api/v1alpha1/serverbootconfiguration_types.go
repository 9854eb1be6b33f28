package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ServerBootConfiguration asks the boot service to prepare a Server's network boot.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sbc,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.spec.serverRef.name`
// +kubebuilder:printcolumn:name="Server",type=string,JSONPath=`.spec.serverRef.name`
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.spec.image`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ServerBootConfiguration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ServerBootConfigurationSpec `json:"spec"`
	// +kubebuilder:default={}
	// +optional
	Status ServerBootConfigurationStatus `json:"status,omitzero"`
}

// ServerBootConfigurationList is a list of ServerBootConfiguration objects.
//
// +kubebuilder:object:root=true
type ServerBootConfigurationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ServerBootConfiguration `json:"items"`
}

// ServerBootConfigurationSpec says what a Server should boot.
type ServerBootConfigurationSpec struct {
	// ServerRef names the Server.
	ServerRef Reference `json:"serverRef"`
	// Image is what the server boots.
	// +optional
	Image string `json:"image,omitempty"`
	// IgnitionSecretRef names a Secret with the ignition, in the same namespace.
	// +optional
	IgnitionSecretRef *Reference `json:"ignitionSecretRef,omitempty"`
}

// BootConfigurationState is the boot service's answer.
type BootConfigurationState string

// The states of a boot configuration.
const (
	BootConfigurationPending BootConfigurationState = "Pending"
	BootConfigurationReady   BootConfigurationState = "Ready"
	BootConfigurationError   BootConfigurationState = "Error"
)

// ServerBootConfigurationStatus is the boot service's answer.
type ServerBootConfigurationStatus struct {
	// State is Pending until the boot service sets Ready or Error. No host is powered on before Ready.
	// +kubebuilder:default=Pending
	// +optional
	State BootConfigurationState `json:"state,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for, and the progress of the boot.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
