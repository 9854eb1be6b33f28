package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BMC is a baseboard management controller. Each of its systems becomes a Server.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=metal
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.status.powerState`
// +kubebuilder:selectablefield:JSONPath=`.status.ip`
// +kubebuilder:selectablefield:JSONPath=`.status.firmwareVersion`
// +kubebuilder:selectablefield:JSONPath=`.spec.bmcSecretRef.name`
// +kubebuilder:printcolumn:name="IP",type=string,JSONPath=`.status.ip`
// +kubebuilder:printcolumn:name="Model",type=string,JSONPath=`.status.model`
// +kubebuilder:printcolumn:name="Firmware",type=string,JSONPath=`.status.firmwareVersion`,priority=1
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Filter",type=string,JSONPath=`.metadata.labels.metal\.ironcore\.dev/watch-filter`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BMC struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BMCSpec `json:"spec"`
	// +optional
	Status BMCStatus `json:"status,omitzero"`
}

// BMCList is a list of BMC objects.
//
// +kubebuilder:object:root=true
type BMCList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BMC `json:"items"`
}

// BMCSpec says how to reach a BMC.
//
// +kubebuilder:validation:XValidation:rule="has(self.access) != has(self.endpointRef)",message="exactly one of access and endpointRef is required"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.access) || has(self.access)",message="access cannot be removed once set"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.endpointRef) || has(self.endpointRef)",message="endpointRef cannot be removed once set"
type BMCSpec struct {
	// EndpointRef names the Endpoint that has the BMC's address. Prefer access.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="endpointRef is immutable"
	// +optional
	EndpointRef *Reference `json:"endpointRef,omitempty"`
	// Access is the BMC's address.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="access is immutable"
	// +optional
	Access *InlineEndpoint `json:"access,omitempty"`
	// BMCSecretRef names the BMCSecret with the credentials.
	BMCSecretRef Reference `json:"bmcSecretRef"`
	// Protocol says how to talk to the BMC.
	Protocol Protocol `json:"protocol"`
	// ConsoleProtocol says how to reach the serial console.
	// +optional
	ConsoleProtocol *ConsoleProtocol `json:"consoleProtocol,omitempty"`
	// BMCUUID selects the Redfish manager. If empty, the first is taken.
	// +optional
	BMCUUID string `json:"bmcUUID,omitempty"`
	// Hostname is the BMC's name in DNS.
	// +optional
	Hostname string `json:"hostname,omitempty"`
	// BMCSettingsRef names the BMCSettings in force. The operator writes it.
	// +optional
	BMCSettingsRef *Reference `json:"bmcSettingsRef,omitempty"`
	// ServerLifecycle is External if another system owns the hosts; the BMC then creates no Server.
	// +kubebuilder:default=Managed
	// +optional
	ServerLifecycle ServerLifecycle `json:"serverLifecycle,omitempty"`
}

// MachineIdentity tells one machine from another, which an address cannot.
type MachineIdentity struct {
	// SystemUUIDs has the UUID of each of its hosts.
	// +optional
	SystemUUIDs []string `json:"systemUUIDs,omitempty"`
	// ManagerID is the UUID and serial number of the BMC itself.
	// +optional
	ManagerID string `json:"managerID,omitempty"`
}

// InlineEndpoint is the network address of a BMC.
type InlineEndpoint struct {
	// IP is the BMC's IPv4 or IPv6 address.
	// +optional
	IP string `json:"ip,omitempty"`
	// MACAddress is the BMC's MAC address.
	// +optional
	MACAddress string `json:"macAddress,omitempty"`
}

// ConsoleProtocol says how to reach a serial console.
type ConsoleProtocol struct {
	// Name is the protocol.
	// +kubebuilder:validation:Enum=IPMI;SSH;SSHLenovo
	Name string `json:"name"`
	// Port is the console's port.
	Port int32 `json:"port"`
}

// ServerLifecycle says who owns the hosts of a BMC.
//
// +kubebuilder:validation:Enum=Managed;External
type ServerLifecycle string

// The lifecycles.
const (
	ServerLifecycleManaged  ServerLifecycle = "Managed"
	ServerLifecycleExternal ServerLifecycle = "External"
)

// BMCState mirrors the state of the Redfish manager.
type BMCState string

// The states of a BMC.
const (
	BMCStatePending BMCState = "Pending"
	BMCStateEnabled BMCState = "Enabled"
	BMCStateError   BMCState = "Error"
)

// BMCStatus is what was last read from a BMC.
type BMCStatus struct {
	// IP is the address in use.
	// +optional
	IP string `json:"ip,omitempty"`
	// MACAddress is the BMC's MAC address.
	// +optional
	MACAddress string `json:"macAddress,omitempty"`
	// Manufacturer is the maker, as the BMC reports it.
	// +optional
	Manufacturer string `json:"manufacturer,omitempty"`
	// Model is the product name.
	// +optional
	Model string `json:"model,omitempty"`
	// SerialNumber is the maker's serial number.
	// +optional
	SerialNumber string `json:"serialNumber,omitempty"`
	// SKU is the Redfish part number.
	// +optional
	SKU string `json:"sku,omitempty"`
	// FirmwareVersion is the version of the BMC's firmware.
	// +optional
	FirmwareVersion string `json:"firmwareVersion,omitempty"`
	// State is Pending, Enabled or Error.
	// +kubebuilder:default=Pending
	// +optional
	State BMCState `json:"state,omitempty"`
	// PowerState is the power state of the BMC itself.
	// +optional
	PowerState PowerState `json:"powerState,omitempty"`
	// LastResetTime is when the BMC last restarted.
	// +optional
	LastResetTime *metav1.Time `json:"lastResetTime,omitempty"`
	// MetricsReportSubscriptionLink is the URI of the subscription to metric reports.
	// +optional
	MetricsReportSubscriptionLink string `json:"metricsReportSubscriptionLink,omitempty"`
	// EventsSubscriptionLink is the URI of the subscription to alerts.
	// +optional
	EventsSubscriptionLink string `json:"eventsSubscriptionLink,omitempty"`
	// Machine is the machine that answered at first contact. Nothing is written to another.
	// +optional
	Machine *MachineIdentity `json:"machine,omitempty"`
	// Conditions holds Ready, whose reason says what the object is waiting for.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
