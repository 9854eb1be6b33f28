package service

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

const updateAction = "UpdateService.SimpleUpdate"

// updater installs firmware. It never fetches an image: the version is read
// from the file's name.
type updater struct {
	// targets maps the keys of what can be updated to a system's index, or to
	// managerTarget.
	targets   map[string]int
	protocols []string
}

const managerTarget = -1

func (m *Model) bindUpdate() {
	service := m.tree.Follow(m.root(), "UpdateService")
	if service == nil || m.tasks.tasks == nil {
		return
	}
	r := m.at(service)
	r.writer = configureComponents
	u := &updater{
		targets:   map[string]int{document.Key(m.manager.uri): managerTarget},
		protocols: m.allowedValues(r, updateAction, "TransferProtocol", []string{"HTTP", "HTTPS"}),
	}
	for index, system := range m.systems {
		u.targets[document.Key(system.uri)] = index
		if bios := document.Target(m.tree.At(system.uri), "Bios"); bios != "" {
			u.targets[document.Key(bios)] = index
		}
	}
	if inventory := m.tree.Follow(service, "FirmwareInventory"); inventory != nil {
		m.bindInventory(m.at(inventory), u.targets)
	}
	m.bindAction(r, updateAction, journal.Update, u.start)
	m.bindUpload(r, u)
}

// bindInventory makes the entries for the BMC and each BIOS live, and adds them
// to targets. A staged BIOS shows as a further entry.
func (m *Model) bindInventory(inventory *resource, targets map[string]int) {
	entries := map[int][]*resource{}
	for _, body := range m.tree.Members(inventory.body) {
		related := document.Items[document.Object](body, "RelatedItem")
		if len(related) == 0 {
			continue
		}
		if target, known := targets[document.Key(document.URI(related[0]))]; known {
			targets[document.Key(document.URI(body))] = target
			entries[target] = append(entries[target], m.at(body))
		}
	}
	stagedIDs := map[int]string{}
	for target, candidates := range entries {
		live := m.bindVersions(target, candidates)
		if target != managerTarget {
			stagedIDs[target] = path.Base(live[0].uri) + m.profile.Update.StagedSuffix
		}
	}
	m.bindStagedFirmware(inventory, stagedIDs)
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

func (m *Model) bindStagedFirmware(inventory *resource, idBySystem map[int]string) {
	ids := func(c *call) []string {
		var ids []string
		for _, host := range c.state.Systems {
			if host.BIOS.StagedVersion != "" && idBySystem[host.Index] != "" {
				ids = append(ids, idBySystem[host.Index])
			}
		}
		return ids
	}
	inventory.addView(func(c *call, body document.Object) {
		for _, id := range ids(c) {
			body["Members"] = append(document.Get[[]any](body, "Members"), document.Link(document.Child(inventory.uri, id)))
		}
	})
	staged := m.bindMembers(inventory.uri, ids)
	staged.body = document.Object{
		"@odata.type": "#SoftwareInventory.v1_10_0.SoftwareInventory", "Name": "Staged BIOS",
		"Status": document.Object{"State": "StandbyOffline", "Health": "OK"},
	}
	staged.addView(func(c *call, body document.Object) {
		index := slices.IndexFunc(c.state.Systems, func(host *machine.System) bool { return idBySystem[host.Index] == c.id })
		body["Version"] = c.state.Systems[index].BIOS.StagedVersion
	})
}

func (u *updater) start(c *call) *Response {
	var image, protocol string
	var targets []string
	problems := c.parameters(updateAction, fields{
		"ImageURI":         imageField(&image),
		"TransferProtocol": choiceField(&protocol, u.protocols...),
		"Targets":          u.targetsField(&targets),
		"Username":         ignoredField, "Password": ignoredField, "ForceUpdate": ignoredField, "Stage": ignoredField,
	}, "ImageURI")
	if len(problems) > 0 {
		return c.refuse(problems...)
	}
	return u.install(c, image, targets)
}

func (u *updater) targetsField(targets *[]string) field {
	return listField(targets).then(func() *flaw {
		for _, uri := range *targets {
			if _, known := u.targets[document.Key(uri)]; !known || len(*targets) > 1 {
				return badFormat("it must name one BIOS or the BMC")
			}
		}
		return nil
	})
}

// install starts the task, and answers with it.
func (u *updater) install(c *call, image string, targets []string) *Response {
	task, err := c.state.Tasks.Update(u.firmware(c, image, targets))
	if err != nil {
		return c.refuse(inUse("another update is running"))
	}
	m := c.model()
	if m.profile.Update.Reply == profile.ReplyLocation {
		return &Response{Status: http.StatusAccepted, location: m.taskURI(task)}
	}
	reply := c.at(m.tasks.tasks, m.taskID(task)).replyWithNotes(http.StatusAccepted)
	reply.location = document.Child(m.tasks.monitors.uri, m.taskID(task))
	return reply
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

// firmware works out what an image is from its name, unless a target says so.
func (u *updater) firmware(c *call, image string, targets []string) machine.Firmware {
	image, _, _ = strings.Cut(image, "?")
	name := path.Base(image)
	firmware := machine.Firmware{Version: versionNumber.FindString(name)}
	if firmware.Version == "" {
		firmware.Version = strings.TrimSuffix(name, path.Ext(name))
	}
	target := managerTarget
	if len(targets) > 0 {
		target = u.targets[document.Key(targets[0])]
	} else if strings.Contains(strings.ToLower(name), "bios") && len(c.state.Systems) > 0 {
		target = 0
	}
	if target != managerTarget {
		firmware.System = c.state.Systems[target]
	}
	return firmware
}
