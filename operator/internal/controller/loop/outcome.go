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

// Result says how a pass, or one step of it, ended. The zero Result goes only with an error.
type Result int

const (
	// Continuing means that a step is done, and the pass goes on. No pass ends with it.
	Continuing Result = iota + 1
	// Succeeded means that the object is as its spec asks.
	Succeeded
	// Waiting means that an event will announce the change that the object waits for.
	Waiting
	// Polling asks for the next pass soon, because no event will announce the change.
	Polling
	// Deleting writes no status, since the object may be gone.
	Deleting
	// Postponed writes no status, since it would be out of date in a moment. The next pass comes soon.
	Postponed
)

// Outcome is where one pass over an object ended. It becomes the Ready condition.
type Outcome struct {
	Result          Result
	Reason, Message string
	// Routine marks a step of enrolment that went as usual. See [Pace.Quiet].
	Routine bool
	// Then runs once the status is stored.
	Then func(context.Context) error
}

// EndsPass reports whether the caller of a step is to return the outcome.
func (o Outcome) EndsPass() bool { return o.Result != Continuing }

// IsReady reports whether the outcome makes the Ready condition true.
func (o Outcome) IsReady() bool { return o.Result == Succeeded }

// WithError is the outcome of a pass that has a status to store although a part of it failed.
// An error that describes the world replaces the outcome. Any other fails the pass once the status is stored.
func (o Outcome) WithError(err error) Outcome {
	if explained, ok := explain(err); ok {
		return explained
	}
	if err != nil {
		o.Then = func(context.Context) error { return err }
	}
	return o
}

// Continue is the outcome of a step that leaves the next to run.
func Continue() Outcome { return Outcome{Result: Continuing} }

// Ready is the outcome for an object that is as its spec asks.
func Ready(reason, format string, args ...any) Outcome {
	return Outcome{Result: Succeeded, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Wait is the outcome for an object that waits for another object to change.
func Wait(reason, format string, args ...any) Outcome {
	return Outcome{Result: Waiting, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Poll is the outcome for an object that waits for hardware.
func Poll(reason, format string, args ...any) Outcome {
	return Outcome{Result: Polling, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Postpone is the outcome for a young object whose first status is not worth a write yet. See [Pace.IsYoung].
func Postpone() Outcome { return Outcome{Result: Postponed} }

// Deleted is the outcome for an object that is being deleted, and holds its deletion up no longer.
func Deleted() Outcome { return Outcome{Result: Deleting} }

// DeletedLeaving is [Deleted] for an object that could not clean up. The message becomes a warning event.
func DeletedLeaving(format string, args ...any) Outcome {
	return Outcome{Result: Deleting, Reason: v1alpha1.ReasonLeftBehind, Message: fmt.Sprintf(format, args...)}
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

// IsOutOfReach tells a BMC that fails, or that the objects no longer lead to, from a failure on the operator's side.
func IsOutOfReach(err error) bool {
	_, explained := explain(err)
	return explained
}
