package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BMCSecret holds the credentials of a BMC under the keys username and password.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=bmcsec,categories=metal
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.immutable) || !oldSelf.immutable || (has(self.immutable) ? has(oldSelf.immutable) && self.immutable == oldSelf.immutable : !has(oldSelf.immutable)) && (has(self.data) ? has(oldSelf.data) && self.data == oldSelf.data : !has(oldSelf.data)) && (has(self.stringData) ? has(oldSelf.stringData) && self.stringData == oldSelf.stringData : !has(oldSelf.stringData))",message="the BMCSecret is immutable"
type BMCSecret struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Data holds values in base64. It wins over stringData.
	// +optional
	Data map[string][]byte `json:"data,omitempty"`
	// StringData holds values as text, and stays stored as written.
	// +optional
	StringData map[string]string `json:"stringData,omitempty"`
	// Type is free for tools to use.
	// +optional
	Type string `json:"type,omitempty"`
	// Immutable freezes the values, and itself.
	// +optional
	Immutable *bool `json:"immutable,omitempty"`
}

// Value looks a key up in data, then in stringData.
func (s *BMCSecret) Value(key string) (string, bool) {
	if value, ok := s.Data[key]; ok {
		return string(value), true
	}
	value, ok := s.StringData[key]
	return value, ok
}

// BMCSecretList is a list of BMCSecret objects.
//
// +kubebuilder:object:root=true
type BMCSecretList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BMCSecret `json:"items"`
}
