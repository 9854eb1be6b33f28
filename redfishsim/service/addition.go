package service

import (
	"maps"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// addition is something that a capture may lack, and that is added only on request.
type addition struct {
	name string
	// lacks and add are asked about each system, or about the service root.
	ofSystem bool
	lacks    func(m *Model, owner document.Object) bool
	add      func(m *Model, owner document.Object)
}

var additions = []addition{
	{
		name: "uuid", ofSystem: true,
		lacks: func(_ *Model, system document.Object) bool { return derivationOf("UUID", system["UUID"]) == nil },
		add:   func(_ *Model, system document.Object) { system["UUID"] = document.URI(system) },
	},
	{
		name: "boot", ofSystem: true, add: (*Model).addBoot,
		lacks: func(_ *Model, system document.Object) bool { return !has(system, "Boot", bootTarget) },
	},
	{
		name: "powerState", ofSystem: true,
		lacks: func(_ *Model, system document.Object) bool { return !has(system, "PowerState") },
		add:   func(_ *Model, system document.Object) { system["PowerState"] = nil },
	},
	{name: "settings", ofSystem: true, lacks: (*Model).lacksBIOSSettings, add: (*Model).addBIOSSettings},
	serviceAddition("events", capture.Events),
	serviceAddition("tasks", capture.Tasks),
}

// Additions returns the names of what can be added to a capture that lacks it.
func Additions() []string { return idsOf(additions, func(a addition) string { return a.name }) }

// Lacking returns the [Additions] that were not asked for, and that the model's capture lacks.
func (m *Model) Lacking() []string {
	if !m.isCapture() {
		return nil
	}
	return slices.Clone(m.captured.lacking)
}

func serviceAddition(name string, s capture.Service) addition {
	return addition{
		name: name,
		lacks: func(m *Model, root document.Object) bool {
			return m.tree.Follow(m.tree.Follow(root, s.Link), s.Collection) == nil
		},
		add: func(m *Model, _ document.Object) { m.tree.AddService(s, m.profile.Tree(1)) },
	}
}

// complete adds to a capture what it needs to be live, and what was asked for.
func (m *Model) complete(asked []string) {
	m.addServices()
	m.placeOutsideFiles()
	for _, key := range slices.Sorted(maps.Keys(m.tree.Bodies)) {
		if reply := m.tree.Reply(key); reply != nil && reply.Writable {
			m.reviveSettings(m.tree.At(document.URI(m.tree.Bodies[key])))
		}
	}
	systems := m.tree.Members(m.tree.Follow(m.root(), "Systems"))
	for _, system := range systems {
		m.reviveSettings(m.tree.Follow(system, "Bios"))
	}
	for _, a := range additions {
		owners := []document.Object{m.root()}
		if a.ofSystem {
			owners = systems
		}
		for _, owner := range owners {
			switch {
			case !a.lacks(m, owner):
			case slices.Contains(asked, a.name):
				a.add(m, owner)
			case !slices.Contains(m.captured.lacking, a.name):
				m.captured.lacking = append(m.captured.lacking, a.name)
			}
		}
	}
}

// uncaptured reports whether owner links to something that the capture has no reply for.
// The real BMC has it, as far as anyone knows.
func (m *Model) uncaptured(owner document.Object, path ...string) bool {
	uri := document.Target(owner, path...)
	return uri != "" && m.tree.Reply(uri) == nil
}

func (m *Model) reviveSettings(owner document.Object) {
	if m.uncaptured(owner, "@Redfish.Settings", "SettingsObject") {
		m.tree.AddSettingsObject(owner)
	}
}

// addServices adds what clients log in with, and what is linked but was not captured.
func (m *Model) addServices() {
	root, donor := m.root(), m.profile.Tree(1)
	m.tree.AddService(capture.Sessions, donor)
	m.tree.AddService(capture.Accounts, donor)
	if m.uncaptured(root, "Links", "Sessions") {
		sessions := m.tree.Follow(m.tree.Follow(root, capture.Sessions.Link), capture.Sessions.Collection)
		m.tree.AddLike(document.Target(root, "Links", "Sessions"), sessions)
	}
	for _, s := range []capture.Service{capture.Events, capture.Tasks} {
		if m.uncaptured(root, s.Link) || m.uncaptured(m.tree.Follow(root, s.Link), s.Collection) {
			m.tree.AddService(s, donor)
		}
	}
	// An update or a job has no other place to report.
	needsTasks := has(m.tree.Follow(root, "UpdateService"), "Actions", "#"+updateAction) || m.profile.BIOS.Jobs
	if needsTasks && !has(root, capture.Tasks.Link) {
		m.tree.AddService(capture.Tasks, donor)
	}
}

// placeOutsideFiles serves the registries and schemas that lie outside the service
// root where they are said to be, though a short capture keeps them inside.
func (m *Model) placeOutsideFiles() {
	if !m.tree.Capture.Short {
		return
	}
	for _, collection := range []string{"Registries", "JsonSchemas"} {
		for _, file := range m.tree.Members(m.tree.Follow(m.root(), collection)) {
			for _, location := range document.Items[document.Object](file, "Location") {
				if uri := document.Text(location, "Uri"); strings.HasPrefix(uri, "/") {
					m.tree.Alias(uri)
				}
			}
		}
	}
}

func (m *Model) addBoot(system document.Object) {
	for name, value := range (document.Object{
		bootEnabled: string(machine.Disabled), bootTarget: machine.NoTarget, bootMode: "UEFI", bootOrder: []any{},
	}) {
		if !has(system, "Boot", name) {
			set(system, value, "Boot", name)
		}
	}
}

func (m *Model) lacksBIOSSettings(system document.Object) bool {
	bios := m.tree.Follow(system, "Bios")
	return len(attributesOf(bios)) > 0 && m.settingsOf(bios) == nil
}

func (m *Model) addBIOSSettings(system document.Object) {
	bios := m.tree.Follow(system, "Bios")
	if document.Target(bios, "@Redfish.Settings", "SettingsObject") == "" {
		uri := document.Child(document.URI(bios), "Settings")
		if unlinked := m.biosSettings(bios); unlinked != nil {
			uri = document.URI(unlinked)
		}
		set(bios, document.Link(uri), "@Redfish.Settings", "SettingsObject")
	}
	m.tree.AddSettingsObject(bios)
}
