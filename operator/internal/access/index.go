package access

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Index files each BMC, Server and UnmanagedServer under the keys of its route:
// the BMC object, the address and the BMCSecret that it names.
const Index = "access"

func bmcKey(name string) string        { return "bmc:" + name }
func addressKey(address string) string { return "address:" + address }
func secretKey(name string) string     { return "secret:" + name }

// AddIndex registers [Index].
func AddIndex(ctx context.Context, indexer client.FieldIndexer) error {
	keys := func(object client.Object) []string { return routeOf(object).keys() }
	return errors.Join(
		indexer.IndexField(ctx, &v1alpha1.BMC{}, Index, keys),
		indexer.IndexField(ctx, &v1alpha1.Server{}, Index, keys),
		indexer.IndexField(ctx, &v1alpha1.UnmanagedServer{}, Index, keys),
	)
}

// route is how an object reaches its BMC: through a BMC object, or directly. A BMC object has both.
type route struct {
	bmc    string
	direct *v1alpha1.BMCAccess
}

func routeOf(object client.Object) route {
	either := func(ref *v1alpha1.Reference, inline *v1alpha1.BMCAccess) route {
		if ref != nil {
			return route{bmc: ref.Name}
		}
		return route{direct: inline}
	}
	switch o := object.(type) {
	case *v1alpha1.Server:
		return either(o.Spec.BMCRef, o.Spec.BMC)
	case *v1alpha1.UnmanagedServer:
		return either(o.Spec.BMCRef, o.Spec.BMC)
	case *v1alpha1.BMC:
		if o.Spec.Access == nil {
			// The status has the address that the Endpoint last gave.
			return route{o.Name, &v1alpha1.BMCAccess{Protocol: o.Spec.Protocol, Address: o.Status.IP, BMCSecretRef: o.Spec.BMCSecretRef}}
		}
		return route{o.Name, &v1alpha1.BMCAccess{Protocol: o.Spec.Protocol, Address: o.Spec.Access.IP, BMCSecretRef: o.Spec.BMCSecretRef}}
	}
	return route{}
}

func (r route) keys() []string {
	var keys []string
	if r.bmc != "" {
		keys = append(keys, bmcKey(r.bmc))
	}
	if r.direct != nil {
		keys = append(keys, addressKey(hostPort(r.direct)), secretKey(r.direct.BMCSecretRef.Name))
	}
	return keys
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

// RelatedKeys returns the keys in [Index] of the objects that may care about a change:
// those that use the BMCSecret, or share a BMC with the BMC, Server or UnmanagedServer.
func (d Directory) RelatedKeys(ctx context.Context, changed client.Object) []string {
	if secret, ok := changed.(*v1alpha1.BMCSecret); ok {
		return []string{secretKey(secret.Name)}
	}
	keys, err := d.sameBMCKeys(ctx, routeOf(changed))
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot look up the objects that share a BMC")
	}
	return keys
}

// sameBMCKeys returns the keys of every route that ends at the same BMC as this one.
func (d Directory) sameBMCKeys(ctx context.Context, r route) ([]string, error) {
	var keys []string
	if r.bmc != "" {
		keys = append(keys, bmcKey(r.bmc))
	}
	if r.direct == nil {
		var object v1alpha1.BMC
		if err := d.client.Get(ctx, client.ObjectKey{Name: r.bmc}, &object); err != nil {
			return keys, client.IgnoreNotFound(err)
		}
		r.direct = routeOf(&object).direct
	}
	if r.direct.Address == "" {
		return keys, nil
	}
	address := addressKey(hostPort(r.direct))
	var twins v1alpha1.BMCList
	err := d.client.List(ctx, &twins, client.MatchingFields{Index: address})
	for _, twin := range twins.Items {
		if twin.Name != r.bmc {
			keys = append(keys, bmcKey(twin.Name))
		}
	}
	return append(keys, address), err
}
