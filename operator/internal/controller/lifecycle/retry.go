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

func (r *Run) lastAttempt(ctx context.Context) (failure loop.Outcome, failed bool) {
	if r.Failure != nil {
		return r.Failure(ctx)
	}
	return r.LastFailure(attemptFailures...)
}

// AsksForRetry reports whether the change has the operation retry, its own or its set's.
func (s Status) AsksForRetry() bool {
	operation := v1alpha1.OperationOf(s.Object)
	return operation == v1alpha1.OperationRetry || operation == v1alpha1.OperationRetryPropagated
}

// retryIfAsked returns the last failure while it stands.
func (r *Run) retryIfAsked(ctx context.Context) (loop.Outcome, error) {
	asked := r.AsksForRetry()
	if last, failed := r.lastAttempt(ctx); failed {
		if !asked && !WillRetry(r.Object, *r.FailedAttempts, r.RetryPolicy, r.Retries) {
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
