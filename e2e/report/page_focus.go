package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// mostStragglers is how many a page names.
const mostStragglers = 5

// pageFocus is where the page of a run that did not pass opens.
type pageFocus struct {
	// Event is the index of the event that is selected, or -1.
	Event int `json:"event"`
	// From and Until are the time that is in view.
	From       float64     `json:"from"`
	Until      float64     `json:"until"`
	Stragglers []straggler `json:"stragglers"`
}

// straggler is an object or a BMC that a failure is about.
type straggler struct {
	Name string `json:"name"`
	// BMC is the one that it leads to, and State how it ended.
	BMC   string `json:"bmc"`
	State string `json:"state"`
}

func (s straggler) concerns(event Event) bool {
	return event.Kind != LogEvent && (event.Target == s.Name || s.BMC != "" && event.BMC == s.BMC)
}

// failure is the weightiest reason why a run did not pass.
type failure struct {
	message string
	// at is its moment, if it has one. from and until are the times of its step, or else that moment.
	at, from, until time.Time
}

func failureOf(result Result) (found failure, failed bool) {
	if step := slices.IndexFunc(result.Steps, func(s Step) bool { return s.Verdict != check.Pass }); step >= 0 && len(result.Violations) == 0 {
		s := result.Steps[step]
		return failure{s.Message, s.At, s.Began, s.Began.Add(time.Duration(s.Seconds * float64(time.Second)))}, true
	}
	findings := slices.Concat(result.Violations, result.Doubts)
	if len(findings) == 0 || len(result.Timeline) == 0 {
		return failure{}, false
	}
	// The further lines of a message quote a log, which names what was healthy too.
	var message string
	for _, finding := range findings[:min(len(findings), mostStragglers)] {
		firstLine, _, _ := strings.Cut(finding.Message, "\n")
		message += firstLine + "\n"
	}
	first := findings[0]
	if first.At.IsZero() {
		return failure{message: message, from: result.Timeline[0].Time, until: result.Timeline[len(result.Timeline)-1].Time}, true
	}
	return failure{message, first.At, first.At, first.At}, true
}

// focusOf returns nil for a run with no failure.
func focusOf(result Result, origin time.Time) *pageFocus {
	failed, found := failureOf(result)
	if !found {
		return nil
	}
	events := result.Timeline
	if end := slices.IndexFunc(events, func(e Event) bool { return e.Time.After(failed.until) && e.Time.After(failed.at) }); end >= 0 {
		events = events[:end]
	}
	focus := &pageFocus{Stragglers: stragglersOf(failed.message, events, result.Timeline[len(events):])}
	focus.Event = decisiveEvent(events, failed, focus.Stragglers)

	from := failed.from
	if focus.Event >= 0 && events[focus.Event].Time.Before(from) {
		from = events[focus.Event].Time
	}
	// The cause is mostly a little before its effect.
	lead := max(2*time.Second, failed.until.Sub(from)/5)
	focus.From, focus.Until = max(0, from.Add(-lead).Sub(origin).Seconds()), failed.until.Add(lead/4).Sub(origin).Seconds()
	return focus
}

// NearFailure returns the timeline without the machines that a failed step is not about. In a rollout, they would crowd its stragglers out.
func (r Result) NearFailure() []Event {
	failed, found := failureOf(r)
	if !found || len(r.Violations) > 0 {
		return r.Timeline
	}
	stragglers := stragglersOf(failed.message, r.Timeline, nil)
	if !slices.ContainsFunc(stragglers, func(s straggler) bool { return s.BMC != "" }) {
		return r.Timeline
	}
	return slices.DeleteFunc(slices.Clone(r.Timeline), func(e Event) bool {
		// A crash, a fault of the API server or a call that it refused may concern any machine.
		mayConcernAny := e.Kind == ProcessEvent || e.Kind == APIFault || e.Kind == APIWrite && e.Failed
		return !mayConcernAny && !slices.ContainsFunc(stragglers, func(s straggler) bool { return s.concerns(e) })
	})
}

// decisiveEvent returns the index of the event at a failure's moment. Without a moment, it is the
// last sign of the first straggler: the change that left it as it is, or else its last request.
func decisiveEvent(events []Event, failed failure, stragglers []straggler) int {
	at := failed.at
	tests := []func(Event) bool{func(e Event) bool {
		return e.Kind == FaultSpan && strings.HasPrefix(failed.message, "fault "+e.Target+" never fired")
	}}
	if !at.IsZero() {
		tests = append(tests, func(e Event) bool { return e.Breach && e.Time.Equal(at) }, func(e Event) bool { return e.Time.Equal(at) })
	}
	if len(stragglers) > 0 {
		first := stragglers[0]
		tests = append(tests, func(e Event) bool { return e.Target == first.Name && !e.routine }, first.concerns)
	}
	tests = append(tests, func(e Event) bool { return !e.routine }, func(e Event) bool { return e.Kind != LogEvent })
	for _, test := range tests {
		for i, event := range slices.Backward(events) {
			if test(event) && (at.IsZero() || !event.Time.After(at)) {
				return i
			}
		}
	}
	return -1
}

// mention matches what a message may call an object, or some BMCs.
var mention = regexp.MustCompile(`\b[A-Z]\w+/[\w./-]*\w|\bBMC ((?:[\w.-]*\w(?:, )?)+)`)

// lastEvents returns the last event of each object and BMC, and their names with the failed ones first.
// A BMC that had no event before a failure has one of the later ones.
func lastEvents(events, later []Event) (last map[string]Event, targets []string) {
	last = map[string]Event{}
	for _, event := range later {
		if event.Target == event.BMC {
			last[event.Target] = event
		}
	}
	for _, event := range events {
		if event.Kind != APIWrite && event.Target != event.BMC {
			continue
		}
		if _, seen := last[event.Target]; !seen {
			targets = append(targets, event.Target)
		}
		last[event.Target] = event
	}
	slices.SortStableFunc(targets, func(a, b string) int { return troubleOf(last[b]) - troubleOf(last[a]) })
	return last, targets
}

// stragglersOf returns what a message names. The children of an object that are not Ready go before it, since they hold it up.
func stragglersOf(message string, events, later []Event) (found []straggler) {
	last, targets := lastEvents(events, later)
	add := func(name string) {
		if event, known := last[name]; known && !slices.ContainsFunc(found, func(s straggler) bool { return s.Name == name }) {
			found = append(found, stragglerOf(event))
		}
	}
	for _, match := range mention.FindAllStringSubmatch(message, -1) {
		for name := range strings.SplitSeq(cmp.Or(match[1], match[0]), ", ") {
			for _, child := range targets {
				if facts := last[child].object; facts.owner == name && facts.notReady && len(found) < mostStragglers-1 {
					add(child)
				}
			}
			if add(name); len(found) >= mostStragglers {
				return found
			}
		}
	}
	return found
}

// troubleOf puts an object that has failed before one that only waits for its turn.
func troubleOf(change Event) int {
	if strings.Contains(change.Detail, "Failed") || strings.Contains(change.Detail, "Error") {
		return 1
	}
	return 0
}

func stragglerOf(last Event) straggler {
	s := straggler{Name: last.Target, BMC: last.BMC}
	switch {
	case last.Op == "delete":
		s.State = "deleted"
	case last.Kind == APIWrite:
		s.State = plaintext.Line(strings.Trim(last.Detail+": "+last.object.message, ": "))
	}
	return s
}
