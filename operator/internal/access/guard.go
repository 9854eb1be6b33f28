package access

import (
	"cmp"
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// write is what the guard knows of a write to a BMC.
type write struct {
	link link
	// cause is the object whose pass writes.
	cause client.Object
	// host is the Server or UnmanagedServer that the write is for, with its system. It is nil for the BMC itself.
	host   client.Object
	system bmc.System
	// isUpdate means that it is for firmware, of which a machine takes one at a time.
	isUpdate bool
	// hosts is set for a write that restarts the BMC under all of them.
	hosts *allHosts
}

// guard returns the one check that every write to a BMC passes.
func (r *Resolver) guard(w write) bmc.Guard {
	guard := bmc.Guard{Cause: nameOf(w.cause), Allow: func(ctx context.Context) error { return r.allow(ctx, w) }}
	if w.host != nil {
		guard.Machine, guard.OtherMachine = bmc.Identity{Systems: []string{w.system.UUID}}, otherMachine(w.host)
	} else if object, ok := w.link.holder.(*v1alpha1.BMC); ok {
		guard.Machine, guard.OtherMachine = pinOf(object), otherMachine(object)
	}
	return guard
}

// allow asks the API server, since a cache may lag. The lease comes last, so that it is the freshest.
func (r *Resolver) allow(ctx context.Context, w write) error {
	// Without a host or a pin, there is nothing to hold the machine against. Only the BMC's own pass pins it.
	if object, ok := w.link.holder.(*v1alpha1.BMC); ok && w.host == nil && w.cause != w.link.holder && object.Status.Machine == nil {
		return obstaclef(v1alpha1.ReasonWaitingForBMC, "BMC %q does not say yet which machine it is", object.Name)
	}
	if server, managed := w.host.(*v1alpha1.Server); managed {
		declared, err := r.LiveUnmanagedServers(ctx, server)
		if err == nil {
			err = r.yieldTo(ctx, declared, server, w.system)
		}
		if err != nil {
			return err
		}
	}
	holder, err := r.stillHolds(ctx, w.link)
	if err != nil {
		return err
	}
	if err := HandsOff(holder); err != nil {
		return err
	}
	// A BMC that is being deleted may clean up after itself, but its hosts stay as they are.
	if _, isBMC := holder.(*v1alpha1.BMC); isBMC && w.host != nil && holder.GetDeletionTimestamp() != nil {
		if err := holdOn(holder); err != nil {
			return err
		}
	}
	if err := r.checkOtherBMCs(ctx, holder); err != nil {
		return err
	}
	if err := r.checkHolds(ctx, holder, w); err != nil {
		return err
	}
	if err := r.confirmHosts(ctx, holder, w.hosts); err != nil {
		return err
	}
	for _, object := range w.decidedOn() {
		if err := r.client.Confirm(ctx, object); err != nil {
			return err
		}
		if err := HandsOff(object); err != nil {
			return err
		}
	}
	return r.client.Leading()
}

// checkOtherBMCs returns an [Obstacle] if another BMC that stands for the holder's machine is suspended. It asks the cache.
func (r *Resolver) checkOtherBMCs(ctx context.Context, holder client.Object) error {
	others, err := r.bmcsUnder(ctx, routeOf(holder).systemKeys())
	for _, other := range others {
		if other.UID != holder.GetUID() {
			err = cmp.Or(err, Suspension(&other))
		}
	}
	return err
}

// decidedOn returns the objects that must be as the pass saw them. A BMC is not one, since others write to it all the time.
func (w write) decidedOn() (objects []client.Object) {
	if w.host != nil {
		objects = append(objects, w.host)
	}
	if _, isBMC := w.cause.(*v1alpha1.BMC); !isBMC && w.cause != w.host {
		objects = append(objects, w.cause)
	}
	return objects
}

// stillHolds returns the link's holder as it is now, if it and any Endpoint of it are in the scope and lead to the same address.
func (r *Resolver) stillHolds(ctx context.Context, link link) (client.Object, error) {
	now, err := reread(ctx, r.client.Live, link.holder)
	if err != nil {
		return nil, err
	}
	access, err := accessOf(ctx, r.client.Live, now)
	if apierrors.IsNotFound(err) || err == nil && (access == nil || hostPort(access) != link.address) {
		return nil, scope.ErrStale
	}
	return now, err
}

// HandsOff returns an [Obstacle] if an object asks that its hardware be left alone: it is suspended, or is a parked Server.
// The guard enforces that. Others ask only so as not to start what it would stop.
func HandsOff(object client.Object) error {
	if _, isServer := object.(*v1alpha1.Server); isServer && object.GetAnnotations()[v1alpha1.ParkedAnnotation] == "true" {
		return obstaclef(v1alpha1.ReasonParked, "%s is parked", nameOf(object))
	}
	return Suspension(object)
}

// Suspension returns an [Obstacle] if an object is being moved, or is ignored. Neither holds up its deletion.
func Suspension(object client.Object) error {
	if object.GetDeletionTimestamp() != nil {
		return nil
	}
	return holdOn(object)
}

func holdOn(object client.Object) error {
	switch operation := v1alpha1.OperationOf(object); {
	case v1alpha1.IsMoving(object):
		return obstaclef(v1alpha1.ReasonMoving, "%s is being moved to another scope", nameOf(object))
	case operation == v1alpha1.OperationIgnore || operation == v1alpha1.OperationIgnorePropagated:
		return obstaclef(v1alpha1.ReasonIgnored, "%s has the operation %s", nameOf(object), operation)
	}
	return nil
}

func nameOf(object client.Object) string { return scope.KindOf(object) + "/" + object.GetName() }
