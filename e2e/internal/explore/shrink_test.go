package explore

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func longPlan() plan {
	p := plan{world: world{
		Instances: []scenario.Instance{{Name: "prod", Replicas: 2, Args: list("--x")}, {Name: "canary", WatchFilter: "canary"}},
		Fleet: []scenario.FleetEntry{
			{Name: "node", Owner: "prod", Profile: "dell", Quirks: list("wedged"), Systems: 2}, {Name: "spare", Owner: "canary"},
		},
	}}
	for i, name := range list("a", "claim", "b", "kill", "c", "stop", "d", "delete", "e", "f", "g", "h") {
		p.moves = append(p.moves, move{id: i, action: name, bmc: "node", step: name, waits: []wait{{object: "Server/x", test: "before " + name}}})
	}
	p.moves[0].bmc = "spare"
	return p
}

func actionsOf(p plan) (names []string) {
	for _, m := range p.moves {
		names = append(names, m.action)
	}
	return names
}

// shrinkWith shrinks longPlan, where fails says which plans show the bug.
func shrinkWith(ctx context.Context, fails func(plan) bool) (best, saved plan, err error) {
	s := shrinker{
		best: outcome{plan: longPlan()}, parallel: 3,
		improved:  func(o outcome) error { saved = o.plan; return nil },
		reproduce: func(_ context.Context, p plan) (outcome, bool, error) { return outcome{plan: p}, fails(p), nil },
	}
	err = s.shrink(ctx)
	return s.best.plan, saved, err
}

func TestShrinkingKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	g := NewWithT(t)
	// Either of two moves will do, so that dropping both of them fails although each can go.
	best, saved, err := shrinkWith(t.Context(), func(p plan) bool {
		waited := slices.ContainsFunc(p.moves, func(m move) bool { return slices.Contains(m.waits, wait{object: "Server/x", test: "before b"}) })
		return has(p.moves, "claim") && has(p.moves, "kill", "stop") && has(p.moves, "delete") && waited && p.world.Fleet[0].Profile == "dell"
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(saved).To(Equal(best))
	g.Expect(actionsOf(best)).To(HaveExactElements("claim", BeElementOf("kill", "stop"), "delete"))
	g.Expect(best.moves[1].waits[0].test).To(Equal("before b"))
	g.Expect(best.moves[2].waits).To(Equal([]wait{{object: "Server/x", test: "before delete"}}))
	g.Expect(best.world).To(Equal(world{
		Instances: []scenario.Instance{{Name: "prod"}}, Fleet: []scenario.FleetEntry{{Name: "node", Owner: "prod", Profile: "dell"}},
	}))
}

func TestShrinkingThatRunsOutOfTimeKeepsItsGains(t *testing.T) {
	g := NewWithT(t)
	ctx, cancel := context.WithCancel(t.Context())
	var runs atomic.Int64
	best, saved, err := shrinkWith(ctx, func(p plan) bool {
		if runs.Add(1) == 5 {
			cancel()
		}
		return has(p.moves, "claim")
	})
	g.Expect(err).To(MatchError(context.Canceled))
	g.Expect(saved).To(Equal(best))
	g.Expect(actionsOf(best)).To(And(ContainElement("claim"), Not(ContainElement("a"))))
}

func TestFailuresAreToldApartByTheirCause(t *testing.T) {
	groups := [][]string{
		{
			"instance prod sent PATCH /redfish/v1/Systems/1 (SetBoot) to BMC node at 10:41:07.312, answered 200; the host served ServerClaim/default/web (and 3 more)",
			"instance canary (replica 1) sent POST /x (Power) to BMC spare at 11:00:00.001; the host served ServerClaim/default/db",
		},
		{
			`Server/node-system-0 is Initial, and not Available, with the reason NotFound (BMC "node" not found (really)`,
			"Server/spare-again is Initial, and not Available, with the reason NotFound (something else)",
		},
		{"Server/node-system-0 is Initial, and not Available, with the reason Conflict (x)"},
		{"BMCUser/robot is still being deleted", "BMCUser/monitor is still being deleted"},
		{"BMC/node is still being deleted"},
		{"there was no 3s without a write (the last: BMC/a changed)", "there was no 3s without a write (the last: instance prod sent POST / (Power) to BMC b)"},
		{"instance a exited unasked, with status 2. It printed:\n12:00 x\npanic: nil map\nmain.go:1", "instance b exited unasked, with status 2. It printed:\npanic: nil map"},
		{"instance a exited unasked, with status 2. It printed:\npanic: index out of range"},
		{`account "robot" on BMC node, which BMCUser/robot manages, is lost`, `account "x" on BMC spare, which BMCUser/y manages, is lost`},
	}
	groupOf := map[string]int{}
	for i, messages := range groups {
		for _, message := range messages {
			groupOf[newFailure("rule", message).signature] = i
		}
	}
	NewWithT(t).Expect(groupOf).To(And(HaveLen(len(groups)), ConsistOf(0, 1, 2, 3, 4, 5, 6, 7, 8)))
}

func TestAFindingIsTakenOnlyForOneThatIsFinished(t *testing.T) {
	g := NewWithT(t)
	finding := func() *Finding {
		return &Finding{Rule: "spec-reached", signatures: list("spec-reached: x"), actions: list("claim")}
	}
	found, other := finding(), finding()
	e := &explorer{report: Report{Findings: []*Finding{found, other}}}
	g.Expect(e.twinOf(found, outcome{})).To(BeNil())

	other.Tries = confirmations
	g.Expect(e.twinOf(found, outcome{})).To(BeIdenticalTo(other))
}
