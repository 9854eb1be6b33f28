// Package test runs whole instances in this process, against a real API server and simulated BMCs.
// It has what scenarios cannot say: tests driven by tables, the plugin's output, and budgets.
package test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/internal/ports"
	"github.com/bmclab-dev/bmclab/operator/config"
	"github.com/bmclab-dev/bmclab/operator/internal/manager"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const patience = 2 * time.Minute

var (
	plane *controlplane.ControlPlane
	admin client.Client
	rigs  atomic.Int32
)

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	crds, err := controlplane.ReadCRDs(config.CRDs)
	if err == nil {
		plane, err = controlplane.Start(context.Background(), controlplane.Options{CRDs: crds, Progress: os.Stderr})
	}
	if err != nil {
		panic(err)
	}
	defer plane.Stop() //nolint:errcheck // no test is left to fail
	if admin, err = client.New(plane.Admin, client.Options{}); err != nil {
		panic(err)
	}
	m.Run()
}

// rig is one test's share of the API server. Its objects have its id as their watch filter, and in their names.
type rig struct {
	*WithT
	t     testing.TB
	id    string
	fleet *redfishsim.Fleet
	// labels and annotations are given to each object that is created.
	labels, annotations map[string]string
	// api is how instances reach the API server.
	api *rest.Config
}

func newRig(t testing.TB) *rig {
	r := &rig{WithT: NewWithT(t), t: t, id: fmt.Sprintf("t%d", rigs.Add(1)), api: plane.Admin}
	r.labels = map[string]string{v1alpha1.WatchFilterLabel: r.id}
	var err error
	r.fleet, err = redfishsim.Start(redfishsim.Options{JournalLimit: -1})
	r.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { r.fleet.Close() })
	return r
}

// in returns the rig for a subtest.
func (r *rig) in(t *testing.T) *rig {
	inner := *r
	inner.WithT, inner.t = NewWithT(t), t
	return &inner
}

// withFilter returns the rig for creating objects in another scope.
func (r *rig) withFilter(value string) *rig {
	other := *r
	other.labels = map[string]string{v1alpha1.WatchFilterLabel: value}
	return &other
}

func (r *rig) port() ports.Port {
	port, err := ports.Reserve()
	r.Expect(err).NotTo(HaveOccurred())
	r.t.Cleanup(func() { port.Close() })
	return port
}

func (r *rig) file(name string, content []byte) string {
	path := filepath.Join(r.t.TempDir(), name)
	r.Expect(os.WriteFile(path, content, 0o600)).To(Succeed())
	return path
}

// instance is a running operator.
type instance struct {
	registry string
	stop     func()

	mu     sync.Mutex // guards logged
	logged []string
}

func (i *instance) lines() []string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clone(i.logged)
}

// start runs an instance with the rig's watch filter, until the test ends.
func (r *rig) start(args ...string) *instance {
	registry := r.port()
	running := &instance{registry: "http://" + registry.Address()}
	var options manager.Options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	options.BindFlags(flags)
	r.Expect(flags.Parse(append([]string{
		"--watch-filter=" + r.id, "--probe-image=probe", "--probe-os-image=os", "--protocol=https", "--bmc-ca-file=" + r.file("ca.pem", r.fleet.CertificatePEM()),
		"--registry-url=" + running.registry, fmt.Sprint("--registry-port=", registry.Number), "--metrics-bind-address=0", "--health-probe-bind-address=0",
	}, args...))).To(Succeed())

	ctx, cancel := context.WithCancel(log.IntoContext(context.Background(), funcr.New(func(_, line string) {
		running.mu.Lock()
		defer running.mu.Unlock()
		running.logged = append(running.logged, line)
	}, funcr.Options{})))
	ended := make(chan error, 1)
	go func() { ended <- manager.Run(ctx, options, func() (*rest.Config, error) { return r.api, nil }) }()
	running.stop = sync.OnceFunc(func() {
		cancel()
		r.Expect(<-ended).To(Succeed())
	})
	r.t.Cleanup(running.stop)
	r.Eventually(running.lines).Should(ContainElement(ContainSubstring("Starting workers")))
	return running
}

func blank(kind, name string) *unstructured.Unstructured {
	object, version := &unstructured.Unstructured{}, v1alpha1.GroupVersion
	if !slices.Contains(v1alpha1.Kinds(), kind) {
		version = schema.GroupVersion{Version: "v1"}
	}
	object.SetGroupVersionKind(version.WithKind(kind))
	object.SetNamespace("default") // the client drops it for a cluster-scoped kind
	object.SetName(name)
	return object
}

