package lab

import (
	"time"

	"github.com/bmclab-dev/bmclab/e2e/lab/internal/apiproxy"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

func (l *Lab) addFault(f *scenario.Fault) error {
	rule, err := f.Rule(l.Aliases)
	if err != nil {
		return err
	}
	rule.Effect = l.expandEffect(rule.Effect)
	if api := f.Extra.API; api != nil {
		calls := api.Calls(l.Aliases)
		l.faults.begin(rule.Name, describeAPIFault(rule, calls, f.Extra.Expire), nil, time.Now())
		return l.proxy.Add(apiproxy.Fault{Rule: rule, Calls: calls, Expire: f.Extra.Expire})
	}
	l.faults.begin(rule.Name, describeBMCFault(rule), rule.Request.BMCs, time.Now())
	return l.site.Fleet().AddFault(rule)
}

// expandEffect fills in the placeholders of a reply, which may so point at another BMC.
func (l *Lab) expandEffect(effect fault.Effect) fault.Effect {
	headers := map[string]string{}
	for name, value := range effect.Headers {
		headers[name] = scenario.ExpandText(value, l.BMCs)
	}
	effect.Headers, effect.Merge, effect.Body = headers, scenario.Expand(effect.Merge, l.BMCs), scenario.ExpandText(effect.Body, l.BMCs)
	return effect
}

func (l *Lab) clearFault(name string) error {
	defer func() { l.faults.end(name, time.Now()) }()
	if l.proxy.Has(name) {
		return l.proxy.Clear(name)
	}
	return l.site.Fleet().ClearFault(name)
}
