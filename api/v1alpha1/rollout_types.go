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
