package access

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// Index files each BMC, Server and UnmanagedServer under the keys of its route: the BMC object, the address,
// the BMCSecret and the Endpoint that it names, and the systems that it stands for.
// A claim is filed under its system, and under the BMC that its Server's name is derived from.
const Index = "access"

func bmcKey(name string) string        { return "bmc:" + name }
func addressKey(address string) string { return "address:" + address }
func secretKey(name string) string     { return "secret:" + name }
func endpointKey(name string) string   { return "endpoint:" + name }
func systemKey(uuid string) string     { return "system:" + strings.ToLower(uuid) }

// unpinnedKey files the BMCs that stand for no machine yet.
const unpinnedKey = "unpinned"

// AddIndex registers [Index].
func AddIndex(ctx context.Context, indexer client.FieldIndexer) error {
	keys := func(object client.Object) []string { return routeOf(object).keys() }
	return errors.Join(
		indexer.IndexField(ctx, &v1alpha1.BMC{}, Index, keys),
		indexer.IndexField(ctx, &v1alpha1.Server{}, Index, keys),
		indexer.IndexField(ctx, &v1alpha1.UnmanagedServer{}, Index, keys),
		indexer.IndexField(ctx, &v1alpha1.ServerClaim{}, Index, keys),
	)
}

// route is how an object reaches its BMC: through a BMC object, or directly. A BMC object has both.
type route struct {
	bmc, endpoint string
	direct        *v1alpha1.BMCAccess
	// systems has the UUIDs that the object expects there.
	systems  []string
	unpinned bool
}

func routeOf(object client.Object) route {
	either := func(ref *v1alpha1.Reference, inline *v1alpha1.BMCAccess, uuid string) route {
		if ref != nil {
			return route{bmc: ref.Name, systems: []string{uuid}}
		}
		return route{direct: inline, systems: []string{uuid}}
	}
	switch o := object.(type) {
	case *v1alpha1.Server:
		return either(o.Spec.BMCRef, o.Spec.BMC, o.Spec.SystemUUID)
	case *v1alpha1.UnmanagedServer:
		return either(o.Spec.BMCRef, o.Spec.BMC, expectedUUID(o))
	case *v1alpha1.ServerClaim:
		return route{bmc: derivedFrom(o.Spec.ServerRef), systems: []string{o.Status.SystemUUID}}
	case *v1alpha1.BMC:
		// The status has the address that an Endpoint last gave.
		direct := &v1alpha1.BMCAccess{Protocol: o.Spec.Protocol, Address: o.Status.IP, BMCSecretRef: o.Spec.BMCSecretRef}
		r := route{bmc: o.Name, direct: direct, systems: pinOf(o).Systems, unpinned: o.Status.Machine == nil}
		if o.Spec.Access != nil {
			direct.Address = o.Spec.Access.IP
		} else if o.Spec.EndpointRef != nil {
			r.endpoint = o.Spec.EndpointRef.Name
		}
		return r
	}
	return route{}
}

func (r route) keys() []string {
	keys := r.systemKeys()
	if r.bmc != "" {
		keys = append(keys, bmcKey(r.bmc))
	}
	if r.unpinned {
		keys = append(keys, unpinnedKey)
	}
	if r.endpoint != "" {
		keys = append(keys, endpointKey(r.endpoint))
	}
	if r.direct != nil {
		keys = append(keys, addressKey(hostPort(r.direct)), secretKey(r.direct.BMCSecretRef.Name))
	}
	return keys
}

// systemKeys leaves out a UUID that many boards have.
func (r route) systemKeys() (keys []string) {
	for _, uuid := range r.systems {
		if bmc.IsUnique(uuid) {
			keys = append(keys, systemKey(uuid))
		}
	}
	return keys
}

// machineKeys returns the keys that show two routes to end at one machine: its address and its systems.
func (r route) machineKeys() []string {
	if r.direct == nil || r.direct.Address == "" {
		return r.systemKeys()
	}
	return append(r.systemKeys(), addressKey(hostPort(r.direct)))
}

func hostPort(access *v1alpha1.BMCAccess) string {
	return HostPort(access.Address, strconv.Itoa(int(access.Protocol.Port)))
}

// HostPort spells an address one way, so that equal addresses compare equal.
func HostPort(host, port string) string {
	host = strings.ToLower(host)
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		host = ip.Unmap().String()
	}
	return net.JoinHostPort(host, port)
}

// RelatedKeys returns the keys in [Index] of the objects that may care about a change: those that use
// the BMCSecret or the Endpoint, or share a machine with the BMC, Server, UnmanagedServer or claim.
func (d Directory) RelatedKeys(ctx context.Context, changed client.Object) []string {
	switch changed.(type) {
	case *v1alpha1.BMCSecret:
		return []string{secretKey(changed.GetName())}
	case *v1alpha1.Endpoint:
		return []string{endpointKey(changed.GetName())}
	}
	keys, err := d.sameBMCKeys(ctx, routeOf(changed))
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot look up the objects that share a BMC")
	}
	return keys
}

// HeirKeys returns the keys in [Index] of the BMCs that may take over from a BMC or a Server that is gone.
// Every unpinned one may: nothing in the cache need say yet, or at a second address ever, which machine it leads to.
func (d Directory) HeirKeys(ctx context.Context, gone client.Object) []string {
	return append(d.RelatedKeys(ctx, gone), unpinnedKey)
}

// sameBMCKeys returns the keys of every route that ends at the same BMC as this one, by whatever address.
func (d Directory) sameBMCKeys(ctx context.Context, r route) ([]string, error) {
	keys := r.machineKeys()
	if r.bmc != "" {
		keys = append(keys, bmcKey(r.bmc))
	}
	if r.bmc != "" && r.direct == nil {
		var object v1alpha1.BMC
		if err := d.client.Get(ctx, client.ObjectKey{Name: r.bmc}, &object); err != nil {
			return keys, client.IgnoreNotFound(err)
		}
		keys = append(keys, routeOf(&object).machineKeys()...)
	}
	twins, err := d.bmcsUnder(ctx, keys)
	for _, twin := range twins {
		keys = append(keys, bmcKey(twin.Name))
		keys = append(keys, routeOf(&twin).systemKeys()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys), err
}
