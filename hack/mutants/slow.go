package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// lag is how late the slow side is. It is more than a busy machine commonly makes it.
const lag = 250 * time.Millisecond

// lagFault begins the names of the faults that make the operator late.
const lagFault = "slow-operator"

// slowSide is who loses the races of a scenario. The empty one leaves them to chance.
// A verdict that hangs on a race fails now and then; with the right side slow, it fails often.
type slowSide string

const (
	slowSteps    slowSide = "steps"
	slowOperator slowSide = "operator"
	slowWrites   slowSide = "writes"
)

// Set reads the value of a flag.
func (side *slowSide) Set(text string) error {
	if *side = slowSide(text); !slices.Contains([]slowSide{slowSteps, slowOperator, slowWrites}, *side) {
		return fmt.Errorf("must be %s, %s or %s", slowSteps, slowOperator, slowWrites)
	}
	return nil
}

// slowDown changes a shallow copy of a scenario, and leaves what that shares with the original alone.
func (side slowSide) slowDown(s *scenario.Scenario) {
	switch side {
	case slowSteps:
		s.Steps = withPauses(s.Steps)
	case slowOperator:
		// Only some calls are late, so that the controllers also overtake each other.
		share := new(0.2)
		delayCalls(s, share)
		// A longer pass is more often under way when a step edits what it has read.
		late := scenario.Fault{Name: lagFault + "-at-bmcs", Probability: share, Request: scenario.RequestFilter{From: s.Proxied}}
		late.Effect.Delay = lag
		s.Faults = append(s.Faults, late)
	case slowWrites:
		// The steps get time to see each write before the next is made, which shows up one that looks for the next without waiting.
		delayCalls(s, nil, "create", "update", "patch", "delete")
	}
}

// delayCalls makes a share of the instances' API calls late. No share means all of them, and no verb means any.
func delayCalls(s *scenario.Scenario, share *float64, verbs ...string) {
	s.Proxied = nil
	for _, instance := range s.Instances {
		s.Proxied = append(s.Proxied, instance.Name)
	}
	late := scenario.Fault{Name: lagFault, Probability: share, Extra: scenario.APIFault{API: &scenario.CallFilter{From: s.Proxied, Verb: verbs}}}
	late.Effect.Delay = lag
	s.Faults = append(slices.Clip(s.Faults), late)
}

// excuseIdleLag passes a run whose only flaw is that nothing was drawn to be late.
func excuseIdleLag(result *report.Result) {
	result.Doubts = slices.DeleteFunc(result.Doubts, func(doubt check.Finding) bool {
		return doubt.Rule == "idle-fault" && strings.Contains(doubt.Message, lagFault)
	})
	hasOpenStep := slices.ContainsFunc(result.Steps, func(step report.Step) bool { return step.Verdict != check.Pass })
	if result.Verdict == check.Inconclusive && len(result.Doubts) == 0 && !hasOpenStep {
		result.Verdict = check.Pass
	}
}

// withPauses puts a pause after each step that acts or waits for something, so that the operator gets ahead of the next.
func withPauses(steps []scenario.Step) (paused []scenario.Step) {
	// The language has no verb for a pause. Any number of requests fits this count.
	pause := &scenario.Assertion{Request: &scenario.RequestFilter{}, Count: &scenario.Count{}, For: lag}
	for _, step := range steps {
		paused = append(paused, step)
		if step.Holds == nil && step.Never == nil {
			paused = append(paused, scenario.Step{Position: step.Position, File: step.File, Title: "pause", Holds: pause})
		}
	}
	return paused
}
