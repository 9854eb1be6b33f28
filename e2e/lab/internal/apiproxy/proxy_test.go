package apiproxy_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	core "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/apiproxy"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

const (
	sender   = "prod/0"
	patience = time.Minute
)

var (
	plane *controlplane.ControlPlane
	audit history.AuditLog
	// serial gives each rig a namespace of its own.
	serial int
)

func TestMain(m *testing.M) {
	var err error
	plane, err = controlplane.Start(context.Background(), controlplane.Options{AuditPolicy: []byte(history.AuditPolicy), AuditLog: &audit, Progress: os.Stderr})
	if err != nil {
		panic(err)
	}
	m.Run()
	if err := plane.Stop(); err != nil {
		panic(err)
	}
}

// rig is client-go, a proxy and a real API server.
type rig struct {
	*WithT
	*apiproxy.Proxy
	ctx       context.Context
	namespace string
	// begin is the version from which every watch starts.
	begin string
	// through goes by the proxy, and direct does not.
	through, direct core.ConfigMapInterface
}

func newRig(t *testing.T, contentType string) *rig {
	serial++
	r := &rig{WithT: NewWithT(t), Proxy: apiproxy.New(0), ctx: t.Context(), namespace: fmt.Sprint("rig-", serial)}
	r.SetDefaultEventuallyTimeout(patience)
	t.Cleanup(r.Close)
	admin := core.NewForConfigOrDie(plane.Admin)
	r.Expect(admin.Namespaces().Create(r.ctx, &corev1.Namespace{ObjectMeta: named(r.namespace)}, metav1.CreateOptions{})).Error().To(Succeed())

	user, err := plane.AddUser(history.UserPrefix+sender, "system:masters")
	r.Expect(err).To(Succeed())
	config := user.Config()
	transport, transportErr := rest.TransportFor(config)
	certificate, certificateErr := plane.ServingCertificate()
	apiServer, addressErr := url.Parse(config.Host)
	listener, listenErr := net.Listen("tcp4", "127.0.0.1:0")
	r.Expect([]error{transportErr, certificateErr, addressErr, listenErr}).To(HaveEach(Succeed()))
	server := apiproxy.Serve(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}, apiServer, r.Intercept(sender, transport))
	t.Cleanup(func() { server.Close() })

	config.Host, config.ContentType = "https://"+listener.Addr().String(), contentType
	r.through, r.direct = core.NewForConfigOrDie(config).ConfigMaps(r.namespace), admin.ConfigMaps(r.namespace)
	list, err := r.direct.List(r.ctx, metav1.ListOptions{})
	r.Expect(err).To(Succeed())
	r.begin = list.ResourceVersion
	return r
}

