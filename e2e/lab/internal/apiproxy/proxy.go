// Package apiproxy stands between an instance and the API server, and applies a scenario's faults to its calls.
// It never reorders a watch, and leaves out events only by ending their stream.
package apiproxy

import (
	"context"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// Fault is a rule for calls to the API server.
type Fault struct {
	// Rule has the effect and the limits. Calls takes the place of its Request.
	Rule  fault.Rule
	Calls history.CallFilter
	// Expire takes the place of the effect. Unless the rule has Times, it ends each
	// replica's watch of a kind once, since a watch that starts afresh cannot be too old.
	Expire bool
}

// Proxy is the faults of one lab, and the record of what they did. It is safe for concurrent use.
type Proxy struct {
	rules *fault.Set
	// ctx ends when the proxy closes.
	ctx   context.Context
	close context.CancelFunc

	mu      sync.Mutex // guards the fields below, and the queues of the streams
	faults  map[string]Fault
	streams map[*stream]bool
	expired map[expiry]bool
	record  record
}

// cache is one replica's view of one kind.
type cache struct {
	sender   string
	resource schema.GroupResource
}

func cacheOf(call history.Call) cache { return cache{call.From, call.Resource.GroupResource()} }

// expiry is a fault having expired a watch.
type expiry struct {
	fault string
	cache
	namespace, selector string
}

// New returns a proxy without faults. Their probabilities are drawn from seed.
func New(seed int64) *Proxy {
	p := &Proxy{rules: fault.NewSet(seed), faults: map[string]Fault{}, streams: map[*stream]bool{}, expired: map[expiry]bool{}}
	p.ctx, p.close = context.WithCancel(context.Background())
	return p
}

// Add puts a fault in place. One that ends watches has ended those that are open when it returns.
func (p *Proxy) Add(f Fault) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	f.Rule.Effect.Drop = f.Rule.Effect.Drop || f.Expire
	if err := p.rules.Add(f.Rule); err != nil {
		return err
	}
	p.faults[f.Rule.Name] = f
	for s := range p.streams {
		p.endIfFired(s, func(other Fault) bool { return other.Rule.Name == f.Rule.Name && other.Rule.Effect.Drop })
	}
	return nil
}

// Has reports whether a fault of that name was ever added.
func (p *Proxy) Has(name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, added := p.faults[name]
	return added
}

// Clear takes a fault away. What it holds goes on, even a write whose sender has died.
func (p *Proxy) Clear(name string) error { return p.rules.Clear(name) }

// Rules describes every fault that was added.
func (p *Proxy) Rules() []fault.Report { return p.rules.Reports() }

// Close discards whatever is held, so that it cannot land in the next scenario.
func (p *Proxy) Close() {
	p.close()
	p.rules.Reset()
}

// Intercept returns a transport that takes a replica's calls through the faults.
func (p *Proxy) Intercept(sender string, next http.RoundTripper) http.RoundTripper {
	return &interceptor{proxy: p, sender: sender, next: next}
}

// fire returns the firings of the faults that match a call, among those that apply. The caller holds p.mu.
func (p *Proxy) fire(call history.Call, applies func(Fault) bool) []fault.Firing {
	return p.rules.FireAt("", func(rule *fault.Rule) bool {
		f := p.faults[rule.Name]
		return f.Calls.Matches(call) && applies(f)
	})
}

// endIfFired ends a stream if one of the faults that apply takes hold of it. The caller holds p.mu.
func (p *Proxy) endIfFired(s *stream, applies func(Fault) bool) {
	expiryBy := func(name string) expiry { return expiry{name, cacheOf(s.call), s.call.Namespace, s.call.Selector} }
	firings := p.fire(s.call, func(f Fault) bool { return applies(f) && (f.Rule.Times > 0 || !p.expired[expiryBy(f.Rule.Name)]) })
	if len(firings) == 0 {
		return
	}
	name, cause := firings[0].Name, history.WatchDropped
	if p.faults[name].Expire {
		cause, p.expired[expiryBy(name)] = history.WatchExpired, true
	}
	p.record.watchLost(s.call, name, cause)
	delete(p.streams, s)
	s.end(endedError(cause))
}

// await waits out a delay or a hold that began at some time, and reports whether the context outlived it.
func (p *Proxy) await(ctx context.Context, firing fault.Firing, since time.Time) bool {
	var elapsed <-chan time.Time
	if delay := firing.Effect.Delay; delay > 0 {
		elapsed = time.After(time.Until(since.Add(delay)))
	}
	select {
	case <-firing.Cleared:
	case <-elapsed:
	case <-ctx.Done():
	}
	return ctx.Err() == nil && p.ctx.Err() == nil
}
