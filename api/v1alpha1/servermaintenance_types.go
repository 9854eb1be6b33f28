package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ServerMaintenance asks to take a Server out of service.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sm,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.spec.serverRef.name`
// +kubebuilder:printcolumn:name="Server",type=string,JSONPath=`.spec.serverRef.name`
// +kubebuilder:printcolumn:name="Policy",type=string,JSONPath=`.spec.policy`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Purpose",type=string,JSONPath=`.metadata.annotations.metal\.ironcore\.dev/reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ServerMaintenance struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ServerMaintenanceSpec `json:"spec"`
	// +optional
	Status ServerMaintenanceStatus `json:"status,omitzero"`
}

// ServerMaintenanceList is a list of ServerMaintenance objects.
//
// +kubebuilder:object:root=true
type ServerMaintenanceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ServerMaintenance `json:"items"`
}

// ServerMaintenanceSpec names a Server and says how to hold it.
type ServerMaintenanceSpec struct {
	// ServerRef names the Server.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="serverRef is immutable"
	ServerRef Reference `json:"serverRef"`
	// Policy is OwnerApproval to wait for the claim's owner, or Enforced not to. If empty, a claimed Server is never taken.
	// +optional
	Policy MaintenancePolicy `json:"policy,omitempty"`
	// ServerPower is the power state during the maintenance: On or Off.
	// +optional
	ServerPower Power `json:"serverPower,omitempty"`
	// LocatorLED is the state of the locator light during the maintenance.
	// +optional
	LocatorLED string `json:"locatorLED,omitempty"`
	// Priority orders the maintenances of one Server, highest first.
	// +kubebuilder:default=0
	// +optional
	Priority int32 `json:"priority,omitempty"`
	// ServerBootConfigurationTemplate says what the Server boots during the maintenance.
	// +optional
	ServerBootConfigurationTemplate *ServerBootConfigurationTemplate `json:"serverBootConfigurationTemplate,omitempty"`
}

// MaintenancePolicy says whether a claim's owner has a say in a maintenance.
type MaintenancePolicy string

// The maintenance policies.
const (
	MaintenanceOwnerApproval MaintenancePolicy = "OwnerApproval"
	MaintenanceEnforced      MaintenancePolicy = "Enforced"
)

// MaintenanceState says how far a maintenance has come.
type MaintenanceState string

// The states of a maintenance.
const (
	MaintenancePending       MaintenanceState = "Pending"
	MaintenanceInMaintenance MaintenanceState = "InMaintenance"
	MaintenanceFailed        MaintenanceState = "Failed"
)

// ServerBootConfigurationTemplate describes a boot configuration to create.
type ServerBootConfigurationTemplate struct {
	// Name labels the template.
	Name string `json:"name"`
	// Spec is the spec of the boot configuration.
	Spec ServerBootConfigurationSpec `json:"spec"`
}

// ServerMaintenanceStatus says how far a maintenance has come.
type ServerMaintenanceStatus struct {
	// State is Pending, InMaintenance or Failed.
	// +optional
	State MaintenanceState `json:"state,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
