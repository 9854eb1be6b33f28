// Package controllertest runs controllers in tests, with no API server and on a fake clock.
//
//	cluster := controllertest.New(t, server, claim)
//	cluster.Add((&serverclaim.Controller{Client: cluster.Client, Pace: cluster.Pace()}).AddTo)
//	cluster.Pass(claim)
//
// Nothing runs by itself: a test asks for each pass. The defaults and validations of the CRDs
// are not applied, and only [Cluster.Round] collects garbage.
package controllertest

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// The intervals of [Cluster.Pace].
const (
	Resync = 2 * time.Minute
	Poll   = 5 * time.Second
)

// Cluster is an API server in memory, and the default instance's view of it. A method that fails ends the test.
type Cluster struct {
	// Client is the controllers' client.
	Client *scope.Client
	// API is the test's own client. It sees every scope, and its writes are not recorded.
	API    client.WithWatch
	Clock  *clocktesting.FakeClock
	Events *Recorder
	// BeforeWrite, if set, may fail a write of [Cluster.Client]. The write is named as in [Cluster.TakeWrites].
	BeforeWrite func(write string) error

	t           testing.TB
	scheme      *runtime.Scheme
	cache       struct{ client.Reader }
	indexes     []index
	controllers map[string]reconcile.Reconciler // by kind, in lower case

	mu     sync.Mutex // guards writes
	writes []string
}

// New returns a cluster in which the objects were created, as by [Cluster.Create].
func New(t testing.TB, objects ...client.Object) *Cluster {
	t.Helper()
	c := &Cluster{
		Clock:       clocktesting.NewFakeClock(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)),
		Events:      &Recorder{},
		t:           t,
		scheme:      runtime.NewScheme(),
		controllers: map[string]reconcile.Reconciler{},
	}
	c.must(corev1.AddToScheme(c.scheme))
	c.must(v1alpha1.AddToScheme(c.scheme))
	c.API = c.newAPI()
	c.cache.Reader = c.API
	owned, err := scope.New(scope.Options{})
	c.must(err)
	c.Client = owned.NewClient(&c.cache, interceptor.NewClient(c.API, c.intercept()))
	c.Create(objects...)
	return c
}

// Pace is a controller's pace on the cluster's clock.
func (c *Cluster) Pace() loop.Pace {
	return loop.Pace{Clock: c.Clock, Resync: Resync, Poll: Poll, Workers: 1}
}

// Create stores objects with their status. Each gets a UID, a generation and a creation time, unless it has one.
func (c *Cluster) Create(objects ...client.Object) {
	c.t.Helper()
	for _, object := range objects {
		wanted := object.DeepCopyObject()
		c.must(c.API.Create(c.t.Context(), object))
		if status := field(wanted, "Status"); status.IsValid() && !status.IsZero() {
			field(object, "Status").Set(status)
			c.must(c.API.Status().Update(c.t.Context(), object))
		}
	}
}

// Read brings an object up to date, and reports whether it exists. If not, it is left as it was.
func (c *Cluster) Read(object client.Object) bool {
	c.t.Helper()
	err := c.API.Get(c.t.Context(), client.ObjectKeyFromObject(object), object)
	c.must(client.IgnoreNotFound(err))
	return !apierrors.IsNotFound(err)
}

// Edit reads an object, and stores what change does to it, status included.
func (c *Cluster) Edit(object client.Object, change func()) {
	c.t.Helper()
	c.must(c.API.Get(c.t.Context(), client.ObjectKeyFromObject(object), object))
	change()
	wanted := object.DeepCopyObject()
	c.must(c.API.Update(c.t.Context(), object))
	if status := field(wanted, "Status"); c.Read(object) && status.IsValid() {
		field(object, "Status").Set(status)
		c.must(c.API.Status().Update(c.t.Context(), object))
	}
}

// Delete deletes an object as a user would: one that has finalizers stays.
func (c *Cluster) Delete(object client.Object) {
	c.t.Helper()
	c.must(c.API.Delete(c.t.Context(), object))
	c.Read(object)
}

// FreezeCache keeps the cache of [Cluster.Client] as it is now, until thaw is called. Live reads go on.
func (c *Cluster) FreezeCache() (thaw func()) {
	c.t.Helper()
	c.cache.Reader = c.snapshot()
	return func() { c.cache.Reader = c.API }
}

// TakeWrites returns the writes that [Cluster.Client] has tried since the last call,
// such as "patch Server/a". The verbs are create, patch, status and delete.
func (c *Cluster) TakeWrites() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	writes := slices.Clone(c.writes)
	c.writes = nil
	return writes
}

// intercept records writes. It refuses field selectors as Kubernetes 1.30 does, since only the cache has indexes.
func (c *Cluster) intercept() interceptor.Funcs {
	write := func(verb string, object client.Object, send func() error) error {
		name := fmt.Sprintf("%s %s/%s", verb, scope.KindOf(object), object.GetName())
		c.mu.Lock()
		c.writes = append(c.writes, name)
		c.mu.Unlock()
		if c.BeforeWrite != nil {
			if err := c.BeforeWrite(name); err != nil {
				return err
			}
		}
		return send()
	}
	return interceptor.Funcs{
		List: func(ctx context.Context, api client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			if selector := new(client.ListOptions).ApplyOptions(options).FieldSelector; selector != nil {
				return apierrors.NewBadRequest("field label not supported: " + selector.String())
			}
			return api.List(ctx, list, options...)
		},
		Create: func(ctx context.Context, api client.WithWatch, o client.Object, options ...client.CreateOption) error {
			return write("create", o, func() error { return api.Create(ctx, o, options...) })
		},
		Delete: func(ctx context.Context, api client.WithWatch, o client.Object, options ...client.DeleteOption) error {
			return write("delete", o, func() error { return api.Delete(ctx, o, options...) })
		},
		Patch: func(ctx context.Context, api client.WithWatch, o client.Object, p client.Patch,
			options ...client.PatchOption) error {
			return write("patch", o, func() error { return api.Patch(ctx, o, p, options...) })
		},
		SubResourceUpdate: func(ctx context.Context, api client.Client, name string, o client.Object,
			options ...client.SubResourceUpdateOption) error {
			return write(name, o, func() error { return api.SubResource(name).Update(ctx, o, options...) })
		},
	}
}

// Ready returns an object's Ready condition, or the zero condition.
func Ready(object interface{ ConditionList() *[]metav1.Condition }) metav1.Condition {
	if ready := meta.FindStatusCondition(*object.ConditionList(), v1alpha1.ConditionReady); ready != nil {
		return *ready
	}
	return metav1.Condition{}
}

func (c *Cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func field(object runtime.Object, name string) reflect.Value {
	return reflect.ValueOf(object).Elem().FieldByName(name)
}
