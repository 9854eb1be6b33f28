package service

import (
	"maps"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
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

	settings := m.partOf(system.system, m.biosSettings(body))
	switch {
	case settings != nil && settings != bios:
		m.bindPendingBIOS(settings, body, registry)
	case settings == nil && m.isCapture() && has(body, "@Redfish.Settings"):
		return registry // It says that it is written elsewhere, and the capture does not have that place.
	default:
		// Clients patch the BIOS itself, where nothing can show a value as pending.
		settings = bios
		for name, attribute := range registry.Attributes {
			attribute.Immediate = true
			registry.Attributes[name] = attribute
		}
	}
	applyTimes := orElse(document.Items[string](body, "@Redfish.Settings", "SupportedApplyTimes"), []string{"OnReset"})
	settings.addEdit(func(c *call, e *edit) { offerBIOS(c, e, applyTimes) })
	return registry
}

// biosSettings returns the settings object of a BIOS, or nil. AMI's firmware has one without linking to it.
func (m *Model) biosSettings(bios document.Object) document.Object {
	if settings := m.settingsOf(bios); settings != nil || !m.isCapture() || !has(bios, "@Redfish.Settings") {
		return settings
	}
	return m.tree.At(document.Child(document.URI(bios), capture.UnlinkedSettings))
}

func (m *Model) bindPendingBIOS(settings *resource, bios document.Object, registry *machine.Registry) {
	settings.op = journal.WriteBIOS
	settings.gains("Attributes")
	// A capture shows which kind it is, since few values are ever pending.
	fullCopy := 2*len(attributesOf(settings.body)) > len(attributesOf(bios))
	if settings.reply == nil {
		settings.addView(func(c *call, body document.Object) { showPendingBIOS(c, body, fullCopy) })
		return
	}
	registry.Staged = machine.Values{}
	for name, value := range attributesOf(settings.body) {
		attribute := registry.Attributes[name]
		if value = scalar(value); value != nil && attribute.Default != nil && value != attribute.Default {
			registry.Staged[name] = value
		}
	}
	settings.addView(func(c *call, body document.Object) { showCapturedPendingBIOS(c, body, fullCopy) })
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

// showCapturedPendingBIOS changes only what has changed since the capture.
func showCapturedPendingBIOS(c *call, body document.Object, fullCopy bool) {
	bios, shown := &c.host().BIOS, attributesOf(body)
	current := bios.Current()
	for name := range shown {
		attribute := bios.Registry.Attributes[name]
		_, wasStaged := bios.Registry.Staged[name]
		switch {
		case attribute.Type == machine.Password:
			shown[name] = nil
		case current[name] == attribute.Default && !wasStaged:
		case fullCopy:
			shown[name] = current[name]
		default:
			delete(shown, name)
		}
	}
	for name, value := range bios.Pending() {
		set(body, value, "Attributes", name)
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
