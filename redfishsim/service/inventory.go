package service

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

// bindInventory makes the entries for the BMC and each BIOS live, and lets updates name them as targets.
func (m *Model) bindInventory(inventory *resource) {
	entries := map[int][]*resource{}
	for _, body := range m.tree.Members(inventory.body) {
		related := document.Items[document.Object](body, "RelatedItem")
		if len(related) == 0 {
			continue
		}
		if target, known := m.updateTargets[document.Key(document.URI(related[0]))]; known {
			m.updateTargets[document.Key(document.URI(body))] = target
			entries[target] = append(entries[target], m.at(body))
		}
	}
	transient := map[string]int{}
	for target, candidates := range entries {
		id := path.Base(m.bindVersions(target, candidates)[0].uri) + m.profile.Update.StagedSuffix
		if target == managerTarget || target == 0 {
			id = cmp.Or(m.component(target).StagedID, id)
		}
		if slot := m.tree.At(document.Child(inventory.uri, id)); slot != nil {
			bindStagingSlot(m.at(slot), target)
		} else {
			transient[id] = target
		}
	}
	m.bindStagedFirmware(inventory, transient)
}

func (m *Model) component(target int) profile.Component {
	if target == managerTarget {
		return m.profile.Update.BMC
	}
	return m.profile.Update.BIOS
}

// bindVersions makes a target's entries follow its version once that is no longer the model's, and
// returns them. If some entry has the model's version, the others are backups and stay as they are.
func (m *Model) bindVersions(target int, entries []*resource) []*resource {
	initial := m.manager.firmwareVersion
	if target != managerTarget {
		initial = m.systems[target].config.BIOSVersion
	}
	isBackup := func(entry *resource) bool { return document.Text(entry.body, "Version") != initial }
	if running := slices.DeleteFunc(slices.Clone(entries), isBackup); len(running) > 0 {
		entries = running
	}
	for _, entry := range entries {
		entry.addView(func(c *call, body document.Object) {
			if version := installedVersion(c, target); version != initial {
				body["Version"] = version
			}
		})
	}
	return entries
}

func installedVersion(c *call, target int) string {
	if target == managerTarget {
		return c.state.Manager.FirmwareVersion
	}
	return c.state.Systems[target].BIOS.Version
}

func stagedVersion(c *call, target int) string {
	return c.state.Tasks.StagedVersion(c.targetHost(target))
}

// bindStagingSlot shows a staged image in an entry that is always there.
func bindStagingSlot(slot *resource, target int) {
	slot.addView(func(c *call, body document.Object) {
		if version := stagedVersion(c, target); version != "" {
			body["Version"] = version
			refresh(body, "Enabled", "Status", "State")
		}
	})
}

// bindStagedFirmware adds entries that are there only while their target has a staged image.
func (m *Model) bindStagedFirmware(inventory *resource, targetByID map[string]int) {
	all := slices.Sorted(maps.Keys(targetByID))
	ids := func(c *call) []string {
		return slices.DeleteFunc(slices.Clone(all), func(id string) bool { return stagedVersion(c, targetByID[id]) == "" })
	}
	inventory.addView(func(c *call, body document.Object) {
		for _, id := range ids(c) {
			link := document.Link(document.Child(inventory.uri, id))
			body["Members"] = append(document.Get[[]any](body, "Members"), link)
		}
	})
	staged := m.bindMembers(inventory.uri, ids)
	staged.body = document.Object{
		"@odata.type": "#SoftwareInventory.v1_12_0.SoftwareInventory", "Staged": true,
		"Status": document.Object{"State": "StandbyOffline", "Health": "OK"},
	}
	staged.addView(func(c *call, body document.Object) {
		target, related := targetByID[c.id], m.manager.uri
		if target != managerTarget {
			related = m.systems[target].biosURI
		}
		body["Name"], body["Version"] = m.component(target).StagedName, stagedVersion(c, target)
		body["RelatedItem"] = []any{document.Link(related)}
	})
}
