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
	hidesUUID                bool
	// biosURI is the system's own if it has no Bios resource. It is set only if the BMC takes updates.
	biosURI string
	config  machine.SystemConfig
}

func (m *Model) bindSystems() {
	for _, body := range m.tree.Members(m.tree.Follow(m.root(), "Systems")) {
		if m.at(body).system < 0 { // A capture may list one system twice.
			m.bindSystem(m.at(body), len(m.systems))
		}
	}
	// A version that an entry or an update sets must show somewhere.
	if !slices.ContainsFunc(m.systems, func(s boundSystem) bool { return has(m.tree.At(s.uri), "BiosVersion") }) {
		for _, system := range m.systems {
			m.resources[document.Key(system.uri)].gains("BiosVersion")
		}
	}
}

func (m *Model) bindSystem(r *resource, index int) {
	for _, part := range m.below(r.uri) {
		part.claim(index)
	}
	uuid := document.Text(r.body, "UUID")
	repeats := func(other boundSystem) bool { return other.uuidLabel == uuid }
	if derivationOf("UUID", uuid) == nil {
		uuid = r.uri // The host has one all the same, which Redfish does not show.
	} else if !m.isCapture() && slices.ContainsFunc(m.systems, repeats) {
		uuid, r.body["UUID"] = r.uri, r.uri
	}
	system := boundSystem{uri: r.uri, uuidLabel: uuid, macLabel: m.firstMAC(r), hidesUUID: document.Text(r.body, "UUID") == ""}
	system.config = machine.SystemConfig{
		Boot:              m.initialBoot(r),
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
	m.bindBoot(r, system.config.Boot)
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

func showSystem(c *call, body document.Object) {
	host := c.host()
	body["PowerState"] = host.Power
	showChanged(c, body, host.BIOS.Version, c.model().systems[c.System].config.BIOSVersion, "BiosVersion")
	settled := host.Stage == machine.Stopped || host.Stage == machine.Disk
	if c.resource.reply != nil && settled && document.Text(c.resource.body, "PowerState") == string(host.Power) {
		return // The host is as it was captured.
	}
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

// crayOff is the shutdown that Cray's blades offer beside ForceOff.
const crayOff machine.ResetType = "Off"

func (m *Model) bindReset(system *resource) {
	const action = "ComputerSystem.Reset"
	understood := toStrings(machine.ResetTypes())
	allowed := m.allowedValues(system, action, "ResetType", understood)
	m.bindAction(system, action, journal.Power, func(c *call) *Response {
		var kind machine.ResetType
		if problems := c.parameters(action, fields{"ResetType": choiceField(&kind, allowed...)}, "ResetType"); len(problems) > 0 {
			return c.refuse(problems...)
		}
		if kind == crayOff {
			kind = machine.GracefulShutdown
		}
		if err := c.host().Reset(kind); err != nil {
			return c.refuse(notInList(understood).inParameter(string(kind), "ResetType", action))
		}
		return noContent()
	})
}
