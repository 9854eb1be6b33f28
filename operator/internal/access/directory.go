package access

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Directory finds the objects that stand for the same hardware. It talks to no BMC.
type Directory struct{ client *scope.Client }

// Selector is how an object singles out a system of its BMC. An empty field fits any system.
type Selector struct{ UUID, URI string }

// SelectorOf returns the selector of an UnmanagedServer.
func SelectorOf(host *v1alpha1.UnmanagedServer) Selector {
	return Selector{UUID: host.Spec.SystemUUID, URI: host.Spec.SystemURI}
}

// Fits reports whether the selector allows the system with this UUID and URI.
func (s Selector) Fits(uuid, uri string) bool {
	return (s.UUID == "" || strings.EqualFold(s.UUID, uuid)) &&
		(s.URI == "" || strings.EqualFold(strings.TrimSuffix(s.URI, "/"), strings.TrimSuffix(uri, "/")))
}

// gather returns what is filed under any of the keys, each object once, by name.
func gather[T any, P interface {
	*T
	client.Object
}](keys []string, under func(key string) ([]T, error)) ([]T, error) {
	var found []T
	for _, key := range keys {
		objects, err := under(key)
		if err != nil {
			return nil, err
		}
		found = append(found, objects...)
	}
	slices.SortFunc(found, func(a, b T) int { return strings.Compare(P(&a).GetName(), P(&b).GetName()) })
	return slices.CompactFunc(found, func(a, b T) bool { return P(&a).GetName() == P(&b).GetName() }), nil
}

func (d Directory) bmcsUnder(ctx context.Context, keys []string) ([]v1alpha1.BMC, error) {
	return gather(keys, func(key string) ([]v1alpha1.BMC, error) {
		var list v1alpha1.BMCList
		err := d.client.List(ctx, &list, client.MatchingFields{Index: key})
		return list.Items, err
	})
}

// BMCsUsing returns the BMCs that name a BMCSecret or an Endpoint.
func (d Directory) BMCsUsing(ctx context.Context, used client.Object) ([]v1alpha1.BMC, error) {
	return d.bmcsUnder(ctx, d.RelatedKeys(ctx, used))
}

// SameMachine returns the BMCs that stand for the same machine as one, which is among them if the cache has it.
func (d Directory) SameMachine(ctx context.Context, name string) ([]v1alpha1.BMC, error) {
	return d.bmcsOn(ctx, route{bmc: name})
}

// BMCs returns the BMC objects that stand for the machine of a host, whether it names one or not.
func (d Directory) BMCs(ctx context.Context, near client.Object) ([]v1alpha1.BMC, error) {
	return d.bmcsOn(ctx, routeOf(near))
}

func (d Directory) bmcsOn(ctx context.Context, way route) ([]v1alpha1.BMC, error) {
	keys, err := d.sameBMCKeys(ctx, way)
	if err != nil {
		return nil, err
	}
	return d.bmcsUnder(ctx, keys)
}

// Servers returns the Servers on the same BMC as a BMC, Server or UnmanagedServer, by name.
func (d Directory) Servers(ctx context.Context, near client.Object) ([]v1alpha1.Server, error) {
	keys, err := d.sameBMCKeys(ctx, routeOf(near))
	if err != nil {
		return nil, err
	}
	return gather(keys, func(key string) ([]v1alpha1.Server, error) {
		var list v1alpha1.ServerList
		err := d.client.List(ctx, &list, client.MatchingFields{Index: key})
		return list.Items, err
	})
}

