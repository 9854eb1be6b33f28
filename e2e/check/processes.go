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
					request.Fault != "" && !request.Applied && (request.Op == journal.Logout || request.Op == journal.Connect)
			})
			if !thwarted {
				findings = append(findings, foundAt(session.Opened, "%s stopped cleanly, and left open the session that it opened on BMC %s at %s",
					describeSender(session.Sender), bmc, session.Opened.Format(clock)))
			}
		}
	}
	return findings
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
