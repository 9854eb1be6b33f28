package lifecycle

import (
	"cmp"
	"context"
	"errors"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// Due is what a change needs next.
type Due int

const (
	// Nothing means that the hardware has the whole change in force.
	Nothing Due = iota
	// Write means that something must be sent.
	Write
	// Activate means that what was sent is not in force yet.
	Activate
)

// Job is how a kind compares, writes and activates. What is due follows from what the hardware holds,
// not from the status, so a write whose reply was lost is not repeated.
type Job interface {
	// Compare says what is due, or ends the pass. It changes no hardware.
	Compare(context.Context) (Due, loop.Outcome, error)
	// Write sends what is due, and reads it back. It continues only if Compare will then say something else.
	Write(context.Context) (loop.Outcome, error)
	// Activate asks for the reboot or restart that brings what was written into force.
	Activate(context.Context) (loop.Outcome, error)
	// Applied is the message of a change that is in force.
	Applied() string
}

// Window continues once the hardware may be changed: its Servers are in maintenance, or its gate is open.
type Window func(context.Context, Due) (loop.Outcome, error)

// Converge takes a job's steps until one must wait. It is all of the lifecycle that an unmanaged host gets.
func Converge(ctx context.Context, status Status, job Job, window Window) (loop.Outcome, error) {
	for {
		due, outcome, err := job.Compare(ctx)
		if outcome.EndsPass() || err != nil {
			return outcome, err
		}
		if due == Nothing {
			*status.State = cmp.Or(status.Done, v1alpha1.SettingsApplied)
			return loop.Ready(string(*status.State), "%s", job.Applied()), nil
		}
		if outcome, err := window(ctx, due); outcome.EndsPass() || err != nil {
			return outcome, err
		}
		if due == Activate {
			return job.Activate(ctx)
		}
		if outcome, err := job.Write(ctx); outcome.EndsPass() || err != nil {
			return outcome, err
		}
	}
}

// Sent is the outcome of a request for some part of a change. A refusal fails the attempt, and any other error may pass.
func (s Status) Sent(part string, err error) (loop.Outcome, error) {
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() {
		return s.FailAttempt(v1alpha1.ReasonSettingsRefused, "%s: %s", part, failure.Message), nil
	}
	return loop.Continue(), err
}
