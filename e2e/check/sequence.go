package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// match is a request or a call that an item of a sequence fits, or the lack of one.
type match struct {
	found bool
	at    time.Time
	// detail describes it, or the nearest miss.
	detail func() string
}

// firstAfter returns the earliest item that matches, from a time on. key names that criterion.
func (c countable[T]) firstAfter(from time.Time, key string) match {
	criteria := c.since(from, key)
	first := match{detail: func() string {
		// A match that only came too early says more than a later miss.
		early := slices.DeleteFunc(slices.Clone(c.items), func(item T) bool { return !meetsAll(c.criteria, item) })
		return cmp.Or(nearestMiss(criteria, early, c.describe), nearestMiss(criteria, c.items, c.describe))
	}}
	// Calls are not quite in the order of their times.
	for _, item := range c.items {
		if at := c.timeOf(item); (!first.found || at.Before(first.at)) && meetsAll(criteria, item) {
			first = match{true, at, func() string { return c.describe(item) }}
		}
	}
	return first
}

// about returns the question as if an item of its sequence were its subject.
func (q Question) about(item scenario.SequenceItem) Question {
	q.Assertion = &scenario.Assertion{Request: item.Request, API: item.API}
	return q
}

// sequenceTimeline takes the earliest match of each item, which leaves the most room for the next.
func (q Question) sequenceTimeline(h *history.History, from history.Mark) timeline {
	earliest, key := q.since().Time, "since"
	var last match
	for i, item := range q.Sequence {
		var next match
		if item.Request != nil {
			next = q.about(item).requests(h).firstAfter(earliest, key)
		} else {
			next = q.about(item).calls(h).firstAfter(earliest, key)
		}
		if !next.found {
			return timeline{{detail: func() string {
				if i == 0 {
					return "item 1 has no match" + next.detail()
				}
				return fmt.Sprintf("item %d has no match after that of item %d (%s)%s", i+1, i, last.detail(), next.detail())
			}}}
		}
		last, earliest, key = next, next.at.Add(time.Nanosecond), "order"
	}
	samples := timeline{{detail: func() string { return "its last item came only later: " + last.detail() }}}
	samples.add(last.at.Before(from.Time), sample{at: last.at, holds: true, detail: func() string { return "its last item: " + last.detail() }})
	return samples
}
