package controllertest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Objects returns every object of our kinds.
func (c *Cluster) Objects() (objects []client.Object) {
	c.t.Helper()
	for _, kind := range v1alpha1.Kinds() {
		list := c.newObject(kind + "List").(client.ObjectList)
		c.must(c.API.List(c.t.Context(), list))
		c.must(meta.EachListItem(list, func(item runtime.Object) error {
			objects = append(objects, item.(client.Object))
			return nil
		}))
	}
	return objects
}

// Round gives each object one pass of every controller of its kind, in a random order, and then collects garbage.
func (c *Cluster) Round(random *rand.Rand) {
	c.t.Helper()
	ctx := log.IntoContext(c.t.Context(), logr.Discard())
	objects := c.Objects()
	random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	for _, object := range objects {
		for _, name := range slices.Sorted(maps.Keys(c.controllers)) {
			if kind, _, _ := strings.Cut(name, "-"); kind == strings.ToLower(scope.KindOf(object)) {
				_, err := c.controllers[name].Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(object)})
				c.must(err)
			}
		}
	}

	objects = c.Objects()
	for _, object := range objects {
		owner := metav1.GetControllerOf(object)
		if owner != nil && !slices.ContainsFunc(objects, func(other client.Object) bool { return other.GetUID() == owner.UID }) {
			c.Delete(object)
		}
	}
}
