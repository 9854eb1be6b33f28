package controllertest

import (
	"context"
	"reflect"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/recorder"

	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Add registers a controller and its indexes, given its AddTo method.
func (c *Cluster) Add(addTo func(context.Context, manager.Manager) error) {
	c.t.Helper()
	c.must(addTo(c.t.Context(), c.Manager()))
}

// Manager is enough of a manager to register controllers and indexes with. It starts nothing.
func (c *Cluster) Manager() manager.Manager { return registrar{cluster: c} }

// Reconcile runs one pass of the controller of an object's kind, and then reads the object.
func (c *Cluster) Reconcile(object client.Object) (reconcile.Result, error) {
	c.t.Helper()
	controller := c.controllers[strings.ToLower(scope.KindOf(object))]
	if controller == nil {
		c.t.Fatalf("no controller for %s was added", scope.KindOf(object))
	}
	ctx := log.IntoContext(c.t.Context(), logr.Discard())
	result, err := controller.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(object)})
	c.Read(object)
	return result, err
}

// Pass is [Cluster.Reconcile] for each object in turn, where no error is expected.
func (c *Cluster) Pass(objects ...client.Object) {
	c.t.Helper()
	for _, object := range objects {
		_, err := c.Reconcile(object)
		c.must(err)
	}
}

type index struct {
	kind client.Object
	name string
	keys client.IndexerFunc
}

// registrar has the methods of a manager that building a controller calls.
type registrar struct {
	manager.Manager
	cluster *Cluster
}

func (r registrar) GetScheme() *runtime.Scheme                     { return r.cluster.scheme }
func (r registrar) GetRESTMapper() meta.RESTMapper                 { return r.cluster.API.RESTMapper() }
func (r registrar) GetCache() cache.Cache                          { return nil }
func (r registrar) GetLogger() logr.Logger                         { return logr.Discard() }
func (r registrar) GetFieldIndexer() client.FieldIndexer           { return r }
func (r registrar) GetEventRecorder(string) recorder.EventRecorder { return r.cluster.Events }

func (r registrar) GetControllerOptions() config.Controller {
	return config.Controller{SkipNameValidation: new(true)}
}

func (r registrar) IndexField(_ context.Context, kind client.Object, name string, keys client.IndexerFunc) error {
	r.cluster.indexes = append(r.cluster.indexes, index{kind, name, keys})
	return fake.AddIndex(r.cluster.API, kind, name, keys)
}

// Add keeps a controller under its name, which the builder takes from the kind. Only a field of an internal type has it.
func (r registrar) Add(runnable manager.Runnable) error {
	if controller, ok := runnable.(reconcile.Reconciler); ok {
		r.cluster.controllers[reflect.ValueOf(controller).Elem().FieldByName("Name").String()] = controller
	}
	return nil
}
