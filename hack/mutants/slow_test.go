package main

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestSlowingACopyLeavesTheScenarioAsItWas(t *testing.T) {
	g := NewWithT(t)
	written := func() scenario.Scenario {
		return scenario.Scenario{
			Instances: []scenario.Instance{{Name: "prod"}, {Name: "canary"}},
			Proxied:   []string{"canary"},
			Steps: []scenario.Step{
				{Title: "act", Clear: "fault"}, {Title: "wait", Eventually: &scenario.Assertion{}},
				{Title: "hold", Holds: &scenario.Assertion{}}, {Title: "forbid", Never: &scenario.Assertion{}},
			},
		}
	}
	original := written()
	paused, late, writing := original, original, original
	slowWrites.slowDown(&writing)
	slowSteps.slowDown(&paused)
	slowOperator.slowDown(&late)

	var titles []string
	for _, step := range paused.Steps {
		titles = append(titles, step.Title)
	}
	g.Expect(titles).To(Equal([]string{"act", "pause", "wait", "pause", "hold", "forbid"}))
	g.Expect(late.Proxied).To(Equal([]string{"prod", "canary"}))
	g.Expect(late.Faults).To(HaveExactElements(HaveField("Extra.API.From", late.Proxied), HaveField("Request.From", late.Proxied)))
	g.Expect(late.Faults).To(HaveEach(HaveField("Effect.Delay", lag)))
	g.Expect(writing.Faults).To(ConsistOf(And(HaveField("Probability", BeNil()), HaveField("Extra.API.Verb", ContainElement("patch")))))
	g.Expect(original).To(Equal(written()))
}

func TestOnlyTheLagsOwnIdlenessIsExcused(t *testing.T) {
	judged := func(verdict, step check.Verdict, idleFaults ...string) check.Verdict {
		result := report.Result{Verdict: verdict, Steps: []report.Step{{Verdict: step}}}
		for _, name := range idleFaults {
			result.Doubts = append(result.Doubts, check.Finding{Rule: "idle-fault", Message: "fault " + name + " never fired"})
		}
		excuseIdleLag(&result)
		return result.Verdict
	}
	g := NewWithT(t)
	g.Expect(judged(check.Inconclusive, check.Pass, lagFault)).To(Equal(check.Pass))
	g.Expect(judged(check.Inconclusive, check.Pass, "lossy")).To(Equal(check.Inconclusive))
	g.Expect(judged(check.Inconclusive, check.Pass, lagFault, "lossy")).To(Equal(check.Inconclusive))
	g.Expect(judged(check.Inconclusive, check.Inconclusive, lagFault)).To(Equal(check.Inconclusive))
	g.Expect(judged(check.Fail, check.Pass, lagFault)).To(Equal(check.Fail))
}
