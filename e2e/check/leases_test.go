package check_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
)

// lease adds a write of a Lease that lasts 5 seconds.
func (s *story) lease(when float64, sender, verb, name, holder string) {
	spec := fmt.Appendf(nil, `{"holderIdentity": %q, "renewTime": %q, "leaseDurationSeconds": 5}`, holder, at(when).Format(time.RFC3339Nano))
	s.Calls = append(s.Calls, history.Call{
		From: sender, Verb: verb, Resource: schema.GroupVersionResource{Group: "coordination.k8s.io", Resource: "leases"}, Name: name, Status: 200,
		When: history.Span{From: at(when), Until: at(when)}, Written: []history.Written{{Kind: "Lease", Name: name, Spec: spec, Removed: verb == "delete"}},
	})
}

func TestALeaseBelongsToOneShard(t *testing.T) {
	opening := func(s *story) { s.lease(1, prod, "create", "leader", "p0"); s.lease(1, prod, "create", "notice", "") }
	expectRule(t, check.Invariants, "api-isolation", opening, cases{
		"another replica":       func(s *story) { s.lease(9, "prod/1", "update", "leader", "p1") },
		"one of its own":        func(s *story) { s.lease(2, canary, "create", "experimental-f26702e4.ironcore.dev", "c0") },
		"a user":                func(s *story) { s.lease(2, user, "delete", "leader", "") },
		"a notice that ran out": func(s *story) { s.lease(99, canary, "delete", "notice", "") },
	}, cases{
		"deleted":            func(s *story) { s.lease(2, canary, "delete", "leader", "") },
		"deleted, once late": func(s *story) { s.lease(99, canary, "delete", "leader", "") },
		"a live notice":      func(s *story) { s.lease(2, canary, "delete", "notice", "") },
		"made anew":          func(s *story) { s.lease(2, user, "delete", "leader", ""); s.lease(3, canary, "create", "leader", "c0") },
		"taken in advance":   func(s *story) { s.lease(2, canary, "create", "f26702e4.ironcore.dev", "c0") },
	})

	stolen := tell(func(s *story) {
		opening(s)
		s.lease(2, canary, "update", "leader", "c0")
		s.lease(20, prod, "update", "leader", "p0")
	})
	NewWithT(t).Expect(check.Invariants(loadScenario(t, "never: {request: {}}"), stolen)).To(HaveExactElements(
		HaveField("Message", MatchRegexp(`^instance canary called update on leases/leader .*; the object is instance prod's$`))))
}

func TestOnlyTheLossOfItsLeaseExcusesAnExit(t *testing.T) {
	// The process renews at the given seconds, and exits at second 20.
	exits := func(alter func(*story), renewals ...float64) func(*story) {
		return func(s *story) {
			s.Processes = []history.Process{{
				Sender: prod, Life: history.Span{From: at(0), Until: at(20)}, Ending: history.Crashed, RenewDeadline: 4 * time.Second,
				Pauses: []history.Span{{From: at(5), Until: at(5.1)}},
			}}
			for _, when := range renewals {
				s.lease(when, prod, "update", "leader", "p0")
			}
			alter(s)
			s.MarkDeposed()
		}
	}
	asIs := func(*story) {}
	expectRule(t, check.Invariants, "no-crash", asIs, cases{
		"it could not renew":        exits(asIs, 15, 15.5),
		"a renewal landed too late": exits(asIs, 10, 19.9),
		"it gave the lease up":      exits(func(s *story) { s.lease(19.9, prod, "update", "leader", "") }, 10, 19.8),
		"it never learnt of a renewal": exits(func(s *story) {
			s.Calls[1].Fault = &history.CallFault{When: s.Calls[1].When}
			s.Calls[2].Fault = s.Calls[1].Fault
		}, 15, 18, 19),
	}, cases{
		"after a short pause":        exits(asIs, 4, 5.5, 19, 19.5, 19.9),
		"within the deadline":        exits(asIs, 16.5, 17),
		"it never led":               exits(func(s *story) { s.lease(1, prod, "create", "notice", "") }),
		"its successor's renewals":   exits(func(s *story) { s.lease(1, "prod/1", "create", "leader", "p1") }),
		"it hung, without its lease": exits(func(s *story) { s.Processes[0].Hung = true }, 1),
	})
}
