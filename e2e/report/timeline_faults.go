package report

import (
	"fmt"
	"path"
	"strconv"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// noticeable is the shortest wait that a line of the timeline mentions.
const noticeable = 50 * time.Millisecond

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
