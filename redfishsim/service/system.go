package service

import (
	"regexp"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// boundSystem is what a model knows of one host.
type boundSystem struct {
	uri, uuidLabel, macLabel string
	config                   machine.SystemConfig
}

func (m *Model) bindSystems() {
	for _, body := range m.tree.Members(m.tree.Follow(m.root(), "Systems")) {
		if m.at(body).system < 0 { // A capture may list one system twice.
			m.bindSystem(m.at(body), len(m.systems))
		}
	}
}

func (m *Model) bindSystem(r *resource, index int) {
	for _, part := range m.below(r.uri) {
		part.claim(index)
	}
	uuid := document.Text(r.body, "UUID")
	if uuid == "" || slices.ContainsFunc(m.systems, func(other boundSystem) bool { return other.uuidLabel == uuid }) {
		uuid = r.uri
		r.body["UUID"] = uuid
	}
	system := boundSystem{uri: r.uri, uuidLabel: uuid, macLabel: m.firstMAC(r)}
	system.config = machine.SystemConfig{
		Boot: machine.Boot{
			Override: machine.Disabled, Target: machine.NoTarget,
			Mode:  textOr(r.body, "UEFI", "Boot", "BootSourceOverrideMode"),
			Order: document.Items[string](r.body, "Boot", "BootOrder"),
		},
		NetworkOptions:    m.networkOptions(r),
		OverrideNeedsUEFI: m.profile.Boot.NeedsUEFI,
		BIOSVersion:       document.Text(r.body, "BiosVersion"),
		BIOSNeedsJob:      m.profile.BIOS.Jobs,
		Registry:          m.bindBIOS(r),
		SecureBoot:        m.bindSecureBoot(r),
	}
	m.systems = append(m.systems, system)

	r.polled = true
	r.addView(showSystem)
	m.bindBoot(r, system.config.Boot.Order)
	m.bindReset(r)
	m.bindMedia(r, index)
}

// partOf returns the resource that serves body as a part of one system. It
// returns nil for a dead link, and for one that leads into another system.
func (m *Model) partOf(system int, body document.Object) *resource {
	if body == nil || !m.at(body).claim(system) {
		return nil
	}
	return m.at(body)
}

// claim gives r to a system, unless another has it.
func (r *resource) claim(system int) bool {
	if r.system < 0 {
		r.system, r.writer = system, configureComponents
	}
	return r.system == system
}

// firstMAC returns the label of the address of owner's first interface.
func (m *Model) firstMAC(owner *resource) string {
	for _, nic := range m.tree.Members(m.tree.Follow(owner.body, "EthernetInterfaces")) {
		if label := document.Text(nic, "MACAddress"); label != "" {
			return label
		}
	}
	return owner.uri
}

var networkBoot = regexp.MustCompile(`(?i)pxe|http|network`)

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

func showSystem(c *call, body document.Object) {
	host := c.host()
	body["PowerState"], body["BiosVersion"] = host.Power, host.BIOS.Version
	progress := "OSRunning"
	switch host.Stage {
	case machine.Stopped:
		progress = "None"
	case machine.POST:
		progress = "PrimaryProcessorInitializationStarted"
	case machine.Setup:
		progress = "SetupEntered"
	case machine.Disk, machine.Network, machine.Removable:
	}
	refresh(body, progress, "BootProgress", "LastState")
}

func (m *Model) bindReset(system *resource) {
	const action = "ComputerSystem.Reset"
	understood := toStrings(machine.ResetTypes())
	allowed := m.allowedValues(system, action, "ResetType", understood)
	m.bindAction(system, action, journal.Power, func(c *call) *Response {
		var kind machine.ResetType
		if problems := c.parameters(action, fields{"ResetType": choiceField(&kind, allowed...)}, "ResetType"); len(problems) > 0 {
			return c.refuse(problems...)
		}
		if err := c.host().Reset(kind); err != nil {
			return c.refuse(notInList(understood).inParameter(string(kind), "ResetType", action))
		}
		return noContent()
	})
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

// bindChassis makes each chassis show power while any host has it.
func (m *Model) bindChassis() {
	anyOn := func(c *call) bool {
		return slices.ContainsFunc(c.state.Systems, func(host *machine.System) bool { return host.Power != machine.Off })
	}
	for _, body := range m.tree.Members(m.tree.Follow(m.root(), "Chassis")) {
		m.at(body).writer = configureComponents
		m.at(body).addView(func(c *call, body document.Object) {
			refresh(body, machine.Off, "PowerState")
			if anyOn(c) {
				refresh(body, machine.On, "PowerState")
			}
		})
		if power := m.tree.Follow(body, "Power"); power != nil {
			m.at(power).addView(func(c *call, body document.Object) {
				const standbyWatts = 15
				for _, control := range document.Items[document.Object](body, "PowerControl") {
					if !anyOn(c) {
						refresh(control, standbyWatts, "PowerConsumedWatts")
					}
				}
			})
		}
	}
}
