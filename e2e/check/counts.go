package check

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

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
	filter := q.Request.Journal(q.Aliases)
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
		},
	}
}

func (q Question) calls(h *history.History) countable[history.Call] {
	filter, senders := q.API, q.Aliases.Resolve(q.API.From)
	isKind := func(call history.Call, kind scenario.Kind) bool {
		return kind.Resource.GroupResource() == call.Resource.GroupResource()
	}
	return countable[history.Call]{
		items:    slices.DeleteFunc(slices.Clone(h.Calls), func(call history.Call) bool { return call.From == "" }),
		describe: describeCall,
		timeOf:   func(call history.Call) time.Time { return call.When.From },
		criteria: []criterion[history.Call]{
			{"from", func(call history.Call) bool {
				return anyOrNone(senders, func(sender string) bool { return sender == call.From || sender == history.InstanceOf(call.From) })
			}},
			{"verb", func(call history.Call) bool { return len(filter.Verb) == 0 || slices.Contains(filter.Verb, call.Verb) }},
			{"status", func(call history.Call) bool {
				return len(filter.Status) == 0 || slices.Contains(filter.Status, call.Status)
			}},
			{"selector", func(call history.Call) bool {
				return anyOrNone(filter.Selector, func(want string) bool {
					sent, err := labels.Parse(call.Selector)
					return err == nil && sent.String() == want
				})
			}},
			{"kind", func(call history.Call) bool {
				return anyOrNone(filter.Kind, func(kind scenario.Kind) bool { return isKind(call, kind) })
			}},
			{"object", func(call history.Call) bool {
				return anyOrNone(filter.Object, func(ref scenario.ObjectRef) bool {
					return isKind(call, ref.Kind) && ref.Namespace == call.Namespace && ref.Name == call.Name
				})
			}},
		},
	}
}

func anyOrNone[T any](choices []T, fits func(T) bool) bool {
	return len(choices) == 0 || slices.ContainsFunc(choices, fits)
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
