package check_test

import (
	"testing"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestADrainedBMCIsLeftAlone(t *testing.T) {
	const (
		asked    = "annotations: {metal.ironcore.dev/drain: a}"
		answered = "annotations: {metal.ironcore.dev/drain: a, metal.ironcore.dev/drained: a}"
	)
	version := func(s *story, when float64, by, metadata string) {
		s.put(when, by, "BMC/node", metadata, "spec: {"+access+"}")
	}
	drainedBy := func(s *story, by string) { version(s, 2, user, asked); version(s, 3, by, answered) }
	handedOver := func(s *story) {
		drainedBy(s, prod)
		version(s, 4, user, inCanary+", "+answered)
		version(s, 5, user, inCanary)
	}
	const deposed = "prod/1"
	afterPause := func(sender string, until float64, op journal.Op) func(*story) {
		return func(s *story) {
			s.Processes = append(s.Processes, history.Process{Sender: sender, Pauses: []history.Span{{From: at(1.5), Until: at(until)}}})
			handedOver(s)
			s.request(4.5, sender, op)
		}
	}
	expectRule(t, check.Invariants, "drain-kept", enrolled, cases{
		"a deposed leader's logout": afterPause(deposed, 4.4, journal.Logout),
		"before the answer":         func(s *story) { drainedBy(s, prod); s.request(2.9, prod, journal.Power) },
		"once it is withdrawn":      func(s *story) { drainedBy(s, prod); version(s, 4, user, ""); s.request(5, prod, journal.Read) },
		"the new owner":             func(s *story) { handedOver(s); s.request(6, canary, journal.Login) },
		"after it has returned":     func(s *story) { handedOver(s); version(s, 6, user, ""); s.request(7, prod, journal.Login) },
		"a forced answer":           func(s *story) { drainedBy(s, user); s.request(4, prod, journal.Logout) },
		"an earlier answer": func(s *story) {
			version(s, 3, prod, "annotations: {metal.ironcore.dev/drain: b, metal.ironcore.dev/drained: a}")
			s.request(4, prod, journal.Read)
		},
		"through another object": func(s *story) {
			s.put(1, user, "BMC/twin", "", "spec: {"+access+"}")
			drainedBy(s, prod)
			s.request(4, prod, journal.Read)
		},
	}, cases{
		"a deposed leader's write":    afterPause(deposed, 4.4, journal.Power),
		"a pause before the answer":   afterPause(deposed, 1.8, journal.Logout),
		"the one that answered":       afterPause(prod, 4.4, journal.Logout),
		"a new owner that was paused": afterPause(canary, 4.4, journal.Login),
		"a late logout":               func(s *story) { drainedBy(s, prod); s.request(3.2, prod, journal.Logout) },
		"a read within the grace":     func(s *story) { handedOver(s); s.request(5.5, prod, journal.Read) },
		"the new owner, too early":    func(s *story) { handedOver(s); s.request(4.5, canary, journal.Login) },
	})
}
