package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Reference names a cluster-scoped object, or one in the referrer's namespace.
type Reference struct {
	// Name is the name of the object.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Name string `json:"name,omitempty"`
}

// NamespacedReference names an object in any namespace.
type NamespacedReference struct {
	// Namespace is the namespace of the object.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`
	// Name is the name of the object.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

func (r NamespacedReference) String() string { return r.Namespace + "/" + r.Name }

// ReferenceTo returns a reference to an object.
func ReferenceTo(object metav1.Object) *NamespacedReference {
	return &NamespacedReference{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Key returns the reference as a client's key.
func (r NamespacedReference) Key() types.NamespacedName { return types.NamespacedName(r) }

// Names reports whether the reference, which may be nil, names the object.
func (r *NamespacedReference) Names(object metav1.Object) bool {
	return r != nil && *r == *ReferenceTo(object)
}

// ProtocolName is the management protocol of a BMC.
type ProtocolName string

// The protocols. All three are spoken as plain Redfish. With the last, discovery waits for no report from the host.
const (
	ProtocolRedfish                  ProtocolName = "Redfish"
	ProtocolRedfishLocal             ProtocolName = "RedfishLocal"
	ProtocolRedfishWithRegistryPatch ProtocolName = "RedfishWithRegistryPatch"
)

// Protocol says how to talk to a BMC.
type Protocol struct {
	// Name is the protocol, normally Redfish.
	Name ProtocolName `json:"name"`
	// Port is the TCP port.
	Port int32 `json:"port"`
	// Scheme is http or https. If empty, the operator's flags decide.
	// +optional
	Scheme string `json:"scheme,omitempty"`
}

// BMCAccess reaches a BMC that has no BMC object.
type BMCAccess struct {
	// Protocol says how to talk to the BMC.
	Protocol Protocol `json:"protocol"`
	// Address is the BMC's IP address or host name.
	Address string `json:"address"`
	// BMCSecretRef names the BMCSecret with the credentials.
	BMCSecretRef Reference `json:"bmcSecretRef"`
}

// Power is a desired power state.
type Power string

// The desired power states.
const (
	PowerOn  Power = "On"
	PowerOff Power = "Off"
)

// PowerState is a power state as a BMC reports it.
type PowerState string

// The reported power states.
const (
	PowerStateOn          PowerState = "On"
	PowerStateOff         PowerState = "Off"
	PowerStatePaused      PowerState = "Paused"
	PowerStatePoweringOn  PowerState = "PoweringOn"
	PowerStatePoweringOff PowerState = "PoweringOff"
	PowerStateUnknown     PowerState = "Unknown"
)
