package bmcsettings

import (
	"context"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// outstanding skips write-only values, such as passwords, that were already sent: they cannot be compared.
// It forgets what was sent and is no longer wanted.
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

// Write implements [lifecycle.Job].
func (j *job) Write(ctx context.Context) (loop.Outcome, error) {
	for _, batch := range bmc.Batches(unstaged(j.changes)) {
		if refusal, err := j.status.Sent(keysOf(batch), j.writeBatch(ctx, batch)); refusal.EndsPass() || err != nil {
			return refusal, err
		}
	}
	comparison, err := j.hardware.Compare(ctx, j.wanted)
	if err != nil {
		return loop.Outcome{}, err
	}
	j.changes = j.outstanding(comparison.Changes)
	if dropped := unstaged(j.changes); len(dropped) > 0 {
		return j.status.FailAttempt(v1alpha1.ReasonSettingsRefused, "the BMC accepted the request, but did not keep: %s", keysOf(dropped)), nil
	}
	if len(j.changes) > 0 || j.settings.Status.AwaitsRestartAfter != "" {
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
	if bmc.HasStatus(err, 0) && !bmc.IsUnsent(err) || errors.Is(err, bmc.ErrClosed) {
		return err
	}
	meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionChangesIssued)
	if err != nil {
		status.AwaitsRestartAfter = awaitedBefore
		// The loop stores no status that is as it was before the pass, so the intent would outlast a second, equal failure.
		return errors.Join(err, j.Client.UpdateStatus(ctx, j.settings))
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

func keysOf(changes []bmc.Change) string {
	var keys []string
	for _, change := range changes {
		keys = append(keys, change.Key)
	}
	return strings.Join(keys, ", ")
}
