package lifecycle

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// longestMessage bounds a message that lists what a user wrote or a BMC said.
const longestMessage = 2000

// Status points at the fields that the status of every change has.
type Status struct {
	Object             Object
	State              *v1alpha1.SettingsState
	FailedAttempts     *int32
	ObservedGeneration *int64
	// Done is the state, and the reason, of a change that is in force, if that is not Applied.
	Done v1alpha1.SettingsState
	// ForgetProgress clears what else the kind records of an attempt.
	ForgetProgress func()
}

// ObserveGeneration starts afresh if the spec has changed.
func (s Status) ObserveGeneration() {
	if generation := s.Object.GetGeneration(); *s.ObservedGeneration != generation && s.Object.GetDeletionTimestamp() == nil {
		*s.ObservedGeneration, *s.FailedAttempts = generation, 0
		s.restart()
	}
}

func (s Status) restart() {
	*s.State = v1alpha1.SettingsPending
	s.ForgetProgress()
}

// Pending is the outcome of a change that cannot begin.
func (s Status) Pending(reason, format string, args ...any) loop.Outcome {
	return s.wait(v1alpha1.SettingsPending, reason, fmt.Sprintf(format, args...))
}

// InProgress marks the change as begun, and returns the outcome.
func (s Status) InProgress(outcome loop.Outcome) loop.Outcome {
	*s.State = v1alpha1.SettingsInProgress
	return outcome
}

// Fail is the outcome of a failure that is judged anew in each pass.
func (s Status) Fail(reason, format string, args ...any) loop.Outcome {
	return s.wait(v1alpha1.SettingsFailed, reason, fmt.Sprintf(format, args...))
}

// FailAttempt is the outcome of a failure that another attempt might not meet.
func (s Status) FailAttempt(reason, format string, args ...any) loop.Outcome {
	*s.FailedAttempts++
	return s.Fail(reason, format, args...)
}

func (s Status) wait(state v1alpha1.SettingsState, reason, message string) loop.Outcome {
	*s.State = state
	return loop.Wait(reason, "%.*s", longestMessage, message)
}

// LastFailure returns the stored outcome of a change that is Failed for one of these reasons.
func (s Status) LastFailure(reasons ...string) (failure loop.Outcome, found bool) {
	ready := meta.FindStatusCondition(*s.Object.ConditionList(), v1alpha1.ConditionReady)
	if *s.State != v1alpha1.SettingsFailed || ready == nil || !slices.Contains(reasons, ready.Reason) {
		return failure, false
	}
	return loop.Wait(ready.Reason, "%s", ready.Message), true
}
