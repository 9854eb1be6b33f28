package v1alpha1

// WatchFilterLabel assigns an object to the instance started with the same
// --watch-filter. Objects without it belong to the instance that has no filter.
const WatchFilterLabel = Group + "/watch-filter"

// Annotations that users and other systems set.
const (
	// ScopeAnnotation assigns an object to the instance with the same SCOPE_ANNOTATION, where annotation scoping is on.
	ScopeAnnotation = Group + "/scope"
	// MaintenanceReadyAnnotation is the gate of an UnmanagedServer, open only while it is exactly "true".
	MaintenanceReadyAnnotation = Group + "/maintenance-ready"
	// MovingAnnotation is on a BMC and its hosts while `kubectl metal move` is at work. No instance acts on them meanwhile.
	MovingAnnotation = Group + "/moving"
	// DrainAnnotation asks an object's owner to end its work on it, so that it can change hands. Each request has a value of its own.
	DrainAnnotation = Group + "/drain"
	// OperationAnnotation asks for an operation, such as a restart.
	OperationAnnotation = Group + "/operation"
)

// Labels of a ServerClaim whose Server is wanted for maintenance.
const (
	// MaintenanceNeededLabel is set to "true" by the operator, on a claim whose Server is wanted for maintenance.
	MaintenanceNeededLabel = Group + "/maintenance-needed"
	// MaintenanceApprovedLabel, with any value, is the consent of that claim's owner.
	MaintenanceApprovedLabel = Group + "/maintenance-approved"
)

// Annotations that the operator sets.
const (
	// TypeAnnotation is "Internal" on a discovery boot configuration.
	TypeAnnotation = Group + "/type"
	// DefaultOSImageAnnotation is "true" on a boot configuration that uses --probe-os-image.
	DefaultOSImageAnnotation = Group + "/is-default-os-image"
	// UnmanagedSystemsAnnotation, on a BMC, lists the URIs of systems that an UnmanagedServer
	// has stood for, separated by commas. They get no Server until someone removes them from it.
	UnmanagedSystemsAnnotation = Group + "/unmanaged-systems"
	// ServerNamesAnnotation, on a BMC, has UUID=NAME for each Server that the BMC did not name itself, separated by commas.
	// A Server that is missing comes back under that name, so one that is merely out of scope gets no double.
	ServerNamesAnnotation = Group + "/server-names"
	// ParkedAnnotation is "true" on a Server that is parked.
	ParkedAnnotation = Group + "/parked"
	// PreParkStateAnnotation, on a parked Server, is the state that it had before, and returns to.
	PreParkStateAnnotation = Group + "/pre-park-state"
	// UnmanagedByAnnotation, on a Server, names an UnmanagedServer that has stood for the same
	// system. The Server is left alone until someone removes it.
	UnmanagedByAnnotation = Group + "/unmanaged-by"
	// ClaimDeletedAnnotation, on a Server, names the claim (namespace/name) that gave it up.
	// Only this proves a deletion: a claim that cannot be found may merely be out of scope.
	ClaimDeletedAnnotation = Group + "/claim-deleted"
	// GateOpeningAnnotation, on an UnmanagedServer, identifies the opening of the gate, and the
	// object whose turn it is. It is removed together with the gate's annotation.
	GateOpeningAnnotation = Group + "/gate-opening"
	// DrainedAnnotation acknowledges a request to drain, and repeats its value. If the object holds
	// a BMC's address, the owner has also logged out. No instance acts on the object until the request is removed.
	DrainedAnnotation = Group + "/drained"
	// RebootAnnotation, on a ServerMaintenance, names the reboot for which serverPower is Off. Once the host
	// is off, the Server's controller sets serverPower to On, and removes it.
	RebootAnnotation = Group + "/reboot"
	// RebootedAnnotation, on a ServerMaintenance, names the last reboot for which the host was off.
	RebootedAnnotation = Group + "/rebooted"
)

// Finalizers.
const (
	ServerFinalizer            = Group + "/server"
	ServerClaimFinalizer       = Group + "/serverclaim"
	ServerMaintenanceFinalizer = Group + "/servermaintenance"
	BIOSSettingsFinalizer      = Group + "/biossettings"
	BMCSettingsFinalizer       = Group + "/bmcsettings"
	// BMCFinalizer is on a BMC while it has event subscriptions.
	BMCFinalizer = Group + "/bmc"
	// InUseFinalizer is on a BMC, and on its BMCSecret and Endpoint, while a BMCUser needs them to remove its account.
	InUseFinalizer = Group + "/in-use"
	// EndpointFinalizer and BIOSSettingsSetFinalizer are only ever removed; metal-operator leaves them behind.
	EndpointFinalizer        = Group + "/endpoint"
	BIOSSettingsSetFinalizer = Group + "/biossettingsset"
	BMCUserFinalizer         = Group + "/bmcuser"
	// So are those of the other sets.
	BIOSVersionSetFinalizer = Group + "/biosversionset"
	BMCVersionSetFinalizer  = Group + "/bmcversionset"
	BMCSettingsSetFinalizer = Group + "/bmcsettingsset"
)

// Keys of a BMCSecret.
const (
	UsernameKey = "username"
	PasswordKey = "password"
)