// OnMachine returns the BMCs, Servers and UnmanagedServers of the machine of any one of them.
func (d Directory) OnMachine(ctx context.Context, near client.Object) ([]client.Object, error) {
	keys, err := d.sameBMCKeys(ctx, routeOf(near))
	if err != nil {
		return nil, err
	}
	var found []client.Object
	for _, key := range keys {
		for _, list := range []client.ObjectList{&v1alpha1.BMCList{}, &v1alpha1.ServerList{}, &v1alpha1.UnmanagedServerList{}} {
			if err := d.client.List(ctx, list, client.MatchingFields{Index: key}); err != nil {
				return nil, err
			}
			found = append(found, scope.ItemsOf[client.Object](list)...)
		}
	}
	slices.SortFunc(found, func(a, b client.Object) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return slices.CompactFunc(found, func(a, b client.Object) bool { return nameOf(a) == nameOf(b) }), nil
}

// ClaimOn returns the live claim that holds the system with this UUID, or nil. Its Server may be missing.
func (d Directory) ClaimOn(ctx context.Context, uuid string) (*v1alpha1.ServerClaim, error) {
	var claims v1alpha1.ServerClaimList
	err := d.client.List(ctx, &claims, client.MatchingFields{Index: systemKey(uuid)})
	live := slices.DeleteFunc(claims.Items, func(claim v1alpha1.ServerClaim) bool {
		return claim.DeletionTimestamp != nil || claim.Spec.ServerRef == nil
	})
	if len(live) == 0 {
		return nil, err
	}
	return new(slices.MinFunc(live, func(a, b v1alpha1.ServerClaim) int { return scope.BySeniority(&a, &b) })), nil
}

// DerivedName is the name of the Server that a BMC makes for one of its systems.
func DerivedName(bmc string, index int) string { return fmt.Sprintf("%s-system-%d", bmc, index) }

var derivedName = regexp.MustCompile(`^(.+)-system-\d+$`)

// derivedFrom returns the name of the BMC that would give a Server this name, or nothing.
func derivedFrom(server *v1alpha1.Reference) string {
	if server == nil || !derivedName.MatchString(server.Name) {
		return ""
	}
	return derivedName.FindStringSubmatch(server.Name)[1]
}

// ConfirmServers returns [scope.ErrStale] if a BMC has made a Server that is not among those from the cache.
// They are made in order, so it asks only for the next few, and not for a list of all Servers.
func (d Directory) ConfirmServers(ctx context.Context, object *v1alpha1.BMC, cached []v1alpha1.Server) error {
	skipped := strings.Count(object.Annotations[v1alpha1.UnmanagedSystemsAnnotation], "/redfish")
	for index := range len(cached) + skipped + 1 {
		name := DerivedName(object.Name, index)
		if slices.ContainsFunc(cached, func(server v1alpha1.Server) bool { return server.Name == name }) {
			continue
		}
		var server v1alpha1.Server
		if err := d.client.Live.Get(ctx, client.ObjectKey{Name: name}, &server); client.IgnoreNotFound(err) != nil {
			return err
		}
		if routeOf(&server).bmc == object.Name {
			return scope.ErrStale
		}
	}
	return nil
}

// UnmanagedServers is [Directory.Servers] for the other kind of host.
func (d Directory) UnmanagedServers(ctx context.Context, near client.Object) ([]v1alpha1.UnmanagedServer, error) {
	return d.unmanagedServers(ctx, near, func(key string) ([]v1alpha1.UnmanagedServer, error) {
		var list v1alpha1.UnmanagedServerList
		err := d.client.List(ctx, &list, client.MatchingFields{Index: key})
		return list.Items, err
	})
}

// LiveUnmanagedServers is [Directory.UnmanagedServers] for a decision that a lagging cache must not get wrong.
func (d Directory) LiveUnmanagedServers(ctx context.Context, near client.Object) ([]v1alpha1.UnmanagedServer, error) {
	var all v1alpha1.UnmanagedServerList
	if err := d.client.Live.List(ctx, &all); err != nil {
		return nil, err
	}
	return d.unmanagedServers(ctx, near, func(key string) ([]v1alpha1.UnmanagedServer, error) {
		return slices.DeleteFunc(slices.Clone(all.Items), func(host v1alpha1.UnmanagedServer) bool {
			return !slices.Contains(routeOf(&host).keys(), key)
		}), nil
	})
}

func (d Directory) unmanagedServers(ctx context.Context, near client.Object, under func(key string) ([]v1alpha1.UnmanagedServer, error)) ([]v1alpha1.UnmanagedServer, error) {
	keys, err := d.sameBMCKeys(ctx, routeOf(near))
	if err != nil {
		return nil, err
	}
	return gather(keys, under)
}

// HasUnmanagedHost reports whether another system may be at work through a BMC. It asks the API server, and errs towards yes.
func (d Directory) HasUnmanagedHost(ctx context.Context, object *v1alpha1.BMC) (bool, error) {
	if isExternal(object) || object.Annotations[v1alpha1.UnmanagedSystemsAnnotation] != "" {
		return true, nil
	}
	hosts, hostsErr := d.LiveUnmanagedServers(ctx, object)
	servers, serversErr := d.Servers(ctx, object)
	contested := slices.ContainsFunc(servers, func(server v1alpha1.Server) bool {
		return metav1.HasAnnotation(server.ObjectMeta, v1alpha1.UnmanagedByAnnotation)
	})
	err := errors.Join(hostsErr, serversErr)
	return len(hosts) > 0 || contested || err != nil, err
}
