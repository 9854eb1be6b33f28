package biossettings

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// unmanagedPass is one pass of settings over an UnmanagedServer.
type unmanagedPass struct {
	client *scope.Client
	access access.UnmanagedResolver
}

// run returns an outcome that answers any opening of the gate, or an error that leaves the gate as it is.
func (p unmanagedPass) run(ctx context.Context, settings *v1alpha1.BIOSSettings) (loop.Outcome, error) {
	gate, rivals, err := p.read(ctx, settings)
	if err != nil {
		return loop.Outcome{}, err
	}
	if holder := loop.Holder(rivals, gate.isOursFor); holder.UID != settings.UID {
		return conflict(settings, holder), nil
	}
	hardware, err := p.access.Unmanaged(ctx, gate.host)
	if err != nil {
		return loop.Outcome{}, err
	}
	j := &job{settings: settings, system: hardware.System, bios: hardware.BIOS}
	outcome, err := j.run(ctx, func(ctx context.Context, step step) (loop.Outcome, error) { return gatedStep(ctx, j, gate, step) })
	if err != nil {
		return loop.Outcome{}, err
	}
	// The other system reads the status as soon as the annotation is gone, so the status goes first.
	if gate.isOursFor(settings) {
		settings.Status.SpentOpening = gate.opening()
	}
	outcome.Then = gate.close
	return outcome, nil
}

// read returns the host's gate and all the settings that name the host, these among them.
//
// An opening is acted on only from live reads, the gate first: the other system
// applies the settings and then opens the gate, and the cache may show that in any order.
func (p unmanagedPass) read(ctx context.Context, settings *v1alpha1.BIOSSettings) (gate, []v1alpha1.BIOSSettings, error) {
	g := gate{client: p.client, host: &v1alpha1.UnmanagedServer{}}
	key := client.ObjectKey{Name: settings.Spec.UnmanagedServerRef.Name}
	if err := p.client.Get(ctx, key, g.host); err != nil {
		return g, nil, err
	}
	if !g.isOpen() {
		rivals, err := cachedRivals(ctx, p.client, settings)
		return g, rivals, err
	}

	if err := p.client.Live.Get(ctx, key, g.host); err != nil {
		return g, nil, err
	}
	var all v1alpha1.BIOSSettingsList
	if err := p.client.Live.List(ctx, &all); err != nil {
		return g, nil, err
	}
	if !slices.ContainsFunc(all.Items, func(live v1alpha1.BIOSSettings) bool {
		return live.UID == settings.UID && live.ResourceVersion == settings.ResourceVersion
	}) {
		return g, nil, scope.ErrStale
	}
	return g, slices.DeleteFunc(all.Items, func(other v1alpha1.BIOSSettings) bool { return HostKey(&other) != HostKey(settings) }), nil
}

func gatedStep(ctx context.Context, j *job, g gate, step step) (loop.Outcome, error) {
	if values := step.toWrite(j.state); len(values) > 0 {
		if !g.admits(j.settings) {
			return waitForGate(j, g, values), nil
		}
		if err := g.take(ctx, j.settings); err != nil {
			return loop.Outcome{}, err
		}
		if refusal, err := j.write(ctx, step, values); refusal.EndsPass() || err != nil {
			return refusal, err
		}
	}
	staged := names(step.values.Unlike(j.state.Current))
	return j.progress(loop.Poll(v1alpha1.ReasonRebootRequired, "staged for the host's next boot: %.2000s", staged)), nil
}

// waitForGate keeps a refusal in view until the next opening or a new spec.
func waitForGate(j *job, g gate, values bmc.Values) loop.Outcome {
	if failure := loop.LastFailure(j.settings.Status.State, j.settings.Status.Conditions); failure.Reason == v1alpha1.ReasonSettingsRefused {
		return failure
	}
	j.settings.Status.State = v1alpha1.SettingsPending
	return loop.Wait(v1alpha1.ReasonWaitingForGate,
		"to change %.2000s, annotate UnmanagedServer %q with %s=true", names(values), g.host.Name, v1alpha1.MaintenanceReadyAnnotation)
}
