package live

import (
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Limits bound the evidence that a lab keeps.
type Limits struct {
	// Records is how many requests, calls, changes and states there may be before the older half is dropped.
	Records int
	// Age is how old a record must be to be dropped.
	Age time.Duration
}

// DefaultLimits keep the cause of a request, such as the opening of a gate, for minutes at the least.
var DefaultLimits = Limits{Records: 40_000, Age: 2 * time.Minute}

// mostKept bounds the breaches that are remembered after their evidence. The first are kept, since later ones tend to repeat them.
const mostKept = 100

// window decides which evidence is dropped, and keeps the verdict on it.
//
// What happened just after the dropped part may look wrong without its causes. So what was judged with
// them stands, and later judgements count only from the horizon on, which lies well after the dropped part.
type window struct {
	Limits
	horizon time.Time
	// kept are the breaches from before the horizon.
	kept []check.Finding
	// remaining is about how many records the last drop has left that were not for it to take.
	remaining int
}

// breaches returns those that are kept, and those of the findings that count.
func (w *window) breaches(h *history.History, findings []check.Finding) []check.Finding {
	requests := h.Fleet.Requests
	first, _ := slices.BinarySearchFunc(requests, w.horizon, func(request journal.Entry, t time.Time) int { return request.Time.Compare(t) })
	counts := func(f check.Finding) bool {
		// A finding that has no moment is known by its words, and one about many requests by its last.
		if f.At.IsZero() {
			return !slices.ContainsFunc(w.kept, func(old check.Finding) bool { return identityOf(old) == identityOf(f) })
		}
		return !f.At.Before(w.horizon) || first < len(requests) && len(f.Requests) > 0 && slices.Max(f.Requests) >= requests[first].Seq
	}
	all := slices.Clone(w.kept)
	for _, finding := range findings {
		if counts(finding) {
			all = append(all, finding)
		}
	}
	return all
}

// advance returns the moment before which evidence is to be dropped, if there is too much. It keeps the breaches so far.
func (w *window) advance(h *history.History, breaches []check.Finding) (cutoff time.Time, isDue bool) {
	times := timesOf(h)
	if len(times) <= w.Records+w.remaining {
		return cutoff, false
	}
	slices.SortFunc(times, time.Time.Compare)
	if cutoff = times[len(times)-w.Records/2]; h.Taken.Sub(cutoff) < w.Age {
		cutoff = h.Taken.Add(-w.Age)
	}
	// Without this, a large fleet whose records are all young would be at its limit on every look.
	young, _ := slices.BinarySearchFunc(times, cutoff, time.Time.Compare)
	w.remaining = max(0, len(times)-young-w.Records/2)

	w.horizon = h.Taken.Add(-noticeTime)
	w.kept = slices.Clone(breaches[:min(len(breaches), mostKept)])
	for i := range w.kept {
		w.kept[i].Requests = slices.DeleteFunc(slices.Clone(w.kept[i].Requests), func(seq uint64) bool {
			return len(h.Fleet.Requests) == 0 || seq < h.Fleet.Requests[0].Seq
		})
	}
	return cutoff, true
}

func timesOf(h *history.History) (times []time.Time) {
	for _, request := range h.Fleet.Requests {
		times = append(times, request.Time)
	}
	for _, call := range h.Calls {
		times = append(times, call.Sent())
	}
	for _, change := range h.Changes {
		times = append(times, change.When.Until)
	}
	for _, state := range h.Fleet.States {
		times = append(times, state.Time)
	}
	return times
}
