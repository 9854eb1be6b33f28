package controllertest

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/uuid"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func (c *Cluster) newBuilder() *fake.ClientBuilder {
	tracker := clienttesting.NewObjectTracker(c.scheme, serializer.NewCodecFactory(c.scheme).UniversalDecoder())
	return fake.NewClientBuilder().WithScheme(c.scheme).WithObjectTracker(store{tracker, c.Clock})
}

func (c *Cluster) newAPI() client.WithWatch {
	builder := c.newBuilder()
	for _, kind := range v1alpha1.Kinds() {
		if object := c.newObject(kind); field(object, "Status").IsValid() {
			builder.WithStatusSubresource(object.(client.Object))
		}
	}
	return builder.Build()
}

// snapshot copies the objects, with their resourceVersions, and the indexes.
func (c *Cluster) snapshot() client.Reader {
	lists := []client.ObjectList{&corev1.SecretList{}, &corev1.ConfigMapList{}}
	for _, kind := range v1alpha1.Kinds() {
		lists = append(lists, c.newObject(kind+"List").(client.ObjectList))
	}
	for _, list := range lists {
		c.must(c.API.List(c.t.Context(), list))
	}
	builder := c.newBuilder().WithLists(lists...)
	for _, index := range c.indexes {
		builder.WithIndex(index.kind, index.name, index.keys)
	}
	return builder.Build()
}

func (c *Cluster) newObject(kind string) runtime.Object {
	object, err := c.scheme.New(v1alpha1.GroupVersion.WithKind(kind))
	c.must(err)
	return object
}

// store sets the metadata that an API server sets, and the fake client does not.
type store struct {
	clienttesting.ObjectTracker
	clock clock.PassiveClock
}

type resource = schema.GroupVersionResource

func (s store) Create(r resource, created runtime.Object, namespace string, options ...metav1.CreateOptions) error {
	object := created.(client.Object)
	object.SetUID(cmp.Or(object.GetUID(), uuid.NewUUID()))
	object.SetGeneration(cmp.Or(object.GetGeneration(), 1))
	object.SetCreationTimestamp(cmp.Or(object.GetCreationTimestamp(), metav1.NewTime(s.clock.Now())))
	return s.ObjectTracker.Create(r, created, namespace, options...)
}

func (s store) Update(r resource, object runtime.Object, namespace string, options ...metav1.UpdateOptions) error {
	s.noteChange(r, object.(client.Object))
	return s.ObjectTracker.Update(r, object, namespace, options...)
}

func (s store) Patch(r resource, object runtime.Object, namespace string, options ...metav1.PatchOptions) error {
	s.noteChange(r, object.(client.Object))
	return s.ObjectTracker.Patch(r, object, namespace, options...)
}

// noteChange starts a generation when the content changes or a deletion begins, and dates that by the fake clock.
func (s store) noteChange(r resource, object client.Object) {
	stored, err := s.Get(r, object.GetNamespace(), object.GetName())
	if err != nil {
		return // the write reports it
	}
	before := stored.(client.Object)
	changed := before.GetDeletionTimestamp() == nil && object.GetDeletionTimestamp() != nil
	if changed {
		object.SetDeletionTimestamp(new(metav1.NewTime(s.clock.Now())))
	}
	for _, name := range []string{"Spec", "Data", "StringData"} {
		if old := field(before, name); old.IsValid() {
			changed = changed || !equality.Semantic.DeepEqual(old.Interface(), field(object, name).Interface())
		}
	}
	object.SetGeneration(before.GetGeneration())
	if changed {
		object.SetGeneration(before.GetGeneration() + 1)
	}
}
