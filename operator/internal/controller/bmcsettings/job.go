package bmcsettings

import (
	"context"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// job is one pass of settings over their BMC. What to write follows from what the BMC
// holds now, so a write whose reply was lost is not repeated.
type job struct {
	*Controller
	settings *v1alpha1.BMCSettings
	bmc      *v1alpha1.BMC

	hardware bmc.Settings
	// wanted has the settings with their variables expanded.
	wanted map[string]string
}

func (j *job) run(ctx context.Context) (loop.Outcome, error) {
	variables, err := resolve(ctx, j.Client.Reader, j.settings)
	if err != nil {
		return loop.Outcome{}, err
	}
	j.wanted = variables.expandSettings(j.settings.Spec.Settings)
	// Sent as it is, a mistyped variable could become a password.
	if len(variables.unknown) > 0 {
		return j.fail(v1alpha1.ReasonSettingsValidationFailed, slices.Min(variables.unknown)+" names no variable; for that text itself, double the $"), nil
	}
	outcome, err := j.converge(ctx)
	outcome.Message = variables.redact(outcome.Message)
	if failure, ok := errors.AsType[*bmc.Error](err); ok {
		err = &bmc.Error{Status: failure.Status, Message: variables.redact(failure.Message)}
	}
	return outcome, err
}

func (j *job) converge(ctx context.Context) (outcome loop.Outcome, err error) {
	status := &j.settings.Status
	// A BMC that is not Ready may have a Server out of sight, which would get no maintenance.
	if !meta.IsStatusConditionTrue(j.bmc.Status.Conditions, v1alpha1.ConditionReady) {
		return loop.Wait(v1alpha1.ReasonWaitingForBMC, "BMC %q is not Ready; its condition says why", j.bmc.Name), nil
	}
	if j.hardware, err = j.Access.Settings(ctx, j.bmc, j.settings); err != nil {
		return outcome, err
	}
	comparison, err := j.hardware.Compare(ctx, j.wanted)
	if err != nil {
		return outcome, err
	}
	changes := j.outstanding(comparison.Changes)
	if version := comparison.FirmwareVersion; version != j.settings.Spec.Version {
		status.State = v1alpha1.SettingsPending
		return loop.Wait(v1alpha1.ReasonVersionUpdatePending, "the settings are for firmware %q, and the BMC runs %q", j.settings.Spec.Version, version), nil
	}
	if len(comparison.Problems) > 0 {
		return j.fail(v1alpha1.ReasonSettingsValidationFailed, strings.Join(comparison.Problems, "; ")), nil
	}
	if issued := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionChangesIssued); issued != nil && issued.Status == metav1.ConditionUnknown {
		return j.fail(v1alpha1.ReasonOutcomeUnknown, issued.Message), nil
	}

	toWrite := slices.DeleteFunc(slices.Clone(changes), func(change bmc.Change) bool { return change.Staged })
	if len(changes) > 0 || status.AwaitsRestartAfter != "" {
		status.State = v1alpha1.SettingsInProgress
	}
	if len(toWrite) > 0 {
		if outcome, err = j.write(ctx, toWrite); outcome.EndsPass() || err != nil {
			return outcome, err
		}
	} else if len(changes) > 0 && status.AwaitsRestartAfter == "" {
		status.AwaitsRestartAfter = lastRestart(j.bmc)
	}
	if status.AwaitsRestartAfter != "" {
		if outcome, err = j.restart(ctx); outcome.EndsPass() || err != nil {
			return outcome, err
		}
		if len(changes) > 0 {
			return j.failAttempt(v1alpha1.ReasonUnknownPendingSettingState, "the BMC has restarted, and still lacks: "+keysOf(changes)), nil
		}
	}
	status.State = v1alpha1.SettingsApplied
	return loop.Ready(v1alpha1.ReasonApplied, "the BMC has every value"), nil
}

// outstanding leaves out what cannot be read back and was sent. It forgets what was sent and is no longer wanted.
func (j *job) outstanding(changes []bmc.Change) []bmc.Change {
	var stillSent []string
	changes = slices.DeleteFunc(changes, func(change bmc.Change) bool {
		if !change.Unreadable {
			return false
		}
		digest := j.digest(change)
		sent := slices.Contains(j.settings.Status.Sent, digest)
		if sent {
			stillSent = append(stillSent, digest)
		}
		return sent && !change.Differs
	})
	if len(changes) > 0 {
		j.settings.Status.Sent = stillSent
	}
	return changes
}

