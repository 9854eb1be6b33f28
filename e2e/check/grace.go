package check

import (
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

const (
	// noticeTime is how long an instance may take to notice what someone else did to an
	// object that stays in its scope, such as closing a gate, and how long a write may be on its way.
	noticeTime = 2 * time.Second
	// rewatchTime is the longest that client-go waits before it tries a watch again.
	rewatchTime = time.Minute
)

// within reports whether t falls in a span or up to grace after it. It does not count the time
// in which the sender could not go on: it was paused, or a fault kept it waiting for an object that it had asked for.
func (w *world) within(span history.Span, grace time.Duration, sender string, t time.Time) bool {
	if t.Before(span.From) || span.Contains(t) {
		return span.Contains(t)
	}
	late := history.Span{From: span.Until, Until: t}
	return t.Sub(span.Until) <= grace || t.Sub(span.Until)-covered(w.waits(sender, t), late) <= grace
}

// withinForRead reports whether t falls in the making of a change, or up to grace after it. Beyond
// what [world.within] leaves out, it does not count the time in which a fault kept the change from the sender's cache.
func (w *world) withinForRead(change *version, grace time.Duration, sender string, t time.Time) bool {
	return w.within(change.When, grace+w.stalled(change, sender, t), sender, t)
}

func (w *world) waits(sender string, before time.Time) []history.Span {
	var spans []history.Span
	for _, process := range w.Processes {
		if process.Sender == sender {
			spans = append(spans, process.Pauses...)
		}
	}
	for _, call := range w.gets[sender] {
		if call.Fault != nil && call.Answer() != 0 && call.Fault.When.Until.Before(before) {
			spans = append(spans, call.Fault.When)
		}
	}
	return spans
}

// stalled measures how long, from a change up to t, faults kept a sender's cache of that kind behind.
func (w *world) stalled(change *version, sender string, t time.Time) time.Duration {
	window := history.Span{From: change.When.From, Until: t}
	var outages []history.Span
	var longestDelay time.Duration // delays do not add up: each event waits for its own
	for _, stall := range w.Proxy.Stalls {
		if stall.Sender != sender || !isResourceOf(stall.Resource.Resource, change) {
			continue
		}
		switch span := stall.When; stall.Cause {
		case history.EventDelayed:
			longestDelay = max(longestDelay, covered([]history.Span{span}, window))
		case history.EventHeld:
			outages = append(outages, span)
		default:
			if latest := span.From.Add(rewatchTime); span.Until.IsZero() || span.Until.After(latest) {
				span.Until = latest
			}
			outages = append(outages, span)
		}
	}
	return covered(outages, window) + longestDelay
}

func isResourceOf(resource string, v *version) bool {
	return isResourceOfKind(resource, v.Object.GetKind())
}

func isResourceOfKind(resource, kind string) bool {
	kind = strings.ToLower(kind)
	return resource == kind+"s" || resource == kind
}

// covered measures how much of a closed window lies in at least one of the spans. It sorts them.
func covered(spans []history.Span, window history.Span) (total time.Duration) {
	slices.SortFunc(spans, func(a, b history.Span) int { return a.From.Compare(b.From) })
	for _, span := range spans {
		if span.From.Before(window.From) {
			span.From = window.From
		}
		if span.Until.IsZero() || span.Until.After(window.Until) {
			span.Until = window.Until
		}
		if span.Until.After(span.From) {
			total, window.From = total+span.Until.Sub(span.From), span.Until
		}
	}
	return total
}
