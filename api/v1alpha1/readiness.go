package v1alpha1

// ReadinessPrefix begins the names of what readiness rules put on objects.
const ReadinessPrefix = "readiness." + Group + "/"

const (
	// ServerReadinessRuleFinalizer keeps a rule until its taint is off every Server.
	ServerReadinessRuleFinalizer = ReadinessPrefix + "cleanup-taints"
	// BootstrapCompletedAnnotationPrefix, with a BootstrapOnly rule's name after it, is "true" on a Server that has met the rule.
	BootstrapCompletedAnnotationPrefix = ReadinessPrefix + "bootstrap-completed-"
	// RuleTaintsAnnotation, on a Server, is a JSON object with the taint that each rule keeps there, by the rule's name.
	// Any other taint is the user's.
	RuleTaintsAnnotation = ReadinessPrefix + "taints"
	// TaintsRecordedAnnotation is "true" on a rule whose taints are all in a [RuleTaintsAnnotation].
	// A rule that has its finalizer without it comes from metal-operator, which records none.
	TaintsRecordedAnnotation = ReadinessPrefix + "taints-recorded"
)

// ReasonEnforced is that of a ServerReadinessRule whose Servers are tainted as it says.
const ReasonEnforced = "Enforced"
