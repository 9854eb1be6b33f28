package history_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func TestRecorder(t *testing.T) {
	g, ctx, audit := NewWithT(t), t.Context(), &history.AuditLog{}
	plane, err := controlplane.Start(ctx, controlplane.Options{AuditPolicy: []byte(history.AuditPolicy), AuditLog: audit, Progress: t.Output()})
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(plane.Stop()).To(Succeed()) }()
	user, err := plane.AddUser(history.UserPrefix+"prod/1", "system:masters")
	g.Expect(err).NotTo(HaveOccurred())
	secrets := kubernetes.NewForConfigOrDie(user.Config()).CoreV1().Secrets("default")

	// record lets a test interfere with the recorder's watches.
	record := func(t *testing.T, watch func(http.RoundTripper, *http.Request) (*http.Response, error)) *history.Recorder {
		config := rest.CopyConfig(plane.Admin)
		config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return roundTripper(func(request *http.Request) (*http.Response, error) {
				if request.URL.Query().Has("watch") {
					return watch(next, request)
				}
				return next.RoundTrip(request)
			})
		})
		recorder, err := history.Record(ctx, config, audit, []schema.GroupVersionResource{corev1.SchemeGroupVersion.WithResource("secrets")})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		t.Cleanup(recorder.Stop)
		return recorder
	}

	t.Run("a change is dated by its write, though the watch is cut and late", func(t *testing.T) {
		g := NewWithT(t)
		var watches atomic.Int32
		recorder := record(t, func(next http.RoundTripper, request *http.Request) (*http.Response, error) {
			if watches.Add(1) == 1 {
				return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: http.NoBody}, nil
			}
			return next.RoundTrip(request)
		})
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "brief", Finalizers: []string{"example.com/wait"}}}
		_, err := secrets.Create(ctx, secret, metav1.CreateOptions{})
		g.Expect(err).NotTo(HaveOccurred())
		beforeDelete := time.Now().Truncate(time.Microsecond)
		g.Expect(secrets.Delete(ctx, "brief", metav1.DeleteOptions{})).To(Succeed())
		_, err = secrets.Patch(ctx, "brief", "application/merge-patch+json", []byte(`{"metadata": {"finalizers": null}}`), metav1.PatchOptions{})
		g.Expect(err).NotTo(HaveOccurred())
		end := time.Now()

		h, err := recorder.Snapshot(ctx)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(h.Gaps).To(BeEmpty())
		g.Expect(watches.Load()).To(BeNumerically(">", 1))
		g.Expect(h.Changes).To(HaveExactElements(HaveField("Deleted", false), HaveField("Deleted", false), HaveField("Deleted", true)))
		g.Expect(h.Changes).To(HaveEach(And(HaveField("By", "prod/1"), HaveField("When.From", BeTemporally("<", end)))))
		g.Expect(h.Changes[0].When.From).To(BeTemporally("<", beforeDelete))
		g.Expect(h.Changes[1].When.From).To(BeTemporally(">=", beforeDelete))
		g.Expect(h.Changes[2].When.From).To(BeTemporally(">", h.Changes[1].When.From))
	})

	t.Run("a snapshot has every write that came before it", func(t *testing.T) {
		g, recorder := NewWithT(t), record(t, http.RoundTripper.RoundTrip)
		for n := 1; n <= 50; n++ {
			_, err := secrets.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("s", n)}}, metav1.CreateOptions{})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(recorder.Snapshot(ctx)).To(And(HaveField("Changes", HaveLen(n)), HaveField("Calls", HaveLen(n))))
		}
	})

	t.Run("a watch that cannot resume is a gap", func(t *testing.T) {
		g := NewWithT(t)
		recorder := record(t, func(http.RoundTripper, *http.Request) (*http.Response, error) {
			const gone = `{"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 410, "message": "too old"}}`
			return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(gone))}, nil
		})
		_, err := secrets.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "unseen"}}, metav1.CreateOptions{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(recorder.Snapshot(context.Background())).To(HaveField("Gaps", ConsistOf(ContainSubstring("too old"))))
	})
}

func TestRecorderMissesNothingOfAKindThatTheServerHasYetToCache(t *testing.T) {
	g, ctx, audit := NewWithT(t), t.Context(), &history.AuditLog{}
	options := controlplane.Options{AuditPolicy: []byte(history.AuditPolicy), AuditLog: audit, Progress: t.Output()}
	var resources []schema.GroupVersionResource
	for i := range 20 {
		resource := schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: fmt.Sprint("things", i)}
		resources, options.CRDs = append(resources, resource), append(options.CRDs, definitionOf(resource))
	}
	plane, err := controlplane.Start(ctx, options)
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(plane.Stop()).To(Succeed()) }()

	// Other writes move etcd on while the server fills its caches.
	busy, stopWriting := context.WithCancel(ctx)
	var writer sync.WaitGroup
	writer.Go(func() {
		maps := kubernetes.NewForConfigOrDie(plane.Admin).CoreV1().ConfigMaps("default")
		for busy.Err() == nil {
			_, _ = maps.Create(busy, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "noise-"}}, metav1.CreateOptions{})
		}
	})
	recorder, err := history.Record(ctx, plane.Admin, audit, resources)
	stopWriting()
	writer.Wait()
	g.Expect(err).NotTo(HaveOccurred())
	defer recorder.Stop()

	api := dynamic.NewForConfigOrDie(plane.Admin)
	var creates errgroup.Group
	for _, resource := range resources {
		creates.Go(func() error {
			thing := &unstructured.Unstructured{}
			thing.SetGroupVersionKind(resource.GroupVersion().WithKind(definitionOf(resource).Spec.Names.Kind))
			thing.SetName("one")
			_, err := api.Resource(resource).Create(ctx, thing, metav1.CreateOptions{})
			return err
		})
	}
	g.Expect(creates.Wait()).To(Succeed())
	h, err := recorder.Snapshot(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(h.Gaps).To(BeEmpty())
	g.Expect(h.Changes).To(HaveLen(len(resources)))
}

func definitionOf(resource schema.GroupVersionResource) *apiextensionsv1.CustomResourceDefinition {
	anything := &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}}
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: resource.GroupResource().String()},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: resource.Group, Scope: apiextensionsv1.ClusterScoped,
			Names:    apiextensionsv1.CustomResourceDefinitionNames{Plural: resource.Resource, Kind: "One" + resource.Resource},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: resource.Version, Served: true, Storage: true, Schema: anything}},
		},
	}
}
