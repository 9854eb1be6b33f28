package loop

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// workers is a real controller on a pausing queue. It runs in a synctest bubble,
// where Wait returns once all goroutines are blocked, and time passes only then.
type workers struct {
	queue   *pausingQueue
	stop    context.CancelFunc
	stopped atomic.Bool
}

func startWorkers(t *testing.T, count int, pass func(ctx context.Context, name string) error) *workers {
	limiter := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Second, time.Hour)
	w := &workers{queue: newPausingQueue(priorityqueue.New("", func(o *priorityqueue.Opts[reconcile.Request]) {
		o.RateLimiter = limiter
	}))}
	c, err := controller.NewUnmanaged("test", controller.Options{
		MaxConcurrentReconciles: count,
		SkipNameValidation:      new(true),
		Logger:                  logr.Discard(),
		NewQueue:                func(string, rateLimiter) workqueue.TypedRateLimitingInterface[reconcile.Request] { return w.queue },
		Reconciler: reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			return w.queue.attend(ctx, request, func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
				return reconcile.Result{}, pass(ctx, request.Name)
			})
		}),
	})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	var ctx context.Context
	ctx, w.stop = context.WithCancel(t.Context())
	go func() { w.stopped.Store(c.Start(ctx) == nil) }()
	return w
}

func (w *workers) add(names ...string) {
	for _, name := range names {
		w.queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Name: name}})
		synctest.Wait()
	}
}

func waitForBMC(ctx context.Context, answer <-chan struct{}) {
	defer bmc.BeginWait(ctx)()
	<-answer
}

func TestPassesThatWaitForABMCTakeNoWorkerAndTheOthersAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, answer, stored := NewWithT(t), make(chan struct{}), make(chan struct{})
		var waiting, storing, healthy atomic.Int32
		w := startWorkers(t, 2, func(ctx context.Context, name string) error {
			if name == "healthy" {
				healthy.Add(1)
				return nil
			}
			waiting.Add(1)
			waitForBMC(ctx, answer)
			storing.Add(1)
			<-stored
			return nil
		})
		for i := range 500 {
			w.add(fmt.Sprint(i))
		}
		w.add("healthy")
		g.Expect(waiting.Load()).To(BeEquivalentTo(500))
		g.Expect(healthy.Load()).To(BeEquivalentTo(1))

		close(answer)
		synctest.Wait()
		g.Expect(storing.Load()).To(BeEquivalentTo(2), "after its wait, a pass needs a worker again")
		close(stored)
		synctest.Wait()
		g.Expect(storing.Load()).To(BeEquivalentTo(500))
	})
}

func TestEventsDuringAPauseCauseOnePassAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, answer := NewWithT(t), make(chan struct{})
		var passes atomic.Int32
		w := startWorkers(t, 4, func(ctx context.Context, _ string) error {
			passes.Add(1)
			defer bmc.BeginWait(ctx)() // waits may nest
			waitForBMC(ctx, answer)
			return nil
		})
		w.add("a", "a", "a")
		g.Expect(passes.Load()).To(BeEquivalentTo(1))
		close(answer)
		synctest.Wait()
		g.Expect(passes.Load()).To(BeEquivalentTo(2))
	})
}

func TestAPassThatFailsAfterAPauseBacksOff(t *testing.T) {
	for name, fail := range map[string]func() error{
		"error": func() error { return errors.New("no") },
		"panic": func() error { panic("no") },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				starts, began := make(chan time.Duration, 4), time.Now()
				startWorkers(t, 1, func(ctx context.Context, _ string) error {
					starts <- time.Since(began)
					bmc.BeginWait(ctx)()
					return fail()
				}).add("a")
				NewWithT(t).Expect([]time.Duration{<-starts, <-starts, <-starts, <-starts}).
					To(Equal([]time.Duration{0, time.Second, 3 * time.Second, 7 * time.Second}))
			})
		})
	}
}

func TestAShutdownWaitsForPausedPasses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, answer := NewWithT(t), make(chan struct{})
		var ended atomic.Int32
		w := startWorkers(t, 1, func(ctx context.Context, _ string) error {
			waitForBMC(ctx, answer)
			ended.Add(1)
			return nil
		})
		w.add("a", "b", "c")
		w.stop()
		synctest.Wait()
		g.Expect(w.stopped.Load()).To(BeFalse())
		close(answer)
		synctest.Wait()
		g.Expect(ended.Load()).To(BeEquivalentTo(3))
		g.Expect(w.stopped.Load()).To(BeTrue())
	})
}
