package check

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// countable is the requests, the API calls or the lines of the logs, with a subject's filter.
type countable[T any] struct {
	items    []T
	criteria []criterion[T]
	timeOf   func(T) time.Time
	describe func(T) string
	// lagging, if set, says who has fewer of the matches than the others.
	lagging func(matches []T) string
}

func (q Question) requests(h *history.History) countable[journal.Entry] {
	filter, body := q.Request.Journal(q.Aliases), scenario.Expand(q.Request.Body, q.BMCs)
	return countable[journal.Entry]{
		items: h.Fleet.Requests, describe: describeRequest,
		timeOf:  func(request journal.Entry) time.Time { return request.Time },
		lagging: q.laggingBMCs,
		criteria: []criterion[journal.Entry]{
			{"op", journal.Filter{Ops: filter.Ops}.Matches},
			{"from", journal.Filter{Senders: filter.Senders}.Matches},
			{"bmc", journal.Filter{BMCs: filter.BMCs}.Matches},
			{"network", journal.Filter{Networks: filter.Networks}.Matches},
			{"method", journal.Filter{Methods: filter.Methods}.Matches},
			{"path", journal.Filter{Paths: filter.Paths}.Matches},
			{"status", journal.Filter{Statuses: filter.Statuses}.Matches},
			{"applied", journal.Filter{Applied: filter.Applied}.Matches},
			{"body", func(request journal.Entry) bool {
				var sent map[string]any
				return len(body) == 0 || json.Unmarshal([]byte(request.Body), &sent) == nil && mismatch(chooseFrom(body, sent), sent, nil) == ""
			}},
		},
	}
}

// chooseFrom returns a wanted body in which each list that stands against a single value has become that value, if it lists it.
func chooseFrom(want, got any) any {
	switch want := want.(type) {
	case map[string]any:
		sent, _ := got.(map[string]any)
		chosen := make(map[string]any, len(want))
		for key, value := range want {
			chosen[key] = chooseFrom(value, sent[key])
		}
		return chosen
	case []any:
		_, isList := got.([]any)
		if i := slices.IndexFunc(want, func(item any) bool { return mismatch(item, got, nil) == "" }); i >= 0 && !isList {
			return want[i]
		}
	}
	return want
}

func (q Question) calls(h *history.History) countable[history.Call] {
	filter, indexed := q.API.Calls(q.Aliases), sync.OnceValue(func() *world { return newWorld(q.Scenario, h) })
	return countable[history.Call]{
		items:    slices.DeleteFunc(slices.Clone(h.Calls), func(call history.Call) bool { return call.From+call.Actor == "" }),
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

// laggingBMCs names the BMCs that got fewer of the requests than another, among those that the filter selects.
func (q Question) laggingBMCs(matches []journal.Entry) string {
	counts, most := map[string]int{}, 0
	for _, request := range matches {
		counts[request.BMC]++
		most = max(most, counts[request.BMC])
	}
	selected := q.Scenario.SelectBMCs(q.Request.BMC, q.Request.Network)
	var lagging []string
	for _, bmc := range selected {
		if counts[bmc] < most {
			lagging = append(lagging, fmt.Sprintf("%s got %d", bmc, counts[bmc]))
		}
	}
	if len(lagging) == 0 || len(lagging) == len(selected) {
		return ""
	}
	return fmt.Sprintf("; %d of %d BMCs got %d, but %s", len(selected)-len(lagging), len(selected), most, listed(lagging))
}

func (q Question) logLines(h *history.History) countable[history.LogLine] {
	senders := journal.Filter{Senders: q.Aliases.Resolve(q.Log.From)}
	return countable[history.LogLine]{
		// No line is a near miss of a text that it lacks.
		items:  slices.DeleteFunc(slices.Clone(h.Logs), func(line history.LogLine) bool { return !strings.Contains(line.Text, q.Log.Contains) }),
		timeOf: func(line history.LogLine) time.Time { return line.Time },
		describe: func(line history.LogLine) string {
			return fmt.Sprintf("%s had printed by %s: %s", describeSender(line.Sender), line.Time.Format(clock), line.Text)
		},
		criteria: []criterion[history.LogLine]{{"from", func(line history.LogLine) bool { return senders.Matches(journal.Entry{Sender: line.Sender}) }}},
	}
}

// since returns the criteria, and one more under a key: that the item is not before some time.
func (c countable[T]) since(t time.Time, key string) []criterion[T] {
	return slices.Concat(c.criteria, []criterion[T]{{key, func(item T) bool { return !c.timeOf(item).Before(t) }}})
}

// timeline counts the items that match after since.
func (c countable[T]) timeline(count scenario.Count, since, from history.Mark) timeline {
	criteria := c.since(since.Time, "since")
	samples := timeline{{holds: count.Allows(0), detail: func() string {
		return fmt.Sprintf("nothing matched, where %s should%s", count, nearestMiss(criteria, c.items, c.describe))
	}}}
	var matches []T
	for _, item := range c.items {
		if meetsAll(criteria, item) {
			matches = append(matches, item)
			samples.add(c.timeOf(item).Before(from.Time), c.sample(count, matches))
		}
	}
	return samples
}

func (c countable[T]) sample(count scenario.Count, matches []T) sample {
	n, latest := len(matches), matches[len(matches)-1]
	return sample{
		at:    c.timeOf(latest),
		holds: count.Allows(n),
		final: count.Max != nil && n > *count.Max,
		detail: func() string {
			if count.Allows(n) {
				return c.describe(latest)
			}
			var lagging string
			if n < count.Min && c.lagging != nil {
				lagging = c.lagging(matches)
			}
			return fmt.Sprintf("%d matched, where %s should%s; the last: %s", n, count, lagging, c.describe(latest))
		},
	}
}
