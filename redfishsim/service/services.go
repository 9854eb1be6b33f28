package service

import (
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// bindServices gives state to what lies beyond systems, managers, accounts and sessions.
func (m *Model) bindServices() {
	m.bindEvents()
	m.bindEventStream()
	m.bindTasks()
	m.bindUpdate()
	m.bindLogs()
	m.bindCertificates()
	m.bindLicenses()
	for _, storage := range m.ofType("Storage") {
		m.bindVolumes(storage)
	}
	for _, system := range m.systems {
		r := m.resources[document.Key(system.uri)]
		m.bindDefaultBootOrder(r)
		m.bindBootSources(r)
		m.bindBIOSPassword(r, system.config.Registry)
	}
	if manager := m.resources[document.Key(m.manager.uri)]; manager != nil {
		m.bindClock(manager)
		m.bindManagerNetwork(manager)
		m.bindResetToDefaults(manager)
		m.bindExport(manager)
	}
}

// ofType returns the resources of one schema, in the order of their URIs.
func (m *Model) ofType(schema string) []*resource {
	var found []*resource
	for _, key := range slices.Sorted(maps.Keys(m.resources)) {
		if r := m.resources[key]; document.Type(r.body) == schema {
			m.tree.At(key) // A capture decodes a resource only when it is reached.
			found = append(found, r)
		}
	}
	return found
}

// linked returns the resource that the reference at path leads to, if it is of that schema.
func (m *Model) linked(schema string, owner document.Object, path ...string) *resource {
	if body := m.tree.Follow(owner, path...); document.Type(body) == schema {
		return m.at(body)
	}
	return nil
}
