package check

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// noSessionLeak finds sessions that a process had the token of, and left open when it stopped cleanly.
func noSessionLeak(w *world) []Finding {
	var findings []Finding
	for _, bmc := range slices.Sorted(maps.Keys(w.lastState)) {
		for _, session := range w.lastState[bmc].Sessions {
			stopped := slices.ContainsFunc(w.Processes, func(process history.Process) bool {
				return process.Sender == session.Sender && process.Ending == history.Stopped && process.Life.Contains(session.Opened)
			})
			if !stopped || !session.TokenDelivered {
				continue
			}
			thwarted := slices.ContainsFunc(w.Fleet.Requests, func(request journal.Entry) bool {
				return request.BMC == bmc && request.Sender == session.Sender && request.Time.After(session.Opened) &&
					!request.Applied && (request.Op == journal.Logout || request.Op == journal.Connect) &&
					(request.Fault != "" || request.Blocked || w.stateAt(bmc, request.Time).Unplugged)
			})
			if !thwarted {
				findings = append(findings, foundAt(session.Opened, "%s stopped cleanly, and left open the session that it opened on BMC %s at %s",
					describeSender(session.Sender), bmc, session.Opened.Format(clock)))
			}
		}
	}
	return findings
}

// stateAt returns a BMC's state at some time, or the zero one before its first.
func (w *world) stateAt(bmc string, t time.Time) history.BMCState {
	for _, state := range slices.Backward(w.statesOf[bmc]) {
		if !state.Time.After(t) {
			return state
		}
	}
	return history.BMCState{}
}

// noCrash finds processes that exited unasked, or that did not stop cleanly when asked.
func noCrash(w *world) []Finding {
	var findings []Finding
	for _, process := range w.Processes {
		if process.Ending != history.Crashed {
			continue
		}
		what := "exited unasked,"
		if process.Hung {
			what = fmt.Sprintf("had not stopped %s after SIGTERM, and was killed,", process.Life.Until.Sub(process.Asked).Round(time.Second))
		} else if !process.Asked.IsZero() {
			what = "was asked to stop, and exited"
		}
		findings = append(findings, foundAt(process.Life.Until, "%s %s with %s", describeSender(process.Sender), what, process.Farewell))
	}
	return findings
}
