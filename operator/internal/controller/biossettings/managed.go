package biossettings

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// managedJob takes the steps of a Server's settings, each with a reboot if it needs one.
type managedJob struct {
	*job
	controller *Controller
	run        *lifecycle.Run
	server     *v1alpha1.Server

	wasRead bool
	// flashing is the obstacle of a host that is taking firmware.
	flashing error
	// unwanted has the values that take back what was staged for an earlier spec.
	unwanted bmc.Values
	// triedTakingBack means that this pass has sent those.
	triedTakingBack bool
}

func (c *Controller) passManaged(ctx context.Context, j *job) (loop.Outcome, error) {
	settings := j.settings
	server := &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: settings.Spec.ServerRef.Name}}
	maintenances := lifecycle.OneMaintenance(settings, settings.Spec.ServerMaintenancePolicy, &settings.Spec.ServerMaintenanceRef)
	run := &lifecycle.Run{
		Lifecycle: lifecycle.Lifecycle{Client: c.Client, Namespace: c.Options.Namespace, Retries: c.Options.Retries},
		Fields: lifecycle.Fields{
			Status: j.status, Finalizer: v1alpha1.BIOSSettingsFinalizer, RetryPolicy: settings.Spec.RetryPolicy, Maintenances: maintenances,
			Target: server, TargetName: lifecycle.TargetKey(settings), Lock: &server.Spec.BIOSSettingsRef,
		},
	}
	return run.Pass(ctx, &managedJob{job: j, controller: c, run: run, server: server})
}

// Rivals implements [lifecycle.Change].
func (m *managedJob) Rivals(ctx context.Context) ([]lifecycle.Object, error) {
	return lifecycle.CachedRivals(ctx, m.controller.Client, &v1alpha1.BIOSSettingsList{}, m.settings)
}

// Interruptible implements [lifecycle.Change]. A host is not left halfway through a reboot.
func (m *managedJob) Interruptible() bool {
	return m.settings.Status.State != v1alpha1.SettingsInProgress || !m.run.Holds(m.server)
}

func (m *managedJob) readOnce(ctx context.Context) error {
	if m.wasRead {
		return nil
	}
	hardware, err := m.controller.Access.Managed(ctx, m.server, m.settings)
	if err == nil {
		m.flashing = hardware.Flashing(ctx, m.controller.Access.Directory, m.server)
		err = m.read(ctx, hardware.System, hardware.BIOS)
	}
	m.wasRead = err == nil
	return err
}

// Compare implements [lifecycle.Job].
func (m *managedJob) Compare(ctx context.Context) (lifecycle.Due, loop.Outcome, error) {
	if err := m.readOnce(ctx); err != nil {
		return lifecycle.Nothing, loop.Outcome{}, err
	}
	verdict := m.check()
	// Failed settings keep their host, and may yet be mended. Others hand it back, and its next boot would apply what they leave.
	if verdict.EndsPass() && verdict.Reason != v1alpha1.ReasonVersionUpdatePending {
		return lifecycle.Nothing, verdict, nil
	}
	hasNext := m.findNext()
	// The update may share the maintenance, and must have the power to itself.
	if hasNext && m.flashing != nil && !verdict.EndsPass() {
		return lifecycle.Nothing, loop.Outcome{}, m.flashing
	}
	if m.unwanted = m.takeBack(m.steps); len(m.unwanted) > 0 && (!hasNext || !m.triedTakingBack && m.issued() == nil) {
		return lifecycle.Write, loop.Continue(), nil
	}
	m.unwanted = nil
	if !hasNext {
		return lifecycle.Nothing, verdict, nil
	}
	if foreign := m.foreignValues(); len(foreign) > 0 {
		return lifecycle.Nothing, m.status.Fail(v1alpha1.ReasonPendingSettingsCheck,
			"a reboot would also apply what someone else has staged: %s", names(foreign)), nil
	}
	if m.issued() == nil {
		return lifecycle.Write, loop.Continue(), nil
	}
	return lifecycle.Activate, loop.Continue(), nil
}

// issued returns the condition that dates the staging of the next step, or nil.
func (m *managedJob) issued() *metav1.Condition {
	return meta.FindStatusCondition(m.statusOf(m.next).Conditions, v1alpha1.ConditionSettingsUpdateIssued)
}

// Write implements [lifecycle.Job]. It writes to a running host, since some BMCs take no settings while it is off.
func (m *managedJob) Write(ctx context.Context) (loop.Outcome, error) {
	if len(m.unwanted) > 0 {
		return m.writeUnwanted(ctx)
	}
	if m.system.Power != v1alpha1.PowerStateOn {
		return m.run.Power().On(loop.Poll(v1alpha1.ReasonWaitingForPowerOn, "the host must be on to take the values")), nil
	}
	if values := m.next.toWrite(m.state); len(values) > 0 {
		if err := m.recordStaged(ctx, m.controller.Client, values); err != nil {
			return loop.Outcome{}, err
		}
		if refusal, err := m.writeNext(ctx); refusal.EndsPass() || err != nil {
			return refusal, err
		}
	}
	m.markDone(v1alpha1.ConditionSettingsUpdateIssued)
	return loop.Continue(), nil
}

// Activate implements [lifecycle.Job].
func (m *managedJob) Activate(context.Context) (loop.Outcome, error) {
	staged, timeout := m.issued().LastTransitionTime, m.controller.Options.Timeout
	switch {
	case len(m.next.toWrite(m.state)) > 0:
		return m.status.FailAttempt(v1alpha1.ReasonUnknownPendingSettingState,
			"step %q: the values were staged, but are now neither pending nor in force", m.next.Name), nil
	case m.clock.Since(staged.Time) > timeout:
		return m.status.FailAttempt(v1alpha1.ReasonSettingsTimedOut, "step %q: the values were not in force within %s", m.next.Name, timeout), nil
	}
	status := &m.settings.Status
	power, reboot := m.run.Power(), fmt.Sprintf("%d/%d/%d/%s", status.ObservedGeneration, status.FailedAttempts, staged.Unix(), m.next.Name)
	if power.HasBeenOff(reboot) {
		m.markDone(v1alpha1.ConditionRebootPowerOff)
	}
	rebooting := loop.Poll(v1alpha1.ReasonRebooting, "the host is being rebooted to apply the values")
	if meta.IsStatusConditionTrue(m.statusOf(m.next).Conditions, v1alpha1.ConditionRebootPowerOff) {
		return power.On(rebooting), nil
	}
	return power.Reboot(rebooting, reboot), nil
}

func (m *managedJob) markDone(conditionType string) {
	meta.SetStatusCondition(&m.statusOf(m.next).Conditions, metav1.Condition{
		Type: conditionType, Status: metav1.ConditionTrue, Reason: conditionType, LastTransitionTime: metav1.NewTime(m.clock.Now()),
	})
}
