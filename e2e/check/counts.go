package check

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// countable is the requests or the API calls, with a subject's filter.
type countable[T any] struct {
	items    []T
	criteria []criterion[T]
	timeOf   func(T) time.Time
	describe func(T) string
}

func (q Question) requests(h *history.History) countable[journal.Entry] {
	filter, body := q.Request.Journal(q.Aliases), scenario.Expand(q.Request.Body, q.BMCs)
	return countable[journal.Entry]{
		items: h.Fleet.Requests, describe: describeRequest,
		timeOf: func(request journal.Entry) time.Time { return request.Time },
		criteria: []criterion[journal.Entry]{
			{"op", journal.Filter{Ops: filter.Ops}.Matches},
			{"from", journal.Filter{Senders: filter.Senders}.Matches},
			{"bmc", journal.Filter{BMCs: filter.BMCs}.Matches},
			{"method", journal.Filter{Methods: filter.Methods}.Matches},
			{"path", journal.Filter{Paths: filter.Paths}.Matches},
			{"status", journal.Filter{Statuses: filter.Statuses}.Matches},
			{"applied", journal.Filter{Applied: filter.Applied}.Matches},
			{"body", func(request journal.Entry) bool {
				var sent map[string]any
				return len(body) == 0 || json.Unmarshal([]byte(request.Body), &sent) == nil && mismatch(body, sent, nil) == ""
			}},
		},
	}
}

func (q Question) calls(h *history.History) countable[history.Call] {
	filter, indexed := q.API.Calls(q.Aliases), sync.OnceValue(func() *world { return newWorld(q.Scenario, h) })
	return countable[history.Call]{
		items:    slices.DeleteFunc(slices.Clone(h.Calls), func(call history.Call) bool { return call.From == "" }),
		describe: describeCall, timeOf: history.Call.Sent,
		criteria: []criterion[history.Call]{
			{"from", history.CallFilter{Senders: filter.Senders}.Matches},
			{"verb", history.CallFilter{Verbs: filter.Verbs}.Matches},
			{"status", history.CallFilter{Statuses: filter.Statuses}.Matches},
			{"selector", history.CallFilter{Selectors: filter.Selectors}.Matches},
			{"kind", history.CallFilter{Resources: filter.Resources}.Matches},
			{"object", history.CallFilter{Objects: filter.Objects}.Matches},
			{"subresource", history.CallFilter{Subresources: filter.Subresources}.Matches},
			{"foreign", func(call history.Call) bool {
				return q.API.Foreign == nil || *q.API.Foreign == (indexed().foreignObjectOf(call) != nil)
			}},
		},
	}
}

// timeline counts the items that match after since.
func (c countable[T]) timeline(count scenario.Count, since, from history.Mark) timeline {
	criteria := slices.Concat(c.criteria, []criterion[T]{{"since", func(item T) bool { return !c.timeOf(item).Before(since.Time) }}})
	samples := timeline{{holds: count.Allows(0), detail: func() string {
		return fmt.Sprintf("nothing matched, where %s should%s", count, nearestMiss(criteria, c.items, c.describe))
	}}}
	n := 0
	for _, item := range c.items {
		if meetsAll(criteria, item) {
			n++
			samples.add(c.timeOf(item).Before(from.Time), c.sample(count, n, item))
		}
	}
	return samples
}

func (c countable[T]) sample(count scenario.Count, n int, latest T) sample {
	return sample{
		at:    c.timeOf(latest),
		holds: count.Allows(n),
		final: count.Max != nil && n > *count.Max,
		detail: func() string {
			if count.Allows(n) {
				return c.describe(latest)
			}
			return fmt.Sprintf("%d matched, where %s should; the last: %s", n, count, c.describe(latest))
		},
	}
}
