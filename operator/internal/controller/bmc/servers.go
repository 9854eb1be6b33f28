package bmc

import (
	"cmp"
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	redfish "github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// deriveServers gives each system a Server, unless it has one or is another system's to manage.
func (c *Controller) deriveServers(ctx context.Context, object *v1alpha1.BMC, reader redfish.Reader) error {
	systems, err := reader.KnownSystems(ctx)
	if err != nil {
		return err
	}
	systems = slices.DeleteFunc(systems, func(system redfish.System) bool { return !system.Bootable })
	servers, err := c.Access.Servers(ctx, object)
	if err != nil {
		return err
	}

	if servers, err = c.withoutShutOut(ctx, servers); err != nil {
		return err
	}
	names := notedNames(object)
	chosen, err := c.chooseNames(ctx, object, systems, servers, names)
	if err != nil {
		return err
	}
	var firstErr error
	for index, system := range systems {
		existing := serverFor(system, servers)
		switch {
		case existing == nil:
			err = c.createServer(ctx, object, chosen[index], system, len(systems) == 1)
		case existing.Name != cmp.Or(names[system.UUID], access.DerivedName(object.Name, index)) && strings.EqualFold(existing.Spec.SystemUUID, system.UUID):
			names[system.UUID] = existing.Name
			fallthrough
		default:
			err = c.passLabelsOn(ctx, object, existing)
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return cmp.Or(c.noteNames(ctx, object, names), firstErr)
}

// withoutShutOut leaves out the doubles of a claimed Server, so that it is derived again if it is missing.
func (c *Controller) withoutShutOut(ctx context.Context, servers []v1alpha1.Server) (kept []v1alpha1.Server, err error) {
	for _, server := range servers {
		claim, err := c.Access.ClaimOn(ctx, server.Spec.SystemUUID)
		if err != nil {
			return nil, err
		}
		if !access.IsShutOut(&server, claim) {
			kept = append(kept, server)
		}
	}
	return kept, nil
}

// serverFor returns the Server with a system's UUID, else the one for a board that it has replaced, else nil.
func serverFor(system redfish.System, servers []v1alpha1.Server) *v1alpha1.Server {
	for _, fits := range []func(v1alpha1.Server) bool{
		func(server v1alpha1.Server) bool {
			mayBeAnotherBlade := !redfish.IsUnique(system.UUID) && server.Spec.SystemURI != ""
			return strings.EqualFold(server.Spec.SystemUUID, system.UUID) && !mayBeAnotherBlade
		},
		func(server v1alpha1.Server) bool { return server.Spec.SystemURI == system.URI },
	} {
		if i := slices.IndexFunc(servers, fits); i >= 0 {
			return &servers[i]
		}
	}
	return nil
}

// chooseNames returns a name for each system that has no Server. A claim on the system says what it was called,
// else the BMC's note does. Otherwise the name follows from its place, or from the next that no other system has.
func (c *Controller) chooseNames(ctx context.Context, object *v1alpha1.BMC, systems []redfish.System, servers []v1alpha1.Server, noted map[string]string) ([]string, error) {
	chosen := make([]string, len(systems))
	taken := map[string]bool{}
	for _, server := range servers {
		taken[server.Name] = true
	}
	for index, system := range systems {
		claim, err := c.Access.ClaimOn(ctx, system.UUID)
		if err != nil {
			return nil, err
		}
		if chosen[index] = noted[system.UUID]; claim != nil {
			chosen[index] = claim.Spec.ServerRef.Name
		}
		taken[chosen[index]] = true
	}
	for index, system := range systems {
		for place := index; chosen[index] == "" && serverFor(system, servers) == nil; place++ {
			if name := access.DerivedName(object.Name, place); !taken[name] {
				chosen[index], taken[name] = name, true
			}
		}
	}
	return chosen, nil
}

func notedNames(object *v1alpha1.BMC) map[string]string {
	names := map[string]string{}
	for pair := range strings.SplitSeq(object.Annotations[v1alpha1.ServerNamesAnnotation], ",") {
		if uuid, name, found := strings.Cut(pair, "="); found {
			names[uuid] = name
		}
	}
	return names
}

func (c *Controller) noteNames(ctx context.Context, object *v1alpha1.BMC, names map[string]string) error {
	if len(names) == 0 {
		return nil
	}
	return c.Client.Patch(ctx, object, func() {
		metav1.SetMetaDataAnnotation(&object.ObjectMeta, v1alpha1.ServerNamesAnnotation, labels.Set(names).String())
	})
}

func (c *Controller) passLabelsOn(ctx context.Context, object *v1alpha1.BMC, server *v1alpha1.Server) error {
	if !metav1.IsControlledBy(server, object) {
		return nil
	}
	return c.Client.Patch(ctx, server, func() { server.Labels = labels.Merge(server.Labels, object.Labels) })
}

func (c *Controller) createServer(ctx context.Context, object *v1alpha1.BMC, name string, system redfish.System, onlySystem bool) error {
	if unmanaged, err := c.isUnmanaged(ctx, object, system, onlySystem); unmanaged || err != nil {
		return err
	}
	// The BMC may have become External since it was read.
	if err := c.Client.Confirm(ctx, object); err != nil {
		return err
	}
	server := &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: name}}
	return c.Client.EnsureChild(ctx, object, server, func() {
		// A Server that exists keeps its identity, even if another machine now answers at the address.
		if server.UID == "" {
			server.Labels = labels.Merge(nil, object.Labels)
			server.Finalizers = []string{v1alpha1.ServerFinalizer} // saves the Server's controller a write
			server.Spec = v1alpha1.ServerSpec{SystemUUID: system.UUID, SystemURI: system.URI, BMCRef: &v1alpha1.Reference{Name: object.Name}}
		}
	})
}

// isUnmanaged reports whether an UnmanagedServer stands for the system, or ever did.
// It notes that on the BMC, so that deleting the UnmanagedServer does not hand its host over.
func (c *Controller) isUnmanaged(ctx context.Context, object *v1alpha1.BMC, system redfish.System, onlySystem bool) (bool, error) {
	noted := strings.FieldsFunc(object.Annotations[v1alpha1.UnmanagedSystemsAnnotation], func(r rune) bool { return r == ',' || r == ' ' })
	if slices.Contains(noted, system.URI) {
		return true, nil
	}
	hosts, err := c.Access.LiveUnmanagedServers(ctx, object)
	if err != nil {
		return false, err
	}
	var possibly bool
	for _, host := range hosts {
		selector := access.SelectorOf(&host)
		if !selector.Fits(system.UUID, system.URI) {
			continue
		}
		possibly = true
		if onlySystem || selector != (access.Selector{}) {
			return true, c.Client.Patch(ctx, object, func() {
				metav1.SetMetaDataAnnotation(&object.ObjectMeta, v1alpha1.UnmanagedSystemsAnnotation, strings.Join(append(noted, system.URI), ","))
			})
		}
	}
	return possibly, nil
}
