package lab

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// garbageCollector deletes objects whose owners are all deleted, which a bare API server does not.
type garbageCollector struct {
	api     client.Client
	lapses  *lapses
	deleted map[types.UID]bool
	// dependents holds the latest version of each owned object, by owner and then by its own UID.
	dependents map[types.UID]map[types.UID]*unstructured.Unstructured
	owners     map[types.UID][]metav1.OwnerReference
}

func newGarbageCollector(api client.Client, lapses *lapses) *garbageCollector {
	return &garbageCollector{
		api: api, lapses: lapses, deleted: map[types.UID]bool{},
		dependents: map[types.UID]map[types.UID]*unstructured.Unstructured{}, owners: map[types.UID][]metav1.OwnerReference{},
	}
}

func (g *garbageCollector) observe(ctx context.Context, change history.Change) {
	uid := change.Object.GetUID()
	for _, owner := range g.owners[uid] {
		delete(g.dependents[owner.UID], uid)
	}
	if change.Deleted {
		g.deleted[uid] = true
		for _, dependent := range g.dependents[uid] {
			g.collect(ctx, dependent)
		}
		delete(g.owners, uid)
		delete(g.dependents, uid)
		return
	}
	g.owners[uid] = change.Object.GetOwnerReferences()
	for _, owner := range g.owners[uid] {
		if g.dependents[owner.UID] == nil {
			g.dependents[owner.UID] = map[types.UID]*unstructured.Unstructured{}
		}
		g.dependents[owner.UID][uid] = change.Object
	}
	g.collect(ctx, change.Object)
}

func (g *garbageCollector) collect(ctx context.Context, object *unstructured.Unstructured) {
	owners := g.owners[object.GetUID()]
	if len(owners) == 0 || object.GetDeletionTimestamp() != nil ||
		slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool { return !g.deleted[owner.UID] }) {
		return
	}
	err := g.api.Delete(ctx, object.DeepCopy(), client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())})
	g.lapses.check("collect the orphaned", object, err)
}
