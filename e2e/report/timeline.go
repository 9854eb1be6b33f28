package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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
)

// Event is one line of a timeline.
type Event struct {
	Time time.Time
	Kind EventKind
	// Sender is instance/replica, or an actor. It is empty for the lab's own changes, and for a sender that could not be named.
	Sender string
	// Target is a BMC or an object.
	Target          string
	Op              string
	Detail, Outcome string
	// Blocked means that the network stopped a request, and Breach that it broke an invariant.
	Blocked, Breach bool
	// routine events are left out where there is room for only a few.
	routine bool
}

// Timeline lists what a history holds, in order of time. It leaves out the contents of objects and requests.
func Timeline(h *history.History, violations []check.Finding) []Event {
	events := slices.Concat(requestEvents(h, violations), changeEvents(h), refusalEvents(h), faultedCallEvents(h), stallEvents(h), processEvents(h))
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
	return events
}

func requestEvents(h *history.History, violations []check.Finding) []Event {
	breaches := map[uint64]bool{}
	for _, violation := range violations {
		for _, seq := range violation.Requests {
			breaches[seq] = true
		}
	}
	events := make([]Event, len(h.Fleet.Requests))
	for i, request := range h.Fleet.Requests {
		events[i] = Event{
			Time: request.Time, Kind: BMCRead, Sender: request.Sender, Target: request.BMC, Op: string(request.Op),
			Detail: strings.TrimSpace(request.Method + " " + request.Path), Outcome: outcomeOf(request),
			Blocked: request.Blocked, Breach: breaches[request.Seq],
		}
		if request.Component != "" {
			events[i].Detail += " (" + string(request.Component) + " " + request.Version + ")"
		}
		if request.Op.Is(journal.Write) {
			events[i].Kind = BMCWrite
		}
		untroubled := !breaches[request.Seq] && !request.Blocked && request.Fault == "" && request.Status < 400
		events[i].routine = untroubled && (request.Op == journal.Read || request.Op == journal.Connect)
	}
	return events
}

func outcomeOf(request journal.Entry) string {
	var words []string
	switch {
	case request.Blocked:
		words = append(words, "blocked")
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

func changeEvents(h *history.History) []Event {
	var events []Event
	summaries := map[string]string{} // by UID
	for _, change := range h.Changes {
		object := change.Object
		event := Event{
			Time: change.When.Until, Kind: APIWrite, Sender: change.By, Op: "change", Detail: summaryOf(object),
			Target: path.Join(object.GetKind(), object.GetNamespace(), object.GetName()),
		}
		previous, seen := summaries[string(object.GetUID())]
		switch {
		case change.Deleted:
			event.Op, event.Detail = "delete", ""
		case !seen && change.When.From.IsZero():
			event.Op, event.routine = "existed", true
		case !seen:
			event.Op = "create"
		default:
			event.routine = (change.By != "" || object.GetKind() == "Lease") && previous == event.Detail
		}
		summaries[string(object.GetUID())] = event.Detail
		events = append(events, event)
	}
	return events
}

// summaryOf gives what `kubectl get` would show of an object's status.
func summaryOf(object *unstructured.Unstructured) string {
	var parts []string
	for _, field := range []string{"state", "phase", "powerState"} {
		if value, _, _ := unstructured.NestedString(object.Object, "status", field); value != "" {
			parts = append(parts, field+" "+value)
		}
	}
	if ready := check.FindCondition(object, "Ready"); ready != nil {
		parts = append(parts, fmt.Sprintf("Ready %s (%s)", ready.Status, ready.Reason))
	}
	return strings.Join(parts, ", ")
}

func refusalEvents(h *history.History) []Event {
	var events []Event
	for _, call := range h.Calls {
		if call.From != "" && call.Fault == nil && (call.IsWrite() && call.Status >= 400 || call.Status == 403) {
			events = append(events, Event{
				Time: call.When.From, Kind: APIWrite, Sender: call.From, Op: call.Verb, Outcome: strconv.Itoa(call.Status),
				Target: call.Target(),
				// An optimistic lock fails often, and an object may be gone already.
				routine: call.Status == 409 || call.Status == 404,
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
		add(process.Life.Until, string(process.Ending))
	}
	return events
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
