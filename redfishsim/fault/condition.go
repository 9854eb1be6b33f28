package fault

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/glob"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Condition holds when all of its fields that are set do. Power, Stage and
// BIOSJob are about the system that the request concerns, or else the first.
type Condition struct {
	Power machine.Power `yaml:"power,omitempty"`
	Stage machine.Stage `yaml:"stage,omitempty"`
	// BIOSJob is whether a job is waiting to apply BIOS settings.
	BIOSJob *bool `yaml:"biosJob,omitempty"`
	// MinSessions is the least number of open sessions.
	MinSessions int `yaml:"minSessions,omitempty"`
	// After holds once a milestone has been reached: for ever, or for Within,
	// which is scaled like every other lifelike duration.
	After  machine.Milestone `yaml:"after,omitempty"`
	Within time.Duration     `yaml:"within,omitempty"`
	// Until holds as long as a milestone has not been reached.
	Until machine.Milestone `yaml:"until,omitempty"`
	// Headers maps names to patterns with *. An empty pattern means absent.
	Headers map[string]string `yaml:"headers,omitempty"`
	// Body is part of the request's JSON body. Null means absent, and a list
	// means any of its items.
	Body map[string]any `yaml:"body,omitempty"`
}

func (c *Condition) validate() error {
	problems := []error{
		oneOf("power", c.Power, []machine.Power{machine.On, machine.Off, machine.PoweringOn, machine.PoweringOff}),
		oneOf("stage", c.Stage, machine.Stages()),
		oneOf("milestone", c.After, machine.Milestones()),
		oneOf("milestone", c.Until, machine.Milestones()),
	}
	if c.Within < 0 || c.Within > 0 && c.After == "" {
		problems = append(problems, errors.New("within must be positive, and needs after"))
	}
	return errors.Join(problems...)
}

func oneOf[T ~string](what string, value T, choices []T) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("unknown %s %q: choose from %v", what, value, choices)
	}
	return nil
}

func (c *Condition) holds(a *Arrival) bool {
	for name, pattern := range c.Headers {
		if value := a.Header.Get(name); (value == "") != (pattern == "") || !glob.Match(pattern, value) {
			return false
		}
	}
	if len(c.Body) > 0 && !contains(a.Body, c.Body) {
		return false
	}
	var holds bool
	a.Machine.Do(func(s *machine.State) {
		holds = c.holdsForBMC(s) && c.holdsForSystem(a.host(s))
	})
	return holds
}

func (c *Condition) holdsForBMC(s *machine.State) bool {
	return len(s.Sessions.All) >= c.MinSessions &&
		(c.After == "" || s.Reached(c.After)) &&
		(c.Within == 0 || s.ReachedWithin(c.After, c.Within)) &&
		(c.Until == "" || !s.Reached(c.Until))
}

func (c *Condition) holdsForSystem(s *machine.System) bool {
	if s == nil {
		return c.Power == "" && c.Stage == "" && c.BIOSJob == nil
	}
	return (c.Power == "" || c.Power == s.Power) &&
		(c.Stage == "" || c.Stage == s.Stage) &&
		(c.BIOSJob == nil || *c.BIOSJob == (s.BIOS.Job != nil))
}

func contains(got, want any) bool {
	switch want := want.(type) {
	case nil:
		return got == nil
	case []any:
		return slices.ContainsFunc(want, func(choice any) bool { return contains(got, choice) })
	case document.Object:
		object, ok := got.(document.Object)
		for name, value := range want {
			ok = ok && contains(object[name], value)
		}
		return ok
	case string:
		text, ok := got.(string)
		return ok && glob.Match(want, text)
	}
	// Numbers and booleans: the two sides come from different decoders.
	_, isText := got.(string)
	return !isText && fmt.Sprint(got) == fmt.Sprint(want)
}
