package scope_test

import (
	"context"
	"os"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

var (
	plane *controlplane.ControlPlane
	admin client.Client
)

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	var err error
	if plane, err = controlplane.Start(context.Background(), controlplane.Options{Progress: os.Stderr}); err != nil {
		panic(err)
	}
	defer plane.Stop() //nolint:errcheck // no test is left to fail
	if admin, err = client.New(plane.Admin, client.Options{}); err != nil {
		panic(err)
	}
	m.Run()
}

func newScope(t *testing.T, filter string) *scope.Scope {
	return scopeOf(t, scope.Options{WatchFilter: filter})
}

// configMap has the watch-filter label if a value is given.
func configMap(name string, filter ...string) *corev1.ConfigMap {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}
	for _, value := range filter {
		object.Labels = map[string]string{v1alpha1.WatchFilterLabel: value}
	}
	return object
}

func TestOwns(t *testing.T) {
	g := NewWithT(t)
	objects := []*corev1.ConfigMap{configMap("none"), configMap("empty", ""), configMap("a", "a"), configMap("upper", "A")}
	for filter, want := range map[string]string{"": "none", "a": "a", "A": "upper"} {
		for _, object := range objects {
			g.Expect(newScope(t, filter).Owns(object)).To(Equal(object.Name == want), "filter %q, object %s", filter, object.Name)
		}
	}
	g.Expect(scope.New(scope.Options{WatchFilter: "a,b"})).Error().To(MatchError(ContainSubstring(`--watch-filter="a,b" is not a label value`)))
}

func TestEachScopeHasAValidLeaseOfItsOwn(t *testing.T) {
	g := NewWithT(t)
	g.Expect(newScope(t, "").LeaseName()).To(Equal("f26702e4.ironcore.dev"))
	g.Expect(newScope(t, "prod").LeaseName()).To(Equal("prod-f26702e4.ironcore.dev"))
	seen := map[string]bool{}
	for _, filter := range []string{"", "prod", "Prod", "PROD", "a_b", "a-b"} {
		name := newScope(t, filter).LeaseName()
		g.Expect(validation.IsDNS1123Subdomain(name)).To(BeEmpty())
		g.Expect(seen).NotTo(HaveKey(name))
		seen[name] = true
	}
}

func TestClient(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	mine, theirs, unlabelled := configMap("mine", "a"), configMap("theirs", "b"), configMap("unlabelled")
	for _, object := range []client.Object{mine, theirs, unlabelled} {
		g.Expect(admin.Create(ctx, object)).To(Succeed())
	}

	mgr, scoped := startManager(t, newScope(t, "a"))
	key := client.ObjectKeyFromObject

	t.Run("a foreign object reads as a missing one, cached or live", func(t *testing.T) {
		g := NewWithT(t)
		for _, reader := range []scope.Reader{scoped.Reader, scoped.Live} {
			for _, name := range []string{"theirs", "unlabelled", "missing"} {
				var got corev1.ConfigMap
				err := reader.Get(ctx, key(configMap(name)), &got)
				g.Expect(err).To(And(Satisfy(apierrors.IsNotFound), MatchError(`ConfigMap "`+name+`" not found`)))
				g.Expect(got).To(BeZero())
			}
			var list corev1.ConfigMapList
			g.Expect(reader.List(ctx, &list, client.InNamespace("default"), client.HasLabels{v1alpha1.WatchFilterLabel})).To(Succeed())
			g.Expect(list.Items).To(HaveExactElements(HaveField("Name", "mine")))
		}
	})

	t.Run("a foreign object never enters the cache", func(t *testing.T) {
		var list corev1.ConfigMapList
		g := NewWithT(t)
		g.Expect(mgr.GetCache().List(ctx, &list, client.InNamespace("default"))).To(Succeed())
		g.Expect(list.Items).To(HaveExactElements(HaveField("Name", "mine")))
	})

	t.Run("a foreign object cannot be written", func(t *testing.T) {
		g := NewWithT(t)
		for _, object := range []*corev1.ConfigMap{theirs.DeepCopy(), configMap("theirs", "a")} {
			g.Expect(scoped.Patch(ctx, object, func() { object.Data = map[string]string{"a": "b"} })).To(Satisfy(apierrors.IsNotFound))
			g.Expect(scoped.UpdateStatus(ctx, object)).To(Satisfy(apierrors.IsNotFound))
			g.Expect(scoped.Delete(ctx, object)).To(Satisfy(apierrors.IsNotFound))
		}
		own := mine.DeepCopy()
		g.Expect(scoped.Patch(ctx, own, func() { own.Labels = nil })).To(MatchError(scope.ErrOutOfScope))
	})

	t.Run("an object that was relabelled since it was read cannot be written", func(t *testing.T) {
		g, read := NewWithT(t), configMap("moving", "a")
		g.Expect(admin.Create(ctx, read)).To(Succeed())
		g.Expect(scoped.Confirm(ctx, read)).To(Succeed())
		g.Expect(admin.Update(ctx, configMap("moving", "b"))).To(Succeed())
		g.Expect(scoped.Confirm(ctx, read)).To(MatchError(scope.ErrStale))
		g.Expect(scoped.Delete(ctx, read)).To(MatchError(scope.ErrStale))
		g.Expect(scoped.Patch(ctx, read, func() { read.Data = map[string]string{"a": "b"} })).To(MatchError(scope.ErrStale))
	})

	t.Run("a child inherits the scope, and leaves a twin alone", func(t *testing.T) {
		g, child := NewWithT(t), configMap("child")
		g.Expect(scoped.EnsureChild(ctx, mine, child, func() {})).To(Succeed())
		g.Expect(admin.Get(ctx, key(child), child)).To(Succeed())
		g.Expect(child.Labels).To(Equal(mine.Labels))
		g.Expect(metav1.IsControlledBy(child, mine)).To(BeTrue())

		twin := configMap("theirs")
		g.Expect(scoped.EnsureChild(ctx, mine, twin, func() { twin.Data = map[string]string{"a": "b"} })).To(MatchError(scope.ErrNameTaken))
		g.Expect(scoped.DeleteChild(ctx, mine, key(theirs), &corev1.ConfigMap{})).To(Succeed())
		g.Expect(admin.Get(ctx, key(theirs), twin)).To(Succeed())
		g.Expect(twin.ResourceVersion).To(Equal(theirs.ResourceVersion))

		g.Expect(scoped.EnsureChild(ctx, unlabelled, configMap("stray"), func() {})).To(MatchError(scope.ErrOutOfScope))
	})
}
