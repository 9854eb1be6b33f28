package v1alpha1

// Rollout limits how fast a set changes its targets.
type Rollout struct {
	// MaxInProgress is how many children may be started and not finished at once. Without it, there is no limit.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxInProgress *int32 `json:"maxInProgress,omitempty"`
	// MaxFailed is how many children may be Failed. With more, no further child starts. Without it, there is no limit.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxFailed *int32 `json:"maxFailed,omitempty"`
	// Paused starts no further child. Those that have started go on.
	// +optional
	Paused bool `json:"paused,omitempty"`
}

// RolloutStatus says how far a rollout has come.
type RolloutStatus struct {
	// InProgress names the children that the set has started under maxInProgress, and that have not finished.
	// Each is stored here before its start.
	// +optional
	InProgress []string `json:"inProgress,omitempty"`
	// Waiting counts the children that wait for their turn: to be created, for the template or for a retry.
	// +optional
	Waiting int32 `json:"waiting"`
	// Failed names the children that count against maxFailed, up to 100.
	// +optional
	Failed []string `json:"failed,omitempty"`
}

// RetryQueuedAnnotation is "true" on a Failed child whose retry waits for its turn in a rollout.
const RetryQueuedAnnotation = Group + "/retry-queued"

// Reasons of a set whose rollout starts no further child.
const (
	// ReasonRolloutHalted means that more than maxFailed children are Failed.
	ReasonRolloutHalted = "RolloutHalted"
	ReasonRolloutPaused = "RolloutPaused"
)
