package v1alpha1

// Annotations of an UnmanagedServer that go with its gate, [MaintenanceReadyAnnotation].
const (
	// GateExpiresAnnotation is the time, in RFC 3339, after which an open gate admits nothing. The operator then
	// closes the gate, and removes this too. A value that is no such time counts as past.
	GateExpiresAnnotation = Group + "/gate-expires"
	// GateRunAnnotation is set by `kubectl metal gate` while it has work on the host. It says which run that is,
	// and what the next run must finish if this one does not.
	GateRunAnnotation = Group + "/gate-run"
	// IronicNodeAnnotation is the name or UUID of the host's node in Ironic, for `kubectl metal gate --ironic`.
	IronicNodeAnnotation = Group + "/ironic-node"
)
