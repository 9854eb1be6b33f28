package access

import (
	"cmp"
	"context"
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
}

// Unmanaged is the hardware behind an UnmanagedServer. It has no power or boot controls.
type Unmanaged struct {
	System bmc.System
	BIOS   bmc.BIOS
}

// UnmanagedResolver is the part of [Resolver] that the code serving unmanaged hosts is given.
type UnmanagedResolver interface {
	Unmanaged(context.Context, *v1alpha1.UnmanagedServer) (Unmanaged, error)
	RelatedKeys(context.Context, client.Object) []string
	Release(client.Object)
}

// Managed reads a Server's system. Each write first confirms that the Server is still as the caller sees it.
func (r *Resolver) Managed(ctx context.Context, server *v1alpha1.Server) (Managed, error) {
	link, err := r.follow(ctx, server)
	if err != nil {
		return Managed{}, err
	}
	system, err := findSystem(ctx, link.Reader(), Selector{UUID: server.Spec.SystemUUID, URI: server.Spec.SystemURI})
	if err != nil {
		return Managed{}, err
	}
	if err := r.checkNotUnmanaged(ctx, server, system); err != nil {
		return Managed{}, err
	}
	guard := r.guard(link, server)
	guard = r.unlessUnmanaged(server, system, guard)
	return Managed{System: system, Reader: link.Reader(), Power: link.Power(system.URI, guard), BIOS: link.BIOS(system, guard), Protocol: link.protocol}, nil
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

// unlessUnmanaged has a guard first ask the API server for an UnmanagedServer that the cache does not show yet.
func (r *Resolver) unlessUnmanaged(server *v1alpha1.Server, system bmc.System, next bmc.Guard) bmc.Guard {
	return bmc.Guard{Allow: func(ctx context.Context) error {
		declared, err := r.LiveUnmanagedServers(ctx, server)
		if err == nil {
			err = r.yieldTo(ctx, declared, server, system)
		}
		if err != nil {
			return err
		}
		return next.Allow(ctx)
	}}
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

// Unmanaged reads an UnmanagedServer's system. Each write first confirms that the
// UnmanagedServer, and so its gate, is still as the caller sees it.
func (r *Resolver) Unmanaged(ctx context.Context, host *v1alpha1.UnmanagedServer) (Unmanaged, error) {
	link, err := r.follow(ctx, host)
	if err != nil {
		return Unmanaged{}, err
	}
	system, err := findSystem(ctx, link.Reader(), SelectorOf(host))
	if err != nil {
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
	return Unmanaged{System: system, BIOS: link.BIOS(system, r.guard(link, host))}, nil
}

// findSystem checks the UUID even when the URI is known: another machine may have taken over the address.
func findSystem(ctx context.Context, reader bmc.Reader, selector Selector) (bmc.System, error) {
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
		return bmc.System{}, obstaclef(v1alpha1.ReasonUnknownSystem, "the BMC has no system with systemUUID %q and systemURI %q", selector.UUID, selector.URI)
	default:
		return bmc.System{}, obstaclef(v1alpha1.ReasonUnknownSystem, "the BMC has %d systems; choose one with systemUUID or systemURI", len(systems))
	}
}
