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
	ready := meta.FindStatusCondition(*change.ConditionList(), v1alpha1.ConditionReady)
	return ready != nil && failedAttempts <= budget &&
		ready.Reason != v1alpha1.ReasonOutcomeUnknown && slices.Contains(attemptFailures, ready.Reason)
}
