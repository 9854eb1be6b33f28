package scope_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

func scopeOf(t *testing.T, options scope.Options) *scope.Scope {
	s, err := scope.New(options)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

// startManager returns a manager whose cache is running.
func startManager(t *testing.T, s *scope.Scope) (manager.Manager, *scope.Client) {
	g := NewWithT(t)
	mgr, scoped, err := s.NewManager(plane.Admin, manager.Options{Metrics: metrics.Options{BindAddress: "0"}})
	g.Expect(err).NotTo(HaveOccurred())
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { g.Expect(<-stopped).To(Succeed()) })
	g.Expect(mgr.GetCache().WaitForCacheSync(t.Context())).To(BeTrue())
	return mgr, scoped
}

func namesIn(ctx context.Context, namespace string, list func(context.Context, client.ObjectList, ...client.ListOption) error) (names []string, err error) {
	var found corev1.ConfigMapList
	err = list(ctx, &found, client.InNamespace(namespace))
	for _, item := range found.Items {
		names = append(names, item.Name)
	}
	return names, err
}

func TestABadScopeIsRefusedWithItsFault(t *testing.T) {
	for want, options := range map[string]scope.Options{
		"give only one":                         {WatchFilter: "a", LabelSelector: "b"},
		"found 'b', expected: ',' or ')'":       {LabelSelector: "shard in (a b)"},
		"compare it with something":             {Expression: "object.metadata.name"},
		`no field "serverLifecyle"`:             {Expression: "object.spec.serverLifecyle == 'a'"},
		"would own everything":                  {LabelSelector: " "},
		"object.kind = 'BMC'\n | ............^": {Expression: "object.kind = 'BMC'"},
		"gives int, not true or false":          {Expression: "1 + 1"},
		`object has no field "status"`:          {Expression: "object.status.state == 'Available'"},
		`object.metadata has no field "label"`:  {Expression: "object.metadata.label.a == 'b'"},
	} {
		NewWithT(t).Expect(scope.New(options)).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestTheEnvironment(t *testing.T) {
	names := []string{"ENABLE_ANNOTATION_SCOPING", "SCOPE_ANNOTATION", "ENABLE_HOSTEDCLUSTERS_ANNOTATION_SCOPING", "HOSTEDCLUSTERS_SCOPE_ANNOTATION"}
	for values, want := range map[[4]string]string{
		{"", "a", "", "a"}: "off", {"false", "a"}: "off", {"true"}: `""`, {"true", "a"}: `"a"`, {"", "", "true", "b"}: `"b"`,
		{"yes"}: `ENABLE_ANNOTATION_SCOPING="yes" must be true or false`, {"true", "a", "", "b"}: "disagree",
	} {
		for i, name := range names {
			t.Setenv(name, values[i])
		}
		var options scope.Options
		got := "off"
		if err := options.ReadEnvironment(); err != nil {
			got = err.Error()
		} else if options.Annotation != nil {
			got = fmt.Sprintf("%q", *options.Annotation)
		}
		NewWithT(t).Expect(got).To(HaveSuffix(want), "%q", values)
	}
}

func TestTheServerAndTheClientAgreeOnAnyLabels(t *testing.T) {
	const namespace = "kube-public"
	g, random := NewWithT(t), rand.New(rand.NewPCG(1, 2))
	keys, values := []string{v1alpha1.WatchFilterLabel, "shard"}, []string{"", "a", "A", "a-b", "1", "3"}
	var objects []*corev1.ConfigMap
	for i := range 150 {
		object := configMap(fmt.Sprint("random-", i))
		object.Namespace = namespace
		for _, key := range keys {
			if pick := random.IntN(len(values) + 2); pick < len(values) {
				object.Labels = labels.Merge(object.Labels, labels.Set{key: values[pick]})
			}
		}
		g.Expect(admin.Create(t.Context(), object)).To(Succeed())
		objects = append(objects, object)
	}

	var filters, all []*scope.Scope
	for _, value := range values {
		filters = append(filters, newScope(t, value))
	}
	for _, selector := range []string{"shard=a", "shard!=a", "shard in (a,A)", "shard notin (a,1)", "!shard", "shard", "shard>1", "shard<3", keys[0] + "=a,shard="} {
		all = append(all, scopeOf(t, scope.Options{LabelSelector: selector}))
	}
	all = append(all, filters...)
	for _, object := range objects {
		owners := slices.DeleteFunc(slices.Clone(filters), func(s *scope.Scope) bool { return !s.Owns(object) })
		g.Expect(len(owners)).To(BeNumerically("<=", 1), "%v", object.Labels)
	}
	for _, s := range all {
		var owned []string
		for _, object := range objects {
			if s.Owns(object) {
				owned = append(owned, object.Name)
			}
		}
		_, scoped := startManager(t, s)
		g.Expect(namesIn(t.Context(), namespace, scoped.Live.List)).To(And(Not(BeEmpty()), ConsistOf(owned)), s.String())
		for _, other := range all {
			shared := slices.ContainsFunc(objects, func(object *corev1.ConfigMap) bool { return s.Owns(object) && other.Owns(object) })
			g.Expect(s.CanOverlap(other) || !shared).To(BeTrue(), "%s and %s", s, other)
		}
	}
}

func TestScopesThatCannotOverlap(t *testing.T) {
	for _, pair := range [][2]scope.Options{
		{{}, {WatchFilter: "a"}},
		{{LabelSelector: "shard=a"}, {LabelSelector: "shard!=a"}},
		{{LabelSelector: "shard>1"}, {LabelSelector: "shard<2"}},
		{{LabelSelector: "shard,tier=a"}, {LabelSelector: "!shard"}},
		{{Annotation: new("")}, {Annotation: new("test")}},
	} {
		a, b := scopeOf(t, pair[0]), scopeOf(t, pair[1])
		NewWithT(t).Expect(a.CanOverlap(b)).To(BeFalse(), "%s and %s", a, b)
		NewWithT(t).Expect(a.LeaseName()).NotTo(Equal(b.LeaseName()))
	}
}

func TestAnObjectThatLeavesAScopeDecidedInTheClientLeavesTheCache(t *testing.T) {
	const namespace = "kube-node-lease"
	for name, options := range map[string]scope.Options{
		"annotation": {WatchFilter: "annotation", Annotation: new("in")},
		"expression": {WatchFilter: "expression", Expression: "object.kind == 'ConfigMap' && object.metadata.annotations['" + v1alpha1.ScopeAnnotation + "'] == 'in'"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			store := func(suffix string, annotations map[string]string) {
				object := configMap(name+suffix, name)
				object.Namespace, object.Annotations = namespace, annotations
				g.Expect(client.IgnoreAlreadyExists(admin.Create(t.Context(), object.DeepCopy()))).To(Succeed())
				g.Expect(admin.Update(t.Context(), object)).To(Succeed())
			}
			in := map[string]string{v1alpha1.ScopeAnnotation: "in"}
			store("-a", in)
			store("-b", nil)
			mgr, scoped := startManager(t, scopeOf(t, options))
			cached := func() ([]string, error) { return namesIn(t.Context(), namespace, mgr.GetCache().List) }
			g.Expect(cached()).To(ConsistOf(name + "-a"))

			store("-c", nil)
			store("-a", map[string]string{v1alpha1.ScopeAnnotation: "out"})
			store("-b", in)
			g.Eventually(cached, "1m").Should(ConsistOf(name + "-b"))
			g.Expect(namesIn(t.Context(), namespace, scoped.Live.List)).To(ConsistOf(name + "-b"))
		})
	}
}
