package service

import (
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// bindBIOSPassword lets a client that knows a BIOS password change it. Like any attribute, it applies at a boot.
func (m *Model) bindBIOSPassword(system *resource, registry *machine.Registry) {
	bios := m.partOf(system.system, m.tree.Follow(system.body, "Bios"))
	if bios == nil || registry == nil {
		return
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(registry.Attributes)), func(name string) bool {
		return registry.Attributes[name].Type != machine.Password
	})
	const action = "Bios.ChangePassword"
	m.bindAction(bios, action, journal.WriteBIOS, func(c *call) *Response {
		var name, old, wanted string
		known := fields{
			"PasswordName": choiceField(&name, names...), "OldPassword": textField(&old), "NewPassword": textField(&wanted),
		}
		if problems := c.parameters(action, known, "PasswordName", "OldPassword", "NewPassword"); len(problems) > 0 {
			return c.refuse(problems...)
		}
		settings := &c.host().BIOS
		if !settings.HasPassword(name, old) {
			return c.refuse(parameterWrong(action, "OldPassword").because("it is not the current password"))
		}
		accepted, refused := settings.Check(machine.Values{name: wanted})
		if err := refused[name]; err != nil {
			return c.refuse(badFormat(err.Error()).inParameter(redacted, "NewPassword", action))
		}
		settings.Stage(accepted)
		return noContent()
	})
}
