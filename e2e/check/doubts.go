package check

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Doubts returns the reasons why a history cannot give a pass, even if nothing in it is wrong.
func Doubts(s *scenario.Scenario, h *history.History) []Finding {
	var findings []Finding
	for _, gap := range slices.Compact(slices.Sorted(slices.Values(h.Gaps))) {
		findings = append(findings, Finding{Rule: "gap", Message: gap})
	}
	findings = append(findings, underRule("unknown-sender", summarise(unnamed(h), "it belongs to no instance, or had gone before it could be named"))...)
	for _, fired := range []map[string]int{h.Fleet.Fired, h.Proxy.Fired} {
		for _, name := range slices.Sorted(maps.Keys(fired)) {
			if fired[name] == 0 {
				findings = append(findings, Finding{Rule: "idle-fault", Message: fmt.Sprintf("fault %s never fired", name)})
			}
		}
	}
	findings = append(findings, underRule("failed-actor", failedActors(h))...)
	var unreaching []string
	// A crash ends the scenario, and is reason enough why BMCs were not reached.
	if !slices.ContainsFunc(h.Processes, func(p history.Process) bool { return p.Ending == history.Crashed }) {
		unreaching = Unreaching(s, h)
	}
	for _, instance := range s.Instances {
		started := slices.ContainsFunc(h.Processes, func(p history.Process) bool { return history.InstanceOf(p.Sender) == instance.Name })
		if started && !history.HasWatched(h.Calls, instance.Name, time.Time{}) {
			findings = append(findings, Finding{Rule: "idle-instance", Message: fmt.Sprintf("instance %s never watched the API", instance.Name)})
		} else if slices.Contains(unreaching, instance.Name) {
			findings = append(findings, Finding{Rule: "idle-instance", Message: fmt.Sprintf(
				"instance %s never reached any of its BMCs; if that is the point, mark their fleet entries `unreached: true`", instance.Name)})
		}
	}
	return findings
}

// Unreaching returns the instances that own enrolled BMCs, and have got a request through to none of them.
func Unreaching(s *scenario.Scenario, h *history.History) []string {
	type pair struct{ instance, bmc string }
	reached := map[pair]bool{}
	for _, request := range h.Fleet.Requests {
		if request.Op != journal.Connect && !request.Blocked {
			reached[pair{history.InstanceOf(request.Sender), request.BMC}] = true
		}
	}
	var names []string
	for _, instance := range s.Instances {
		var expected []string
		for _, entry := range s.Fleet {
			if entry.Owner == instance.Name && entry.Enroll != scenario.EnrollNone && !entry.Unreached {
				expected = append(expected, entry.BMCNames()...)
			}
		}
		if len(expected) > 0 && !slices.ContainsFunc(expected, func(bmc string) bool { return reached[pair{instance.Name, bmc}] }) {
			names = append(names, instance.Name)
		}
	}
	return names
}

// unnamed returns the requests that have no sender. It leaves out an empty
// connection from the moment when the lab was ending a process: its socket had lost its owner.
func unnamed(h *history.History) []journal.Entry {
	used, processes := map[uint64]bool{}, slices.Concat(h.Processes, h.Actors)
	for _, request := range h.Fleet.Requests {
		used[request.Conn] = used[request.Conn] || request.Op != journal.Connect
	}
	return slices.DeleteFunc(slices.Clone(h.Fleet.Requests), func(request journal.Entry) bool {
		return request.Sender != "" || !used[request.Conn] && slices.ContainsFunc(processes, func(process history.Process) bool {
			ending := history.Span{From: process.Asked.Add(-noticeTime), Until: process.Life.Until.Add(noticeTime)}
			return !process.Asked.IsZero() && ending.Contains(request.Time)
		})
	})
}
