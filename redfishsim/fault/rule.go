// Package fault makes a BMC misbehave: a rule matches a request and a state,
// then delays, refuses, drops or rewrites.
package fault

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Rule says which requests suffer which effect.
type Rule struct {
	Name string
	// Request selects connections only if its Ops name Connect.
	Request journal.Filter
	// When narrows Request by what the request carries and the BMC's state.
	When   Condition
	Effect Effect
	// Skip lets this many matches pass first, and Times stops the rule after it
	// has fired this often (zero is never). Both are counted per BMC.
	Skip, Times int
	// Probability is the chance that a match fires; zero is always. The draws
	// follow from the fleet's seed.
	Probability float64
	// For clears the rule once it has been in place so long; zero is never.
	For time.Duration
	// Yields puts the rule after all others, even younger ones. It has no written form.
	Yields bool
}

// Validate reports what is wrong with the rule, if anything.
func (r Rule) Validate() error {
	problems := []error{r.Effect.Validate(), r.When.validate()}
	check := func(bad bool, problem string) {
		if bad {
			problems = append(problems, errors.New(problem))
		}
	}
	for _, op := range r.Request.Ops {
		problems = append(problems, op.Validate())
	}
	check(r.Name == "", "a name is required")
	check(r.Skip < 0 || r.Times < 0, "skip and times cannot be negative")
	check(r.For < 0, "for cannot be negative")
	check(!(r.Probability >= 0 && r.Probability <= 1), "probability must be between 0 and 1")
	check(len(r.Request.Statuses) > 0 || r.Request.Applied != nil,
		"a request is matched on arrival, when its status and whether it is applied are not known")
	check(slices.Equal(r.Request.Ops, []journal.Op{journal.Connect}) && !r.Effect.suitsConnection(),
		"a connection can only suffer delay, drop or hold")
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("fault %q: %w", r.Name, err)
	}
	return nil
}

// Arrival is a connection or a request, as rules see it.
type Arrival struct {
	Entry   journal.Entry
	Header  http.Header
	Body    document.Object
	Machine *machine.Machine
}

// host returns the system that the request concerns, or else the first. It is nil for a capture that has none.
func (a *Arrival) host(s *machine.State) *machine.System {
	if len(s.Systems) == 0 {
		return nil
	}
	return s.Systems[max(a.Entry.System, 0)]
}

func (r *Rule) matches(a *Arrival) bool {
	forConnections := slices.Contains(r.Request.Ops, journal.Connect) && r.Effect.suitsConnection()
	if a.Entry.Op == journal.Connect && !forConnections {
		return false
	}
	return r.Request.Matches(a.Entry) && r.When.holds(a)
}
