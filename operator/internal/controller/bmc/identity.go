package bmc

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	redfish "github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// checkMachine continues unless another machine answers, given how reading the manager ended.
// On another machine, no manager fits a bmcUUID, so any of them must tell.
func (c *Controller) checkMachine(ctx context.Context, object *v1alpha1.BMC, device *access.Device, manager redfish.Manager, readErr error) (loop.Outcome, error) {
	if redfish.HasStatus(readErr, http.StatusNotFound) && object.Spec.BMCUUID != "" && object.Status.Machine != nil {
		if access.IsAccepting(object) {
			return loop.Outcome{}, c.acceptManager(ctx, object, device.Reader)
		}
		manager, readErr = device.Manager(ctx, "")
	}
	if readErr != nil {
		return loop.Continue(), nil //nolint:nilerr // the caller reports it, unless it restarts the BMC
	}
	return c.identify(ctx, object, device, manager)
}

// acceptManager chooses the manager as an Endpoint does, and has the pass start again.
func (c *Controller) acceptManager(ctx context.Context, object *v1alpha1.BMC, reader redfish.Reader) error {
	uuid, err := reader.ConsoleManager(ctx)
	if err == nil {
		err = c.Client.Patch(ctx, object, func() { object.Spec.BMCUUID = uuid })
	}
	return cmp.Or(err, scope.ErrStale)
}

// identify continues if the machine that answers is the BMC's own, and binds the device's guard to it.
// A BMC whose systems cannot be read goes on too: it may need a restart, and the guard looks again before a write.
func (c *Controller) identify(ctx context.Context, object *v1alpha1.BMC, device *access.Device, manager redfish.Manager) (loop.Outcome, error) {
	err := c.Access.Identify(ctx, object, device.Reader, manager)
	obstacle, stopped := errors.AsType[*access.Obstacle](err)
	_, unreadable := errors.AsType[*redfish.Error](err)
	switch {
	case stopped && obstacle.Reason == v1alpha1.ReasonUnknownSystem:
		object.Status.State = v1alpha1.BMCStateEnabled
		return loop.Poll(obstacle.Reason, "%s", obstacle.Message), nil
	case stopped:
		object.Status.State = v1alpha1.BMCStatePending
		return loop.Outcome{}, err
	case err != nil && !unreadable:
		return loop.Outcome{}, err
	}
	*device, err = c.Access.BMC(ctx, object)
	return loop.Continue(), err
}
