package service_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

// usedMachine is a capture with a volume, two pages of log entries and a backup of its BIOS. In it, ~ stands for its system.
var usedMachine = map[string]string{
	"": `{"@odata.type": "#ServiceRoot.v1_0_0.ServiceRoot", "Systems": {"@odata.id": "/redfish/v1/Systems"},
		"UpdateService": {"@odata.id": "/redfish/v1/UpdateService"}}`,
	"Systems": `{"Members": [{"@odata.id": "~"}]}`,
	"Systems/1": `{"@odata.type": "#ComputerSystem.v1_0_0.ComputerSystem", "PowerState": "Off", "BiosVersion": "2.0",
		"LogServices": {"@odata.id": "~/Logs"}}`,
	"Systems/1/Logs": `{"Members": [{"@odata.id": "~/Logs/SEL"}]}`,
	"Systems/1/Logs/SEL": `{"@odata.type": "#LogService.v1_0_0.LogService", "Entries": {"@odata.id": "~/Logs/SEL/Entries"},
		"Actions": {"#LogService.ClearLog": {"target": "~/Logs/SEL/Actions/LogService.ClearLog"}}}`,
	"Systems/1/Logs/SEL/Entries": `{"@odata.type": "#LogEntryCollection.LogEntryCollection", "Members@odata.count": 2,
		"Members": [{"@odata.id": "~/Logs/SEL/Entries/1", "Message": "old"}],
			"Members@odata.nextLink": "~/Logs/SEL/Entries?$skip=1"}`,
	"Systems/1/Logs/SEL/Entries?$skip=1": `{"@odata.type": "#LogEntryCollection.LogEntryCollection", "Members@odata.count": 2,
		"Members": [{"@odata.id": "~/Logs/SEL/Entries/40", "Message": "newer"}]}`,
	"Systems/1/Logs/SEL/Entries/1": `{"@odata.type": "#LogEntry.v1_0_0.LogEntry", "Message": "old"}`,
	"Systems/1/Storage/1": `{"@odata.type": "#Storage.v1_0_0.Storage", "Volumes": {"@odata.id": "~/Storage/1/Volumes"},
		"Drives": [{"@odata.id": "~/Storage/1/Drives/1"}]}`,
	"Systems/1/Storage/1/Drives/1": `{"@odata.type": "#Drive.v1_0_0.Drive", "CapacityBytes": 100}`,
	"Systems/1/Storage/1/Volumes": `{"@odata.type": "#VolumeCollection.VolumeCollection",
		"Members": [{"@odata.id": "~/Storage/1/Volumes/7"}]}`,
	"Systems/1/Storage/1/Volumes/7": `{"@odata.type": "#Volume.v1_0_0.Volume", "CapacityBytes": 60,
		"Links": {"Drives": [{"@odata.id": "~/Storage/1/Drives/1"}]}}`,
	"UpdateService": `{"FirmwareInventory": {"@odata.id": "/redfish/v1/UpdateService/Images"},
		"Actions": {"#UpdateService.SimpleUpdate": {"target": "` + sim.SimpleUpdate + `"}}}`,
	"UpdateService/Images": `{"Members": [{"@odata.id": "/redfish/v1/UpdateService/Images/Backup"},
		{"@odata.id": "/redfish/v1/UpdateService/Images/Active"}]}`,
	"UpdateService/Images/Backup": `{"Version": "1.0", "RelatedItem": [{"@odata.id": "~"}]}`,
	"UpdateService/Images/Active": `{"Version": "2.0", "RelatedItem": [{"@odata.id": "~"}]}`,
}

func startUsedMachine(t *testing.T) sim.Client {
	g, folder := NewWithT(t), t.TempDir()
	files := map[string]string{}
	for path, body := range usedMachine {
		files[path] = `{"@odata.id": "` + document.Child(document.Root, path) + `", ` + strings.ReplaceAll(body[1:],
			"~", sim.System)
		sim.WriteFile(t, folder, path+"/index.json", files[path])
	}
	c := sim.Start(t, redfishsim.Spec{Mockup: folder})
	delete(files, "") // It gains the links to sessions and accounts.
	for path, body := range files {
		g.Expect(c.Get(document.Child(document.Root, path)).Raw).To(MatchJSON(body), path)
	}
	return c
}

func TestNewLogEntriesJoinTheCapturedOnes(t *testing.T) {
	g, c := NewWithT(t), startUsedMachine(t)
	const log = sim.System + "/Logs/SEL"

	g.Expect(c.PowerOn(0)).To(Succeed())

	all := c.Get(log + "/Entries?$top=9")
	g.Expect(all.Members()).To(HaveExactElements(log+"/Entries/1", log+"/Entries/40", log+"/Entries/41", log+"/Entries/42"))
	g.Expect([]any{all.At("Members@odata.count"), c.Get(log + "/Entries").At("Members@odata.count")}).To(HaveEach(4))
	g.Expect(c.Post(log+clearLog, "{}")).To(sim.Answer(204))
	g.Expect(c.Get(log + "/Entries").Body).To(
		And(HaveKeyWithValue("Members", BeEmpty()), Not(HaveKey("Members@odata.nextLink"))))
	g.Expect(c.Get(log + "/Entries/1")).To(sim.Answer(404))
}

func TestNewVolumesJoinTheCapturedOnes(t *testing.T) {
	g, c := NewWithT(t), startUsedMachine(t)

	g.Expect(c.Post(volumes, `{"RAIDType": "RAID0"}`).At("CapacityBytes")).To(Equal(40))

	g.Expect(c.Get(volumes).Members()).To(HaveExactElements(volumes+"/7", volumes+"/8"))
	g.Expect(c.Get(drives + "1").Body).NotTo(HaveKey("Links"))
	g.Expect(c.Delete(volumes + "/7")).To(sim.Answer(204))
	g.Expect(c.Get(volumes).Members()).To(HaveExactElements(volumes + "/8"))
}

func TestAnUpdateLeavesACapturedBackupAlone(t *testing.T) {
	g, c := NewWithT(t), startUsedMachine(t)

	g.Expect(c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bios-3.0.bin"}`)).To(sim.Answer(202))
	g.Expect(c.PowerOn(0)).To(Succeed())

	g.Expect(c.Get("/redfish/v1/UpdateService/Images/Active").Text("Version")).To(Equal("3.0"))
	g.Expect(c.Get("/redfish/v1/UpdateService/Images/Backup").Text("Version")).To(Equal("1.0"))
}
