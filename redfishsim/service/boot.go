package service

import (
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (m *Model) networkOptions(system *resource) []string {
	references := slices.DeleteFunc(document.Items[string](system.body, "Boot", "BootOrder"), func(reference string) bool {
		return !networkBoot.MatchString(reference)
	})
	for _, option := range m.tree.Members(m.tree.Follow(system.body, "Boot", "BootOptions")) {
		if networkBoot.MatchString(document.Text(option, "Alias") + document.Text(option, "DisplayName")) {
			references = append(references, document.Text(option, "BootOptionReference"))
		}
	}
	return references
}

// bindBoot makes the boot settings live on a system, and on its settings object.
func (m *Model) bindBoot(system *resource, options []string) {
	targets := orElse(document.Items[string](system.body, "Boot", "BootSourceOverrideTarget@Redfish.AllowableValues"), m.profile.Boot.Targets)
	for _, body := range []document.Object{system.body, m.tree.Follow(system.body, "@Redfish.Settings", "SettingsObject")} {
		if r := m.partOf(system.system, body); r != nil {
			r.addView(showBoot)
			r.addEdit(func(c *call, e *edit) { offerBoot(c, e, targets, options) })
		}
	}
}

func showBoot(c *call, body document.Object) {
	boot := c.host().Boot
	set(body, boot.Override, "Boot", "BootSourceOverrideEnabled")
	set(body, boot.Target, "Boot", "BootSourceOverrideTarget")
	set(body, boot.Mode, "Boot", "BootSourceOverrideMode")
	set(body, append([]string{}, boot.Order...), "Boot", "BootOrder")
}

func offerBoot(c *call, e *edit, targets, options []string) {
	const enabled, target = "Boot/BootSourceOverrideEnabled", "Boot/BootSourceOverrideTarget"
	boot := c.host().Boot
	e.offer(fields{
		enabled:                       choiceField(&boot.Override, "Disabled", "Once", "Continuous"),
		target:                        choiceField(&boot.Target, targets...),
		"Boot/BootSourceOverrideMode": choiceField(&boot.Mode, "UEFI", "Legacy"),
		"Boot/BootOrder": listField(&boot.Order).then(func() *flaw {
			for i, reference := range boot.Order {
				if !slices.Contains(options, reference) {
					return notInList(options)
				}
				if slices.Contains(boot.Order[:i], reference) {
					return badFormat("it names a boot option twice")
				}
			}
			return nil
		}),
	}, func() {
		if c.model().profile.Boot.DefaultsToOnce && e.writes(target) && !e.writes(enabled) {
			boot.Override = machine.Once
		}
		c.host().SetBoot(boot)
	})
}

// bindSecureBoot returns whether Secure Boot starts out enabled.
func (m *Model) bindSecureBoot(system *resource) bool {
	r := m.partOf(system.system, m.tree.Follow(system.body, "SecureBoot"))
	if r == nil {
		return false
	}
	r.addView(func(c *call, body document.Object) {
		body["SecureBootEnable"], body["SecureBootCurrentBoot"] = c.host().SecureBoot, "Disabled"
		if c.host().SecureBootActive {
			body["SecureBootCurrentBoot"] = "Enabled"
		}
		if mode := c.state.Properties(r.uri)["SecureBootMode"]; mode != nil {
			body["SecureBootMode"] = mode
		}
	})
	r.addEdit(func(c *call, e *edit) {
		var enabled bool
		e.offer(fields{"SecureBootEnable": boolField(&enabled)}, func() { c.host().SetSecureBoot(enabled) })
	})
	const action = "SecureBoot.ResetKeys"
	m.bindAction(r, action, journal.Write, func(c *call) *Response {
		var kind string
		known := fields{"ResetKeysType": choiceField(&kind, "ResetAllKeysToDefault", "DeleteAllKeys", "DeletePK")}
		if problems := c.parameters(action, known, "ResetKeysType"); len(problems) > 0 {
			return c.refuse(problems...)
		}
		mode := "SetupMode" // Without a platform key.
		if kind == "ResetAllKeysToDefault" {
			mode = "UserMode"
		}
		c.state.SetProperties(r.uri, document.Object{"SecureBootMode": mode})
		return noContent()
	})
	return document.Get[bool](r.body, "SecureBootEnable")
}
