package redfishsim

import (
	"errors"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

// firmwareRules are the rules that one BMC has from its profile and quirks. It
// is nil for a BMC that has none.
type firmwareRules struct {
	beforeLogin, afterLogin *fault.Set
}

func newFirmwareRules(p *profile.Profile, options *Options) (*firmwareRules, error) {
	if len(p.Faults)+len(p.Rules) == 0 {
		return nil, nil
	}
	var problems []error
	setOf := func(specs []fault.Spec) *fault.Set {
		set := fault.NewSetWithClock(options.Seed, options.Clock)
		for _, spec := range specs {
			problems = append(problems, set.AddSpec(spec))
		}
		return set
	}
	rules := &firmwareRules{beforeLogin: setOf(p.Faults), afterLogin: setOf(p.Rules)}
	return rules, errors.Join(problems...)
}

func (r *firmwareRules) faults() *fault.Set {
	if r == nil {
		return nil
	}
	return r.beforeLogin
}

func (r *firmwareRules) rules() *fault.Set {
	if r == nil {
		return nil
	}
	return r.afterLogin
}

func (r *firmwareRules) restore() {
	if r != nil {
		r.beforeLogin.Rewind()
		r.afterLogin.Rewind()
	}
}

// ProfileFirings counts how often each fault and rule of a profile or a quirk has fired, by BMC and name.
func (f *Fleet) ProfileFirings() map[string]map[string]int {
	firings := map[string]map[string]int{}
	for _, b := range f.BMCs() {
		if b.firmware == nil {
			continue
		}
		firings[b.name] = map[string]int{}
		for _, report := range append(b.firmware.beforeLogin.Reports(), b.firmware.afterLogin.Reports()...) {
			firings[b.name][report.Rule.Name] += report.Fired
		}
	}
	return firings
}