func inBothFormats(t *testing.T, test func(*rig)) {
	for _, contentType := range []string{runtime.ContentTypeJSON, runtime.ContentTypeProtobuf} {
		t.Run(contentType, func(t *testing.T) { test(newRig(t, contentType)) })
	}
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

func (r *rig) create(ctx context.Context, client core.ConfigMapInterface, name string) error {
	_, err := client.Create(ctx, &corev1.ConfigMap{ObjectMeta: named(name)}, metav1.CreateOptions{})
	return err
}

func (r *rig) put(names ...string) {
	for _, name := range names {
		r.Expect(r.create(r.ctx, r.direct, name)).To(Succeed())
	}
}

func (r *rig) find(name string) error {
	_, err := r.direct.Get(r.ctx, name, metav1.GetOptions{})
	return err
}

func (r *rig) add(verb string, rule fault.Rule) {
	r.Expect(r.Add(apiproxy.Fault{Rule: rule, Calls: history.CallFilter{Senders: []string{"prod"}, Verbs: []string{verb}}})).To(Succeed())
}

// evidence has the calls of the replica in the rig's namespace.
func (r *rig) evidence() *history.History {
	calls, gaps, err := audit.CatchUp(r.ctx, plane.Admin)
	r.Expect(gaps, err).To(BeEmpty())
	h := &history.History{}
	for _, call := range calls {
		if call.From == sender && call.Namespace == r.namespace {
			h.Calls = append(h.Calls, call)
		}
	}
	r.AddEvidence(h)
	return h
}

func (r *rig) fired(name string) func() int {
	return func() int { return r.evidence().Proxy.Fired[name] }
}

func (r *rig) watch() <-chan watch.Event {
	watcher, err := r.through.Watch(r.ctx, metav1.ListOptions{ResourceVersion: r.begin, AllowWatchBookmarks: true})
	r.Expect(err).To(Succeed())
	return watcher.ResultChan()
}

func (r *rig) expectEvents(events <-chan watch.Event, names ...string) {
	for _, name := range names {
		var event watch.Event
		r.Eventually(events).Should(Receive(&event))
		r.Expect(event.Object).To(HaveField("ObjectMeta.Name", name))
	}
}

var hold = fault.Effect{Hold: true}

func TestAHeldWatchKeepsItsEventsInOrder(t *testing.T) {
	inBothFormats(t, func(r *rig) {
		events := r.watch()
		r.add("watch", fault.Rule{Name: "stale", Effect: hold, Skip: 1, Times: 1})
		r.Expect(r.fired("stale")()).To(BeZero())
		r.put("a", "b", "c")
		r.expectEvents(events, "a")
		r.Eventually(r.fired("stale")).Should(Equal(1))
		// Other calls share the connection, and go on.
		r.Expect(r.create(r.ctx, r.through, "d")).To(Succeed())
		r.Expect(events).NotTo(Receive())

		r.Expect(r.Clear("stale")).To(Succeed())
		r.expectEvents(events, "b", "c", "d")
		r.Expect(r.evidence().Proxy.Stalls).To(HaveExactElements(And(
			HaveField("Cause", history.EventHeld), HaveField("Object", r.namespace+"/b"), HaveField("When.Until", Not(BeZero())))))
	})
}

func TestADelayedEventIsNotOvertaken(t *testing.T) {
	r := newRig(t, runtime.ContentTypeJSON)
	events := r.watch()
	r.add("watch", fault.Rule{Name: "slow", Effect: fault.Effect{Delay: 200 * time.Millisecond}, Times: 1})
	r.put("a", "b")
	r.expectEvents(events, "a", "b")
	r.Expect(r.evidence().Proxy.Stalls).To(HaveExactElements(HaveField("Cause", history.EventDelayed)))
}

func TestExpiryDiscardsWhatWasHeldAndSparesTheNextWatch(t *testing.T) {
	inBothFormats(t, func(r *rig) {
		events := r.watch()
		r.add("watch", fault.Rule{Name: "stale", Effect: hold})
		r.put("a")
		r.Eventually(r.fired("stale")).Should(Equal(1))
		r.Expect(r.Add(apiproxy.Fault{Rule: fault.Rule{Name: "gone"}, Expire: true})).To(Succeed())
		r.Expect(r.Clear("stale")).To(Succeed())

		var event watch.Event
		r.Eventually(events).Should(Receive(&event))
		r.Expect(event.Type).To(Equal(watch.Error))
		r.Expect(apierrors.FromObject(event.Object)).To(MatchError(apierrors.IsResourceExpired, "IsResourceExpired"))
		r.Eventually(events).Should(BeClosed())
		r.Expect(r.evidence().Proxy.Stalls[1]).To(And(HaveField("Cause", history.WatchExpired), HaveField("When.Until", BeZero())))

		r.expectEvents(r.watch(), "a")
		r.Expect(r.evidence().Proxy.Stalls[1].When.Until).NotTo(BeZero())
		r.Expect(r.fired("gone")()).To(Equal(1))
	})
}

func TestADropEndsAnOpenWatchAndRefusesTheNextUntilItClearsItself(t *testing.T) {
	r := newRig(t, runtime.ContentTypeJSON)
	events := r.watch()
	r.add("watch", fault.Rule{Name: "outage", Effect: fault.Effect{Drop: true}})
	r.Eventually(events).Should(BeClosed())
	rewatch := func() error { _, err := r.through.Watch(r.ctx, metav1.ListOptions{}); return err }
	r.Expect(rewatch()).NotTo(Succeed())
	r.Expect(r.Clear("outage")).To(Succeed())

	r.add("watch", fault.Rule{Name: "brief", Effect: fault.Effect{Status: http.StatusServiceUnavailable}, For: 50 * time.Millisecond})
	r.Eventually(rewatch).Should(Succeed())
}

func TestAHeldWriteCountsOnceFromItsArrivalAndOutlivesItsSender(t *testing.T) {
	inBothFormats(t, func(r *rig) {
		only := history.CallFilter{Objects: []history.ObjectKey{{Resource: schema.GroupResource{Resource: "configmaps"}, Namespace: r.namespace, Name: "a"}}}
		r.Expect(r.Add(apiproxy.Fault{Rule: fault.Rule{Name: "slow", Effect: hold}, Calls: only})).To(Succeed())
		ctx, die := context.WithCancel(r.ctx)
		ended := make(chan error)
		go func() { ended <- r.create(ctx, r.through, "a") }()
		r.Eventually(r.fired("slow")).Should(Equal(1))
		arrived := r.evidence().Calls[0].Sent()
		r.Expect(r.create(r.ctx, r.through, "b")).To(Succeed())
		die()
		r.Expect(<-ended).NotTo(Succeed())
		r.Expect(r.find("a")).To(MatchError(apierrors.IsNotFound, "IsNotFound"))

		r.Expect(r.Clear("slow")).To(Succeed())
		r.Eventually(r.find).WithArguments("a").Should(Succeed())
		r.Expect(r.evidence().Calls).To(HaveExactElements(
			And(HaveField("Name", "a"), HaveField("Sent()", arrived), HaveField("Written", HaveLen(1))), HaveField("Name", "b")))
	})
}

func TestEachFaultThatTakesHoldOfACallIsNamed(t *testing.T) {
	r := newRig(t, runtime.ContentTypeJSON)
	r.add("create", fault.Rule{Name: "busy", Effect: fault.Effect{Status: http.StatusServiceUnavailable}})
	r.add("create", fault.Rule{Name: "shadowed", Effect: fault.Effect{Drop: true}})
	r.add("create", fault.Rule{Name: "late", Effect: fault.Effect{Delay: time.Millisecond}})
	r.Expect(r.create(r.ctx, r.through, "a")).To(MatchError(apierrors.IsServiceUnavailable, "IsServiceUnavailable"))
	r.Expect(r.evidence().Calls).To(HaveExactElements(HaveField("Fault.Name", "late and busy")))
}

func TestALostReplyIsAppliedAndNotRetried(t *testing.T) {
	r := newRig(t, runtime.ContentTypeJSON)
	r.add("create", fault.Rule{Name: "lossy", Effect: fault.Effect{LoseReply: true}})
	r.Expect(r.create(r.ctx, r.through, "a")).NotTo(Succeed())
	r.Expect(r.find("a")).To(Succeed())
	r.Expect(r.evidence().Calls).To(HaveExactElements(And(HaveField("Status", http.StatusCreated), HaveField("Answer()", 0))))
}

func TestARefusalReachesTheCallerUnlessItAsksForARetry(t *testing.T) {
	r := newRig(t, runtime.ContentTypeProtobuf)
	r.add("create", fault.Rule{Name: "busy", Effect: fault.Effect{Status: http.StatusTooManyRequests}, Times: 1})
	r.Expect(r.create(r.ctx, r.through, "a")).To(MatchError(apierrors.IsTooManyRequests, "IsTooManyRequests"))
	r.Expect(r.find("a")).To(MatchError(apierrors.IsNotFound, "IsNotFound"))

	again := fault.Effect{Status: http.StatusInternalServerError, Headers: map[string]string{"Retry-After": "0"}}
	r.add("create", fault.Rule{Name: "again", Effect: again, Times: 1})
	r.Expect(r.create(r.ctx, r.through, "a")).To(Succeed())
	r.Expect(r.evidence().Calls).To(HaveExactElements(HaveField("Answer()", 429), HaveField("Answer()", 500), HaveField("Answer()", 201)))
}

func TestOnlyAWriteThatNamesAVersionCanConflict(t *testing.T) {
	inBothFormats(t, func(r *rig) {
		r.put("a")
		r.Expect(r.Add(apiproxy.Fault{Rule: fault.Rule{Name: "race", Effect: fault.Effect{Status: http.StatusConflict}}})).To(Succeed())
		object, err := r.through.Patch(r.ctx, "a", types.MergePatchType, []byte(`{"data": {"k": "v"}}`), metav1.PatchOptions{})
		r.Expect(err).To(Succeed())
		r.Expect(r.through.Get(r.ctx, "a", metav1.GetOptions{})).Error().To(Succeed())

		conflict := MatchError(apierrors.IsConflict, "IsConflict")
		_, err = r.through.Update(r.ctx, object, metav1.UpdateOptions{})
		r.Expect(err).To(conflict)
		locked := fmt.Appendf(nil, `{"metadata": {"resourceVersion": %q}}`, object.ResourceVersion)
		_, err = r.through.Patch(r.ctx, "a", types.MergePatchType, locked, metav1.PatchOptions{})
		r.Expect(err).To(conflict)
		r.Expect(r.through.Delete(r.ctx, "a", *metav1.NewRVDeletionPrecondition(object.ResourceVersion))).To(conflict)
		r.Expect(r.through.Delete(r.ctx, "a", metav1.DeleteOptions{})).To(Succeed())
	})
}

func TestWhatIsHeldAtTheEndNeverLands(t *testing.T) {
	r := newRig(t, runtime.ContentTypeJSON)
	r.add("create", fault.Rule{Name: "slow", Effect: hold})
	ended := make(chan error)
	go func() { ended <- r.create(r.ctx, r.through, "a") }()
	r.Eventually(r.fired("slow")).Should(Equal(1))
	r.Close()
	r.Expect(<-ended).NotTo(Succeed())
	r.Expect(r.find("a")).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func TestAnAppliedWriteLandsAndIsAnsweredWithAnError(t *testing.T) {
	r := newRig(t, runtime.ContentTypeJSON)
	r.add("create", fault.Rule{Name: "lying", Effect: fault.Effect{Status: http.StatusInternalServerError, Applied: true}})
	r.Expect(r.create(r.ctx, r.through, "a")).To(Satisfy(apierrors.IsInternalError))
	r.Expect(r.find("a")).To(Succeed())
	r.Expect(r.evidence().Calls).To(HaveExactElements(And(HaveField("Status", 201), HaveField("Fault.Status", 500))))
}

func TestATruncatedReplyIsNoAnswerThatCanBeRead(t *testing.T) {
	inBothFormats(t, func(r *rig) {
		r.add("create", fault.Rule{Name: "cut", Effect: fault.Effect{Truncate: true}})
		r.Expect(r.create(r.ctx, r.through, "a")).To(MatchError(ContainSubstring("reading response body")))
		r.Expect(r.find("a")).To(Succeed())
	})
}
