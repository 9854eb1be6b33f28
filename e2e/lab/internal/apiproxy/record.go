package apiproxy

import (
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// record is what the faults did. The audit log cannot tell: it misses a refused call, and shows a lost reply as a success.
type record struct {
	// calls are those that a fault touched.
	calls  []history.Call
	stalls []*history.Stall
	// lost has the open stall of each cache whose watch was ended or refused.
	lost map[cache]*history.Stall
}

// stall opens a stall.
func (r *record) stall(watch history.Call, fault string, cause history.StallCause, object string) *history.Stall {
	r.stalls = append(r.stalls, &history.Stall{
		Sender: watch.From, Resource: watch.Resource.GroupResource(), Fault: fault, Cause: cause, Object: object, When: history.Span{From: time.Now()},
	})
	return r.stalls[len(r.stalls)-1]
}

func (r *record) watchLost(watch history.Call, fault string, cause history.StallCause) {
	r.watchRegained(watch)
	if r.lost == nil {
		r.lost = map[cache]*history.Stall{}
	}
	r.lost[cacheOf(watch)] = r.stall(watch, fault, cause, "")
}

func (r *record) watchRegained(watch history.Call) {
	if stall, lost := r.lost[cacheOf(watch)]; lost {
		stall.When.Until = time.Now()
		delete(r.lost, cacheOf(watch))
	}
}

// AddEvidence joins the proxy's record to a history that has the audit log's calls.
func (p *Proxy) AddEvidence(h *history.History) {
	p.mu.Lock()
	defer p.mu.Unlock()
	h.Proxy = history.Proxy{Fired: map[string]int{}}
	for _, stall := range p.record.stalls {
		h.Proxy.Stalls = append(h.Proxy.Stalls, *stall)
	}
	for name := range p.faults {
		h.Proxy.Fired[name] = p.rules.Fired(name)
	}
	if len(p.record.calls) == 0 {
		return
	}
	audited := map[string]int{}
	for i, call := range h.Calls {
		audited[call.ID] = i
	}
	for _, call := range p.record.calls {
		call.Fault = new(*call.Fault) // the proxy's own may still change
		if i, reached := audited[call.ID]; reached {
			h.Calls[i].Fault = call.Fault
		} else {
			h.Calls = append(h.Calls, call)
		}
	}
	slices.SortStableFunc(h.Calls, func(a, b history.Call) int { return a.Sent().Compare(b.Sent()) })
}

// Forget drops the calls and the stalls that had ended before a moment.
func (p *Proxy) Forget(before time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	isOld := func(span history.Span) bool { return !span.Until.IsZero() && span.Until.Before(before) }
	p.record.calls = slices.DeleteFunc(p.record.calls, func(call history.Call) bool { return isOld(call.Fault.When) })
	p.record.stalls = slices.DeleteFunc(p.record.stalls, func(stall *history.Stall) bool { return isOld(stall.When) })
}
