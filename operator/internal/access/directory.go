package access

import (
	"context"
	"errors"
	"fmt"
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

// Servers returns the Servers on the same BMC as a BMC, Server or UnmanagedServer, by name.
func (d Directory) Servers(ctx context.Context, near client.Object) ([]v1alpha1.Server, error) {
	keys, err := d.sameBMCKeys(ctx, routeOf(near))
	var found []v1alpha1.Server
	for i := 0; err == nil && i < len(keys); i++ {
		var list v1alpha1.ServerList
		err = d.client.List(ctx, &list, client.MatchingFields{Index: keys[i]})
		found = append(found, list.Items...)
	}
	slices.SortFunc(found, func(a, b v1alpha1.Server) int { return strings.Compare(a.Name, b.Name) })
	return found, err
}

// DerivedName is the name of the Server that a BMC makes for one of its systems.
func DerivedName(bmc string, index int) string { return fmt.Sprintf("%s-system-%d", bmc, index) }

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
	var found []v1alpha1.UnmanagedServer
	for _, key := range keys {
		hosts, err := under(key)
		if err != nil {
			return nil, err
		}
		found = append(found, hosts...)
	}
	slices.SortFunc(found, func(a, b v1alpha1.UnmanagedServer) int { return strings.Compare(a.Name, b.Name) })
	return found, nil
}

// HasUnmanagedHost reports whether another system may be at work through a BMC. It asks the API server, and errs towards yes.
func (d Directory) HasUnmanagedHost(ctx context.Context, object *v1alpha1.BMC) (bool, error) {
	if object.Spec.ServerLifecycle == v1alpha1.ServerLifecycleExternal || object.Annotations[v1alpha1.UnmanagedSystemsAnnotation] != "" {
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
