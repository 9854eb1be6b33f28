package lifecycle

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// WillRetry reports whether a Failed change gets another attempt with nobody asking for it.
// Retries is the budget of one that has no policy.
func WillRetry(change Object, failedAttempts int32, policy *v1alpha1.RetryPolicy, retries int) bool {
	budget := int32(retries)
	if policy != nil && policy.MaxAttempts != nil {
		budget = *policy.MaxAttempts
	}
	return failedAttempts <= budget && isRepeatable(change)
}

// isRepeatable reports whether a budget may pay for another attempt. None repeats a request whose outcome is unknown.
func isRepeatable(change Object) bool {
	if meta.IsStatusConditionTrue(*change.ConditionList(), v1alpha1.ConditionAttemptFailed) {
		return !IsFinal(waiterOf(change).flash)
	}
	reason := reasonOf(change)
	return reason != v1alpha1.ReasonOutcomeUnknown && slices.Contains(attemptFailures, reason)
}

// IsFinal reports whether only a person can call for another attempt after a failed flash.
// The BMC may have taken the image, or it has, and the image is the wrong one.
func IsFinal(flash *v1alpha1.Flash) bool {
	return flash != nil && flash.Failure != v1alpha1.ReasonUpgradeTaskFailed && flash.Failure != v1alpha1.ReasonUpgradeIssueFailed
}
