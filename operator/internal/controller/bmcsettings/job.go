package bmcsettings

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// job is one pass of settings over their BMC.
type job struct {
	*Controller
	settings *v1alpha1.BMCSettings
	status   lifecycle.Status
	bmc      *v1alpha1.BMC

	variables *variables
	hardware  bmc.Settings
	// wanted has the settings with their variables expanded.
	wanted map[string]string
	// changes is what the BMC lacked when it was last read.
	changes []bmc.Change
}

// Applied implements [lifecycle.Job].
func (j *job) Applied() string { return "the BMC has every value" }

// redact is for how a pass ended, since a BMC may have echoed a secret.
func (j *job) redact(outcome loop.Outcome, err error) (loop.Outcome, error) {
	if j.variables == nil {
		return outcome, err
	}
	outcome.Message = j.variables.redact(outcome.Message)
	if failure, ok := errors.AsType[*bmc.Error](err); ok {
		hidden := *failure
		hidden.Message = j.variables.redact(failure.Message)
		err = &hidden
	}
	return outcome, err
}

// Compare implements [lifecycle.Job].
func (j *job) Compare(ctx context.Context) (lifecycle.Due, loop.Outcome, error) {
	if j.settings.DeletionTimestamp != nil {
		// Only a restart holds a deletion up, and only while there is a way to the BMC.
		_, err := j.Access.Settings(ctx, j.bmc, j.settings)
		return lifecycle.Nothing, waitForRestart(), err
	}
	if j.variables == nil {
		if outcome, err := j.check(ctx); outcome.EndsPass() || err != nil {
			return lifecycle.Nothing, outcome, err
		}
	}
	status := &j.settings.Status
	if len(j.changes) > 0 {
		if outcome, err := j.yieldToFirmware(ctx); outcome.EndsPass() || err != nil {
			return lifecycle.Nothing, outcome, err
		}
	}
	if len(j.changes) > 0 || status.AwaitsRestartAfter != "" {
		status.State = v1alpha1.SettingsInProgress
	}
	if len(unstaged(j.changes)) > 0 {
		outcome, err := j.checkHostControls(ctx)
		return lifecycle.Write, outcome, err
	}
	if len(j.changes) > 0 && status.AwaitsRestartAfter == "" {
		status.AwaitsRestartAfter = lastRestart(j.bmc)
	}
	if status.AwaitsRestartAfter == "" {
		return lifecycle.Nothing, loop.Continue(), nil
	}
	return j.followRestart(ctx)
}

// check reads the variables and the BMC, and continues if the BMC can take the settings.
func (j *job) check(ctx context.Context) (outcome loop.Outcome, err error) {
	if j.variables, err = resolve(ctx, j.Client.Reader, j.settings); err != nil {
		return outcome, err
	}
	j.wanted = j.variables.expandSettings(j.settings.Spec.Settings)
	// Sent as it is, a mistyped variable could become a password.
	if unknown := j.variables.unknown; len(unknown) > 0 {
		return j.status.Fail(v1alpha1.ReasonSettingsValidationFailed, "%s names no variable; for that text itself, double the $", slices.Min(unknown)), nil
	}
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
	j.changes = j.outstanding(comparison.Changes)
	if version := comparison.FirmwareVersion; version != j.settings.Spec.Version {
		return j.status.Pending(v1alpha1.ReasonVersionUpdatePending, "the settings are for firmware %q, and the BMC runs %q", j.settings.Spec.Version, version), nil
	}
	if len(comparison.Problems) > 0 {
		return j.status.Fail(v1alpha1.ReasonSettingsValidationFailed, "%s", strings.Join(comparison.Problems, "; ")), nil
	}
	issued := meta.FindStatusCondition(j.settings.Status.Conditions, v1alpha1.ConditionChangesIssued)
	if issued != nil && issued.Status == metav1.ConditionUnknown {
		return j.status.Fail(v1alpha1.ReasonOutcomeUnknown, "%s", issued.Message), nil
	}
	return loop.Continue(), nil
}

// yieldToFirmware hands the Servers back to an update of the BMC. Each needs all of them, and could wait for the other for ever.
func (j *job) yieldToFirmware(ctx context.Context) (loop.Outcome, error) {
	var updates v1alpha1.BMCVersionList
	err := j.Client.List(ctx, &updates, client.MatchingFields{lifecycle.TargetIndex: lifecycle.TargetKey(j.bmc)})
	for _, update := range updates.Items {
		if update.Status.State == v1alpha1.FirmwareInProgress {
			return j.status.Pending(v1alpha1.ReasonVersionUpdatePending, "BMCVersion %q comes first", update.Name), nil
		}
	}
	return loop.Continue(), err
}

// checkHostControls continues unless a setting could control an unmanaged host.
func (j *job) checkHostControls(ctx context.Context) (loop.Outcome, error) {
	risky := slices.DeleteFunc(slices.Sorted(maps.Keys(j.wanted)), func(key string) bool { return !bmc.MayControlHost(key, j.wanted[key]) })
	if len(risky) > 0 {
		if unmanaged, err := j.Access.HasUnmanagedHost(ctx, j.bmc); unmanaged {
			return j.status.Fail(v1alpha1.ReasonSettingsValidationFailed,
				"the BMC has an unmanaged host, which these could control: %s", strings.Join(risky, ", ")), err
		}
	}
	return loop.Continue(), nil
}

func unstaged(changes []bmc.Change) []bmc.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change bmc.Change) bool { return change.Staged })
}
