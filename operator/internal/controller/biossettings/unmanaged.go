package biossettings

import (
	"context"
	"fmt"
	"maps"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// unmanagedPass is one pass of settings over an UnmanagedServer.
type unmanagedPass struct {
	gates  lifecycle.Gates
	access access.UnmanagedResolver
}

// run returns an outcome that answers any opening of the gate, or an error that leaves the gate as it is.
func (p unmanagedPass) run(ctx context.Context, j *job) (loop.Outcome, error) {
	settings := j.settings
	gate, rivals, err := p.read(ctx, settings)
	if err != nil {
		return loop.Outcome{}, err
	}
	if conflict := j.status.YieldTo(rivals, lifecycle.TargetKey(settings), gate.IsTakenBy); conflict.EndsPass() {
		return conflict, nil
	}
	if err := access.HandsOff(gate.Host); err != nil && gate.IsOpen() {
		return loop.Outcome{}, err
	}
	outcome, err := p.converge(ctx, gatedJob{j, gate})
	// An opening outlasts a BMC that fails, but not its own time.
	if loop.IsOutOfReach(err) && gate.IsOpen() && gate.HasExpired() {
		outcome, err = outcome.WithError(err), nil
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	// The other system reads the status as soon as the annotation is gone, so the status goes first.
	if gate.IsOurs() {
		settings.Status.SpentOpening = gate.Opening()
	}
	outcome.Then = gate.Leave
	return outcome, nil
}

func (p unmanagedPass) converge(ctx context.Context, j gatedJob) (loop.Outcome, error) {
	hardware, err := p.access.Unmanaged(ctx, j.gate.Host, j.settings)
	if err == nil {
		err = j.read(ctx, hardware.System, hardware.BIOS)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	outcome, err := lifecycle.Converge(ctx, j.status, j, j.openWindow)
	// The other system learns from the record whether a boot would change anything. After an error, it may.
	if err == nil {
		j.forgetSpent()
	}
	return outcome, err
}

// read returns the host's gate and all the settings that name the host, these among them.
//
// No list is needed to confirm those. A watch keeps the order of its kind,
// so settings that the cache lacks are newer than these, and would give way to them.
func (p unmanagedPass) read(ctx context.Context, settings *v1alpha1.BIOSSettings) (*lifecycle.Gate, []lifecycle.Object, error) {
	host := &v1alpha1.UnmanagedServer{}
	if err := p.gates.Client.Get(ctx, client.ObjectKey{Name: settings.Spec.UnmanagedServerRef.Name}, host); err != nil {
		return nil, nil, err
	}
	gate, err := p.gates.Read(ctx, host, settings)
	if err != nil {
		return nil, nil, err
	}
	rivals, err := lifecycle.CachedRivals(ctx, p.gates.Client, &v1alpha1.BIOSSettingsList{}, settings)
	if err != nil || !gate.IsOpen() {
		return gate, rivals, err
	}
	for _, rival := range rivals {
		if err := p.gates.Client.Confirm(ctx, rival); err != nil {
			return nil, nil, err
		}
	}
	return gate, rivals, nil
}

// gatedJob stages one step for each opening of the gate. The other system boots the host.
type gatedJob struct {
	*job
	gate *lifecycle.Gate
}

// Compare implements [lifecycle.Job].
func (j gatedJob) Compare(context.Context) (lifecycle.Due, loop.Outcome, error) {
	if verdict := j.check(); verdict.EndsPass() {
		return lifecycle.Nothing, verdict, nil
	}
	j.next = step{}
	switch hasNext := j.findNext(); {
	case len(j.due()) > 0:
		return lifecycle.Write, loop.Continue(), nil
	case hasNext:
		return lifecycle.Activate, loop.Continue(), nil
	default:
		return lifecycle.Nothing, loop.Continue(), nil
	}
}

// due returns what the next step lacks, with the values that take back what was staged for an earlier spec.
func (j gatedJob) due() bmc.Values {
	values := j.takeBack(j.steps)
	maps.Copy(values, j.next.toWrite(j.state))
	return values
}

// Write implements [lifecycle.Job].
func (j gatedJob) Write(ctx context.Context) (loop.Outcome, error) {
	part := "taking back what was staged"
	if own := j.next.toWrite(j.state); len(own) > 0 {
		part = fmt.Sprintf("step %q", j.next.Name)
		if err := j.recordStaged(ctx, j.gate.Client, own); err != nil {
			return loop.Outcome{}, err
		}
	}
	// A new opening of the gate ends any back-off.
	return j.write(bmc.WithRevision(ctx, fmt.Sprint(j.settings.UID, j.settings.Generation, j.gate.Opening())), part, j.due())
}

// Activate implements [lifecycle.Job].
func (j gatedJob) Activate(context.Context) (loop.Outcome, error) {
	staged := names(j.next.values.Unlike(j.state.Current))
	return j.status.InProgress(loop.Poll(v1alpha1.ReasonRebootRequired, "staged for the host's next boot: %.2000s", staged)), nil
}

// openWindow is the [lifecycle.Window] of an unmanaged host. It keeps a refusal in view until the next opening or a new spec.
func (j gatedJob) openWindow(ctx context.Context, due lifecycle.Due) (loop.Outcome, error) {
	refusal, warning := j.checkForeign(due)
	if refusal.EndsPass() {
		return refusal, nil
	}
	if due != lifecycle.Write {
		return loop.Continue(), nil
	}
	if update := j.gate.StagedBIOS(); update != "" {
		return j.status.Pending(v1alpha1.ReasonVersionUpdatePending, "BIOSVersion %q has staged another BIOS for the host's next boot", update), nil
	}
	if j.gate.Admits() {
		return loop.Continue(), j.gate.Take(ctx)
	}
	if refusal, found := j.status.LastFailure(v1alpha1.ReasonSettingsRefused); found {
		return refusal, nil
	}
	return j.gate.Waiting(j.status, "change "+names(j.due()), warning), nil
}

// checkForeign refuses to stage values, or to ask for a reboot, beside values that someone else has staged.
// Until the gate is first opened it only warns of them, since the host's next boot may well come sooner.
func (j gatedJob) checkForeign(due lifecycle.Due) (refusal loop.Outcome, warning string) {
	foreign := j.foreignValues()
	// To take values back needs no reboot.
	if len(foreign) == 0 || len(j.next.values) == 0 {
		return loop.Continue(), ""
	}
	_, wasRefused := j.status.LastFailure(v1alpha1.ReasonPendingSettingsCheck)
	if due == lifecycle.Write && !j.gate.Admits() && !wasRefused {
		return loop.Continue(), fmt.Sprintf("; that fails as long as someone else has staged: %.200s", names(foreign))
	}
	return j.status.Fail(v1alpha1.ReasonPendingSettingsCheck, "a reboot would also apply what someone else has staged: %.1500s; "+
		"discard that at the BMC, let the host boot with it, or add it to these settings", names(foreign)), ""
}
