package service

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const bootSequence = "UefiBootSeq"

// bootSources is Dell's own form of the boot order: every device, with its place and whether it is enabled.
type bootSources struct {
	// devices have the reference of a boot option as their Id.
	devices []document.Object
}

// bindBootSources leaves as they are the devices of a capture, whose ids say nothing of its boot options.
func (m *Model) bindBootSources(system *resource) {
	current := m.tree.At(document.Child(system.uri, "BootSources"))
	settings := m.partOf(system.system, m.tree.Follow(current, "@Redfish.Settings", "SettingsObject"))
	b := bootSources{devices: document.Items[document.Object](current, "Attributes", bootSequence)}
	options := document.Items[string](system.body, "Boot", "BootOrder")
	if settings == nil || len(options) == 0 || !slices.Equal(b.ids(), options) || m.partOf(system.system, current) == nil {
		return
	}
	m.at(current).addView(func(c *call, body document.Object) { b.show(body, c.host().Boot.Order) })
	settings.op = journal.SetBoot
	settings.addView(func(c *call, body document.Object) {
		if order := c.host().StagedBootOrder(); order != nil {
			b.show(body, order)
		}
	})
	settings.addEdit(func(c *call, e *edit) {
		var order []string
		writable := fields{"Attributes/" + bootSequence: b.field(&order), applyTimeKey: applyTimeField([]string{"OnReset"})}
		e.offer(writable, func() {
			if order != nil {
				c.host().StageBootOrder(order)
			}
			if m.profile.BIOS.Jobs && e.writes(applyTimeKey) {
				e.location = m.taskURI(c.host().BIOS.Schedule())
			}
		})
	})
}

func (b bootSources) ids() []string {
	return idsOf(b.devices, func(device document.Object) string { return document.Text(device, "Id") })
}

// show lists the devices in the boot order, and then the others as disabled.
func (b bootSources) show(body document.Object, order []string) {
	ids := b.ids()
	disabled := slices.DeleteFunc(b.ids(), func(id string) bool { return slices.Contains(order, id) })
	var devices []any
	for index, id := range slices.Concat(order, disabled) {
		device := maps.Clone(b.devices[slices.Index(ids, id)])
		device["Index"], device["Enabled"] = index, index < len(order)
		devices = append(devices, device)
	}
	set(body, devices, "Attributes", bootSequence)
}

// field reads a whole sequence, in which devices with the same Index keep their order.
func (b bootSources) field(order *[]string) field {
	return func(value any) *flaw {
		items, _ := value.([]any)
		var ids []string
		places := map[string]int64{}
		*order = []string{}
		for _, item := range items {
			device, _ := item.(document.Object)
			id := document.Text(device, "Id")
			place, hasPlace := document.Integer(device["Index"])
			enabled, hasEnabled := device["Enabled"].(bool)
			if !hasPlace || !hasEnabled {
				return wrongType("an array of objects with an Id, an Index and Enabled")
			}
			if ids, places[id] = append(ids, id), place; enabled {
				*order = append(*order, id)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(b.ids()))) {
			return badFormat("it must list every boot device once")
		}
		slices.SortStableFunc(*order, func(x, y string) int { return cmp.Compare(places[x], places[y]) })
		return nil
	}
}
