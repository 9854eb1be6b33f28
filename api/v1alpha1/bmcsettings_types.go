package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BMCSettings holds the desired settings of a BMC itself.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=bmcsettings,scope=Cluster,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.spec.BMCRef.name`
// +kubebuilder:printcolumn:name="BMC",type=string,JSONPath=`.spec.BMCRef.name`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BMCSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BMCSettingsSpec `json:"spec"`
	// +optional
	Status BMCSettingsStatus `json:"status,omitzero"`
}

// BMCSettingsList is a list of BMCSettings objects.
//
// +kubebuilder:object:root=true
type BMCSettingsList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BMCSettings `json:"items"`
}

// BMCSettingsSpec names a BMC and the settings it should have.
type BMCSettingsSpec struct {
	// BMCRef names the BMC.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="BMCRef is immutable"
	BMCRef Reference `json:"BMCRef"`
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
	// ServerMaintenanceRefs name maintenances of your own. A Server that none of them is for gets one created.
	// +optional
	ServerMaintenanceRefs []ServerMaintenanceRefItem `json:"serverMaintenanceRefs,omitempty"`
}

// ServerMaintenanceRefItem names one maintenance.
type ServerMaintenanceRefItem struct {
	// ServerMaintenanceRef names the maintenance.
	// +optional
	ServerMaintenanceRef *NamespacedReference `json:"serverMaintenanceRef,omitempty"`
}

// Variable is a value that is read from an object.
type Variable struct {
	// Key is the name in $(KEY).
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Key string `json:"key"`
	// ValueFrom says where the value is.
	ValueFrom VariableSource `json:"valueFrom"`
}

// VariableSource has exactly one field set.
//
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type VariableSource struct {
	// FieldRef reads a field of this BMCSettings.
	// +optional
	FieldRef *FieldSelector `json:"fieldRef,omitempty"`
	// ObjectFieldRef reads a field of a BMC.
	// +optional
	ObjectFieldRef *ObjectFieldSelector `json:"objectFieldRef,omitempty"`
	// ConfigMapKeyRef reads a key of a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeySelector `json:"configMapKeyRef,omitempty"`
	// SecretKeyRef reads a key of a Secret.
	// +optional
	SecretKeyRef *KeySelector `json:"secretKeyRef,omitempty"`
}

// FieldSelector names a field.
type FieldSelector struct {
	// FieldPath is dotted, and may end in [key], as in metadata.labels[example.com/rack].
	FieldPath string `json:"fieldPath"`
}

// ObjectFieldSelector names a field of another object.
type ObjectFieldSelector struct {
	// Kind is BMC.
	// +kubebuilder:validation:Enum=BMC
	Kind string `json:"kind"`
	// Name is the name of the object.
	Name string `json:"name"`

	FieldSelector `json:",inline"`
}

// KeySelector names a key of a ConfigMap or a Secret.
type KeySelector struct {
	// Namespace is the namespace of the object.
	Namespace string `json:"namespace"`
	// Name is the name of the object.
	Name string `json:"name"`
	// Key is the key in its data.
	Key string `json:"key"`
}

// BMCSettingsStatus says how far the settings have come.
type BMCSettingsStatus struct {
	// State is Pending, InProgress, Applied or Failed.
	// +optional
	State SettingsState `json:"state,omitempty"`
	// FailedAttempts counts the failures since the spec last changed.
	// +optional
	FailedAttempts int32 `json:"failedAttempts,omitempty"`
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Sent has a salted digest of each setting that was sent and cannot be read back, so that it is sent once.
	// +optional
	Sent []string `json:"sent,omitempty"`
	// AwaitsRestartAfter is set while values wait for a restart of the BMC. It is the BMC's lastResetTime
	// when they were written, or "never".
	// +optional
	AwaitsRestartAfter string `json:"awaitsRestartAfter,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
