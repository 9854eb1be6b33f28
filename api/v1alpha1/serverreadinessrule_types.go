package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ServerReadinessRule keeps a taint on the Servers that it selects, unless they have the conditions that it requires.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=metal
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.enforcementMode`
// +kubebuilder:printcolumn:name="Taint",type=string,JSONPath=`.spec.taint.key`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ServerReadinessRule struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ServerReadinessRuleSpec `json:"spec"`
	// +optional
	Status ServerReadinessRuleStatus `json:"status,omitzero"`
}

// ServerReadinessRuleList is a list of ServerReadinessRule objects.
//
// +kubebuilder:object:root=true
type ServerReadinessRuleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ServerReadinessRule `json:"items"`
}

// ServerReadinessRuleSpec says what a Server needs, and how one that lacks it is tainted. It cannot be changed.
//
// +kubebuilder:validation:XValidation:rule="self.taint.key.size() <= 253",message="taint.key has at most 253 characters"
type ServerReadinessRuleSpec struct {
	// Conditions must each be present on a Server, with the required status.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="conditions is immutable"
	// +listType=map
	// +listMapKey=type
	Conditions []ConditionRequirement `json:"conditions"`
	// EnforcementMode is Continuous, or BootstrapOnly to leave a Server alone once it has met the rule.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="enforcementMode is immutable"
	EnforcementMode EnforcementMode `json:"enforcementMode"`
	// Taint is put on a Server that does not meet the rule.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="taint is immutable"
	Taint Taint `json:"taint"`
	// ServerSelector chooses Servers by label.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="serverSelector is immutable"
	ServerSelector metav1.LabelSelector `json:"serverSelector"`
}

// ConditionRequirement is a condition that a Server must have.
type ConditionRequirement struct {
	// Type is the type of the condition.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=316
	Type string `json:"type"`
	// RequiredStatus is True, False or Unknown.
	// +kubebuilder:validation:Enum=True;False;Unknown
	RequiredStatus metav1.ConditionStatus `json:"requiredStatus"`
}

// EnforcementMode says for how long a rule holds for a Server.
//
// +kubebuilder:validation:Enum=BootstrapOnly;Continuous
type EnforcementMode string

// The enforcement modes.
const (
	EnforcementBootstrapOnly EnforcementMode = "BootstrapOnly"
	EnforcementContinuous    EnforcementMode = "Continuous"
)

// ServerReadinessRuleStatus says whether the rule is in force.
type ServerReadinessRuleStatus struct {
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
