package redfishsim

import (
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

// firmwareRules are the rules that one BMC has from its profile and quirks. It
// is nil for a BMC that has none.
type firmwareRules struct {
	beforeLogin, afterLogin *fault.Set
}

func newFirmwareRules(p *profile.Profile, seed int64) (rules *firmwareRules, err error) {
	if len(p.Faults)+len(p.Rules) == 0 {
		return nil, nil
	}
	rules = &firmwareRules{}
	if rules.beforeLogin, err = fault.SetOf(seed, p.Faults); err != nil {
		return nil, err
	}
	rules.afterLogin, err = fault.SetOf(seed, p.Rules)
	return rules, err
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
