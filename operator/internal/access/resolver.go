// Package access leads from a Kubernetes object to its hardware. Every step
// goes through the scoped client, so a foreign BMC or BMCSecret ends the way.
package access

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Resolver opens connections for objects.
type Resolver struct {
	Directory
	pool          *bmc.Pool
	defaultScheme string
	pins          assumedPins
	passes        passCounts
}

// NewResolver returns a resolver that uses defaultScheme where an object names none.
func NewResolver(c *scope.Client, pool *bmc.Pool, defaultScheme string) *Resolver {
	return &Resolver{
		Directory: Directory{c}, pool: pool, defaultScheme: defaultScheme,
		pins: assumedPins{bySystem: map[string]string{}}, passes: passCounts{byHolder: map[string]int{}},
	}
}

// Release closes the connection, if any, to an address that the object itself held. Only its kind and name matter.
func (r *Resolver) Release(object client.Object) { r.pool.Release(holderName(object)) }

func holderName(object client.Object) string { return fmt.Sprintf("%T/%s", object, object.GetName()) }

// Device is the hardware behind a BMC object. It has no controls for a host.
type Device struct {
	bmc.Reader
	bmc.Restarter
	bmc.Subscriptions
}

// BMC opens a BMC object.
func (r *Resolver) BMC(ctx context.Context, object *v1alpha1.BMC) (Device, error) {
	if err := r.checkOnlyAtAddress(ctx, object); err != nil {
		r.Release(object)
		return Device{}, err
	}
	link, err := r.connect(ctx, object)
	guard := r.guard(write{link: link, cause: object})
	return Device{link.Reader(), link.Restarter(guard), link.Subscriptions(guard)}, err
}

// Settings returns the settings of a BMC. Each write first confirms that the BMCSettings is still as the caller sees it.
func (r *Resolver) Settings(ctx context.Context, object *v1alpha1.BMC, settings *v1alpha1.BMCSettings) (bmc.Settings, error) {
	link, err := r.connectByName(ctx, object.Name)
	return link.Settings(object.Spec.BMCUUID, r.guard(write{link: link, cause: settings})), err
}

// Endpoint returns a reader for a device that has no BMC object yet. The Endpoint holds the connection until it is released.
func (r *Resolver) Endpoint(ctx context.Context, endpoint *v1alpha1.Endpoint, access *v1alpha1.BMCAccess) (bmc.Reader, error) {
	target, err := r.targetAt(ctx, access)
	if err != nil {
		return bmc.Reader{}, err
	}
	return r.pool.Acquire(holderName(endpoint), target).Reader(), nil
}

// link is a connection, with the object that holds its address.
type link struct {
	*bmc.Conn
	holder client.Object
	// address is host:port.
	address  string
	username string
}

// follow connects a Server or an UnmanagedServer.
func (r *Resolver) follow(ctx context.Context, host client.Object) (link, error) {
	way := routeOf(host)
	if way.direct != nil {
		return r.connect(ctx, host)
	}
	r.Release(host)
	if way.bmc == "" {
		return link{}, obstaclef(v1alpha1.ReasonInvalidAccess, "neither bmcRef nor bmc names a BMC")
	}
	return r.connectByName(ctx, way.bmc)
}

func (r *Resolver) connectByName(ctx context.Context, name string) (link, error) {
	var object v1alpha1.BMC
	if err := r.client.Get(ctx, client.ObjectKey{Name: name}, &object); err != nil {
		return link{}, err
	}
	ready := readyOf(object.Status.Conditions)
	switch {
	case object.Status.State != v1alpha1.BMCStateEnabled:
		return link{}, waitForBMC(name, ready.Reason)
	case ready.Reason == v1alpha1.ReasonUnknownSystem:
		return link{}, obstaclef(ready.Reason, "%s", ready.Message)
	}
	return r.connect(ctx, &object)
}

func waitForBMC(name, reason string) error {
	message := fmt.Sprintf("BMC %q is not Enabled; its Ready condition says why", name)
	return &Obstacle{Reason: v1alpha1.ReasonWaitingForBMC, Message: message, cause: reason}
}

// connect opens the address that holder itself holds.
func (r *Resolver) connect(ctx context.Context, holder client.Object) (link, error) {
	if err := r.admit(ctx, holder); err != nil {
		return link{}, err
	}
	target, err := r.target(ctx, holder)
	if err != nil {
		r.Release(holder)
		return link{}, err
	}
	conn := r.pool.Acquire(holderName(holder), target)
	// If the holder has just left the scope, its controller may have released it before we acquired.
	if _, err := reread(ctx, r.client.Reader, holder); err != nil {
		r.Release(holder)
		return link{}, err
	}
	return link{conn, holder, target.Host, target.Username}, nil
}

// reread returns the present version of an object, or [scope.ErrStale] if it is gone or was replaced.
func reread(ctx context.Context, reader scope.Reader, object client.Object) (client.Object, error) {
	now := object.DeepCopyObject().(client.Object)
	err := reader.Get(ctx, client.ObjectKeyFromObject(object), now)
	if apierrors.IsNotFound(err) || err == nil && now.GetUID() != object.GetUID() {
		return nil, scope.ErrStale
	}
	return now, err
}
