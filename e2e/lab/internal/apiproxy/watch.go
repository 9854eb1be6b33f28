package apiproxy

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// stream is an open watch. It reads on while events are held, or the API server would drop it as too slow.
type stream struct {
	proxy *Proxy
	call  history.Call
	codec eventCodec
	end   context.CancelCauseFunc
	// queue has the events that are yet to be delivered, and wake a signal if it has grown.
	queue []queued
	wake  chan struct{}
}

type queued struct {
	// event is nil for the end of the stream.
	event   *metav1.WatchEvent
	arrived time.Time
	firings []fault.Firing
	// stall is in the record if a fault keeps the event back.
	stall *history.Stall
}

// endedError is a fault having ended a stream.
type endedError history.StallCause

func (e endedError) Error() string { return string(e) }

func keepsEvents(f Fault) bool { return f.Rule.Effect.Hold || f.Rule.Effect.Delay > 0 }

// follow replaces the body of a watch's response with one that passes through the faults.
func (p *Proxy) follow(ctx context.Context, call history.Call, response *http.Response) error {
	upstream := response.Body
	codec, err := newEventCodec(response.Header.Get("Content-Type"))
	if err != nil {
		return errors.Join(err, upstream.Close())
	}
	s := &stream{proxy: p, call: call, codec: codec, wake: make(chan struct{}, 1)}
	ctx, s.end = context.WithCancelCause(ctx)
	p.mu.Lock()
	p.streams[s] = true
	p.record.watchRegained(call)
	p.endIfFired(s, func(f Fault) bool { return f.Expire })
	p.mu.Unlock()

	reader, writer := io.Pipe()
	response.Body = reader
	go s.receive(upstream)
	go func() {
		err := s.deliver(ctx, writer)
		s.discard()
		writer.CloseWithError(errors.Join(err, upstream.Close()))
	}()
	return nil
}

func (s *stream) receive(upstream io.ReadCloser) {
	for event := range s.codec.events(upstream) {
		s.enqueue(event)
	}
	s.enqueue(nil)
}

func (s *stream) enqueue(event *metav1.WatchEvent) {
	p := s.proxy
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.streams[s] {
		return
	}
	item := queued{event: event, arrived: time.Now()}
	// A bookmark keeps its place in the queue, but is no news that a fault could be said to keep back.
	if event != nil && event.Type != string(watch.Bookmark) {
		item.firings = p.fire(s.call, keepsEvents)
	}
	if len(item.firings) > 0 {
		decisive, cause, object := item.firings[len(item.firings)-1], history.EventDelayed, metadataOf(event.Object.Raw)
		if decisive.Effect.Hold {
			cause = history.EventHeld
		}
		item.stall = p.record.stall(s.call, namesOf(item.firings), cause, path.Join(object.Namespace, object.Name))
	}
	s.queue = append(s.queue, item)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// deliver writes the events in order, each once its faults let it go.
func (s *stream) deliver(ctx context.Context, out io.Writer) error {
	for {
		item, ok := s.awaitHead(ctx)
		switch {
		case !ok && errors.Is(context.Cause(ctx), endedError(history.WatchExpired)):
			return s.codec.writeExpired(out)
		case !ok || item.event == nil:
			return nil
		}
		s.pop()
		if err := s.codec.write(out, item.event); err != nil {
			return err
		}
	}
}

// awaitHead returns the oldest event once it is due, or false if the stream has ended first.
func (s *stream) awaitHead(ctx context.Context) (queued, bool) {
	for ctx.Err() == nil {
		s.proxy.mu.Lock()
		queue := s.queue
		s.proxy.mu.Unlock()
		if len(queue) == 0 {
			select {
			case <-s.wake:
			case <-ctx.Done():
			}
			continue
		}
		since := queue[0].arrived
		for _, firing := range queue[0].firings {
			if !s.proxy.await(ctx, firing, since) {
				return queued{}, false
			}
			since = since.Add(firing.Effect.Delay)
		}
		return queue[0], true
	}
	return queued{}, false
}

func (s *stream) pop() {
	s.proxy.mu.Lock()
	defer s.proxy.mu.Unlock()
	s.release(1)
}

// discard forgets the stream, with the events that it still holds.
func (s *stream) discard() {
	s.proxy.mu.Lock()
	defer s.proxy.mu.Unlock()
	delete(s.proxy.streams, s)
	s.end(nil)
	s.release(len(s.queue))
}

// release takes the oldest events off the queue. The caller holds the proxy's lock.
func (s *stream) release(count int) {
	for _, item := range s.queue[:count] {
		if item.stall != nil {
			item.stall.When.Until = time.Now()
		}
	}
	s.queue = s.queue[count:]
}
