package loop

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// attemptFailures stay until someone, or the retry budget, asks for another attempt. Other failures are judged anew in each pass.
var attemptFailures = []string{
	v1alpha1.ReasonSettingsRefused, v1alpha1.ReasonSettingsTimedOut, v1alpha1.ReasonUnknownPendingSettingState, v1alpha1.ReasonOutcomeUnknown,
}

// LastFailure returns the stored outcome of settings that are Failed, and else the zero Outcome.
func LastFailure(state v1alpha1.SettingsState, conditions []metav1.Condition) Outcome {
	ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady)
	if state != v1alpha1.SettingsFailed || ready == nil {
		return Outcome{}
	}
	return Wait(ready.Reason, "%s", ready.Message)
}

// Attempts decides whether failed settings of either kind are tried again.
type Attempts struct {
	// Last is from [LastFailure].
	Last   Outcome
	Failed int32
	Policy *v1alpha1.RetryPolicy
	// Default is the number of retries without a policy.
	Default int
	// Restart makes the status ready for another attempt.
	Restart func()
}

// RetryIfAsked returns the last failure while it stands. No budget repeats a request whose outcome is unknown.
func (a Attempts) RetryIfAsked(ctx context.Context, c *scope.Client, settings client.Object) (Outcome, error) {
	operation := v1alpha1.OperationOf(settings)
	asked := operation == v1alpha1.OperationRetry || operation == v1alpha1.OperationRetryPropagated
	budget := int32(a.Default)
	if a.Policy != nil && a.Policy.MaxAttempts != nil {
		budget = *a.Policy.MaxAttempts
	}
	if slices.Contains(attemptFailures, a.Last.Reason) {
		if !asked && (a.Failed > budget || a.Last.Reason == v1alpha1.ReasonOutcomeUnknown) {
			return a.Last, nil
		}
		a.Restart()
	}
	if !asked {
		return Continue(), nil
	}
	// The status goes first, or a crash in between would swallow the request.
	if err := c.UpdateStatus(ctx, settings); err != nil {
		return Outcome{}, err
	}
	return Continue(), c.Patch(ctx, settings, func() { delete(settings.GetAnnotations(), v1alpha1.OperationAnnotation) })
}
