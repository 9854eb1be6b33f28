package loop

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// EnqueueIndexed wakes the objects of list's kind that an index files under the keys of the object that changed.
// This is how a reference heals as soon as its target appears.
func EnqueueIndexed(c *scope.Client, list client.ObjectList, index string, keys func(context.Context, client.Object) []string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) []reconcile.Request {
		var requests []reconcile.Request
		for _, key := range keys(ctx, changed) {
			found := list.DeepCopyObject().(client.ObjectList)
			err := c.List(ctx, found, client.MatchingFields{index: key}, client.UnsafeDisableDeepCopy)
			if err == nil {
				err = meta.EachListItem(found, func(item runtime.Object) error {
					requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(item.(client.Object))})
					return nil
				})
			}
			if err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "Cannot look up dependent objects", "index", index, "key", key)
			}
		}
		return requests
	})
}

// ByName keys an object by its name.
func ByName(_ context.Context, object client.Object) []string { return []string{object.GetName()} }

// ByNamespaceAndName keys an object by namespace/name.
func ByNamespaceAndName(_ context.Context, object client.Object) []string {
	return []string{client.ObjectKeyFromObject(object).String()}
}

// OnlyGone passes the events of an object that was deleted or has left the scope.
var OnlyGone = predicate.Funcs{CreateFunc: never[event.CreateEvent], UpdateFunc: never[event.UpdateEvent]}

func never[Event any](Event) bool { return false }
