package explore

import (
	"cmp"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/check"
)

// Coverage counts what the explored runs did and reached, by name. An action or a fault that was possible and never came has a zero.
type Coverage struct {
	// Actions counts the moves, and Faults those that fired.
	Actions, Faults map[string]int
	// States counts the runs in which a kind had a state, or a reason for Ready.
	States map[string]map[string]int
}

func newCoverage(can abilities) Coverage {
	c := Coverage{Actions: map[string]int{}, Faults: map[string]int{}, States: map[string]map[string]int{}}
	for _, a := range actions {
		if can.has(a.needs...) {
			c.Actions[a.name] = 0
		}
	}
	for _, kind := range faultKinds {
		c.Faults[kind.name] = 0
	}
	return c
}

func (c Coverage) add(o outcome) {
	for _, m := range o.moves {
		if m.sets == nil {
			c.Actions[m.action]++
		} else {
			c.Faults[m.action]++
		}
	}
	type state struct{ kind, name string }
	reached := map[state]bool{}
	for _, change := range o.last.Changes {
		version := &object{Unstructured: change.Object}
		if version.GroupVersionKind().Group != v1alpha1.Group {
			continue
		}
		reached[state{version.GetKind(), cmp.Or(version.text("status", "state"), version.text("status", "phase"))}] = true
		if ready := check.FindCondition(change.Object, v1alpha1.ConditionReady); ready != nil {
			reached[state{version.GetKind(), ready.Reason}] = true
		}
	}
	for s := range reached {
		if s.name == "" {
			continue
		}
		if c.States[s.kind] == nil {
			c.States[s.kind] = map[string]int{}
		}
		c.States[s.kind][s.name]++
	}
}
