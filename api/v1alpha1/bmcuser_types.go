package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BMCUser is an account on a BMC.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=bmcu,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.spec.bmcRef.name`
// +kubebuilder:printcolumn:name="BMC",type=string,JSONPath=`.spec.bmcRef.name`
// +kubebuilder:printcolumn:name="User",type=string,JSONPath=`.spec.userName`
// +kubebuilder:printcolumn:name="Role",type=string,JSONPath=`.spec.roleID`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BMCUser struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BMCUserSpec `json:"spec"`
	// +optional
	Status BMCUserStatus `json:"status,omitzero"`
}

// BMCUserList is a list of BMCUser objects.
//
// +kubebuilder:object:root=true
type BMCUserList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BMCUser `json:"items"`
}

// BMCUserSpec describes an account.
type BMCUserSpec struct {
	// UserName is the name of the account. One that exists is adopted.
	// +kubebuilder:validation:MinLength=1
	UserName string `json:"userName"`
	// RoleID is the Redfish role, such as Operator.
	RoleID string `json:"roleID"`
	// Description says what the account is for. It is not sent to the BMC.
	// +optional
	Description string `json:"description,omitempty"`
	// RotationPeriod is how often the password is replaced, in h, m and s, such as 720h. 0s is never.
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?[hms])+$')",message="rotationPeriod must be in h, m and s, such as 720h"
	// +kubebuilder:validation:MaxLength=32
	// +optional
	RotationPeriod string `json:"rotationPeriod,omitempty"`
	// BMCSecretRef names the BMCSecret with the desired password. The operator sets it when it generates one.
	// +optional
	BMCSecretRef *Reference `json:"bmcSecretRef,omitempty"`
	// BMCRef names the BMC. Without it, nothing is done.
	// +optional
	BMCRef *Reference `json:"bmcRef,omitempty"`
}

// BMCUserStatus says which password is in force.
type BMCUserStatus struct {
	// ID is the Redfish identifier of the account.
	// +optional
	ID string `json:"id,omitempty"`
	// EffectiveBMCSecretRef names the BMCSecret whose password last passed a test login.
	// +optional
	EffectiveBMCSecretRef *Reference `json:"effectiveBMCSecretRef,omitempty"`
	// LastRotation is when that password came into force.
	// +optional
	LastRotation *metav1.Time `json:"lastRotation,omitempty"`
	// PasswordExpiration is when the BMC will stop accepting it.
	// +optional
	PasswordExpiration *metav1.Time `json:"passwordExpiration,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