// digest is slow and salted, because the value is likely to be a password.
func (j *job) digest(change bmc.Change) string {
	const rounds, size = 50_000, 16
	key, _ := pbkdf2.Key(sha256.New, j.wanted[change.Key], []byte(string(j.settings.UID)+change.Key), rounds, size) // only the size could be wrong
	return hex.EncodeToString(key)
}

// write returns no outcome once the BMC has, or has staged, every change.
func (j *job) write(ctx context.Context, changes []bmc.Change) (loop.Outcome, error) {
	if risky := slices.DeleteFunc(slices.Sorted(maps.Keys(j.wanted)), func(key string) bool { return !bmc.MayControlHost(key, j.wanted[key]) }); len(risky) > 0 {
		if unmanaged, err := j.Access.HasUnmanagedHost(ctx, j.bmc); unmanaged {
			return j.fail(v1alpha1.ReasonSettingsValidationFailed, "the BMC has an unmanaged host, which these could control: "+strings.Join(risky, ", ")), err
		}
	}
	if waiting, err := j.holdServers(ctx); waiting.EndsPass() || err != nil {
		return waiting, err
	}
	for _, batch := range bmc.Batches(changes) {
		err := j.writeBatch(ctx, batch)
		if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() {
			return j.failAttempt(v1alpha1.ReasonSettingsRefused, keysOf(batch)+": "+failure.Message), nil
		} else if err != nil {
			return loop.Outcome{}, err
		}
	}
	comparison, err := j.hardware.Compare(ctx, j.wanted)
	if err != nil {
		return loop.Outcome{}, err
	}
	left := j.outstanding(comparison.Changes)
	if dropped := slices.DeleteFunc(slices.Clone(left), func(change bmc.Change) bool { return change.Staged }); len(dropped) > 0 {
		return j.failAttempt(v1alpha1.ReasonSettingsRefused, "the BMC accepted the request, but did not keep: "+keysOf(dropped)), nil
	}
	if len(left) > 0 || j.settings.Status.AwaitsRestartAfter != "" {
		j.settings.Status.AwaitsRestartAfter = lastRestart(j.bmc)
		return loop.Poll(v1alpha1.ReasonWaitingForBMC, "the values are written, and need a restart"), nil
	}
	return loop.Continue(), nil
}

// writeBatch first stores what a crash must not forget: that a restart is due, or that a request must not be repeated.
func (j *job) writeBatch(ctx context.Context, batch []bmc.Change) error {
	status := &j.settings.Status
	awaitedBefore := status.AwaitsRestartAfter
	if slices.ContainsFunc(batch, func(change bmc.Change) bool { return change.NeedsRestart }) {
		status.AwaitsRestartAfter = lastRestart(j.bmc)
	}
	if !batch[0].Repeatable() {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: v1alpha1.ConditionChangesIssued, Status: metav1.ConditionUnknown, Reason: v1alpha1.ReasonOutcomeUnknown,
			Message: batch[0].Key + " may or may not have been carried out; the operation retry sends it again",
		})
	}
	if err := j.Client.UpdateStatus(ctx, j.settings); err != nil {
		return err
	}

	needsRestart, err := j.hardware.Write(ctx, batch)
	if bmc.HasStatus(err, 0) || errors.Is(err, bmc.ErrClosed) {
		return err
	}
	meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionChangesIssued)
	if err != nil {
		status.AwaitsRestartAfter = awaitedBefore
		return err
	}
	if needsRestart {
		status.AwaitsRestartAfter = lastRestart(j.bmc)
	}
	for _, change := range batch {
		if change.Unreadable {
			status.Sent = append(status.Sent, j.digest(change))
		}
	}
	return j.Client.UpdateStatus(ctx, j.settings)
}

func (j *job) fail(reason, message string) loop.Outcome {
	j.settings.Status.State = v1alpha1.SettingsFailed
	return loop.Wait(reason, "%.2000s", message)
}

// failAttempt is for a failure that another attempt might not meet.
func (j *job) failAttempt(reason, message string) loop.Outcome {
	j.settings.Status.FailedAttempts++
	return j.fail(reason, message)
}

func keysOf(changes []bmc.Change) string {
	var keys []string
	for _, change := range changes {
		keys = append(keys, change.Key)
	}
	return strings.Join(keys, ", ")
}
