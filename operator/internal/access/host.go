package access

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// Managed is the hardware behind a Server.
type Managed struct {
	System   bmc.System
	Reader   bmc.Reader
	Power    bmc.Power
	BIOS     bmc.BIOS
	Protocol v1alpha1.ProtocolName

	link link
}

// Unmanaged is the hardware behind an UnmanagedServer. It has no power or boot controls.
type Unmanaged struct {
	System bmc.System
	BIOS   bmc.BIOS

	link link
}

// UnmanagedResolver is the part of [Resolver] that the code serving unmanaged hosts is given.
type UnmanagedResolver interface {
	Unmanaged(ctx context.Context, host *v1alpha1.UnmanagedServer, cause client.Object) (Unmanaged, error)
	RelatedKeys(context.Context, client.Object) []string
	EndStrayHold(context.Context, client.Object) error
	Release(client.Object)
	Drain(context.Context, client.Object) bool
}

// Managed reads a Server's system, for the pass over cause. Each write first confirms that both are still as the caller sees them.
func (r *Resolver) Managed(ctx context.Context, server *v1alpha1.Server, cause client.Object) (Managed, error) {
	if err := r.checkOnlyServer(ctx, server); err != nil {
		r.Release(server)
		return Managed{}, err
	}
	link, err := r.follow(ctx, server)
	if err != nil {
		return Managed{}, err
	}
	system, err := findSystem(ctx, link.Reader(), server, Selector{UUID: server.Spec.SystemUUID, URI: server.Spec.SystemURI})
	if err != nil {
		return Managed{}, err
	}
	if err := r.checkNotUnmanaged(ctx, server, system); err != nil {
		return Managed{}, err
	}
	guard := r.guard(write{link: link, cause: cause, host: server, system: system})
	return Managed{
		System: system, Reader: link.Reader(), Power: link.Power(system.URI, guard), BIOS: link.BIOS(system, guard),
		Protocol: routeOf(link.holder).direct.Protocol.Name, link: link,
	}, nil
}

// checkNotUnmanaged notes a rival on the Server. One that is no longer found may only be
// out of scope, and an Available Server would switch the other system's host off.
func (r *Resolver) checkNotUnmanaged(ctx context.Context, server *v1alpha1.Server, system bmc.System) error {
	rivals, err := r.UnmanagedServers(ctx, server)
	if err != nil {
		return err
	}
	return r.yieldTo(ctx, rivals, server, system)
}

func (r *Resolver) yieldTo(ctx context.Context, rivals []v1alpha1.UnmanagedServer, server *v1alpha1.Server, system bmc.System) error {
	for _, rival := range rivals {
		if SelectorOf(&rival).Fits(system.UUID, system.URI) {
			err := r.client.Patch(ctx, server, func() { metav1.SetMetaDataAnnotation(&server.ObjectMeta, v1alpha1.UnmanagedByAnnotation, rival.Name) })
			return cmp.Or(err, obstaclef(v1alpha1.ReasonConflict, "UnmanagedServer %q stands for the same system", rival.Name))
		}
	}
	if name, noted := server.Annotations[v1alpha1.UnmanagedByAnnotation]; noted {
		return obstaclef(v1alpha1.ReasonConflict, "UnmanagedServer %q stood for the same system; to adopt the host, remove the annotation %s", name, v1alpha1.UnmanagedByAnnotation)
	}
	return nil
}

// Unmanaged reads an UnmanagedServer's system, for the pass over cause, and pins it in the status in memory.
// Each write first confirms that both objects, and so the gate, are still as the caller sees them.
func (r *Resolver) Unmanaged(ctx context.Context, host *v1alpha1.UnmanagedServer, cause client.Object) (Unmanaged, error) {
	link, err := r.follow(ctx, host)
	if err != nil {
		return Unmanaged{}, err
	}
	system, err := findSystem(ctx, link.Reader(), host, Selector{UUID: expectedUUID(host), URI: host.Spec.SystemURI})
	if err != nil {
		return Unmanaged{}, err
	}
	if err := r.pinHost(ctx, link, host, system); err != nil {
		return Unmanaged{}, err
	}
	rivals, err := r.Servers(ctx, host)
	if err != nil {
		return Unmanaged{}, err
	}
	for _, rival := range rivals {
		if (Selector{UUID: rival.Spec.SystemUUID}).Fits(system.UUID, system.URI) {
			return Unmanaged{}, obstaclef(v1alpha1.ReasonConflict, "Server %q stands for the same system", rival.Name)
		}
	}
	return Unmanaged{System: system, BIOS: link.BIOS(system, r.guard(write{link: link, cause: cause, host: host, system: system})), link: link}, nil
}

// pinHost makes a system the one that an UnmanagedServer stands for, unless it is on another machine than its BMC's, or is another's.
func (r *Resolver) pinHost(ctx context.Context, link link, host *v1alpha1.UnmanagedServer, system bmc.System) error {
	if object, ok := link.holder.(*v1alpha1.BMC); ok && expectedUUID(host) == "" {
		systems, err := link.Reader().KnownSystems(ctx)
		if err != nil {
			return err
		}
		if machine := pinOf(object); !machine.Matches(bmc.IdentityOf(bmc.Manager{ID: machine.Manager}, systems)) {
			return otherMachine(object)
		}
	}
	err := r.checkOnlyUnmanagedServer(ctx, host, system)
	if err == nil {
		host.Status.SystemUUID = system.UUID
	} else if IsGone(err) {
		host.Status.SystemUUID = ""
	}
	return err
}

// findSystem checks the UUID even when the URI is known: another machine may have taken over the address.
func findSystem(ctx context.Context, reader bmc.Reader, host client.Object, selector Selector) (bmc.System, error) {
	if selector.URI == "" {
		known, err := reader.KnownSystems(ctx)
		if err != nil {
			return bmc.System{}, err
		}
		if known = slices.DeleteFunc(known, func(system bmc.System) bool { return !selector.Fits(system.UUID, system.URI) }); len(known) == 1 {
			selector.URI = known[0].URI
		}
	}
	var systems []bmc.System
	var err error
	if selector.URI == "" {
		systems, err = reader.Systems(ctx)
	} else {
		systems = make([]bmc.System, 1)
		systems[0], err = reader.System(ctx, selector.URI)
	}
	if err != nil && !bmc.HasStatus(err, http.StatusNotFound) {
		return bmc.System{}, err
	}
	systems = slices.DeleteFunc(systems, func(system bmc.System) bool {
		return err != nil || !selector.Fits(system.UUID, system.URI)
	})
	switch len(systems) {
	case 1:
		return systems[0], nil
	case 0:
		missing := fmt.Sprintf("the BMC has no system with systemUUID %q and systemURI %q", selector.UUID, selector.URI)
		if err == nil && selector.UUID != "" {
			missing += "; " + howToAccept(host)
		}
		return bmc.System{}, obstaclef(v1alpha1.ReasonUnknownSystem, "%s", missing)
	default:
		return bmc.System{}, obstaclef(v1alpha1.ReasonUnknownSystem, "the BMC has %d systems; choose one with systemUUID or systemURI", len(systems))
	}
}
