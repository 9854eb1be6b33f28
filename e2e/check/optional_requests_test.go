package check_test

import (
	"testing"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// read has prod ask the API server for some resources, with an answer.
func (s *story) read(when float64, status int, resources ...string) {
	for _, resource := range resources {
		call := history.Call{From: prod, Verb: "list", Status: status, When: history.Span{From: at(when), Until: at(when)}}
		call.Resource.Resource = resource
		s.Calls = append(s.Calls, call)
	}
}

func TestReadsFirst(t *testing.T) {
	writes := func(op journal.Op, when float64, status int, resources ...string) func(*story) {
		return func(s *story) { s.look(4); s.read(when, status, resources...); s.request(6, prod, op) }
	}
	binds := func(resources ...string) func(*story) {
		return func(s *story) {
			s.put(3, user, "ServerClaim/web", "", "")
			s.read(4, 200, resources...)
			s.x(5, prod, "", webRef, "")
		}
	}
	expectOptional(t, "reads-first", func(s *story) { s.x(2, user, "", "", "") }, cases{
		"a host":     writes(journal.Power, 5, 200, "bmcs", "servers", "unmanagedservers"),
		"an account": writes(journal.WriteAccount, 5, 200, "bmcs", "bmcusers"),
		"a binding":  binds("serverclaims"),
	}, cases{
		"not its BMC":    writes(journal.Power, 5, 200, "servers", "unmanagedservers"),
		"not its rivals": writes(journal.Power, 5, 200, "bmcs", "servers"),
		"not its cause":  writes(journal.WriteAccount, 5, 200, "bmcs"),
		"too long ago":   writes(journal.WriteAccount, 3, 200, "bmcs", "bmcusers"),
		"in vain":        writes(journal.WriteAccount, 5, 500, "bmcs", "bmcusers"),
		"a binding":      binds(),
		"a new Server":   func(s *story) { s.put(5, prod, "Server/y", "", "spec: {bmcRef: {name: node}}") },
	})
}

func TestRecordsFirst(t *testing.T) {
	const unknown = "conditions: [{type: OperationDone, status: Unknown, reason: OutcomeUnknown}]"
	restarts := func(status string, times int) func(*story) {
		return func(s *story) {
			s.x(3, user, operation("hard-restart-server"), "", status)
			s.x(4, prod, "", "", status)
			for range times {
				s.reset(5, "ForceRestart")
			}
		}
	}
	binds := func(metadata string) func(*story) {
		return func(s *story) {
			s.x(2, user, "", "", "")
			s.put(3, user, "ServerClaim/web", metadata, "")
			s.x(5, prod, "", webRef, "")
		}
	}
	closes := func(spent string) func(*story) {
		return func(s *story) {
			s.put(2, user, "UnmanagedServer/u", "annotations: {metal.ironcore.dev/gate-opening: BIOSSettings/tune0/1, metal.ironcore.dev/maintenance-ready: 'true'}", "")
			s.put(3, user, "BIOSSettings/tune", "", "status: {spentOpening: '"+spent+"'}")
			s.put(4, prod, "UnmanagedServer/u", "", "")
		}
	}
	stages := func(status string) func(*story) {
		return func(s *story) {
			s.x(2, user, "", "", "")
			s.put(3, prod, "BIOSSettings/tune", "", "status: {"+status+"}")
			s.request(4, prod, journal.WriteBIOS)
		}
	}
	expectOptional(t, "records-first", func(*story) {}, cases{
		"a restart":  restarts(unknown, 1),
		"a binding":  binds(isFinalized),
		"an opening": closes("BIOSSettings/tune0/1"),
		"BIOS":       stages("staged: {A: x}"),
	}, cases{
		"a restart":       restarts("", 1),
		"a second one":    restarts(unknown, 2),
		"a binding":       binds(""),
		"an opening":      closes(""),
		"BIOS":            stages(""),
		"the other power": func(s *story) { s.x(2, prod, "", "power: 'Off'", ""); s.reset(3, "On") },
		"a subscription":  func(s *story) { s.request(3, prod, journal.Subscribe) },
		"an account":      func(s *story) { s.request(3, prod, journal.WriteAccount) },
	})
}

func TestNoHammering(t *testing.T) {
	repeats := func(op journal.Op, status int, every float64, more func(*story)) func(*story) {
		return func(s *story) {
			for i := range 4 {
				s.request(5+every*float64(i), prod, op).Status = status
			}
			more(s)
		}
	}
	nothing := func(*story) {}
	expectOptional(t, "no-hammering", nothing, cases{
		"with a back-off": repeats(journal.Power, 500, 1, nothing),
		"on and off": func(s *story) {
			for i := range 8 {
				s.reset(5+0.1*float64(i), []string{"On", "GracefulShutdown"}[i%2])
			}
		},
		"other tags":    repeats(journal.SetBoot, 412, 0.1, nothing),
		"logins":        repeats(journal.Login, 201, 0.1, nothing),
		"after an edit": repeats(journal.Power, 500, 0.3, func(s *story) { s.x(5.5, user, "", "", "") }),
		"within a retryPolicy": repeats(journal.WriteBIOS, 400, 0.1, func(s *story) {
			s.put(2, user, "BIOSSettings/tune", "", "spec: {retryPolicy: {maxAttempts: 3}}")
		}),
	}, cases{
		"a write":          repeats(journal.Power, 500, 0.3, nothing),
		"a wrong password": repeats(journal.Login, 401, 0.3, nothing),
	})
}
