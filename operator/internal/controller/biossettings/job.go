package biossettings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// job is one pass of settings over their host. What to do follows from what the BMC
// holds now, not from the status, so a write whose reply was lost is not repeated.
type job struct {
	settings *v1alpha1.BIOSSettings
	gate     gate
	hardware access.Unmanaged

	state bmc.BIOSState
	steps []step
}

// run returns an outcome that answers any opening of the gate, or an error that leaves the gate as it is.
func (j *job) run(ctx context.Context) (loop.Outcome, error) {
	spec := j.settings.Spec
	if repeat := findRepeat(spec.SettingsFlow); repeat != "" {
		return j.end(v1alpha1.SettingsFailed, loop.Wait(v1alpha1.ReasonSettingsDuplicateKeys, "%s", repeat)), nil
	}
	var err error
	if j.state, err = j.hardware.BIOS.Read(ctx); err != nil {
		return loop.Outcome{}, err
	}
	var problems []string
	j.steps, problems = plan(spec.SettingsFlow, j.state)

	// Attributes differ between versions, so another version explains a problem better than the problem does.
	changes := len(problems) > 0 || slices.ContainsFunc(j.steps, func(s step) bool { return !s.isApplied(j.state) })
	if version := j.hardware.System.BIOSVersion; changes && version != spec.Version {
		return j.end(v1alpha1.SettingsPending,
			loop.Wait(v1alpha1.ReasonVersionUpdatePending, "the settings are for BIOS version %q, and the host runs %q", spec.Version, version)), nil
	}
	if len(problems) > 0 {
		j.steps = nil
		return j.end(v1alpha1.SettingsFailed, loop.Wait(v1alpha1.ReasonSettingsValidationFailed, "%.2000s", strings.Join(problems, "; "))), nil
	}

	for _, step := range j.steps {
		if outcome, done, err := j.runStep(ctx, step); !done {
			return outcome, err
		}
	}
	return j.end(v1alpha1.SettingsApplied, loop.Ready(v1alpha1.ReasonApplied, "the host has every value")), nil
}

func (j *job) runStep(ctx context.Context, step step) (outcome loop.Outcome, done bool, err error) {
	if values := step.toWrite(j.state); len(values) > 0 {
		if !j.gate.admits(j.settings) {
			return j.waitForGate(values), false, nil
		}
		refusal, err := j.write(ctx, step, values)
		if err != nil {
			return loop.Outcome{}, false, err
		}
		if refusal != "" {
			j.settings.Status.FailedAttempts++
			return j.end(v1alpha1.SettingsFailed, loop.Wait(v1alpha1.ReasonSettingsRefused, "step %q: %s", step.Name, refusal)), false, nil
		}
	}
	if !step.isApplied(j.state) {
		staged := names(step.values.Unlike(j.state.Current))
		return j.end(v1alpha1.SettingsInProgress, loop.Poll(v1alpha1.ReasonRebootRequired, "staged for the host's next boot: %.2000s", staged)), false, nil
	}
	return loop.Outcome{}, true, nil
}

// write sends the values and reads them back. It describes a refusal, and returns an error for what may pass.
func (j *job) write(ctx context.Context, step step, values bmc.Values) (refusal string, err error) {
	if err := j.gate.take(ctx, j.settings); err != nil {
		return "", err
	}
	err = j.hardware.BIOS.Write(ctx, values)
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() {
		return failure.Message, nil
	}
	if err != nil {
		return "", err
	}
	if j.state, err = j.hardware.BIOS.Read(ctx); err != nil {
		return "", err
	}
	if dropped := step.toWrite(j.state); len(dropped) > 0 {
		return fmt.Sprintf("the BMC accepted the request, but kept none of: %.2000s", names(dropped)), nil
	}
	return "", nil
}

// waitForGate keeps a refusal in view until the next opening or a new spec.
func (j *job) waitForGate(values bmc.Values) loop.Outcome {
	status := j.settings.Status
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if status.State == v1alpha1.SettingsFailed && ready != nil && ready.Reason == v1alpha1.ReasonSettingsRefused {
		return j.end(v1alpha1.SettingsFailed, loop.Wait(ready.Reason, "%s", ready.Message))
	}
	return j.end(v1alpha1.SettingsPending, loop.Wait(v1alpha1.ReasonWaitingForGate,
		"to change %.2000s, annotate UnmanagedServer %q with %s=true", names(values), j.gate.host.Name, v1alpha1.MaintenanceReadyAnnotation))
}

// end sets the state of the settings, which is also that of the first step that is not applied.
func (j *job) end(state v1alpha1.SettingsState, outcome loop.Outcome) loop.Outcome {
	status := &j.settings.Status
	now := metav1.Now()
	if state == v1alpha1.SettingsApplied && status.State != state {
		status.LastAppliedTime = &now
	}
	status.State = state

	before := status.FlowState
	status.FlowState = nil
	for _, step := range j.steps {
		entry := v1alpha1.SettingsFlowStatus{Name: step.Name}
		if i := slices.IndexFunc(before, func(s v1alpha1.SettingsFlowStatus) bool { return s.Name == step.Name }); i >= 0 {
			entry = before[i]
		}
		entry.Priority = step.Priority
		if !step.isApplied(j.state) {
			entry.State, state = state, v1alpha1.SettingsPending
		} else if entry.State != v1alpha1.SettingsApplied {
			entry.State, entry.LastAppliedTime = v1alpha1.SettingsApplied, &now
		}
		status.FlowState = append(status.FlowState, entry)
	}
	return outcome
}
