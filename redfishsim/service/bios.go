package service

import (
	"maps"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const applyTimeKey = "@Redfish.SettingsApplyTime"

// bindBIOS makes a system's BIOS live, and returns its attributes.
func (m *Model) bindBIOS(system *resource) *machine.Registry {
	bios := m.partOf(system.system, m.tree.Follow(system.body, "Bios"))
	if bios == nil {
		return nil
	}
	body, registry := bios.body, m.readRegistry(bios.body)
	for _, part := range m.below(bios.uri) {
		part.op = journal.WriteBIOS
	}
	m.bindAction(bios, "Bios.ResetBios", journal.WriteBIOS, func(c *call) *Response {
		c.host().BIOS.StageDefaults()
		return noContent()
	})
	if registry == nil {
		return nil
	}
	bios.addView(showBIOS)

	// Without a settings object, clients patch the BIOS itself.
	settings := bios
	if pending := m.partOf(system.system, m.tree.Follow(body, "@Redfish.Settings", "SettingsObject")); pending != nil && pending != bios {
		settings, pending.op = pending, journal.WriteBIOS
		// A capture shows which kind it is, since few values are ever pending.
		fullCopy := 2*len(attributesOf(pending.body)) > len(attributesOf(body))
		settings.addView(func(c *call, body document.Object) { showPendingBIOS(c, body, fullCopy) })
	}
	applyTimes := orElse(document.Items[string](body, "@Redfish.Settings", "SupportedApplyTimes"), []string{"OnReset"})
	settings.addEdit(func(c *call, e *edit) { offerBIOS(c, e, applyTimes) })
	return registry
}

func attributesOf(body document.Object) document.Object {
	return document.Get[document.Object](body, "Attributes")
}

func showBIOS(c *call, body document.Object) {
	bios := &c.host().BIOS
	showAttributes(body, &bios.Settings)
	if has(body, "@Redfish.Settings") && !bios.AppliedAt.IsZero() {
		set(body, timestamp(bios.AppliedAt), "@Redfish.Settings", "Time")
		set(body, c.model().extendedInfo(success()), "@Redfish.Settings", "Messages")
	}
}

func showPendingBIOS(c *call, body document.Object, fullCopy bool) {
	bios := &c.host().BIOS
	if fullCopy {
		showAttributes(body, &bios.Settings)
		maps.Copy(attributesOf(body), bios.Pending())
	} else {
		body["Attributes"] = bios.Pending()
	}
}

func offerBIOS(c *call, e *edit, applyTimes []string) {
	bios := &c.host().BIOS
	values := machine.Values{}
	writable := attributeFields(c, bios.Registry, values)
	writable[applyTimeKey] = applyTimeField(applyTimes)
	e.offer(writable, func() {
		bios.Stage(values)
		if c.model().profile.BIOS.Jobs && e.writes(applyTimeKey) {
			e.location = c.model().taskURI(bios.Schedule())
		}
	})
}

func applyTimeField(choices []string) field {
	return func(value any) *flaw {
		var applyTime string
		annotation, _ := value.(document.Object)
		return choiceField(&applyTime, choices...)(annotation["ApplyTime"])
	}
}
