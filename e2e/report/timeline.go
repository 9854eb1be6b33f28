package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// EventKind is the sort of an event, by which a timeline colours and filters it.
type EventKind string

// The kinds of event.
const (
	// BMCRead also stands for a connection, a login and a logout.
	BMCRead  EventKind = "read"
	BMCWrite EventKind = "write"
	// APIWrite is a change to an object, or an instance's call that was refused.
	APIWrite EventKind = "api"
	// APIFault is what a fault did to a call or a watch.
	APIFault EventKind = "fault"
	// ProcessEvent is a start, a pause, a resumption or an end.
	ProcessEvent EventKind = "process"
	// HardwareEvent is a change of a simulated machine, such as of its power.
	HardwareEvent EventKind = "hardware"
	// FaultSpan is a time in which a fault was in place, a BMC was off the network, or a process was paused.
	FaultSpan EventKind = "span"
	// LogEvent is a line that an instance or an actor printed.
	LogEvent EventKind = "log"
)

// Event is one line of a timeline.
type Event struct {
	Time time.Time
	// Took is how long it lasted, if it has a length.
	Took time.Duration
	Kind EventKind
	// Sender is instance/replica, or an actor. It is empty for the lab's own changes, and for a sender that could not be named.
	Sender string
	// Target is a BMC or an object.
	Target string
	// BMC is the one that it concerns, even if that is through the references of an object.
	BMC             string
	Op              string
	Detail, Outcome string
	// Body is a request's body without its secrets, what changed in an object, or a whole log line.
	Body string
	// Failed means an error, or no reply. Faulted means that a fault touched it.
	Failed, Faulted bool
	// Blocked means that the network stopped a request, and Breach that it broke an invariant.
	Blocked, Breach bool
	// routine events are left out where there is room for only a few.
	routine bool
	// rule is the invariant that it broke.
	rule string
	// object is set for a change.
	object objectFacts
}

// Timeline lists what a history holds, in order of time. Pass it through [Result.Redact] before it is shown.
func Timeline(h *history.History, violations []check.Finding) []Event {
	events := slices.Concat(spanEvents(h), requestEvents(h, violations), changeEvents(h), refusalEvents(h), faultedCallEvents(h),
		stallEvents(h), processEvents(h), hardwareEvents(h), logEvents(h))
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
	return events
}

// overdue is how long a request may be open before it is shown as failing.
const overdue = 2 * time.Second

func requestEvents(h *history.History, violations []check.Finding) []Event {
	breaches := map[uint64]string{}
	for _, violation := range violations {
		for _, seq := range violation.Requests {
			breaches[seq] = cmp.Or(breaches[seq], violation.Rule)
		}
	}
	events := make([]Event, len(h.Fleet.Requests))
	for i, request := range h.Fleet.Requests {
		events[i] = Event{
			Time: request.Time, Kind: BMCRead, Sender: request.Sender, Target: request.BMC, Op: string(request.Op),
			Detail: strings.TrimSpace(request.Method + " " + request.Path), Outcome: outcomeOf(request),
			Blocked: request.Blocked, Breach: breaches[request.Seq] != "", rule: breaches[request.Seq],
			BMC: request.BMC, Body: request.Body, Took: request.Took, Faulted: request.Fault != "",
		}
		if !request.Done && h.Taken.After(request.Time) {
			events[i].Took = h.Taken.Sub(request.Time)
		}
		isGivenUp := !request.Done && (events[i].Took > overdue || hasLostItsSender(request, h))
		isUnanswered := request.Status == 0 && (request.Done && request.Op != journal.Connect || isGivenUp)
		events[i].Failed = !request.Blocked && (request.Status >= 400 || request.Reset || isUnanswered)
		if request.Component != "" {
			events[i].Detail += " (" + string(request.Component) + " " + request.Version + ")"
		}
		if request.Op.Is(journal.Write) {
			events[i].Kind = BMCWrite
		}
		untroubled := !events[i].Breach && !request.Blocked && request.Fault == "" && request.Status < 400
		events[i].routine = untroubled && (request.Op == journal.Read || request.Op == journal.Connect)
	}
	return events
}

func hasLostItsSender(request journal.Entry, h *history.History) bool {
	return slices.ContainsFunc(h.Processes, func(process history.Process) bool {
		return process.Sender == request.Sender && process.Ending != "" && process.Life.Contains(request.Time)
	})
}

func outcomeOf(request journal.Entry) string {
	var words []string
	switch {
	case request.Blocked:
		words = append(words, "blocked")
	case request.Reset:
		words = append(words, "reset")
	case request.Status != 0:
		words = append(words, strconv.Itoa(request.Status))
	case request.Applied && request.Op != journal.Connect:
		words = append(words, "applied, no reply")
	case request.Op != journal.Connect:
		words = append(words, "no reply")
	}
	if request.Fault != "" {
		words = append(words, "fault "+request.Fault)
	}
	if request.Quirk != "" {
		words = append(words, "quirk "+request.Quirk)
	}
	return strings.Join(words, ", ")
}

func refusalEvents(h *history.History) []Event {
	var events []Event
	for _, call := range h.Calls {
		if call.From != "" && call.Fault == nil && (call.IsWrite() && call.Status >= 400 || call.Status == 403) {
			// An optimistic lock fails often, and an object may be gone already.
			routine := call.Status == 409 || call.Status == 404
			events = append(events, Event{
				Time: call.When.From, Took: lengthOf(call.When, h), Kind: APIWrite, Sender: call.From, Op: call.Verb, Target: call.Target(),
				Outcome: strconv.Itoa(call.Status), Failed: !routine, routine: routine,
			})
		}
	}
	return events
}

func processEvents(h *history.History) []Event {
	var events []Event
	for _, process := range slices.Concat(h.Processes, h.Actors) {
		add := func(when time.Time, op string) {
			if !when.IsZero() {
				events = append(events, Event{Time: when, Kind: ProcessEvent, Sender: process.Sender, Op: op})
			}
		}
		add(process.Life.From, "started")
		for _, pause := range process.Pauses {
			add(pause.From, "paused")
			add(pause.Until, "resumed")
		}
		if add(process.Life.Until, string(process.Ending)); process.Ending == history.Crashed {
			crash := &events[len(events)-1]
			crash.Failed, crash.Body = true, process.Farewell
		}
	}
	return events
}

// lengthOf takes an open span up to the end of the history.
func lengthOf(span history.Span, h *history.History) time.Duration {
	return max(0, cmp.Or(span.Until, h.Taken).Sub(span.From))
}

func (e Event) String() string {
	sender := cmp.Or(e.Sender, "unknown")
	if e.Kind == APIWrite {
		sender = cmp.Or(e.Sender, "lab")
	}
	parts := []string{e.Time.Local().Format("15:04:05.000"), sender, strings.TrimSpace(e.Op + " " + e.Target), e.Detail, e.Outcome}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}

// Around returns the last notable events up to a moment, and those that followed it until the steps ended.
func Around(events []Event, moment, end time.Time) []string {
	const before, after = 8, 2
	notable := slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return e.routine || e.Time.After(end) && e.Time.After(moment) })
	split := len(notable)
	if i := slices.IndexFunc(notable, func(e Event) bool { return e.Time.After(moment) }); i >= 0 {
		split = i
	}
	var lines []string
	for _, event := range notable[max(0, split-before):min(len(notable), split+after)] {
		lines = append(lines, event.String())
	}
	return lines
}
