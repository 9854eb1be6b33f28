package loop_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// rig is a loop over one Server, whose passes end as the test says.
type rig struct {
	*WithT
	*controllertest.Cluster
	loop    *loop.Loop[v1alpha1.Server, *v1alpha1.Server]
	server  *v1alpha1.Server
	outcome loop.Outcome
	err     error
	// seen has the object as each pass got it.
	seen []*v1alpha1.Server
}

func newRig(t *testing.T) *rig {
	r := &rig{WithT: NewWithT(t), server: &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "a"}}}
	r.Cluster = controllertest.New(t, r.server)
	r.outcome = loop.Ready("Done", "all is well")
	r.loop = &loop.Loop[v1alpha1.Server, *v1alpha1.Server]{Client: r.Client, Pace: r.Pace()}
	r.loop.Pass = func(_ context.Context, server *v1alpha1.Server) (loop.Outcome, error) {
		r.seen = append(r.seen, server.DeepCopy())
		return r.outcome, r.err
	}
	r.Add(func(_ context.Context, mgr manager.Manager) error { return r.loop.Builder(mgr).Complete(r.loop) })
	return r
}

// nextPassIn runs a pass, and returns the time until the next.
func (r *rig) nextPassIn() time.Duration {
	result, err := r.Reconcile(r.server)
	r.Expect(err).NotTo(HaveOccurred())
	return result.RequeueAfter
}

var (
	atResync = And(BeNumerically(">=", controllertest.Resync), BeNumerically("<=", controllertest.Resync*11/10))
	atPoll   = Equal(controllertest.Poll)
)

func TestTheEndOfAPassBecomesReadyAndTheNextPass(t *testing.T) {
	answer := func(status int) error { return fmt.Errorf("reading: %w", &bmc.Error{Status: status, Message: "no"}) }
	missing := apierrors.NewNotFound(schema.GroupResource{Resource: "BMC"}, "b")
	for name, c := range map[string]struct {
		outcome loop.Outcome
		err     error
		ready   string
		next    OmegaMatcher
	}{
		"ready":          {outcome: loop.Ready("Done", ""), ready: "True Done", next: atResync},
		"waiting":        {outcome: loop.Wait("Soon", ""), ready: "False Soon", next: atResync},
		"polling":        {outcome: loop.Poll("Soon", ""), ready: "False Soon", next: atPoll},
		"deleted":        {outcome: loop.Deleted(), ready: " ", next: atResync},
		"obstacle":       {err: &access.Obstacle{Reason: "Blocked"}, ready: "False Blocked", next: atResync},
		"missing object": {err: missing, ready: "False NotFound", next: atResync},
		"name taken":     {err: scope.ErrNameTaken, ready: "False Conflict", next: atResync},
		"out of scope":   {err: scope.ErrOutOfScope, ready: "False OutOfScope", next: atResync},
		"silent BMC":     {err: answer(0), ready: "False ConnectionFailed", next: atPoll},
		"busy BMC":       {err: answer(http.StatusServiceUnavailable), ready: "False ConnectionFailed", next: atPoll},
		"wrong password": {err: answer(http.StatusUnauthorized), ready: "False AuthenticationFailed", next: atPoll},
		"broken BMC":     {err: answer(http.StatusInternalServerError), ready: "False InternalServerError", next: atPoll},
		"odd answer":     {err: answer(http.StatusTeapot), ready: "False UnknownError", next: atPoll},
		"error beats outcome": {
			outcome: loop.Ready("Done", ""), err: missing, ready: "False NotFound", next: atResync,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.outcome, r.err = c.outcome, c.err
			r.Expect(r.nextPassIn()).To(c.next)
			ready := controllertest.Ready(r.server)
			r.Expect(string(ready.Status) + " " + ready.Reason).To(Equal(c.ready))
		})
	}
}

func TestAFaultOfTheOperatorIsAnErrorAndWritesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		outcome loop.Outcome
		err     error
		want    string
	}{
		"unknown error":      {err: errors.New("etcd is down"), want: "etcd is down"},
		"no result":          {want: "neither a result nor an error"},
		"result of one step": {outcome: loop.Continue(), want: "neither a result nor an error"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.outcome, r.err = c.outcome, c.err
			r.Expect(r.Reconcile(r.server)).Error().To(MatchError(ContainSubstring(c.want)))
			r.Expect(r.TakeWrites()).To(BeEmpty())
		})
	}
}

func TestTheStatusIsWrittenOnlyWhenItChanges(t *testing.T) {
	r := newRig(t)
	began := r.Clock.Now()
	r.Pass(r.server)
	r.Clock.Step(time.Hour)
	r.Pass(r.server)
	r.Expect(r.TakeWrites()).To(HaveExactElements("status Server/a"))

	r.Edit(r.server, func() { r.server.Spec.Unclaimable = true })
	r.Pass(r.server)
	r.Expect(controllertest.Ready(r.server).ObservedGeneration).To(BeEquivalentTo(2))
	r.Expect(controllertest.Ready(r.server).LastTransitionTime.Time).To(BeTemporally("==", began))

	r.outcome = loop.Wait("Soon", "")
	r.Pass(r.server)
	r.Expect(controllertest.Ready(r.server).LastTransitionTime.Time).To(BeTemporally("==", began.Add(time.Hour)))
}

