package server

import (
	"context"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// acceptReplacement makes a Server stand for the system that answers at its URI. A tenant keeps it, and
// is not disturbed; a free host is discovered anew. The operation is spent last, so that a crash repeats it.
func (c *Controller) acceptReplacement(ctx context.Context, server *v1alpha1.Server) error {
	uuid, err := c.Access.Replacement(ctx, server)
	if err != nil {
		return err
	}
	if err := c.moveFormerClaim(ctx, server, uuid); err != nil {
		return err
	}
	state := server.Status.State
	isFree := server.Spec.ServerClaimRef == nil && (state == v1alpha1.ServerStateAvailable || state == v1alpha1.ServerStateDiscovery)
	if uuid != server.Spec.SystemUUID && isFree {
		c.registry.Forget(server.Spec.SystemUUID)
		if err := c.deleteDiscoveryConfiguration(ctx, server); err != nil {
			return err
		}
		server.Status.State = v1alpha1.ServerStateInitial
		if err := c.Client.UpdateStatus(ctx, server); err != nil {
			return err
		}
	}
	return c.Client.Patch(ctx, server, func() {
		server.Spec.SystemUUID = uuid
		delete(server.Annotations, v1alpha1.OperationAnnotation)
	})
}

// moveFormerClaim lets a Server that was created again, for another machine, go back to its claim.
func (c *Controller) moveFormerClaim(ctx context.Context, server *v1alpha1.Server, uuid string) error {
	claim, err := FormerClaim(ctx, c.Client, server.Name)
	if claim == nil || server.Spec.ServerClaimRef != nil {
		return err
	}
	claim.Status.SystemUUID = strings.ToLower(uuid)
	return c.Client.UpdateStatus(ctx, claim)
}
