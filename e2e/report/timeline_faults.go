package report

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// noticeable is the shortest wait that a line of the timeline mentions.
const noticeable = 50 * time.Millisecond

// stillOn is the outcome of a span that had not ended with the history.
const stillOn = "still in place"

func spanEvents(h *history.History) (events []Event) {
	add := func(when history.Span, event Event) {
		event.Time, event.Took, event.Kind, event.routine = when.From, lengthOf(when, h), FaultSpan, true
		if when.Until.IsZero() {
			event.Outcome = strings.TrimPrefix(event.Outcome+", "+stillOn, ", ")
		}
		events = append(events, event)
	}
	for _, f := range h.Faults {
		event := Event{Op: "fault", Target: f.Name, Detail: f.Does, Outcome: fmt.Sprintf("fired %d time(s)", f.Fired)}
		if len(f.BMCs) == 1 {
			event.BMC = f.BMCs[0]
		}
		add(f.When, event)
	}
	for _, process := range h.Processes {
		for _, pause := range process.Pauses {
			add(pause, Event{Op: "paused", Target: process.Sender, Detail: "the process is paused"})
		}
	}
	for _, outage := range outagesOf(h) {
		add(outage.when, Event{Op: outage.cause, Target: outage.bmc, BMC: outage.bmc, Detail: "the BMC resets every connection"})
	}
	return events
}

func faultedCallEvents(h *history.History) []Event {
	var events []Event
	for _, call := range h.Calls {
		if call.Fault == nil {
			continue
		}
		outcome := "no reply"
		if call.Answer() != 0 {
			outcome = strconv.Itoa(call.Answer())
		} else if len(call.Written) > 0 {
			outcome = "applied, no reply"
		}
		events = append(events, Event{
			Time: call.Sent(), Kind: APIFault, Sender: call.From, Op: call.Verb, Target: call.Target(),
			Detail: describeWait("kept", call.Fault.When), Outcome: outcome + ", fault " + call.Fault.Name,
			Took: lengthOf(call.Fault.When, h), Faulted: true, Failed: call.Answer() == 0 || call.Answer() >= 400,
		})
	}
	return events
}

func stallEvents(h *history.History) []Event {
	var events []Event
	for _, stall := range h.Proxy.Stalls {
		// A refused watch is among the calls.
		if stall.Cause != history.WatchRefused {
			events = append(events, Event{
				Time: stall.When.From, Kind: APIFault, Sender: stall.Sender, Op: "watch", Target: path.Join(stall.Resource.Resource, stall.Object),
				Detail: describeWait("behind", stall.When), Outcome: fmt.Sprintf("%s, fault %s", stall.Cause, stall.Fault),
				Took: lengthOf(stall.When, h), Faulted: true,
			})
		}
	}
	return events
}

func describeWait(what string, span history.Span) string {
	switch length := span.Until.Sub(span.From); {
	case span.Until.IsZero():
		return what + " to the end"
	case length >= noticeable:
		return fmt.Sprintf("%s for %.2fs", what, length.Seconds())
	default:
		return ""
	}
}