func TestThenRunsOnlyOnceTheStatusIsStored(t *testing.T) {
	r := newRig(t)
	var stored []string
	r.outcome.Then = func(context.Context) error {
		r.Read(r.server)
		stored = append(stored, controllertest.Ready(r.server).Reason)
		return nil
	}
	r.BeforeWrite = func(string) error { return errors.New("refused") }
	r.Expect(r.Reconcile(r.server)).Error().To(MatchError("refused"))
	r.Expect(r.Events.Take()).To(BeEmpty())
	r.BeforeWrite = nil
	r.Pass(r.server)
	r.Expect(stored).To(HaveExactElements("Done"))
}

func TestAnEventMarksANewReason(t *testing.T) {
	for _, c := range []struct {
		outcome loop.Outcome
		want    []string
	}{
		{loop.Ready("Done", ""), []string{"Normal"}},
		{loop.Wait(v1alpha1.ReasonConflict, ""), []string{"Warning"}},
		{loop.Wait(v1alpha1.ReasonWaitingForGate, ""), []string{"Normal"}},
		{loop.Poll(v1alpha1.ReasonRebootRequired, ""), []string{"Normal"}},
		{loop.Wait(v1alpha1.ReasonWaitingForBMC, ""), nil},
		{loop.Ready(v1alpha1.ReasonPrepared, ""), nil},
	} {
		t.Run(c.outcome.Reason, func(t *testing.T) {
			r := newRig(t)
			r.outcome = c.outcome
			r.Pass(r.server)
			r.outcome.Message = "another message"
			r.Pass(r.server)
			var types []string
			for _, event := range r.Events.Take() {
				r.Expect(event.Reason).To(Equal(c.outcome.Reason))
				types = append(types, event.Type)
			}
			r.Expect(types).To(Equal(c.want))
		})
	}
}

func TestADeletionWarnsOfWhatItLeaves(t *testing.T) {
	r := newRig(t)
	r.outcome = loop.Deleted()
	r.Pass(r.server)
	r.outcome = loop.DeletedLeaving("account %q", "ops")
	r.Pass(r.server)
	r.Expect(r.Events.Take()).To(HaveExactElements(
		controllertest.Event{Object: "Server/a", Type: "Warning", Reason: "LeftBehind", Note: `account "ops"`}))
	r.Expect(r.TakeWrites()).To(BeEmpty())
}

func TestStalePassesBackOffUntilOneIsNot(t *testing.T) {
	for _, stale := range []error{scope.ErrStale, bmc.ErrClosed} {
		r := newRig(t)
		r.err = stale
		for _, milliseconds := range []time.Duration{50, 100, 200, 400, 800, 1000, 1000} {
			r.Expect(r.nextPassIn()).To(Equal(milliseconds * time.Millisecond))
		}
		r.Expect(r.TakeWrites()).To(BeEmpty())
		r.err = nil
		r.Expect(r.nextPassIn()).To(atResync)
		r.err = stale
		r.Expect(r.nextPassIn()).To(Equal(50 * time.Millisecond))
	}
}

func TestAPassSeesTheLastWriteThoughTheCacheIsBehind(t *testing.T) {
	r := newRig(t)
	r.FreezeCache()
	r.Pass(r.server, r.server, r.server)
	r.Expect(controllertest.Ready(r.seen[1]).Reason).To(Equal("Done"))
	r.Expect(controllertest.Ready(r.seen[2]).Reason).To(Equal("Done"))
	r.Expect(r.TakeWrites()).To(HaveLen(1))
}

func TestAFinalizedObjectGetsNoPassThoughTheCacheHasIt(t *testing.T) {
	r := newRig(t)
	r.Edit(r.server, func() { r.server.Finalizers = []string{"example.com/a"} })
	r.Delete(r.server)
	r.FreezeCache()
	r.Edit(r.server, func() { r.server.Finalizers = nil })
	r.Expect(r.nextPassIn()).To(BeZero())
	r.Expect(r.seen).To(BeEmpty())
}

func TestAnIgnoredObjectGetsNoPassButItsDeletion(t *testing.T) {
	for _, annotations := range []map[string]string{
		{v1alpha1.OperationAnnotation: v1alpha1.OperationIgnore},
		{v1alpha1.OperationAnnotation: v1alpha1.OperationIgnorePropagated},
		{v1alpha1.MovingAnnotation: "az-b"},
	} {
		r := newRig(t)
		r.Edit(r.server, func() { r.server.Annotations, r.server.Finalizers = annotations, []string{"example.com/a"} })
		r.Expect(r.nextPassIn()).To(BeZero(), "%v", annotations)
		r.Expect(r.seen).To(BeEmpty(), "%v", annotations)
		r.Delete(r.server)
		r.Pass(r.server)
		r.Expect(r.seen).To(HaveLen(1), "%v", annotations)
	}
}

func TestAnObjectThatLeavesTheScopeIsGone(t *testing.T) {
	r := newRig(t)
	var gone []client.ObjectKey
	r.loop.Gone = func(key client.ObjectKey) { gone = append(gone, key) }
	r.Edit(r.server, func() { r.server.Labels = map[string]string{v1alpha1.WatchFilterLabel: "other"} })
	r.Expect(r.nextPassIn()).To(BeZero())
	r.Expect(gone).To(HaveExactElements(client.ObjectKey{Name: "a"}))
	r.Expect(r.seen).To(BeEmpty())
}

func TestALegacyFinalizerDoesNotHoldADeletionUp(t *testing.T) {
	r := newRig(t)
	r.loop.LegacyFinalizer = "example.com/old"
	r.Edit(r.server, func() { r.server.Finalizers = []string{"example.com/old"} })
	r.Pass(r.server)
	r.Delete(r.server)
	r.Expect(r.Read(r.server)).To(BeTrue())
	r.Pass(r.server)
	r.Expect(r.Read(r.server)).To(BeFalse())
}
