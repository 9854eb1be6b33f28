package biossettings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// job is what a pass does for either kind of host.
type job struct {
	settings *v1alpha1.BIOSSettings
	status   lifecycle.Status
	clock    clock.PassiveClock

	system bmc.System
	bios   bmc.BIOS
	// state is what the BIOS held when it was last read, steps the flow, and next its first step that is not applied.
	state bmc.BIOSState
	steps []step
	next  step
}

func newJob(settings *v1alpha1.BIOSSettings, clock clock.PassiveClock) *job {
	status := &settings.Status
	return &job{settings: settings, clock: clock, status: lifecycle.Status{
		Object: settings, State: &status.State, FailedAttempts: &status.FailedAttempts, ObservedGeneration: &status.ObservedGeneration,
		ForgetProgress: func() { forgetProgress(status) },
	}}
}

// Applied implements [lifecycle.Job].
func (j *job) Applied() string { return "the host has every value" }

// read takes the host's BIOS, and reads its attributes.
func (j *job) read(ctx context.Context, system bmc.System, bios bmc.BIOS) (err error) {
	j.system, j.bios = system, bios
	if j.state, err = bios.Read(ctx); err != nil {
		return err
	}
	if conditions := &j.settings.Status.Conditions; j.state.RegistryGap == "" {
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionRegistryRead)
	} else {
		meta.SetStatusCondition(conditions, metav1.Condition{
			Type: v1alpha1.ConditionRegistryRead, Status: metav1.ConditionFalse,
			Reason: v1alpha1.ReasonUnreadable, Message: j.state.RegistryGap,
		})
	}
	return nil
}

// check orders the flow, and continues if the BIOS can take it.
func (j *job) check() loop.Outcome {
	spec := j.settings.Spec
	if repeat := findRepeat(spec.SettingsFlow); repeat != "" {
		return j.status.Fail(v1alpha1.ReasonSettingsDuplicateKeys, "%s", repeat)
	}
	steps, problems := plan(spec.SettingsFlow, j.state)

	// Attributes differ between versions, so another version explains a problem better than the problem does.
	changes := len(problems) > 0 || slices.ContainsFunc(steps, func(s step) bool { return !s.isApplied(j.state) })
	if version := j.system.BIOSVersion; changes && version != spec.Version {
		j.steps, j.settings.Status.FlowState = nil, nil
		return j.status.Pending(v1alpha1.ReasonVersionUpdatePending, "the settings are for BIOS version %q, and the host runs %q", spec.Version, version)
	}
	if len(problems) > 0 {
		j.steps, j.settings.Status.FlowState = nil, nil
		return j.status.Fail(v1alpha1.ReasonSettingsValidationFailed, "%s", strings.Join(problems, "; "))
	}
	if j.steps = steps; len(steps) == 0 {
		j.settings.Status.FlowState = nil
	}
	return loop.Continue()
}

// findNext reports whether a step is not applied yet.
func (j *job) findNext() bool {
	i := slices.IndexFunc(j.steps, func(s step) bool { return !s.isApplied(j.state) })
	if i >= 0 {
		j.next = j.steps[i]
	}
	return i >= 0
}

// writeNext sends what the next step lacks.
func (j *job) writeNext(ctx context.Context) (loop.Outcome, error) {
	return j.write(ctx, fmt.Sprintf("step %q", j.next.Name), j.next.toWrite(j.state))
}

// write sends values and reads them back.
func (j *job) write(ctx context.Context, part string, values bmc.Values) (loop.Outcome, error) {
	if refusal, err := j.status.Sent(part, j.bios.Write(ctx, values)); refusal.EndsPass() || err != nil {
		return refusal, err
	}
	state, err := j.bios.Read(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	j.state = state
	if dropped := (step{values: values}).toWrite(state); len(dropped) > 0 {
		return j.status.FailAttempt(v1alpha1.ReasonSettingsRefused, "%s: the BMC accepted the request, but kept none of: %s", part, names(dropped)), nil
	}
	return loop.Continue(), nil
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

// describe completes the status after a pass. The first step that is not applied gets the state of the whole.
func (j *job) describe(before v1alpha1.SettingsState) {
	status, now := &j.settings.Status, metav1.NewTime(j.clock.Now())
	if status.State == v1alpha1.SettingsApplied {
		status.Staged = nil
		if before != v1alpha1.SettingsApplied {
			status.LastAppliedTime = &now
		}
	}
	if len(j.steps) == 0 {
		return
	}
	var flow []v1alpha1.SettingsFlowStatus
	state := status.State
	for _, step := range j.steps {
		entry := *j.statusOf(step)
		entry.Priority = step.Priority
		if !step.isApplied(j.state) {
			entry.State, state = state, v1alpha1.SettingsPending
		} else if entry.State != v1alpha1.SettingsApplied || entry.Conditions != nil {
			entry.State, entry.LastAppliedTime, entry.Conditions = v1alpha1.SettingsApplied, &now, nil
		}
		flow = append(flow, entry)
	}
	status.FlowState = flow
}

// forgetProgress makes the next attempt start each step from its beginning.
func forgetProgress(status *v1alpha1.BIOSSettingsStatus) {
	for i := range status.FlowState {
		status.FlowState[i].Conditions = nil
	}
}
