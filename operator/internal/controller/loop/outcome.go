package loop

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Outcome is where one pass over an object ended. It becomes the Ready condition.
// The zero Outcome writes no status, as for an object that is being deleted.
type Outcome struct {
	Ready           bool
	Reason, Message string
	// Poll asks for the next pass soon, because no event will announce the change.
	Poll bool
	// Then runs once the status is stored.
	Then func(context.Context) error
}

// Ready is the outcome for an object that is as its spec asks.
func Ready(reason, format string, args ...any) Outcome {
	return Outcome{Ready: true, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Wait is the outcome for an object that waits for another object to change.
func Wait(reason, format string, args ...any) Outcome {
	return Outcome{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Poll is the outcome for an object that waits for hardware.
func Poll(reason, format string, args ...any) Outcome {
	return Outcome{Reason: reason, Message: fmt.Sprintf(format, args...), Poll: true}
}

// explain turns the errors that describe the world, rather than a fault of the operator, into outcomes.
func explain(err error) (Outcome, bool) {
	if obstacle, ok := errors.AsType[*access.Obstacle](err); ok {
		return Wait(obstacle.Reason, "%s", obstacle.Message), true
	}
	if failure, ok := errors.AsType[*bmc.Error](err); ok {
		return Poll(reasonForStatus(failure.Status), "%s", failure.Message), true
	}
	switch {
	case apierrors.IsNotFound(err):
		return Wait(v1alpha1.ReasonNotFound, "%s", err), true
	case errors.Is(err, scope.ErrNameTaken):
		return Wait(v1alpha1.ReasonConflict, "%s", err), true
	case errors.Is(err, scope.ErrOutOfScope):
		return Wait(v1alpha1.ReasonOutOfScope, "%s", err), true
	}
	return Outcome{}, false
}

func reasonForStatus(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return v1alpha1.ReasonAuthenticationFailed
	case http.StatusInternalServerError:
		return v1alpha1.ReasonInternalServerError
	case 0, http.StatusServiceUnavailable:
		return v1alpha1.ReasonConnectionFailed
	default:
		return v1alpha1.ReasonUnknownError
	}
}
