package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ServerClaim asks for a Server, and says what it should boot.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=scl,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.phase`
// +kubebuilder:selectablefield:JSONPath=`.spec.serverRef.name`
// +kubebuilder:printcolumn:name="Server",type=string,JSONPath=`.spec.serverRef.name`
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.spec.image`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ServerClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ServerClaimSpec `json:"spec"`
	// +optional
	Status ServerClaimStatus `json:"status,omitzero"`
}

// ServerClaimList is a list of ServerClaim objects.
//
// +kubebuilder:object:root=true
type ServerClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ServerClaim `json:"items"`
}

// ServerClaimSpec chooses a Server: one that satisfies both serverRef and serverSelector, where they are set.
//
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.serverRef) || has(self.serverRef)",message="serverRef cannot be removed once set"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.serverSelector) || has(self.serverSelector)",message="serverSelector cannot be removed once set"
type ServerClaimSpec struct {
	// Power is the desired power state: On or Off.
	Power Power `json:"power"`
	// Image is what the server boots.
	Image string `json:"image"`
	// ServerRef names the Server. The operator fills it in on binding.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="serverRef is immutable"
	// +optional
	ServerRef *Reference `json:"serverRef,omitempty"`
	// ServerSelector chooses among Servers by label.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="serverSelector is immutable"
	// +optional
	ServerSelector *metav1.LabelSelector `json:"serverSelector,omitempty"`
	// IgnitionSecretRef names a Secret with the ignition, in the claim's namespace.
	// +optional
	IgnitionSecretRef *Reference `json:"ignitionSecretRef,omitempty"`
	// UserDataRef names a Secret with user data, in the claim's namespace.
	// +optional
	UserDataRef *Reference `json:"userDataRef,omitempty"`
	// Tolerations let the claim bind a tainted Server.
	// +optional
	Tolerations []Toleration `json:"tolerations,omitempty"`
}

// TolerationOperator compares a toleration with a taint.
//
// +kubebuilder:validation:Enum=Equal;Exists
type TolerationOperator string

// The toleration operators.
const (
	TolerationEqual  TolerationOperator = "Equal"
	TolerationExists TolerationOperator = "Exists"
)

// Toleration accepts a taint.
type Toleration struct {
	// Key is the taint's key.
	Key string `json:"key"`
	// Operator is Equal (the default) to compare values, or Exists to accept any.
	// +optional
	Operator TolerationOperator `json:"operator,omitempty"`
	// Value is the taint's value.
	// +optional
	Value string `json:"value,omitempty"`
	// Effect is the taint's effect. If empty, any matches.
	// +optional
	Effect TaintEffect `json:"effect,omitempty"`
}

// Phase says whether a claim holds a Server.
type Phase string

// The phases of a claim.
const (
	PhaseUnbound Phase = "Unbound"
	PhaseBound   Phase = "Bound"
)

// ServerClaimStatus says how far a claim has come.
type ServerClaimStatus struct {
	// Phase is Unbound or Bound.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// SystemUUID is the UUID of the host that the claim holds. It keeps that host even while its Server is missing.
	// +optional
	SystemUUID string `json:"systemUUID,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
