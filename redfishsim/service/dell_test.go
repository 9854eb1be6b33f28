package service_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	dellSystem  = "/redfish/v1/Systems/System.Embedded.1"
	dellManager = "/redfish/v1/Managers/iDRAC.Embedded.1"
	networkOnly = `{"Attributes": {"UefiBootSeq": [{"Id": "Boot0001", "Index": 2, "Enabled": true},
		{"Id": "Boot0002", "Index": 1, "Enabled": true}, {"Id": "Boot0003", "Index": 0, "Enabled": false}]}}`
)

func TestDellNamesItselfInItsOwnPlaces(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell"})
	c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bmc-7.1.bin"}`)

	g.Expect(c.Get(document.Root).At("Oem/Dell")).To(And(
		HaveKeyWithValue("ServiceTag", c.Get(dellSystem).Text("SerialNumber")),
		HaveKeyWithValue("ManagerMACAddress", c.MAC()),
	))
	g.Expect(c.Get(dellSystem + "/Bios/BiosRegistry").At("RegistryEntries")).To(And(
		Not(BeEmpty()), Equal(c.Get("/redfish/v1/Registries/BiosAttributeRegistry.v1_0_0/Registry").At("RegistryEntries")),
	))
	g.Expect(members(c.Get("/redfish/v1/UpdateService/FirmwareInventory?$expand=."))).To(ContainElements(
		And(HaveKeyWithValue("Id", HavePrefix("Installed-159-")), HaveKeyWithValue("Version", "1.8.2")),
		And(HaveKeyWithValue("Id", HavePrefix("Installed-25227-")), HaveKeyWithValue("Version", "7.1")),
	))
}

func TestDellsBootSourcesApplyThroughAJob(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell"})
	const settings = dellSystem + "/BootSources/Settings"
	g.Expect(c.Patch(settings, `{"Attributes": {"UefiBootSeq": [{"Id": "Boot0002", "Index": 0,
		"Enabled": true}]}}`)).To(sim.Answer(400))
	g.Expect(c.Patch(settings, networkOnly)).To(sim.Answer(200))
	c.Power("On")
	g.Expect(c.Host().Stage).To(Equal(machine.Disk))

	g.Expect(c.Post(dellManager+"/Jobs", `{"TargetSettingsURI": "`+settings+`"}`)).To(sim.Answer(200))
	c.Power("ForceRestart")

	g.Expect(c.Host().Stage).To(Equal(machine.Network))
	g.Expect(c.Get(dellSystem).At("Boot/BootOrder")).To(HaveExactElements("Boot0002", "Boot0001"))
	g.Expect(c.Get(dellSystem + "/BootSources").At("Attributes/UefiBootSeq")).To(HaveExactElements(
		HaveKeyWithValue("Name", "NIC.PxeDevice.1-1"), HaveKeyWithValue("Enabled", true), HaveKeyWithValue("Enabled", false)))
	g.Expect(c.Get(settings).At("Attributes")).To(BeEmpty())
}

func TestDeletingDellsJobQueueDropsWhatWasPending(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell"})
	const deleteQueue = dellManager + "/Oem/Dell/DellJobService/Actions/DellJobService.DeleteJobQueue"
	c.Patch(dellSystem+"/BootSources/Settings", networkOnly)
	c.Patch(dellSystem+"/Bios/Settings",
		`{"Attributes": {"LogicalProc": "Disabled"}, "@Redfish.SettingsApplyTime": {"ApplyTime": "OnReset"}}`)
	g.Expect(c.Post(deleteQueue, `{"JobID": "JID_7"}`)).To(sim.Answer(400, "ActionParameterValueNotInList"))

	g.Expect(c.Post(deleteQueue, `{"JobID": "JID_CLEARALL"}`)).To(sim.Answer(200))

	g.Expect(c.Get(dellManager + "/Jobs").Members()).To(BeEmpty())
	g.Expect(c.Host().PendingBIOS).To(BeEmpty())
	g.Expect(c.Get(dellSystem + "/BootSources/Settings").At("Attributes")).To(BeEmpty())
}

func TestDellExportsItsConfigurationWithoutPasswords(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell"})
	g.Expect(c.SetBIOS(0, map[string]string{"AssetTag": "a<b", "SetupPassword": "hush"})).To(Succeed())
	export := func(body string) sim.Reply {
		return c.Post(dellManager+"/Actions/Oem/EID_674_Manager.ExportSystemConfiguration", body)
	}

	asJSON := c.Get(export(`{"ExportFormat": "JSON", "ShareParameters": {"Target": "ALL"}}`).Location())
	asXML := c.Get(export(`{"ExportFormat": "XML", "IncludeInExport": "IncludeReadOnly",
		"ShareParameters": {"Target": "BIOS"}}`).Location())

	g.Expect(asJSON.At("SystemConfiguration/Components")).To(HaveExactElements(
		HaveKeyWithValue("Attributes", ContainElement(document.Object{"Name": "AssetTag", "Value": "a<b"})),
		HaveKeyWithValue("FQDD", "iDRAC.Embedded.1"),
	))
	g.Expect(asJSON.Raw).NotTo(MatchRegexp("hush|SystemModelName"))
	g.Expect(asXML.Raw).To(And(
		ContainSubstring(`<Attribute Name="AssetTag">a&lt;b<`), ContainSubstring("SystemModelName"),
		Not(MatchRegexp("hush|iDRAC")),
	))
	g.Expect(export(`{"ExportFormat": "XML", "ShareParameters": {"ShareType": "NFS"}}`)).To(
		sim.Answer(400, "PropertyValueNotInList"))
}
