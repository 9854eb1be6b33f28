package biossettings

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

func (c *Controller) passManaged(ctx context.Context, settings *v1alpha1.BIOSSettings) (loop.Outcome, error) {
	server := &v1alpha1.Server{}
	err := c.Client.Get(ctx, client.ObjectKey{Name: settings.Spec.ServerRef.Name}, server)
	// A host is not left halfway through a reboot, so a deletion waits for that.
	if !settings.DeletionTimestamp.IsZero() && (apierrors.IsNotFound(err) || !c.isUnderWay(settings, server)) {
		return loop.Deleted(), c.finalize(ctx, settings, server)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	if outcome, err := c.takeServer(ctx, settings, server); outcome.EndsPass() || err != nil {
		return outcome, err
	}
	status := &settings.Status
	attempts := loop.Attempts{
		Last: loop.LastFailure(status.State, status.Conditions), Failed: status.FailedAttempts, Policy: settings.Spec.RetryPolicy, Default: c.Options.Retries,
		Restart: func() {
			status.State = v1alpha1.SettingsPending
			forgetProgress(status)
		},
	}
	if failure, err := attempts.RetryIfAsked(ctx, c.Client, settings); failure.EndsPass() || err != nil {
		return failure, err
	}

	hardware, err := c.Access.Managed(ctx, server)
	if err != nil {
		return loop.Outcome{}, err
	}
	work := &maintainedJob{Controller: c, server: server, job: job{settings: settings, system: hardware.System, bios: hardware.BIOS}}
	outcome, err := work.run(ctx, work.step)
	// Failed settings keep their maintenance, so that the host is not handed back in an unknown state.
	if err == nil && (outcome.IsReady() || outcome.Reason == v1alpha1.ReasonVersionUpdatePending) {
		outcome.Then = func(ctx context.Context) error { return c.endMaintenance(ctx, settings) }
	}
	return outcome, err
}

func holds(settings *v1alpha1.BIOSSettings, server *v1alpha1.Server) bool {
	return server.Spec.BIOSSettingsRef != nil && server.Spec.BIOSSettingsRef.Name == settings.Name
}

func (c *Controller) isUnderWay(settings *v1alpha1.BIOSSettings, server *v1alpha1.Server) bool {
	ref := server.Spec.ServerMaintenanceRef
	return settings.Status.State == v1alpha1.SettingsInProgress && ref != nil && ref.Key() == c.maintenanceKey(settings)
}

// takeServer uses the Server's biosSettingsRef as the lock. It returns an outcome only if another has it.
func (c *Controller) takeServer(ctx context.Context, settings *v1alpha1.BIOSSettings, server *v1alpha1.Server) (loop.Outcome, error) {
	rivals, err := cachedRivals(ctx, c.Client, settings)
	if err != nil {
		return loop.Outcome{}, err
	}
	if holder := loop.Holder(rivals, func(rival *v1alpha1.BIOSSettings) bool { return holds(rival, server) }); holder.UID != settings.UID {
		return conflict(settings, holder), nil
	}
	if settings.DeletionTimestamp.IsZero() {
		if err := c.Client.Patch(ctx, settings, func() { controllerutil.AddFinalizer(settings, v1alpha1.BIOSSettingsFinalizer) }); err != nil {
			return loop.Outcome{}, err
		}
	}
	return loop.Continue(), c.Client.Patch(ctx, server, func() { server.Spec.BIOSSettingsRef = &v1alpha1.Reference{Name: settings.Name} })
}

func (c *Controller) finalize(ctx context.Context, settings *v1alpha1.BIOSSettings, server *v1alpha1.Server) error {
	if err := c.endMaintenance(ctx, settings); err != nil {
		return err
	}
	if holds(settings, server) {
		if err := c.Client.Patch(ctx, server, func() { server.Spec.BIOSSettingsRef = nil }); err != nil {
			return err
		}
	}
	return c.Client.Patch(ctx, settings, func() { controllerutil.RemoveFinalizer(settings, v1alpha1.BIOSSettingsFinalizer) })
}
