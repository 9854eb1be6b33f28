package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// world has hosts whose operator answers an opening at once, and whose owner is in memory. Its time is fake.
// The scenarios in scenarios/gate have the real operator and the real Ironic.
type world struct {
	*WithT
	ctx       context.Context
	interrupt context.CancelFunc
	api       client.Client
	options   Options
	nodes     map[string]*node
	progress  strings.Builder
}

// node is a [Node] that notes what is done to it, the openings of its gate included.
type node struct {
	world *world
	name  string

	mu    sync.Mutex // guards State and done, where the test has a goroutine of its own
	State State
	done  []string
	// steps is how many boots the settings still need.
	steps int
	// on replaces what happens at "hold", "open" or "boot", once.
	on map[string]func() error
}

func inWorld(t *testing.T, name string, hosts []string, test func(*world)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(newWorld(t, hosts)) })
	})
}

func newWorld(t *testing.T, hosts []string) *world {
	w := &world{WithT: NewWithT(t), nodes: map[string]*node{}}
	w.ctx, w.interrupt = context.WithCancel(t.Context())
	w.options = Options{
		Owner: w, Self: Process{"here", 1}, MaxInProgress: 1, Progress: &w.progress,
		NodeTimeout: time.Minute, OperatorTimeout: time.Minute, BootTimeout: 10 * time.Minute, UpdateTimeout: time.Hour,
	}
	scheme := runtime.NewScheme()
	w.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	builder := fake.NewClientBuilder().WithScheme(scheme).WithInterceptorFuncs(interceptor.Funcs{Patch: w.patch, List: listAsKubernetes130})
	for _, name := range hosts {
		w.nodes[name] = &node{world: w, name: name, steps: 1, on: map[string]func() error{}}
		meta := metav1.ObjectMeta{Name: name}
		builder.WithObjects(
			&v1alpha1.BMC{ObjectMeta: meta},
			&v1alpha1.UnmanagedServer{ObjectMeta: meta, Spec: v1alpha1.UnmanagedServerSpec{BMCRef: &v1alpha1.Reference{Name: name}}},
			&v1alpha1.BIOSSettings{ObjectMeta: meta, Spec: v1alpha1.BIOSSettingsSpec{
				UnmanagedServerRef:   &v1alpha1.Reference{Name: name},
				BIOSSettingsTemplate: v1alpha1.BIOSSettingsTemplate{SettingsFlow: make([]v1alpha1.SettingsFlowItem, 2)},
			}})
	}
	w.api = builder.Build()
	for _, n := range w.nodes {
		n.says(v1alpha1.ReasonWaitingForGate)
	}
	return w
}

func (w *world) patch(ctx context.Context, api client.WithWatch, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	host := object.(*v1alpha1.UnmanagedServer)
	if err := api.Patch(ctx, object, patch, options...); err != nil || !isOpen(host) || hasExpired(host) {
		return err
	}
	n := w.nodes[object.GetName()]
	return n.do("open", func() { n.answers(v1alpha1.ReasonRebootRequired) })
}

// listAsKubernetes130 refuses field selectors.
func listAsKubernetes130(ctx context.Context, api client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
	if len(options) > 0 {
		return apierrors.NewBadRequest("field label not supported")
	}
	return api.List(ctx, list)
}

func (w *world) Find(_ context.Context, host Host, _ func(string)) (Node, error) {
	return w.nodes[host.Name], nil
}

func (w *world) runAll(hosts ...string) []Result {
	results, err := Run(w.ctx, w.api, hosts, w.options)
	w.Expect(err).NotTo(HaveOccurred())
	return results
}

// expect runs on the host a, and checks the result and all that was done to the host since the last call.
func (w *world) expect(outcome Outcome, detail string, done ...string) {
	result, n := w.runAll("a")[0], w.nodes["a"]
	w.ExpectWithOffset(1, result).To(And(HaveField("Outcome", outcome), HaveField("Detail", ContainSubstring(detail))))
	w.ExpectWithOffset(1, n.done).To(Equal(done), w.progress.String())
	n.done = nil
}

func (n *node) edit(object client.Object, change func()) {
	ctx := context.WithoutCancel(n.world.ctx)
	n.world.Expect(n.world.api.Get(ctx, client.ObjectKey{Name: n.name}, object)).To(Succeed())
	change()
	n.world.Expect(n.world.api.Update(ctx, object)).To(Succeed())
}

func (n *node) annotate(object client.Object, pairs ...string) {
	n.edit(object, func() {
		annotations := map[string]string{}
		for pair := range slices.Chunk(pairs, 2) {
			annotations[pair[0]] = pair[1]
		}
		object.SetAnnotations(annotations)
	})
}

func (n *node) annotations() map[string]string {
	var host v1alpha1.UnmanagedServer
	n.edit(&host, func() {})
	return host.Annotations
}

func (n *node) says(reason string) {
	var settings v1alpha1.BIOSSettings
	n.edit(&settings, func() {
		settings.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: reason, Message: "why\x1b[2J"}}
		if settings.Status.Staged = nil; reason == v1alpha1.ReasonRebootRequired {
			settings.Status.Staged = map[string]string{"Turbo": "Off"}
		}
	})
}

func (n *node) answers(reason string) {
	var host v1alpha1.UnmanagedServer
	n.says(reason)
	n.edit(&host, func() { closeGate(&host) })
}

func (n *node) do(what string, usual func()) error {
	n.done = append(n.done, what)
	if instead := n.on[what]; instead != nil {
		delete(n.on, what)
		return instead()
	}
	usual()
	return nil
}

// after changes the state in the background.
func (n *node) after(pause time.Duration, change func()) {
	time.AfterFunc(pause, func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		change()
	})
}

func (n *node) ID() string     { return "id of " + n.name }
func (n *node) String() string { return "node " + n.name }

func (n *node) Inspect(context.Context) (State, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.State, nil
}

func (n *node) Hold(context.Context) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.do("hold", func() { n.State.Held = true })
}

func (n *node) Release(context.Context) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.do("release", func() { n.State.Held = false })
}

func (n *node) SetPower(_ context.Context, power v1alpha1.Power) error {
	return n.do(fmt.Sprint("power ", power), func() { n.State.Off = power == v1alpha1.PowerOff })
}

func (n *node) Boot(context.Context) error {
	return n.do("boot", func() {
		time.Sleep(time.Minute)
		n.booted()
	})
}

func (n *node) booted() {
	n.State.Off, n.State.Failure = false, ""
	if n.steps--; n.steps > 0 {
		n.says(v1alpha1.ReasonWaitingForGate)
	} else {
		n.says(v1alpha1.ReasonApplied)
	}
}
