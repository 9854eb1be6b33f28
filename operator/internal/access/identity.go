package access

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// pinOf returns the machine that a BMC met at first contact.
func pinOf(object *v1alpha1.BMC) bmc.Identity {
	machine := cmp.Or(object.Status.Machine, &v1alpha1.MachineIdentity{})
	return bmc.Identity{Systems: machine.SystemUUIDs, Manager: machine.ManagerID}
}

func pin(object *v1alpha1.BMC, machine bmc.Identity) {
	object.Status.Machine = &v1alpha1.MachineIdentity{SystemUUIDs: machine.Systems, ManagerID: machine.Manager}
}

// expectedUUID is the UUID that the user gave, else the one of first contact, else nothing.
func expectedUUID(host *v1alpha1.UnmanagedServer) string {
	return strings.ToLower(cmp.Or(host.Spec.SystemUUID, host.Status.SystemUUID))
}

// HostChanged passes the events of an UnmanagedServer that may change which system it stands for.
var HostChanged = predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.Funcs{
	UpdateFunc: func(update event.UpdateEvent) bool {
		return !slices.Equal(routeOf(update.ObjectOld).systems, routeOf(update.ObjectNew).systems)
	},
})

// IsAccepting reports whether an object has the operation that accepts a replaced machine.
func IsAccepting(object client.Object) bool {
	return v1alpha1.OperationOf(object) == v1alpha1.OperationAcceptReplacement
}

func otherMachine(object client.Object) error {
	return obstaclef(v1alpha1.ReasonUnknownSystem, "another machine answers for %s; %s", nameOf(object), howToAccept(object))
}

// howToAccept names the step on the object that holds the address, since that covers its hosts too.
func howToAccept(object client.Object) string {
	if host, ok := object.(*v1alpha1.UnmanagedServer); ok && host.Spec.SystemUUID != "" {
		return "if its board was replaced, put the new UUID in spec.systemUUID"
	}
	kind, name := scope.KindOf(object), object.GetName()
	if holder := routeOf(object).bmc; holder != "" {
		kind, name = "BMC", holder
	}
	return fmt.Sprintf("if its board was replaced, annotate %s %q with %s=%s",
		kind, name, v1alpha1.OperationAnnotation, v1alpha1.OperationAcceptReplacement)
}

// Identify pins a BMC to the machine that answers, in its status in memory. It returns an [Obstacle]
// if that is another machine than before, or one that another BMC stands for.
func (r *Resolver) Identify(ctx context.Context, object *v1alpha1.BMC, reader bmc.Reader, manager bmc.Manager) error {
	hosts, err := r.contactedHosts(ctx, object)
	if err != nil {
		return err
	}
	expected := pinOf(object)
	if object.Status.Machine == nil {
		// The status may have been lost, and that is no first contact.
		expected.Systems = uniqueSystemsOf(hosts)
	}
	systems, err := reader.KnownSystems(ctx)
	seen := bmc.IdentityOf(manager, systems)
	changed := !expected.Matches(seen) || expected.Manager != "" && expected.Manager != seen.Manager
	if err == nil && (changed || IsAccepting(object)) {
		systems, err = reader.Systems(ctx)
		seen = bmc.IdentityOf(manager, systems)
	}
	switch {
	case err != nil && expected.IsEmpty():
		pin(object, bmc.Identity{Manager: manager.ID})
		return err
	case err != nil:
		pin(object, expected)
		return err
	case IsAccepting(object):
		return r.acceptMachine(ctx, object, seen, hosts)
	case !expected.Matches(seen) && !isBoardRetired(object, seen, hosts):
		pin(object, expected)
		return otherMachine(object)
	case len(seen.Systems) == 0:
		seen.Systems = expected.Systems
	}
	return r.pinUnlessTaken(ctx, object, seen)
}

