package main

import (
	"testing"

	. "github.com/onsi/gomega"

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
	paused, late := original, original
	slowSteps.slowDown(&paused)
	slowOperator.slowDown(&late)

	var titles []string
	for _, step := range paused.Steps {
		titles = append(titles, step.Title)
	}
	g.Expect(titles).To(Equal([]string{"act", "pause", "wait", "pause", "hold", "forbid"}))
	g.Expect(late.Proxied).To(Equal([]string{"prod", "canary"}))
	g.Expect(late.Faults).To(ConsistOf(And(HaveField("Extra.API.From", late.Proxied), HaveField("Effect.Delay", lag))))
	g.Expect(original).To(Equal(written()))
}
