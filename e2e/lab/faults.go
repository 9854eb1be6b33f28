package lab

import (
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/apiproxy"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

func (l *Lab) addFault(f *scenario.Fault) error {
	rule := fault.Rule{Name: f.Name, Effect: l.expandEffect(f.Effect), Skip: f.Skip, Times: f.Times, For: f.For, Yields: f.Yields}
	if f.API != nil {
		return l.proxy.Add(apiproxy.Fault{Rule: rule, Calls: f.API.Calls(l.Aliases), Expire: f.Expire})
	}
	rule.Request = f.Request.Journal(l.Aliases)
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
	if l.proxy.Has(name) {
		return l.proxy.Clear(name)
	}
	return l.site.Fleet().ClearFault(name)
}
