package lifecycle

import (
	"context"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// attemptFailures stay until someone, or the retry budget, asks for another attempt.
var attemptFailures = []string{
	v1alpha1.ReasonSettingsRefused, v1alpha1.ReasonSettingsTimedOut, v1alpha1.ReasonUnknownPendingSettingState, v1alpha1.ReasonOutcomeUnknown,
}

// retryIfAsked returns the last failure while it stands. No budget repeats a request whose outcome is unknown.
func (r *Run) retryIfAsked(ctx context.Context) (loop.Outcome, error) {
	operation := v1alpha1.OperationOf(r.Object)
	asked := operation == v1alpha1.OperationRetry || operation == v1alpha1.OperationRetryPropagated
	budget := int32(r.Retries)
	if r.RetryPolicy != nil && r.RetryPolicy.MaxAttempts != nil {
		budget = *r.RetryPolicy.MaxAttempts
	}
	if last, failed := r.LastFailure(attemptFailures...); failed {
		if !asked && (*r.FailedAttempts > budget || last.Reason == v1alpha1.ReasonOutcomeUnknown) {
			return last, nil
		}
		r.restart()
	}
	if !asked {
		return loop.Continue(), nil
	}
	// The status goes first, or a crash in between would swallow the request.
	if err := r.Client.UpdateStatus(ctx, r.Object); err != nil {
		return loop.Outcome{}, err
	}
	return loop.Continue(), r.Client.Patch(ctx, r.Object, func() { delete(r.Object.GetAnnotations(), v1alpha1.OperationAnnotation) })
}