// contactedHosts returns the hosts that name a BMC, and whose UUID has been read from it.
// A live claim stands in for a derived Server that is missing.
func (d Directory) contactedHosts(ctx context.Context, object *v1alpha1.BMC) (hosts []client.Object, err error) {
	var servers v1alpha1.ServerList
	var unmanaged v1alpha1.UnmanagedServerList
	var claims v1alpha1.ServerClaimList
	naming := client.MatchingFields{Index: bmcKey(object.Name)}
	err = cmp.Or(d.client.List(ctx, &servers, naming), d.client.List(ctx, &unmanaged, naming), d.client.List(ctx, &claims, naming))
	if err != nil {
		return nil, err
	}
	for _, claim := range claims.Items {
		err := d.client.Get(ctx, client.ObjectKey{Name: claim.Spec.ServerRef.Name}, &v1alpha1.Server{})
		if apierrors.IsNotFound(err) && claim.Status.SystemUUID != "" && claim.DeletionTimestamp == nil {
			hosts = append(hosts, &claim)
		}
	}
	for _, server := range servers.Items {
		if server.Status.State != "" || metav1.IsControlledBy(&server, object) {
			hosts = append(hosts, &server)
		}
	}
	for _, host := range unmanaged.Items {
		if host.Status.SystemUUID != "" {
			hosts = append(hosts, &host)
		}
	}
	return hosts, nil
}

func systemOf(host client.Object) string { return strings.ToLower(routeOf(host).systems[0]) }

func uniqueSystemsOf(hosts []client.Object) (uuids []string) {
	for _, host := range hosts {
		if uuid := systemOf(host); bmc.IsUnique(uuid) {
			uuids = append(uuids, uuid)
		}
	}
	return uuids
}

// isBoardRetired reports whether the BMC itself is the same, and someone has deleted every Server of its old boards.
func isBoardRetired(object *v1alpha1.BMC, seen bmc.Identity, hosts []client.Object) bool {
	hadOnlyServers := !isExternal(object) && object.Annotations[v1alpha1.UnmanagedSystemsAnnotation] == ""
	return hadOnlyServers && len(hosts) == 0 && seen.Manager != "" && seen.Manager == pinOf(object).Manager
}

// acceptMachine passes the operation on to the hosts that are no longer there, and spends it last, so that a crash repeats it.
func (r *Resolver) acceptMachine(ctx context.Context, object *v1alpha1.BMC, seen bmc.Identity, hosts []client.Object) error {
	if err := r.pinUnlessTaken(ctx, object, seen); err != nil {
		return err
	}
	for _, host := range hosts {
		if !slices.Contains(seen.Systems, systemOf(host)) {
			if err := r.passAcceptanceOn(ctx, host); err != nil {
				return err
			}
		}
	}
	if err := r.client.UpdateStatus(ctx, object); err != nil {
		return err
	}
	return r.client.Patch(ctx, object, func() { delete(object.Annotations, v1alpha1.OperationAnnotation) })
}

// passAcceptanceOn replaces no other operation. A claim forgets its host, and so takes the Server of that name.
func (r *Resolver) passAcceptanceOn(ctx context.Context, host client.Object) error {
	if claim, ok := host.(*v1alpha1.ServerClaim); ok {
		claim.Status.SystemUUID = ""
		return r.client.UpdateStatus(ctx, claim)
	}
	if v1alpha1.OperationOf(host) != "" {
		return nil
	}
	accept := labels.Set{v1alpha1.OperationAnnotation: v1alpha1.OperationAcceptReplacement}
	return r.client.Patch(ctx, host, func() { host.SetAnnotations(labels.Merge(host.GetAnnotations(), accept)) })
}

// Replacement returns the UUID of the system that is now where a Server's was. No other Server or claim may hold that.
func (r *Resolver) Replacement(ctx context.Context, server *v1alpha1.Server) (string, error) {
	link, err := r.follow(ctx, server)
	if err != nil {
		return "", err
	}
	system, err := findSystem(ctx, link.Reader(), server, Selector{URI: server.Spec.SystemURI})
	if err != nil || strings.EqualFold(system.UUID, server.Spec.SystemUUID) {
		return server.Spec.SystemUUID, err
	}
	// As a newcomer, it gives way to everyone.
	newcomer := server.DeepCopy()
	newcomer.Spec.SystemUUID, newcomer.Spec.ServerClaimRef, newcomer.Status.State = system.UUID, nil, ""
	return system.UUID, r.checkOnlyServer(ctx, newcomer)
}
