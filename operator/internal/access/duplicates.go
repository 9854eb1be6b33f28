package access

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// trueFirst orders two objects by whether they have a quality.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// byRightToHost orders Servers for one system: the claimed one first, then one that has been at work.
func byRightToHost(a, b v1alpha1.Server) int {
	return cmp.Or(
		trueFirst(a.Spec.ServerClaimRef != nil, b.Spec.ServerClaimRef != nil),
		trueFirst(a.Status.State != "", b.Status.State != ""),
		scope.BySeniority(&a, &b),
	)
}

// checkOnlyServer returns an [Obstacle] unless a Server is the one that stands for its system.
func (d Directory) checkOnlyServer(ctx context.Context, server *v1alpha1.Server) error {
	rivals, err := d.Servers(ctx, server)
	if err != nil {
		return err
	}
	claim, err := d.ClaimOn(ctx, server.Spec.SystemUUID)
	if err != nil {
		return err
	}
	rivals = slices.DeleteFunc(rivals, func(rival v1alpha1.Server) bool {
		return rival.Name == server.Name || !isSameSystem(&rival, server) || IsShutOut(&rival, claim)
	})
	if first := slices.MinFunc(append(rivals, *server), byRightToHost); first.Name != server.Name {
		return obstaclef(v1alpha1.ReasonConflict, "Server %q stands for the same system", first.Name)
	}
	if IsShutOut(server, claim) {
		return obstaclef(v1alpha1.ReasonConflict, "the host serves claim %s, as Server %q", v1alpha1.ReferenceTo(claim), claim.Spec.ServerRef.Name)
	}
	return nil
}

// IsShutOut reports whether a Server has no right to its host, because the claim on that host, if any, names another.
func IsShutOut(server *v1alpha1.Server, claim *v1alpha1.ServerClaim) bool {
	return claim != nil && claim.Spec.ServerRef.Name != server.Name && server.Spec.ServerClaimRef == nil
}

// isSameSystem is for two Servers on one BMC. A UUID that many boards have could be that of two blades.
func isSameSystem(a, b *v1alpha1.Server) bool {
	selector := Selector{UUID: a.Spec.SystemUUID}
	if !bmc.IsUnique(selector.UUID) && b.Spec.SystemURI != "" {
		selector.URI = a.Spec.SystemURI
	}
	return selector.UUID != "" && selector.Fits(b.Spec.SystemUUID, b.Spec.SystemURI)
}

// checkOnlyUnmanagedServer returns an [Obstacle] if another UnmanagedServer has the system: two gates would open one host.
func (d Directory) checkOnlyUnmanagedServer(ctx context.Context, host *v1alpha1.UnmanagedServer, system bmc.System) error {
	var all v1alpha1.UnmanagedServerList
	if err := d.client.List(ctx, &all, client.MatchingFields{Index: systemKey(system.UUID)}); err != nil {
		return err
	}
	for _, rival := range all.Items {
		hasIt := rival.Name != host.Name && rival.Status.SystemUUID == system.UUID
		if hasIt && (host.Status.SystemUUID != system.UUID || scope.BySeniority(&rival, host) < 0) {
			return obstaclef(v1alpha1.ReasonConflict, "UnmanagedServer %q stands for the same system", rival.Name)
		}
	}
	return nil
}

// assumedPins is an assume cache: it has the pins that the informer may not show yet.
type assumedPins struct {
	mu sync.Mutex // guards bySystem, and makes BMCs take their machines one at a time
	// bySystem maps a system's key to the name of the BMC that last took it.
	bySystem map[string]string
}

func isExternal(object *v1alpha1.BMC) bool {
	return object.Spec.ServerLifecycle == v1alpha1.ServerLifecycleExternal
}

// competes reports whether only one of two BMCs for a machine can work. An External one may be added beside a
// Managed one, as a route for UnmanagedServers. The other way round, the hosts would be taken from their system.
func competes(object, rival *v1alpha1.BMC, hasServers bool) bool {
	return rival.Name != object.Name && (isExternal(rival) == isExternal(object) || isExternal(rival) && !hasServers)
}

