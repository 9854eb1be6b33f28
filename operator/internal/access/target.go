package access

import (
	"cmp"
	"context"
	"net/netip"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

func (r *Resolver) target(ctx context.Context, holder client.Object) (bmc.Target, error) {
	access, err := accessOf(ctx, r.client.Reader, holder)
	if err != nil {
		return bmc.Target{}, err
	}
	return r.targetAt(ctx, access)
}

// accessOf returns the way to the address that an object itself holds, or nil if it only names a BMC object.
func accessOf(ctx context.Context, reader scope.Reader, holder client.Object) (*v1alpha1.BMCAccess, error) {
	access := routeOf(holder).direct
	if object, isBMC := holder.(*v1alpha1.BMC); isBMC {
		address, err := addressOf(ctx, reader, object)
		if err != nil {
			return nil, err
		}
		access.Address = address.IP
	}
	return access, nil
}

// AddressOf returns a BMC's own address, or its Endpoint's.
func (r *Resolver) AddressOf(ctx context.Context, object *v1alpha1.BMC) (v1alpha1.InlineEndpoint, error) {
	return addressOf(ctx, r.client.Reader, object)
}

func addressOf(ctx context.Context, reader scope.Reader, object *v1alpha1.BMC) (v1alpha1.InlineEndpoint, error) {
	if object.Spec.Access != nil {
		return *object.Spec.Access, nil
	}
	var endpoint v1alpha1.Endpoint
	err := reader.Get(ctx, client.ObjectKey{Name: object.Spec.EndpointRef.Name}, &endpoint)
	return v1alpha1.InlineEndpoint{IP: endpoint.Spec.IP, MACAddress: endpoint.Spec.MACAddress}, err
}

func (r *Resolver) targetAt(ctx context.Context, access *v1alpha1.BMCAccess) (bmc.Target, error) {
	scheme := cmp.Or(access.Protocol.Scheme, r.defaultScheme)
	if err := checkAddress(access, scheme); err != nil {
		return bmc.Target{}, err
	}
	var secret v1alpha1.BMCSecret
	if err := r.client.Get(ctx, client.ObjectKey{Name: access.BMCSecretRef.Name}, &secret); err != nil {
		return bmc.Target{}, err
	}
	username, _ := secret.Value(v1alpha1.UsernameKey)
	password, hasPassword := secret.Value(v1alpha1.PasswordKey)
	if username == "" || !hasPassword {
		return bmc.Target{}, obstaclef(v1alpha1.ReasonInvalidAccess, "BMCSecret %q needs the keys username and password", secret.Name)
	}
	return bmc.Target{Scheme: scheme, Host: hostPort(access), Username: username, Password: password}, nil
}

func checkAddress(access *v1alpha1.BMCAccess, scheme string) error {
	_, notIP := netip.ParseAddr(strings.Trim(access.Address, "[]"))
	switch {
	case !strings.HasPrefix(string(access.Protocol.Name), string(v1alpha1.ProtocolRedfish)):
		return obstaclef(v1alpha1.ReasonInvalidAccess, "protocol %q is not supported; use Redfish", access.Protocol.Name)
	case scheme != "http" && scheme != "https":
		return obstaclef(v1alpha1.ReasonInvalidAccess, "scheme %q is neither http nor https", scheme)
	case notIP != nil && len(validation.IsDNS1123Subdomain(strings.ToLower(access.Address))) > 0:
		return obstaclef(v1alpha1.ReasonInvalidAccess, "%q is neither an IP address nor a host name", access.Address)
	case len(validation.IsValidPortNum(int(access.Protocol.Port))) > 0:
		return obstaclef(v1alpha1.ReasonInvalidAccess, "%d is not a port", access.Protocol.Port)
	}
	return nil
}
