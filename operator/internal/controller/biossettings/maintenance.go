package biossettings

import (
	"cmp"
	"context"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// maintainedJob takes the steps of a Server's settings. It reboots the host through
// the maintenance's serverPower, so that the power has one owner at a time.
type maintainedJob struct {
	*Controller
	job
	server *v1alpha1.Server
}

// maintenanceKey names the user's own maintenance, or else the one that the settings create.
func (c *Controller) maintenanceKey(settings *v1alpha1.BIOSSettings) client.ObjectKey {
	if ref := settings.Spec.ServerMaintenanceRef; ref != nil {
		return ref.Key()
	}
	return c.ownMaintenanceKey(settings)
}

func (c *Controller) ownMaintenanceKey(settings *v1alpha1.BIOSSettings) client.ObjectKey {
	return client.ObjectKey{Namespace: c.Options.Namespace, Name: settings.Name}
}

// endMaintenance leaves a maintenance of the user's own alone.
func (c *Controller) endMaintenance(ctx context.Context, settings *v1alpha1.BIOSSettings) error {
	var maintenance v1alpha1.ServerMaintenance
	if err := c.Client.Get(ctx, c.maintenanceKey(settings), &maintenance); err != nil || !metav1.IsControlledBy(&maintenance, settings) {
		return client.IgnoreNotFound(err)
	}
	return c.Client.Delete(ctx, &maintenance)
}

func (m *maintainedJob) ensureMaintenance(ctx context.Context) (*v1alpha1.ServerMaintenance, error) {
	key := m.maintenanceKey(m.settings)
	maintenance := &v1alpha1.ServerMaintenance{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	if key != m.ownMaintenanceKey(m.settings) {
		return maintenance, m.Client.Get(ctx, key, maintenance)
	}
	return maintenance, m.Client.EnsureChild(ctx, m.settings, maintenance, func() {
		maintenance.Spec.ServerRef, maintenance.Spec.Policy = *m.settings.Spec.ServerRef, m.settings.Spec.ServerMaintenancePolicy
		maintenance.Spec.ServerPower = cmp.Or(maintenance.Spec.ServerPower, v1alpha1.PowerOn)
	})
}

func (m *maintainedJob) step(ctx context.Context, step step) (loop.Outcome, error) {
	foreign := maps.Clone(m.state.Pending)
	for _, own := range m.steps {
		maps.DeleteFunc(foreign, func(name string, _ any) bool { return own.values[name] != nil })
	}
	if len(foreign) > 0 {
		return m.fail(v1alpha1.ReasonPendingSettingsCheck, "a reboot would also apply what someone else has staged: %.2000s", names(foreign)), nil
	}

	maintenance, err := m.ensureMaintenance(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	if !m.server.Spec.ServerMaintenanceRef.Names(maintenance) || maintenance.Status.State != v1alpha1.MaintenanceInMaintenance || maintenance.DeletionTimestamp != nil {
		return m.progress(loop.Wait(v1alpha1.ReasonWaitingForMaintenance,
			"ServerMaintenance %s does not hold the Server yet; its Ready condition says why", v1alpha1.ReferenceTo(maintenance))), nil
	}

	conditions := &m.statusOf(step).Conditions
	issued := meta.FindStatusCondition(*conditions, v1alpha1.ConditionSettingsUpdateIssued)
	if issued == nil {
		return m.stage(ctx, step, maintenance)
	}
	switch {
	case len(step.toWrite(m.state)) > 0:
		return m.failAttempt(v1alpha1.ReasonUnknownPendingSettingState, "step %q: the values were staged, but are now neither pending nor in force", step.Name), nil
	case time.Since(issued.LastTransitionTime.Time) > m.Options.Timeout:
		return m.failAttempt(v1alpha1.ReasonSettingsTimedOut, "step %q: the values were not in force within %s", step.Name, m.Options.Timeout), nil
	}
	if m.system.Power == v1alpha1.PowerStateOff {
		markDone(conditions, v1alpha1.ConditionRebootPowerOff)
	}
	want := v1alpha1.PowerOff
	if meta.IsStatusConditionTrue(*conditions, v1alpha1.ConditionRebootPowerOff) {
		want = v1alpha1.PowerOn
	}
	return m.askForPower(maintenance, want, v1alpha1.ReasonRebooting, "the host is being rebooted to apply the values"), nil
}

// stage writes to a running host, since some BMCs take no settings while it is off.
func (m *maintainedJob) stage(ctx context.Context, step step, maintenance *v1alpha1.ServerMaintenance) (loop.Outcome, error) {
	if m.system.Power != v1alpha1.PowerStateOn {
		return m.askForPower(maintenance, v1alpha1.PowerOn, v1alpha1.ReasonWaitingForPowerOn, "the host must be on to take the values"), nil
	}
	if values := step.toWrite(m.state); len(values) > 0 {
		if err := m.Client.Confirm(ctx, m.settings); err != nil {
			return loop.Outcome{}, err
		}
		if refusal, err := m.write(ctx, step, values); refusal.EndsPass() || err != nil {
			return refusal, err
		}
	}
	markDone(&m.statusOf(step).Conditions, v1alpha1.ConditionSettingsUpdateIssued)
	return m.askForPower(maintenance, v1alpha1.PowerOff, v1alpha1.ReasonRebooting, "the host is being rebooted to apply the values"), nil
}

// askForPower changes the power only after the status is stored, so that a crash cannot cause a second reboot.
func (m *maintainedJob) askForPower(maintenance *v1alpha1.ServerMaintenance, power v1alpha1.Power, reason, message string) loop.Outcome {
	outcome := m.progress(loop.Poll(reason, "%s", message))
	outcome.Then = func(ctx context.Context) error {
		return m.Client.Patch(ctx, maintenance, func() { maintenance.Spec.ServerPower = power })
	}
	return outcome
}

func markDone(conditions *[]metav1.Condition, conditionType string) {
	meta.SetStatusCondition(conditions, metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: conditionType})
}
