package access

import (
	"context"
	"errors"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// Accounts is the accounts of a machine.
type Accounts struct {
	bmc.Accounts
	logins []string
}

// IsOwn reports whether the operator itself logs in to the machine with this name, by any route.
func (a Accounts) IsOwn(name string) bool { return slices.Contains(a.logins, name) }

// Accounts returns the accounts of a BMCUser's BMC. Each write first confirms that the BMCUser is still as the caller sees it.
func (r *Resolver) Accounts(ctx context.Context, user *v1alpha1.BMCUser) (Accounts, error) {
	link, err := r.connectByName(ctx, user.Spec.BMCRef.Name)
	if err != nil {
		return Accounts{}, err
	}
	others, err := r.loginsBeside(ctx, link.holder)
	return Accounts{link.Accounts(r.guard(write{link: link, cause: user})), append(others, link.username)}, err
}

// loginsBeside returns the user names of the other working BMCs for a BMC's machine, and of its hosts that have an inline bmc.
func (d Directory) loginsBeside(ctx context.Context, object client.Object) (names []string, err error) {
	bmcs, bmcsErr := d.SameMachine(ctx, object.GetName())
	servers, serversErr := d.Servers(ctx, object)
	hosts, hostsErr := d.UnmanagedServers(ctx, object)
	if err := errors.Join(bmcsErr, serversErr, hostsErr); err != nil {
		return nil, err
	}
	var routes []route
	for _, other := range bmcs {
		if other.Name != object.GetName() && other.Status.Machine != nil {
			routes = append(routes, routeOf(&other))
		}
	}
	for _, server := range servers {
		routes = append(routes, routeOf(&server))
	}
	for _, host := range hosts {
		routes = append(routes, routeOf(&host))
	}
	for _, way := range slices.DeleteFunc(routes, func(way route) bool { return way.direct == nil }) {
		var secret v1alpha1.BMCSecret
		if err := d.client.Get(ctx, client.ObjectKey{Name: way.direct.BMCSecretRef.Name}, &secret); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		name, _ := secret.Value(v1alpha1.UsernameKey)
		names = append(names, name)
	}
	return names, nil
}
