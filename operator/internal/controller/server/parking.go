package server

import (
	"context"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

var parkable = []v1alpha1.ServerState{
	v1alpha1.ServerStateDiscovery, v1alpha1.ServerStateAvailable, v1alpha1.ServerStateReserved, v1alpha1.ServerStateParked,
}

func isParked(server *v1alpha1.Server) bool {
	return server.Annotations[v1alpha1.ParkedAnnotation] == "true"
}

// isToBeParked defers the operation while the server is in any state but those.
func (h *host) isToBeParked() bool {
	return h.operation() == v1alpha1.OperationPark && slices.Contains(parkable, h.server.Status.State)
}

func (h *host) park(ctx context.Context) (loop.Outcome, error) {
	if off, err := h.movePower(ctx, v1alpha1.PowerOff, false); !off {
		return waitForPower(v1alpha1.PowerOff), err
	}
	err := h.endOperation(ctx, func() {
		h.server.Annotations[v1alpha1.ParkedAnnotation] = "true"
		if state := h.server.Status.State; state != v1alpha1.ServerStateParked {
			h.server.Annotations[v1alpha1.PreParkStateAnnotation] = string(state)
		}
	})
	if err != nil {
		return loop.Outcome{}, err
	}
	return h.advance(ctx)
}

// stateAfterParking is that of an unclaimed server. One that was parked before it was discovered is not offered to claims.
func stateAfterParking(server *v1alpha1.Server) v1alpha1.ServerState {
	switch before := v1alpha1.ServerState(server.Annotations[v1alpha1.PreParkStateAnnotation]); before {
	case v1alpha1.ServerStateInitial, v1alpha1.ServerStateDiscovery:
		return before
	default:
		return v1alpha1.ServerStateAvailable
	}
}

// forgetParking stores the state of a server that was unparked, and only then removes the annotation that it came from.
// A report from before is dropped: the host is off, and may have been rebuilt.
func (h *host) forgetParking(ctx context.Context) error {
	if _, noted := h.server.Annotations[v1alpha1.PreParkStateAnnotation]; !noted || isParked(h.server) {
		return nil
	}
	h.registry.Forget(h.server.Spec.SystemUUID)
	if err := h.Client.UpdateStatus(ctx, h.server); err != nil {
		return err
	}
	return h.Client.Patch(ctx, h.server, func() { delete(h.server.Annotations, v1alpha1.PreParkStateAnnotation) })
}
