package server

import (
	"cmp"
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// advance runs the handler of the server's state.
func (h *host) advance(ctx context.Context) (loop.Outcome, error) {
	h.server.Status.State = stateOf(h.server)
	if err := h.forgetParking(ctx); err != nil {
		return loop.Outcome{}, err
	}
	if h.isToBeParked() {
		return h.park(ctx)
	}
	switch h.server.Status.State {
	case v1alpha1.ServerStateMaintenance:
		return h.maintenance(ctx)
	case v1alpha1.ServerStateParked:
		return loop.Wait(v1alpha1.ReasonParked, "the server is left alone until the operation unpark"), nil
	case v1alpha1.ServerStateDiscovery:
		return h.discovery(ctx)
	case v1alpha1.ServerStateAvailable:
		return h.available(ctx)
	case v1alpha1.ServerStateReserved:
		return h.reserved(ctx)
	case v1alpha1.ServerStateReleased:
		return h.released(ctx)
	case v1alpha1.ServerStateInitial:
		return h.initial(ctx)
	default:
		return loop.Wait(v1alpha1.ReasonUnknownError, "this operator leaves a server in state %q alone", h.server.Status.State), nil
	}
}

// stateOf lets the spec and the annotations overrule the stored state, so that
// a lost status cannot send a running host back to discovery.
func stateOf(server *v1alpha1.Server) v1alpha1.ServerState {
	state := server.Status.State
	switch {
	case server.Spec.ServerMaintenanceRef != nil && state != v1alpha1.ServerStateInitial, state == v1alpha1.ServerStateMaintenance:
		return v1alpha1.ServerStateMaintenance
	case server.Annotations[v1alpha1.ParkedAnnotation] == "true":
		return v1alpha1.ServerStateParked
	case server.Spec.ServerClaimRef != nil && state != v1alpha1.ServerStateReleased:
		return v1alpha1.ServerStateReserved
	case state == v1alpha1.ServerStateParked:
		return stateAfterParking(server)
	default:
		return cmp.Or(state, v1alpha1.ServerStateInitial)
	}
}

// enter stores a new state before anything is done in it, so that a crash cannot undo the step.
func (h *host) enter(ctx context.Context, state v1alpha1.ServerState) (loop.Outcome, error) {
	h.server.Status.State = state
	if err := h.Client.UpdateStatus(ctx, h.server); err != nil {
		return loop.Outcome{}, err
	}
	return h.advance(ctx)
}

func (h *host) available(ctx context.Context) (loop.Outcome, error) {
	h.registry.Forget(h.server.Spec.SystemUUID)
	if h.server.Spec.BootConfigurationRef != nil {
		if err := h.deleteDiscoveryConfiguration(ctx, h.server); err != nil {
			return loop.Outcome{}, err
		}
	}
	available := loop.Ready(v1alpha1.ReasonAvailable, "the server is off and can be claimed")
	before := meta.FindStatusCondition(h.server.Status.Conditions, v1alpha1.ConditionReady)
	available.Routine = before != nil && strings.HasPrefix(before.Reason, "WaitingFor")
	return h.keepOff(ctx, available)
}

func (h *host) reserved(ctx context.Context) (loop.Outcome, error) {
	ref := LiveClaimRef(h.server)
	if ref == nil {
		return h.release(ctx)
	}
	// A claim that is not found may only be out of scope, so its host is left as it is.
	key := ref.Key()
	var claim v1alpha1.ServerClaim
	if err := h.Client.Get(ctx, key, &claim); err != nil {
		return loop.Outcome{}, err
	}
	// An ignored claim switches nothing off. Its host still gets its power back after a maintenance.
	if err := access.Suspension(&claim); err != nil && claim.Spec.Power != v1alpha1.PowerOn {
		return loop.Outcome{}, err
	}
	var configuration v1alpha1.ServerBootConfiguration
	if err := h.Client.Get(ctx, key, &configuration); client.IgnoreNotFound(err) != nil {
		return loop.Outcome{}, err
	}
	if configuration.Status.State != v1alpha1.BootConfigurationReady || configuration.Spec.ServerRef.Name != h.server.Name {
		return waitForBootService(key), nil
	}
	h.boots = &configuration
	if err := h.confirmShutdown(ctx, &claim); err != nil {
		return loop.Outcome{}, err
	}
	if reached, err := h.drive(ctx, claim.Spec.Power, new(*ref)); !reached {
		return waitForPower(claim.Spec.Power), err
	}
	return loop.Ready(v1alpha1.ReasonReserved, "the server serves claim %s", ref), nil
}

// release hands the server back, but only once the BMC has confirmed that it is off.
func (h *host) release(ctx context.Context) (loop.Outcome, error) {
	if off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {
		return waitForPower(v1alpha1.PowerOff), err
	}
	if h.server.Spec.ServerClaimRef != nil && h.server.Spec.ReclaimPolicy == v1alpha1.ReclaimRetain {
		return h.enter(ctx, v1alpha1.ServerStateReleased)
	}
	return h.recycle(ctx)
}

func (h *host) released(ctx context.Context) (loop.Outcome, error) {
	if h.server.Spec.ServerClaimRef == nil {
		return h.recycle(ctx)
	}
	return h.keepOff(ctx, loop.Wait(v1alpha1.ReasonReleased, "the claim is gone; remove spec.serverClaimRef to make the server Available"))
}

func (h *host) recycle(ctx context.Context) (loop.Outcome, error) {
	err := h.Client.Patch(ctx, h.server, func() {
		h.server.Spec.ServerClaimRef = nil
		delete(h.server.Annotations, v1alpha1.ClaimDeletedAnnotation)
	})
	if err != nil {
		return loop.Outcome{}, err
	}
	return h.enter(ctx, v1alpha1.ServerStateAvailable)
}

// keepOff drops the boot configuration and switches the host off. It returns whenOff once that is confirmed.
func (h *host) keepOff(ctx context.Context, whenOff loop.Outcome) (loop.Outcome, error) {
	if off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {
		return waitForPower(v1alpha1.PowerOff), err
	}
	return whenOff, nil
}

func waitForBootService(configuration client.ObjectKey) loop.Outcome {
	return loop.Wait(v1alpha1.ReasonWaitingForBootConfiguration, "the boot service has not marked ServerBootConfiguration %s Ready", configuration)
}
