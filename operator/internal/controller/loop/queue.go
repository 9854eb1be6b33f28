package loop

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// pausingQueue is a work queue whose passes need no worker while they wait for a BMC,
// so that any number of slow BMCs leave the workers to the other objects.
//
// Each pass has a goroutine of its own, and a worker attends it until it pauses or ends. When the BMC has
// answered, the queue hands the request to a worker again, ahead of new ones. The inner queue hears Done only
// at the end of the pass, so an object has one pass at a time, and an event in between causes another.
type pausingQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]

	startFeeding   sync.Once
	fresh, resumed chan queued
	// unfinished counts the requests that have left the inner queue, and drained closes at zero after a shutdown.
	unfinished sync.WaitGroup
	drained    chan struct{}

	mu     sync.Mutex // guards passes
	passes map[reconcile.Request]*pausablePass
}

type queued struct {
	request  reconcile.Request
	priority int
}

func newPausingQueue(inner priorityqueue.PriorityQueue[reconcile.Request]) *pausingQueue {
	return &pausingQueue{
		PriorityQueue: inner,
		fresh:         make(chan queued),
		resumed:       make(chan queued),
		drained:       make(chan struct{}),
		passes:        map[reconcile.Request]*pausablePass{},
	}
}

// feed turns the inner queue into a channel, so that a worker can wait for it and for resumed passes at once.
func (q *pausingQueue) feed() {
	for {
		request, priority, shutdown := q.PriorityQueue.GetWithPriority()
		if shutdown {
			break
		}
		q.unfinished.Add(1)
		item := queued{request, priority}
		q.setPass(request, &pausablePass{queued: item, stopped: make(chan *passEnd), left: make(chan struct{}, 1)})
		q.fresh <- item
	}
	q.unfinished.Wait()
	close(q.drained)
}

// GetWithPriority reports a shutdown only once every pass has ended, so the manager waits for paused ones too.
func (q *pausingQueue) GetWithPriority() (_ reconcile.Request, priority int, shutdown bool) {
	q.startFeeding.Do(func() { go q.feed() })
	var next queued
	select {
	case next = <-q.resumed:
	default:
		select {
		case next = <-q.resumed:
		case next = <-q.fresh:
		case <-q.drained:
			shutdown = true
		}
	}
	return next.request, next.priority, shutdown
}

// Get is [pausingQueue.GetWithPriority] without the priority.
func (q *pausingQueue) Get() (_ reconcile.Request, shutdown bool) {
	request, _, shutdown := q.GetWithPriority()
	return request, shutdown
}

// Forget keeps the back-off of a paused pass, which looks like a success to the worker but may yet fail.
func (q *pausingQueue) Forget(request reconcile.Request) {
	if q.pass(request) == nil {
		q.PriorityQueue.Forget(request)
	}
}

// Done is a worker's last call for a request.
func (q *pausingQueue) Done(request reconcile.Request) {
	if paused := q.pass(request); paused != nil {
		paused.left <- struct{}{}
		return
	}
	q.PriorityQueue.Done(request)
	q.unfinished.Done()
}

// attend starts the pass of a request that a worker got, unless it is a resumed one, and returns when it pauses or ends.
func (q *pausingQueue) attend(ctx context.Context, request reconcile.Request, run reconcile.Func) (reconcile.Result, error) {
	pass := q.pass(request)
	if !pass.started {
		pass.started = true
		go pass.run(bmc.WithWaitHook(ctx, func() func() { return pass.pause(q.resumed) }), run)
	}
	end := <-pass.stopped
	if end == nil {
		return reconcile.Result{}, nil
	}
	q.setPass(request, nil)
	if end.panicked != "" {
		panic(end.panicked) // in the worker, where controller-runtime logs and counts it
	}
	return end.result, end.err
}

func (q *pausingQueue) pass(request reconcile.Request) *pausablePass {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.passes[request]
}

func (q *pausingQueue) setPass(request reconcile.Request, pass *pausablePass) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if pass == nil {
		delete(q.passes, request)
	} else {
		q.passes[request] = pass
	}
}

// pausablePass is a pass that has not ended.
type pausablePass struct {
	queued
	started bool
	// stopped tells the attending worker of the end, or with nil of a pause.
	stopped chan *passEnd
	// left says that the worker is done with a pause, so another may take the request.
	left chan struct{}

	mu    sync.Mutex // guards waits
	waits int
}

type passEnd struct {
	result   reconcile.Result
	err      error
	panicked string
}

func (p *pausablePass) run(ctx context.Context, run reconcile.Func) {
	var end passEnd
	defer func() {
		if value := recover(); value != nil {
			end.panicked = fmt.Sprintf("%v\n%s", value, debug.Stack())
		}
		p.stopped <- &end
	}()
	end.result, end.err = run(ctx, p.request)
}

// pause frees the worker, and resume waits for the next. Waits may nest or overlap, but must end before the pass does.
func (p *pausablePass) pause(workers chan<- queued) (resume func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waits++; p.waits == 1 {
		p.stopped <- nil
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.waits--; p.waits == 0 {
			<-p.left
			workers <- p.queued
		}
	}
}
