package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// sample is the truth of a subject from one change to the next.
type sample struct {
	holds bool
	// vacuous marks `all` over nothing, which is neither true nor false.
	vacuous bool
	// final means that the subject can never become true again.
	final bool
	// detail says what was there.
	detail func() string
}

// timeline gathers the samples from a mark on. Its first sample is the state at the mark.
type timeline []sample

func (t *timeline) add(beforeMark bool, s sample) {
	if beforeMark {
		*t = (*t)[:0]
	}
	*t = append(*t, s)
}

func say(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf(format, args...) }
}

func (q Question) objectTimeline(h *history.History, from history.Mark) timeline {
	ref := q.Object
	absent := sample{holds: q.Exists != nil && !*q.Exists, detail: say("%s does not exist", ref)}
	match := scenario.Expand(q.Match, q.BMCs)
	samples := timeline{absent}
	for i, change := range h.Changes {
		if !q.concernsObject(change) {
			continue
		}
		if change.Deleted {
			samples.add(i < from.Changes, absent)
		} else if why := whyNot(q.Assertion, match, change.Object); why != "" {
			samples.add(i < from.Changes, sample{detail: say("%s: %s", ref, why)})
		} else {
			samples.add(i < from.Changes, sample{holds: true, detail: say("%s matched from %s", ref, change.When.Until.Local().Format(clock))})
		}
	}
	return samples
}

func (q Question) concernsObject(change history.Change) bool {
	object, ref := change.Object, q.Object
	return object.GetName() == ref.Name && object.GetKind() == ref.Kind.Name && object.GetNamespace() == ref.Namespace
}

// population is the objects that a selector picks at one time.
type population struct {
	passing map[string]bool
	failing map[string]string
}

func (q Question) objectsTimeline(h *history.History, from history.Mark) timeline {
	match := scenario.Expand(q.Match, q.BMCs)
	// replay runs the first n changes. Details are rebuilt on demand, since keeping one for each sample would be quadratic.
	replay := func(n int, after func(index int, p population)) population {
		p := population{map[string]bool{}, map[string]string{}}
		for i, change := range h.Changes[:n] {
			if change.Object.GetKind() != q.Objects.Name {
				continue
			}
			name := nameOf(change.Object)
			delete(p.passing, name)
			delete(p.failing, name)
			if !change.Deleted && q.Selector.Matches(labels.Set(change.Object.GetLabels())) {
				if why := whyNot(q.Assertion, match, change.Object); why == "" {
					p.passing[name] = true
				} else {
					p.failing[name] = why
				}
			}
			after(i, p)
		}
		return p
	}
	measure := func(n int, p population) sample {
		s := sample{detail: func() string { return q.describe(replay(n, func(int, population) {})) }}
		switch {
		case q.All:
			s.vacuous = len(p.passing)+len(p.failing) == 0
			s.holds = !s.vacuous && len(p.failing) == 0
		case q.Any:
			s.holds = len(p.passing) > 0
		default:
			s.holds = q.Count.Allows(len(p.passing))
		}
		return s
	}
	samples := timeline{measure(0, population{})}
	replay(len(h.Changes), func(i int, p population) { samples.add(i < from.Changes, measure(i+1, p)) })
	return samples
}

func (q Question) describe(p population) string {
	if len(p.passing)+len(p.failing) == 0 {
		return fmt.Sprintf("no %s is selected", q.Objects.Name)
	}
	text := fmt.Sprintf("%d of %d pass", len(p.passing), len(p.passing)+len(p.failing))
	if passing := slices.Sorted(maps.Keys(p.passing)); len(passing) > 0 && !q.All {
		text += fmt.Sprintf(" (%.200s)", strings.Join(passing, ", "))
	}
	if failing := slices.Sorted(maps.Keys(p.failing)); len(failing) > 0 {
		text += fmt.Sprintf("; %s: %s", failing[0], p.failing[failing[0]])
	}
	return text
}

