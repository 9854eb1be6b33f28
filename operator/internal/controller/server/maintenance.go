package server

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// maintenance gives the power to the maintenance that the spec names. A claim has no say meanwhile.
func (h *host) maintenance(ctx context.Context) (loop.Outcome, error) {
	ref := h.server.Spec.ServerMaintenanceRef
	if ref == nil {
		return h.leaveMaintenance(ctx)
	}
	// A maintenance that is not found may only be out of scope, so its host is left as it is.
	var maintenance v1alpha1.ServerMaintenance
	if err := h.Client.Get(ctx, ref.Key(), &maintenance); err != nil {
		return loop.Outcome{}, err
	}
	ownBoot := maintenance.Spec.ServerBootConfigurationTemplate != nil
	if ownBoot {
		var configuration v1alpha1.ServerBootConfiguration
		if err := h.Client.Get(ctx, ref.Key(), &configuration); client.IgnoreNotFound(err) != nil {
			return loop.Outcome{}, err
		}
		if configuration.Status.State != v1alpha1.BootConfigurationReady || !metav1.IsControlledBy(&configuration, &maintenance) {
			return waitForBootService(ref.Key()), nil
		}
		h.boots = &configuration
	}
	if reached, err := h.movePower(ctx, maintenance.Spec.ServerPower, ownBoot); !reached {
		return waitForPower(maintenance.Spec.ServerPower), err
	}
	if _, rebooting := maintenance.Annotations[v1alpha1.RebootAnnotation]; rebooting && maintenance.Spec.ServerPower == v1alpha1.PowerOff {
		return waitForPower(v1alpha1.PowerOn), h.finishReboot(ctx, &maintenance)
	}
	return loop.Ready(v1alpha1.ReasonInMaintenance, "the server serves maintenance %s", ref), nil
}

// finishReboot gives a host that is off its power back, so that this does not depend on the change that asked for the reboot.
func (h *host) finishReboot(ctx context.Context, maintenance *v1alpha1.ServerMaintenance) error {
	return h.Client.Patch(ctx, maintenance, func() {
		maintenance.Spec.ServerPower = v1alpha1.PowerOn
		maintenance.Annotations[v1alpha1.RebootedAnnotation] = maintenance.Annotations[v1alpha1.RebootAnnotation]
		delete(maintenance.Annotations, v1alpha1.RebootAnnotation)
	})
}

// leaveMaintenance trusts nothing that was known of the hardware before.
func (h *host) leaveMaintenance(ctx context.Context) (loop.Outcome, error) {
	if h.server.Spec.ServerClaimRef != nil {
		if err := h.readInventory(ctx); err != nil {
			return loop.Outcome{}, err
		}
		return h.enter(ctx, v1alpha1.ServerStateReserved)
	}
	// Discovery needs a boot, and nobody else uses the host.
	if off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {
		return waitForPower(v1alpha1.PowerOff), err
	}
	if err := h.deleteDiscoveryConfiguration(ctx, h.server); err != nil {
		return loop.Outcome{}, err
	}
	return h.enter(ctx, v1alpha1.ServerStateInitial)
}
