package biossettings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// withdrawalPatience is how long a deletion tries to take values back from a BMC that fails.
const withdrawalPatience = 10 * time.Second

// recordStaged stores that values are the settings' own, before they are sent.
func (j *job) recordStaged(ctx context.Context, c *scope.Client, values bmc.Values) error {
	status := &j.settings.Status
	staged := map[string]string{}
	maps.Copy(staged, status.Staged)
	for name, value := range values {
		staged[name] = fmt.Sprint(value)
	}
	if maps.Equal(staged, status.Staged) {
		return nil
	}
	status.Staged = staged
	return c.UpdateStatus(ctx, j.settings)
}

func (j *job) isOwn(name string, pending any) bool {
	sent, found := j.settings.Status.Staged[name]
	return found && sent == fmt.Sprint(pending)
}

func anySets(steps []step, name string) bool {
	return slices.ContainsFunc(steps, func(s step) bool { return s.values[name] != nil })
}

// foreignValues returns the pending values that the settings neither staged nor set.
func (j *job) foreignValues() bmc.Values {
	foreign := maps.Clone(j.state.Pending)
	maps.DeleteFunc(foreign, func(name string, value any) bool { return j.isOwn(name, value) || anySets(j.steps, name) })
	return foreign
}

// takeBack returns the current value of each attribute that the settings staged, and that none of these steps sets.
func (j *job) takeBack(steps []step) bmc.Values {
	current := bmc.Values{}
	for name, value := range j.state.Pending {
		if j.isOwn(name, value) && !anySets(steps, name) {
			current[name] = j.state.Current[name]
		}
	}
	return current
}

// forgetSpent drops from the record what the BIOS, as last read, does not have pending.
func (j *job) forgetSpent() {
	maps.DeleteFunc(j.settings.Status.Staged, func(name, _ string) bool {
		value, pending := j.state.Pending[name]
		return !pending || !j.isOwn(name, value)
	})
}

// writeUnwanted takes values back. A BMC may refuse that once it has scheduled them; a reboot that is due anyway then applies them.
func (m *managedJob) writeUnwanted(ctx context.Context) (loop.Outcome, error) {
	m.triedTakingBack = true
	failedBefore := m.settings.Status.FailedAttempts
	refusal, err := m.withdraw(ctx, m.unwanted)
	if err != nil || !refusal.EndsPass() || !m.findNext() {
		return refusal, err
	}
	m.settings.Status.FailedAttempts = failedBefore
	return m.status.InProgress(loop.Continue()), nil
}

func (m *managedJob) withdraw(ctx context.Context, current bmc.Values) (loop.Outcome, error) {
	return m.write(ctx, "taking back what was staged", current)
}

// Abandon implements [lifecycle.Change].
func (m *managedJob) Abandon(ctx context.Context) (left string, err error) {
	if m.settings.Status.State == v1alpha1.SettingsApplied || len(m.settings.Status.Staged) == 0 {
		return "", nil
	}
	why, err := m.withdrawAll(ctx)
	if failure, ok := errors.AsType[*bmc.Error](err); ok && !failure.Refused() && m.clock.Since(m.settings.DeletionTimestamp.Time) < withdrawalPatience {
		return "", err
	}
	if loop.IsOutOfReach(err) {
		why, err = err.Error(), nil
	}
	if why == "" {
		return "", err
	}
	return "values may still be staged for the host's next boot: " + why, nil
}

// withdrawAll returns why it could not take everything back, or nothing.
func (m *managedJob) withdrawAll(ctx context.Context) (why string, err error) {
	if m.server.UID == "" {
		return "the Server is not found", nil
	}
	if err := m.readOnce(ctx); err != nil {
		return "", err
	}
	current := m.takeBack(nil)
	if len(current) == 0 {
		return "", nil
	}
	refusal, err := m.withdraw(ctx, current)
	return refusal.Message, err
}