// create takes the object's other fields as the inside of a YAML flow map.
func (r *rig) create(kind, name, fields string, args ...any) *unstructured.Unstructured {
	object := blank(kind, name)
	r.Expect(yaml.Unmarshal([]byte("{"+fmt.Sprintf(fields, args...)+"}"), &object.Object)).To(Succeed())
	object.SetNamespace("default")
	object.SetLabels(labels.Merge(r.labels, object.GetLabels()))
	object.SetAnnotations(labels.Merge(r.annotations, object.GetAnnotations()))
	r.Expect(admin.Create(r.t.Context(), object)).To(Succeed())
	return object
}

func (r *rig) patch(kind, name, merge string) {
	r.Expect(admin.Patch(r.t.Context(), blank(kind, name), client.RawPatch(types.MergePatchType, []byte(merge)))).To(Succeed())
}

// get returns an empty object for one that does not exist.
func (r *rig) get(kind, name string) *unstructured.Unstructured {
	object := blank(kind, name)
	r.Expect(client.IgnoreNotFound(admin.Get(r.t.Context(), client.ObjectKeyFromObject(object), object))).To(Succeed())
	return object
}

// list returns the objects of a kind that have the rig's labels.
func (r *rig) list(kind string) []unstructured.Unstructured {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(blank(kind, "").GroupVersionKind())
	r.Expect(admin.List(r.t.Context(), &list, client.MatchingLabels(r.labels))).To(Succeed())
	return list.Items
}

// condition returns a function for Eventually, which gives "REASON: MESSAGE".
func (r *rig) condition(kind, name, conditionType string) func() string {
	return func() string {
		conditions, _, _ := unstructured.NestedSlice(r.get(kind, name).Object, "status", "conditions")
		for _, item := range conditions {
			if condition := item.(map[string]any); condition["type"] == conditionType {
				return fmt.Sprint(condition["reason"], ": ", condition["message"])
			}
		}
		return ""
	}
}

func (r *rig) await(kind, name, reason string) {
	r.t.Helper()
	r.Eventually(r.condition(kind, name, v1alpha1.ConditionReady)).Should(HavePrefix(reason+":"), "%s/%s", kind, name)
}

func (r *rig) addHardware(spec redfishsim.Spec) *redfishsim.BMC {
	spec.BIOSVersion, spec.FirmwareVersion = "1", "1"
	added, err := r.fleet.Add(spec)
	r.Expect(err).NotTo(HaveOccurred())
	return added[0]
}

const login = "stringData: {username: admin, password: password}"

// enrol starts a BMC, and creates a BMCSecret and a BMC of its name, with more fields for the spec.
func (r *rig) enrol(spec redfishsim.Spec, more ...string) *redfishsim.BMC {
	hardware := r.addHardware(spec)
	r.enrolAt(spec.Name, hardware, more...)
	return hardware
}

func (r *rig) enrolAt(name string, hardware *redfishsim.BMC, more ...string) {
	r.create("BMCSecret", name, login)
	r.create("BMC", name, "spec: {access: {ip: 127.0.0.1}, protocol: {name: Redfish, port: %d}, bmcSecretRef: {name: %s}, %s}",
		hardware.Addr().Port(), name, strings.Join(more, ", "))
}

// playBootService marks the rig's boot configurations Ready, until the test ends.
func (r *rig) playBootService() {
	var done sync.WaitGroup
	r.t.Cleanup(done.Wait)
	done.Go(func() {
		wait.UntilWithContext(r.t.Context(), func(ctx context.Context) {
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ServerBootConfiguration"))
			_ = admin.List(ctx, &list, client.MatchingLabels(r.labels)) // the next round tries again
			for _, item := range list.Items {
				if state, _, _ := unstructured.NestedString(item.Object, "status", "state"); state != "Ready" {
					_ = admin.Status().Patch(ctx, &item, client.RawPatch(types.MergePatchType, []byte(`{"status": {"state": "Ready"}}`)))
				}
			}
		}, 100*time.Millisecond)
	})
}

// requests returns what one BMC has received of a sort.
func (r *rig) requests(bmc string, ops ...journal.Op) []journal.Entry {
	return slices.DeleteFunc(r.fleet.Journal().Entries(), func(entry journal.Entry) bool {
		return entry.BMC != bmc || !slices.ContainsFunc(ops, entry.Op.Is)
	})
}