// bmcTimeline holds while every BMC that the name selects matches.
func (q Question) bmcTimeline(h *history.History, from history.Mark) timeline {
	match := scenario.Expand(q.Match, q.BMCs)
	failing := map[string]string{}
	selected := map[string]bool{}
	for _, name := range q.Scenario.SelectBMCs([]string{q.BMC}, nil) {
		selected[name], failing[name] = true, "no state was recorded"
	}
	var samples timeline
	for i, state := range h.Fleet.States {
		if !selected[state.BMC] {
			continue
		}
		if failing[state.BMC] = mismatch(match, q.viewOf(state), nil); failing[state.BMC] == "" {
			delete(failing, state.BMC)
		}
		s := sample{holds: true, detail: say("BMC %s matched from %s", q.BMC, state.Time.Format(clock))}
		for name, why := range failing {
			s = sample{detail: say("BMC %s: %s", name, why)}
			break
		}
		samples.add(i < from.States, s)
	}
	return samples
}

func (q Question) viewOf(state history.BMCState) map[string]any {
	system := state.Systems[q.System]
	view := scenario.BMCState{
		Power: string(system.Power), BIOS: system.BIOS, PendingBIOS: map[string]any{},
		Accounts: map[string]scenario.AccountState{}, Sessions: len(state.Sessions),
	}
	maps.Copy(view.PendingBIOS, system.PendingBIOS)
	for name, account := range state.Accounts {
		view.Accounts[name] = scenario.AccountState{Role: account.Role, Enabled: account.Enabled}
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&view) // the type has only JSON's values
	return fields
}

// event is a request or an API call that a filter matched.
type event struct {
	time     time.Time
	describe func() string
}

func (q Question) requests(h *history.History) []event {
	filter := q.Request.Journal(q.Aliases)
	var events []event
	for _, request := range h.Fleet.Requests {
		if filter.Matches(request) {
			events = append(events, event{request.Time, func() string { return describeRequest(request) }})
		}
	}
	return events
}

func (q Question) calls(h *history.History) []event {
	filter, senders := q.API, q.Aliases.Resolve(q.API.From)
	var events []event
	for _, call := range h.Calls {
		isKind := func(kind scenario.Kind) bool { return kind.Resource.GroupResource() == call.Resource.GroupResource() }
		matches := call.From != "" &&
			anyOrNone(senders, func(sender string) bool { return sender == call.From || sender == history.InstanceOf(call.From) }) &&
			anyOrNone(filter.Verb, func(verb string) bool { return verb == call.Verb }) &&
			anyOrNone(filter.Status, func(status int) bool { return status == call.Status }) &&
			anyOrNone(filter.Kind, isKind) &&
			anyOrNone(filter.Object, func(ref scenario.ObjectRef) bool {
				return isKind(ref.Kind) && ref.Namespace == call.Namespace && ref.Name == call.Name
			})
		if matches {
			events = append(events, event{call.When.From, func() string { return describeCall(call) }})
		}
	}
	return events
}

func anyOrNone[T any](choices []T, fits func(T) bool) bool {
	return len(choices) == 0 || slices.ContainsFunc(choices, fits)
}

// countTimeline counts the events after since.
func (q Question) countTimeline(events []event, since, from history.Mark) timeline {
	count := *q.Count
	samples := timeline{{holds: count.Allows(0), detail: say("nothing matched, where %s should", count)}}
	n := 0
	for _, latest := range events {
		if latest.time.Before(since.Time) {
			continue
		}
		n++
		samples.add(latest.time.Before(from.Time), countSample(count, n, latest))
	}
	return samples
}

func countSample(count scenario.Count, n int, latest event) sample {
	return sample{
		holds: count.Allows(n),
		final: count.Max != nil && n > *count.Max,
		detail: func() string {
			if count.Allows(n) {
				return latest.describe()
			}
			return fmt.Sprintf("%d matched, where %s should; the last: %s", n, count, latest.describe())
		},
	}
}
