package check_test

import (
	"testing"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func moved(s *story) {
	enrolled(s)
	s.put(10, user, "BMC/node", inCanary, "spec: {"+access+"}")
}

func (s *story) stall(resource string, cause history.StallCause, from, until float64) {
	stall := history.Stall{Sender: prod, Resource: v1alpha1.GroupVersion.WithResource(resource).GroupResource(), Cause: cause}
	if stall.When.From = at(from); until > 0 {
		stall.When.Until = at(until)
	}
	s.Proxy.Stalls = append(s.Proxy.Stalls, stall)
}

// get adds prod's read of one object, which succeeded.
func (s *story) get(when float64, resource, name string) *history.Call {
	s.Calls = append(s.Calls, history.Call{
		From: prod, Verb: "get", Resource: v1alpha1.GroupVersion.WithResource(resource), Name: name, Status: 200,
		When: history.Span{From: at(when), Until: at(when + 0.01)},
	})
	return &s.Calls[len(s.Calls)-1]
}

func TestAnInstanceCannotGiveItselfAnAddress(t *testing.T) {
	const endpoint = "spec: {ip: 127.0.0.1, macAddress: '02-00-00-00-00-0a'}"
	own := func(s *story, when float64) { s.put(when, canary, "BMC/mine", inCanary, "spec: {"+access+"}") }
	expectRule(t, check.Invariants, "bmc-isolation", func(*story) {}, cases{
		"made from its Endpoint": func(s *story) {
			s.put(1, user, "Endpoint/x", inCanary, endpoint)
			own(s, 2)
			s.remove(3, user, "Endpoint/x")
			s.request(20, canary, journal.Power)
		},
		"handed over by a user": func(s *story) {
			s.put(2, prod, "BMC/mine", "", "spec: {"+access+"}")
			s.put(3, user, "BMC/mine", inCanary, "spec: {"+access+"}")
			s.request(4, canary, journal.Power)
		},
	}, cases{
		"a foreign address":      func(s *story) { enrolled(s); own(s, 2); s.request(3, canary, journal.Power) },
		"an address of no one's": func(s *story) { own(s, 2); s.request(3, canary, journal.Read) },
		"an edit of its own BMC": func(s *story) {
			enrolled(s)
			s.put(1, user, "BMC/mine", inCanary, "spec: {access: {ip: 127.0.0.1}, protocol: {port: 2}}")
			own(s, 2)
			s.request(3, canary, journal.Power)
		},
		"a copy, made before a move": func(s *story) {
			s.put(1, user, "BMC/node", inCanary, "spec: {"+access+"}")
			own(s, 2)
			s.put(3, user, "BMC/node", "", "spec: {"+access+"}")
			s.request(20, canary, journal.Read)
		},
	})
}

func TestTheGraceExcusesOnlyAWriteThatWasOnItsWay(t *testing.T) {
	successor := func(s *story) { s.request(10.2, canary, journal.Login) }
	expectRule(t, check.Invariants, "bmc-isolation", moved, cases{
		"before the next owner shows up": func(s *story) { s.request(10.3, prod, journal.Power) },
		"confirmed just before":          func(s *story) { s.get(9.99, "bmcs", "node"); successor(s); s.request(10.3, prod, journal.Power) },
		"confirmed, then paused": func(s *story) {
			s.get(9.99, "bmcs", "node")
			s.Processes = []history.Process{{Sender: prod, Pauses: []history.Span{{From: at(10), Until: at(30)}}}}
			successor(s)
			s.request(30.1, prod, journal.Power)
		},
		"confirmed by a reply that was held": func(s *story) {
			s.get(5, "bmcs", "node").Fault = &history.CallFault{Status: 200, When: history.Span{From: at(5), Until: at(20)}}
			successor(s)
			s.request(20.1, prod, journal.Power)
		},
		"on a connection that was held": func(s *story) {
			s.request(9, prod, journal.Connect).Fault = "slow"
			successor(s)
			s.request(14, prod, journal.Power).Conn = 0
		},
	}, cases{
		"after the next owner logged in": func(s *story) { successor(s); s.request(10.3, prod, journal.Power) },
		"late in the grace":              func(s *story) { s.request(13, prod, journal.Power) },
		"with a held watch":              func(s *story) { s.stall("bmcs", history.EventHeld, 10.1, 0); s.request(10.3, prod, journal.Power) },
		"confirmed long before":          func(s *story) { s.get(5, "bmcs", "node"); successor(s); s.request(10.3, prod, journal.Power) },
		"in spite of the answer":         func(s *story) { s.get(10.25, "bmcs", "node"); successor(s); s.request(10.3, prod, journal.Power) },
		"another object confirmed": func(s *story) {
			s.get(9.99, "servers", "node")
			successor(s)
			s.request(10.3, prod, journal.Power)
		},
		"another request since the confirmation": func(s *story) {
			s.get(9.9, "bmcs", "node")
			s.request(10.15, prod, journal.Logout)
			successor(s)
			s.request(10.3, prod, journal.Power)
		},
	})
}

func TestAStaleCacheLengthensTheGraceForReads(t *testing.T) {
	read := func(resource string, cause history.StallCause, until, when float64) func(*story) {
		return func(s *story) { s.stall(resource, cause, 10.1, until); s.request(when, prod, journal.Read) }
	}
	expectRule(t, check.Invariants, "bmc-isolation", moved, cases{
		"still held":          read("bmcs", history.EventHeld, 0, 500),
		"just after the hold": read("bmcs", history.EventHeld, 30, 34),
		"delayed":             read("bmcs", history.EventDelayed, 20, 24),
		"until a new watch":   read("bmcs", history.WatchExpired, 20, 24),
	}, cases{
		"long after the hold":     read("bmcs", history.EventHeld, 30, 36),
		"another kind is held":    read("servers", history.EventHeld, 0, 16),
		"it never watches again":  read("bmcs", history.WatchDropped, 0, 80),
		"another instance's hold": func(s *story) { read("bmcs", history.EventHeld, 0, 16)(s); s.Proxy.Stalls[0].Sender = canary },
		"delays do not add up": func(s *story) {
			for i := range 10 {
				s.stall("bmcs", history.EventDelayed, float64(10+i), float64(11+i))
			}
			s.request(19, prod, journal.Read)
		},
	})
}
