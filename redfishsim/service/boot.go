package service

import (
	"maps"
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

// The boot settings that a host acts on.
const (
	bootEnabled = "BootSourceOverrideEnabled"
	bootTarget  = "BootSourceOverrideTarget"
	bootMode    = "BootSourceOverrideMode"
	bootOrder   = "BootOrder"
)

const allowableValues = "@Redfish.AllowableValues"

// bootOf returns the Boot of a system, over that of its settings object.
func (m *Model) bootOf(system *resource) document.Object {
	boot := document.Object{}
	maps.Copy(boot, document.Get[document.Object](m.settingsOf(system.body), "Boot"))
	maps.Copy(boot, document.Get[document.Object](system.body, "Boot"))
	return boot
}

func (m *Model) settingsOf(owner document.Object) document.Object {
	return m.tree.Follow(owner, "@Redfish.Settings", "SettingsObject")
}

func (m *Model) initialBoot(system *resource) machine.Boot {
	shown := m.bootOf(system)
	boot := machine.Boot{
		Override: machine.Disabled, Target: machine.NoTarget,
		Mode: textOr(shown, "UEFI", bootMode), Order: document.Items[string](shown, bootOrder),
	}
	if m.isCapture() {
		boot.Target = textOr(shown, boot.Target, bootTarget)
		override := machine.Override(document.Text(shown, bootEnabled))
		if override == machine.Once || override == machine.Continuous {
			boot.Override = override
		}
	}
	return boot
}

// hasBootSetting reports whether a Boot shows a setting, or says what it may be.
func hasBootSetting(boot document.Object, name string) bool {
	// Some BMCs leave out the duration while no override is set.
	return has(boot, name) || has(boot, name+allowableValues) || name == bootEnabled && hasBootSetting(boot, bootTarget)
}

// bindBoot makes the boot settings live on a system, and on its settings object.
// A capture has only those that it shows.
func (m *Model) bindBoot(system *resource, initial machine.Boot) {
	shown := m.bootOf(system)
	if len(shown) == 0 {
		return
	}
	targets := orElse(document.Items[string](shown, bootTarget+allowableValues), m.profile.Boot.Targets)
	lacking := slices.DeleteFunc([]string{bootEnabled, bootTarget, bootMode, bootOrder}, func(name string) bool {
		return !m.isCapture() || hasBootSetting(shown, name)
	})
	for _, body := range []document.Object{system.body, m.settingsOf(system.body)} {
		if r := m.partOf(system.system, body); r != nil {
			r.gains("Boot")
			r.addView(func(c *call, body document.Object) { showBoot(c, body, initial) })
			r.addEdit(func(c *call, e *edit) { offerBoot(c, e, targets, initial.Order, lacking) })
		}
	}
}

func showBoot(c *call, body document.Object, initial machine.Boot) {
	boot, captured := c.host().Boot, document.Get[document.Object](c.resource.body, "Boot")
	show := func(name string, value any, changed bool) {
		if c.resource.reply == nil || changed && hasBootSetting(captured, name) {
			set(body, value, "Boot", name)
		}
	}
	show(bootEnabled, boot.Override, boot.Override != initial.Override)
	show(bootTarget, boot.Target, boot.Target != initial.Target)
	show(bootMode, boot.Mode, boot.Mode != initial.Mode)
	show(bootOrder, append([]string{}, boot.Order...), !slices.Equal(boot.Order, initial.Order))
}

func offerBoot(c *call, e *edit, targets, options, lacking []string) {
	const enabled, target = "Boot/" + bootEnabled, "Boot/" + bootTarget
	boot := c.host().Boot
	writable := fields{
		enabled:            choiceField(&boot.Override, "Disabled", "Once", "Continuous"),
		target:             choiceField(&boot.Target, targets...),
		"Boot/" + bootMode: choiceField(&boot.Mode, "UEFI", "Legacy"),
		"Boot/" + bootOrder: listField(&boot.Order).then(func() *flaw {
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
	}
	for _, name := range lacking {
		delete(writable, "Boot/"+name)
	}
	e.offer(writable, func() {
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
	initial := document.Get[bool](r.body, "SecureBootEnable")
	word := map[bool]string{true: "Enabled", false: "Disabled"}
	r.gains("SecureBootEnable")
	r.addView(func(c *call, body document.Object) {
		showChanged(c, body, c.host().SecureBoot, initial, "SecureBootEnable")
		showChanged(c, body, word[c.host().SecureBootActive], word[initial], "SecureBootCurrentBoot")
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
	return initial
}
