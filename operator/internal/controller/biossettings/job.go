package biossettings

import (
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// job is what a pass does for either kind of host. What to write follows from what
// the BMC holds now, not from the status, so a write whose reply was lost is not repeated.
type job struct {
	settings *v1alpha1.BIOSSettings
	system   bmc.System
	bios     bmc.BIOS

	state bmc.BIOSState
	steps []step
}

// run checks the flow, and gives each step that is not applied to advance, until one stays so.
func (j *job) run(ctx context.Context, advance func(context.Context, step) (loop.Outcome, error)) (loop.Outcome, error) {
	spec, status := j.settings.Spec, &j.settings.Status
	wasApplied := status.State == v1alpha1.SettingsApplied
	if repeat := findRepeat(spec.SettingsFlow); repeat != "" {
		return j.fail(v1alpha1.ReasonSettingsDuplicateKeys, "%s", repeat), nil
	}
	var err error
	if j.state, err = j.bios.Read(ctx); err != nil {
		return loop.Outcome{}, err
	}
	steps, problems := plan(spec.SettingsFlow, j.state)

	// Attributes differ between versions, so another version explains a problem better than the problem does.
	changes := len(problems) > 0 || slices.ContainsFunc(steps, func(s step) bool { return !s.isApplied(j.state) })
	if version := j.system.BIOSVersion; changes && version != spec.Version {
		status.State, status.FlowState = v1alpha1.SettingsPending, nil
		return loop.Wait(v1alpha1.ReasonVersionUpdatePending, "the settings are for BIOS version %q, and the host runs %q", spec.Version, version), nil
	}
	if len(problems) > 0 {
		status.FlowState = nil
		return j.fail(v1alpha1.ReasonSettingsValidationFailed, "%.2000s", strings.Join(problems, "; ")), nil
	}

	j.steps = steps
	defer j.describeSteps()
	for _, step := range steps {
		if step.isApplied(j.state) {
			continue
		}
		if outcome, err := advance(ctx, step); err != nil || !step.isApplied(j.state) {
			return outcome, err
		}
	}
	status.State = v1alpha1.SettingsApplied
	if !wasApplied {
		status.LastAppliedTime = new(metav1.Now())
	}
	return loop.Ready(v1alpha1.ReasonApplied, "the host has every value"), nil
}

// write sends the values and reads them back. It returns an outcome only for a refusal, and an error for what may pass.
func (j *job) write(ctx context.Context, step step, values bmc.Values) (loop.Outcome, error) {
	err := j.bios.Write(ctx, values)
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Refused() {
		return j.failAttempt(v1alpha1.ReasonSettingsRefused, "step %q: %s", step.Name, failure.Message), nil
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	state, err := j.bios.Read(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	j.state = state
	if dropped := step.toWrite(state); len(dropped) > 0 {
		return j.failAttempt(v1alpha1.ReasonSettingsRefused, "step %q: the BMC accepted the request, but kept none of: %.2000s", step.Name, names(dropped)), nil
	}
	return loop.Continue(), nil
}

func (j *job) progress(outcome loop.Outcome) loop.Outcome {
	j.settings.Status.State = v1alpha1.SettingsInProgress
	return outcome
}

func (j *job) fail(reason, format string, args ...any) loop.Outcome {
	j.settings.Status.State = v1alpha1.SettingsFailed
	return loop.Wait(reason, format, args...)
}

// failAttempt is for a failure that another attempt might not meet.
func (j *job) failAttempt(reason, format string, args ...any) loop.Outcome {
	j.settings.Status.FailedAttempts++
	return j.fail(reason, format, args...)
}

// statusOf returns a step's entry in the status, and adds it if need be.
func (j *job) statusOf(step step) *v1alpha1.SettingsFlowStatus {
	flow := &j.settings.Status.FlowState
	i := slices.IndexFunc(*flow, func(entry v1alpha1.SettingsFlowStatus) bool { return entry.Name == step.Name })
	if i < 0 {
		i, *flow = len(*flow), append(*flow, v1alpha1.SettingsFlowStatus{Name: step.Name})
	}
	return &(*flow)[i]
}

// describeSteps gives the first step that is not applied the state of the whole.
func (j *job) describeSteps() {
	var flow []v1alpha1.SettingsFlowStatus
	state := j.settings.Status.State
	for _, step := range j.steps {
		entry := *j.statusOf(step)
		entry.Priority = step.Priority
		if !step.isApplied(j.state) {
			entry.State, state = state, v1alpha1.SettingsPending
		} else if entry.State != v1alpha1.SettingsApplied || entry.Conditions != nil {
			entry.State, entry.LastAppliedTime, entry.Conditions = v1alpha1.SettingsApplied, new(metav1.Now()), nil
		}
		flow = append(flow, entry)
	}
	j.settings.Status.FlowState = flow
}

// forgetProgress makes the next attempt start each step from its beginning.
func forgetProgress(status *v1alpha1.BIOSSettingsStatus) {
	for i := range status.FlowState {
		status.FlowState[i].Conditions = nil
	}
}
