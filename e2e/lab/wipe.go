package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
)

// inertResources are those, beside our own, whose deletion leaves no trace in the API server.
var inertResources = []string{"secrets", "configmaps", "events", "leases"}

// Wipe deletes every object that the audit log shows as created, so that the next scenario can use the same API server.
// An error means that this cannot be promised, and that the server should be replaced.
func Wipe(ctx context.Context, admin *rest.Config, audit *history.AuditLog) error {
	return wipe(ctx, admin, audit, func(resource schema.GroupVersionResource) bool {
		return resource.Group == v1alpha1.Group || slices.Contains(inertResources, resource.Resource)
	})
}

// WipeEveryKind is [Wipe] for a cluster with controllers, which finish the deletion of namespaces and the like.
func WipeEveryKind(ctx context.Context, admin *rest.Config, audit *history.AuditLog) error {
	return wipe(ctx, admin, audit, func(schema.GroupVersionResource) bool { return true })
}

func wipe(ctx context.Context, admin *rest.Config, audit *history.AuditLog, deletable func(schema.GroupVersionResource) bool) error {
	calls, gaps, err := audit.CatchUp(ctx, admin)
	if err != nil || len(gaps) > 0 {
		return fmt.Errorf("the audit log is incomplete: %w", cmp.Or(err, errors.New(strings.Join(gaps, "; "))))
	}
	if audit.IsPartial() {
		return errors.New("the audit log has dropped its oldest calls")
	}
	left, err := createdBy(calls, deletable)
	if err != nil {
		return err
	}
	api, err := dynamic.NewForConfig(admin)
	if err != nil {
		return err
	}
	deletions, ctx := errgroup.WithContext(ctx)
	deletions.SetLimit(parallelWrites)
	for _, object := range left {
		deletions.Go(func() error {
			objects := api.Resource(object.resource).Namespace(object.namespace)
			_, err := objects.Patch(ctx, object.name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
			if err == nil {
				err = objects.Delete(ctx, object.name, metav1.DeleteOptions{})
			}
			return client.IgnoreNotFound(err)
		})
	}
	return deletions.Wait()
}

// place says where an object is kept.
type place struct {
	resource        schema.GroupVersionResource
	namespace, name string
}

// createdBy returns where the calls have created objects. It fails unless deleting those is sure to undo every call.
func createdBy(calls []history.Call, deletable func(schema.GroupVersionResource) bool) ([]place, error) {
	created, ours := map[place]bool{}, map[string]bool{}
	for _, call := range calls {
		for _, object := range call.Written {
			if !deletable(call.Resource) {
				return nil, fmt.Errorf("%s were written", call.Resource.Resource)
			}
			if object.Created {
				created[place{call.Resource, object.Namespace, object.Name}] = true
			}
			ours[object.UID] = ours[object.UID] || object.Created
		}
	}
	if slices.Contains(slices.Collect(maps.Values(ours)), false) {
		return nil, errors.New("an object from before the scenario was changed")
	}
	for _, call := range calls {
		if call.IsInDoubt() && !created[place{call.Resource, call.Namespace, call.Name}] {
			return nil, fmt.Errorf("a call to %s %s was cut off, and may have taken effect", call.Verb, call.Resource.Resource)
		}
	}
	return slices.Collect(maps.Keys(created)), nil
}
