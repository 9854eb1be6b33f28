package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Server is a host that the operator discovers, hands to claims and powers.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=srv,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.status.powerState`
// +kubebuilder:selectablefield:JSONPath=`.spec.systemUUID`
// +kubebuilder:selectablefield:JSONPath=`.spec.bmcRef.name`
// +kubebuilder:selectablefield:JSONPath=`.spec.serverClaimRef.name`
// +kubebuilder:selectablefield:JSONPath=`.spec.serverClaimRef.namespace`
// +kubebuilder:printcolumn:name="Model",type=string,JSONPath=`.status.model`
// +kubebuilder:printcolumn:name="UUID",type=string,JSONPath=`.spec.systemUUID`,priority=1
// +kubebuilder:printcolumn:name="Claim",type=string,JSONPath=`.spec.serverClaimRef.name`
// +kubebuilder:printcolumn:name="Power",type=string,JSONPath=`.status.powerState`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Server struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ServerSpec `json:"spec"`
	// +optional
	Status ServerStatus `json:"status,omitzero"`
}

// ServerList is a list of Server objects.
//
// +kubebuilder:object:root=true
type ServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Server `json:"items"`
}

// ServerSpec identifies a host and says how it may be used. If both bmcRef and bmc are set, bmcRef wins.
type ServerSpec struct {
	// SystemUUID is the UUID of the Redfish system.
	SystemUUID string `json:"systemUUID"`
	// SystemURI is the URI of the Redfish system. If empty, it is found by the UUID.
	// +optional
	SystemURI string `json:"systemURI,omitempty"`
	// BMCRef names the BMC of the host.
	// +optional
	BMCRef *Reference `json:"bmcRef,omitempty"`
	// BMC reaches a BMC that has no BMC object.
	// +optional
	BMC *BMCAccess `json:"bmc,omitempty"`
	// Power is the power state that the operator is aiming for. The operator writes it.
	// +optional
	Power Power `json:"power,omitempty"`
	// IndicatorLED is the desired state of the locator light: Lit, Blinking, Off or Unknown.
	// +optional
	IndicatorLED string `json:"indicatorLED,omitempty"`
	// ReclaimPolicy says what follows a deleted claim: Recycle makes the server Available, Retain leaves it Released.
	// +kubebuilder:default=Recycle
	// +optional
	ReclaimPolicy ReclaimPolicy `json:"reclaimPolicy,omitempty"`
	// Unclaimable blocks new bindings.
	// +kubebuilder:default=false
	// +optional
	Unclaimable bool `json:"unclaimable,omitempty"`
	// Taints keep away the claims that do not tolerate them.
	// +optional
	Taints []Taint `json:"taints,omitempty"`
	// BootOrder lists boot devices, tried in ascending priority.
	// +optional
	BootOrder []BootOrder `json:"bootOrder,omitempty"`
	// ServerClaimRef names the claim that holds the server. Removing it releases the server.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="serverClaimRef can be removed, but not changed"
	// +optional
	ServerClaimRef *NamespacedReference `json:"serverClaimRef,omitempty"`
	// ServerMaintenanceRef names the maintenance that holds the server. The operator writes it.
	// +optional
	ServerMaintenanceRef *NamespacedReference `json:"serverMaintenanceRef,omitempty"`
	// BootConfigurationRef names the boot configuration in force. The operator writes it.
	// +optional
	BootConfigurationRef *NamespacedReference `json:"bootConfigurationRef,omitempty"`
	// MaintenanceBootConfigurationRef names the boot configuration of a maintenance. The operator writes it.
	// +optional
	MaintenanceBootConfigurationRef *NamespacedReference `json:"maintenanceBootConfigurationRef,omitempty"`
	// BIOSSettingsRef names the BIOSSettings in force. The operator writes it.
	// +optional
	BIOSSettingsRef *Reference `json:"biosSettingsRef,omitempty"`
}

// ReclaimPolicy says what becomes of a Server whose claim is deleted.
//
// +kubebuilder:validation:Enum=Recycle;Retain
type ReclaimPolicy string

// The reclaim policies.
const (
	ReclaimRecycle ReclaimPolicy = "Recycle"
	ReclaimRetain  ReclaimPolicy = "Retain"
)

// TaintEffect is what a taint does. Evict is accepted and does nothing.
//
// +kubebuilder:validation:Enum=NoBind;Evict
type TaintEffect string

// The taint effects.
const (
	TaintNoBind TaintEffect = "NoBind"
	TaintEvict  TaintEffect = "Evict"
)

// Taint marks a Server as fit only for claims that tolerate it.
type Taint struct {
	// Key names the taint.
	Key string `json:"key"`
	// Value qualifies the key.
	// +optional
	Value string `json:"value,omitempty"`
	// Effect is NoBind or Evict.
	// +kubebuilder:default=NoBind
	// +optional
	Effect TaintEffect `json:"effect,omitempty"`
}

// BootOrder is one boot device.
type BootOrder struct {
	// Name labels the entry.
	Name string `json:"name"`
	// Priority orders the entries, lowest first.
	Priority int `json:"priority"`
	// Device is the BMC's name for the device.
	Device string `json:"device"`
}

// ServerState is a stage in the life of a Server.
type ServerState string

// The states of a Server.
const (
	ServerStateInitial     ServerState = "Initial"
	ServerStateDiscovery   ServerState = "Discovery"
	ServerStateAvailable   ServerState = "Available"
	ServerStateReserved    ServerState = "Reserved"
	ServerStateReleased    ServerState = "Released"
	ServerStateMaintenance ServerState = "Maintenance"
	ServerStateParked      ServerState = "Parked"
	ServerStateError       ServerState = "Error"
)

// ServerStatus is the stage and the inventory of a host.
type ServerStatus struct {
	// State is the stage in the server's life.
	// +optional
	State ServerState `json:"state,omitempty"`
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
	// SKU is the maker's stock number.
	// +optional
	SKU string `json:"sku,omitempty"`
	// IndicatorLED is the reported state of the locator light.
	// +optional
	IndicatorLED string `json:"indicatorLED,omitempty"`
	// TotalSystemMemory is the installed memory.
	// +optional
	TotalSystemMemory *resource.Quantity `json:"totalSystemMemory,omitempty"`
	// Processors lists the installed processors.
	// +optional
	Processors []Processor `json:"processors,omitempty"`
	// Storages lists the storage subsystems.
	// +optional
	Storages []Storage `json:"storages,omitempty"`
	// NetworkInterfaces lists the interfaces that the host reported in discovery.
	// +optional
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