func sameMachineAs(rival *v1alpha1.BMC) error {
	return obstaclef(v1alpha1.ReasonConflict, "BMC %q stands for the same machine", rival.Name)
}

// checkOnlyAtAddress returns an [Obstacle] for a new BMC whose address another has already, so that it need send nothing.
func (d Directory) checkOnlyAtAddress(ctx context.Context, object *v1alpha1.BMC) error {
	if object.Status.Machine != nil {
		return nil
	}
	hosts, err := d.contactedHosts(ctx, object)
	if len(hosts) > 0 || err != nil {
		return err
	}
	rivals, err := d.bmcsUnder(ctx, routeOf(object).machineKeys())
	for _, rival := range rivals {
		hasIt := rival.Status.Machine != nil && readyOf(rival.Status.Conditions).Reason != v1alpha1.ReasonUnknownSystem
		if competes(object, &rival, false) && (hasIt || isExternal(&rival) != isExternal(object)) {
			return sameMachineAs(&rival)
		}
	}
	return err
}

// pinUnlessTaken pins a BMC to a machine, unless another has more right to it: the one whose Server
// stands for the host, else the one that was pinned first, else the older.
func (r *Resolver) pinUnlessTaken(ctx context.Context, object *v1alpha1.BMC, machine bmc.Identity) error {
	r.pins.mu.Lock()
	defer r.pins.mu.Unlock()
	pinned := object.DeepCopy()
	pin(pinned, machine)
	keys := routeOf(pinned).systemKeys()
	rivals, err := r.pinnedTo(ctx, keys)
	if err != nil {
		return err
	}
	servers, err := r.Servers(ctx, pinned)
	if err != nil {
		return err
	}
	servers = slices.DeleteFunc(servers, func(server v1alpha1.Server) bool { return !slices.Contains(keys, systemKey(server.Spec.SystemUUID)) })
	slices.SortFunc(servers, byRightToHost)
	place := func(b *v1alpha1.BMC) int {
		if i := slices.IndexFunc(servers, func(server v1alpha1.Server) bool { return routeOf(&server).bmc == b.Name }); i >= 0 {
			return i
		}
		return len(servers)
	}
	hadIt := slices.ContainsFunc(rivals, func(rival v1alpha1.BMC) bool { return rival.Name == object.Name })
	for _, rival := range rivals {
		order := cmp.Or(cmp.Compare(place(&rival), place(object)), trueFirst(true, hadIt), scope.BySeniority(&rival, object))
		if competes(object, &rival, place(object) < len(servers)) && order < 0 {
			// One that was led here by mistake keeps the machine that it had.
			if pinOf(object).Matches(machine) {
				object.Status.Machine = nil
			}
			return sameMachineAs(&rival)
		}
	}
	object.Status.Machine = pinned.Status.Machine
	for _, key := range keys {
		r.pins.bySystem[key] = object.Name
	}
	return nil
}

// pinnedTo returns the BMCs that have any of these systems, by the cache or by assumption.
func (r *Resolver) pinnedTo(ctx context.Context, keys []string) ([]v1alpha1.BMC, error) {
	found, err := r.bmcsUnder(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		var assumed v1alpha1.BMC
		err := r.client.Get(ctx, client.ObjectKey{Name: r.pins.bySystem[key]}, &assumed)
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if err == nil && len(pinOf(&assumed).Systems) == 0 {
			found = append(found, assumed)
		}
	}
	return found, nil
}

// Forget drops what is assumed of a BMC that was deleted or has left the scope.
func (r *Resolver) Forget(name string) {
	r.pins.mu.Lock()
	defer r.pins.mu.Unlock()
	maps.DeleteFunc(r.pins.bySystem, func(_, holder string) bool { return holder == name })
}
