package service

import (
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// boundManager is what a model knows of the BMC itself.
type boundManager struct {
	uri, macLabel, firmwareVersion string
	// registries describes the attributes of the managers' resources, by their URIs.
	registries map[string]*machine.Registry
}

// bindManagers makes one manager stand for the BMC: the one in charge of the
// first system, or else the first.
func (m *Model) bindManagers() {
	m.manager.registries = map[string]*machine.Registry{}
	managers := m.tree.Members(m.tree.Follow(m.root(), "Managers"))
	for _, body := range managers {
		for _, part := range m.below(document.URI(body)) {
			if part.op == journal.Write {
				part.op = journal.WriteManager
			}
			m.bindManagerAttributes(part)
		}
	}
	var system document.Object
	if len(m.systems) > 0 {
		system = m.tree.At(m.systems[0].uri)
	}
	for _, link := range document.Items[document.Object](system, "Links", "ManagedBy") {
		if body := m.tree.Follow(link); body != nil {
			managers = []document.Object{body}
			break
		}
	}
	if len(managers) > 0 {
		m.bindManager(m.at(managers[0]))
	}
}

func (m *Model) bindManager(r *resource) {
	m.manager.uri, m.manager.macLabel = r.uri, m.firstMAC(r)
	m.manager.firmwareVersion = document.Text(r.body, "FirmwareVersion")
	r.addView(func(c *call, body document.Object) {
		manager := &c.state.Manager
		if manager.FirmwareVersion != m.manager.firmwareVersion {
			body["FirmwareVersion"] = manager.FirmwareVersion
		}
		if c.state.ReachedWithin(machine.ManagerReset, m.profile.Update.VersionBlankFor) {
			body["FirmwareVersion"] = ""
		}
		if !manager.LastReset.IsZero() {
			body["LastResetTime"] = timestamp(manager.LastReset)
		}
	})

	const action = "Manager.Reset"
	allowed := m.allowedValues(r, action, "ResetType", toStrings(m.profile.Manager.ResetTypes))
	m.bindAction(r, action, journal.ResetManager, func(c *call) *Response {
		var kind string
		if problems := c.parameters(action, fields{"ResetType": choiceField(&kind, allowed...)}); len(problems) > 0 {
			return c.refuse(problems...)
		}
		c.state.Manager.Reset()
		return noContent()
	})
	if len(m.systems) > 0 {
		m.bindMedia(r, 0)
	}
}

// bindManagerAttributes makes a resource's attributes live, if it has any. They
// take effect at once, also when they are written to its settings object.
func (m *Model) bindManagerAttributes(r *resource) {
	if !has(r.body, "AttributeRegistry") {
		return
	}
	registry := m.readRegistry(r.body)
	if registry == nil {
		return
	}
	m.manager.registries[r.uri] = registry
	r.addView(func(c *call, body document.Object) { showAttributes(body, c.state.Manager.Settings(registry)) })
	offer := func(c *call, e *edit) {
		values := machine.Values{}
		e.offer(attributeFields(c, registry, values), func() { c.state.Manager.Settings(registry).Set(values) })
	}
	r.addEdit(offer)
	if settings := m.tree.Follow(r.body, "@Redfish.Settings", "SettingsObject"); len(attributesOf(settings)) == 0 && settings != nil {
		m.at(settings).addEdit(offer)
	}
}
