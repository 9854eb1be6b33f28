package service

import (
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (m *Model) bindDefaultBootOrder(system *resource) {
	const action = "ComputerSystem.SetDefaultBootOrder"
	m.bindAction(system, action, journal.SetBoot, func(c *call) *Response {
		if problems := c.parameters(action, fields{}); len(problems) > 0 {
			return c.refuse(problems...)
		}
		c.host().SetDefaultBootOrder()
		return noContent()
	})
}

func (m *Model) bindResetToDefaults(manager *resource) {
	const action, all, keepNetwork = "Manager.ResetToDefaults", "ResetAll", "PreserveNetwork"
	understood := []string{all, keepNetwork, "PreserveNetworkAndUsers"}
	allowed := slices.DeleteFunc(m.allowedValues(manager, action, "ResetType", understood), func(kind string) bool {
		return !slices.Contains(understood, kind)
	})
	m.bindAction(manager, action, journal.ResetManager, func(c *call) *Response {
		var kind string
		known := fields{"ResetType": choiceField(&kind, allowed...)}
		if problems := c.parameters(action, known, "ResetType"); len(problems) > 0 {
			return c.refuse(problems...)
		}
		defaults := machine.Defaults{Accounts: kind == all || kind == keepNetwork}
		for _, part := range m.below(manager.uri) {
			if kind == all || document.Type(part.body) != "EthernetInterface" {
				defaults.Resources = append(defaults.Resources, part.uri)
			}
		}
		c.state.Manager.ResetToDefaults(defaults)
		return noContent()
	})
}
