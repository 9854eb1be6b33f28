package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// lag is how late the slow side is. It is more than a busy machine commonly makes it.
const lag = 250 * time.Millisecond

// slowSide is who loses the races of a scenario. The empty one leaves them to chance.
// A catch that hangs on a race fails now and then; with the right side slow, it fails often.
type slowSide string

const (
	slowSteps    slowSide = "steps"
	slowOperator slowSide = "operator"
)

// Set reads the value of a flag.
func (side *slowSide) Set(text string) error {
	if *side = slowSide(text); *side != slowSteps && *side != slowOperator {
		return fmt.Errorf("must be %s or %s", slowSteps, slowOperator)
	}
	return nil
}

// slowDown changes a shallow copy of a scenario, and leaves what that shares with the original alone.
func (side slowSide) slowDown(s *scenario.Scenario) {
	switch side {
	case slowSteps:
		s.Steps = withPauses(s.Steps)
	case slowOperator:
		s.Proxied = nil
		for _, instance := range s.Instances {
			s.Proxied = append(s.Proxied, instance.Name)
		}
		// Only some calls are late, so that the controllers also overtake each other.
		late := scenario.Fault{Name: "slow-operator", Probability: new(0.2), Extra: scenario.APIFault{API: &scenario.CallFilter{From: s.Proxied}}}
		late.Effect.Delay = lag
		s.Faults = append(slices.Clip(s.Faults), late)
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
