package profile_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

const (
	turboOff        = `{"Attributes": {"ProcTurboMode": "Disabled"}}`
	turboOffOnReset = `{"Attributes": {"ProcTurboMode": "Disabled"}, "@Redfish.SettingsApplyTime": {"ApplyTime": "OnReset"}}`
	newUser         = `{"UserName": "user", "Password": "long enough", "RoleId": "Operator", "Enabled": true}`
	biosImage       = `{"ImageURI": "http://127.0.0.1/BIOS_9.9.bin"}`
)

func TestEveryLinkLeadsToAWellFormedResource(t *testing.T) {
	for _, name := range profile.Names() {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{PlainHTTP: true}, redfishsim.Spec{Profile: name, Systems: 2})
			c.Login()
			c.Post(sim.Subscriptions, `{"Destination": "http://127.0.0.1:1/", "EventFormatType": "MetricReport"}`)
			c.Post(sim.SimpleUpdate, biosImage)

			replies := c.Crawl()

			g.Expect(len(replies)).To(BeNumerically(">", 80))
			for uri, reply := range replies {
				g.Expect(reply).To(sim.Answer(200), uri)
				g.Expect(uri).To(MatchRegexp(`^/redfish/v1/[\w./-]*$`))
				g.Expect(reply.Body).To(And(HaveKeyWithValue("@odata.id", uri), HaveKey("@odata.type"), HaveKey("Name")), uri)
				g.Expect(reply.Body).To(Or(HaveKey("Id"), HaveKey("Members@odata.count")), uri)
				g.Expect(reply.Raw).NotTo(MatchRegexp(`<\w+>|"-> `), uri)
			}
		})
	}
}

func TestSomeManagersNameNoManufacturer(t *testing.T) {
	for name, named := range map[string]bool{"dell": false, "hpe": false, "lenovo": false, "supermicro": true} {
		c := sim.Start(t, redfishsim.Spec{Profile: name})
		_, has := c.Get(c.Get("/redfish/v1/Managers").Members()[0]).Body["Manufacturer"]
		NewWithT(t).Expect(has).To(Equal(named), name)
	}
}

func TestAVersionIsMadeFitForAnID(t *testing.T) {
	c := sim.Start(t, redfishsim.Spec{Profile: "p.yaml", ProfileText: "{name: p, extends: dell, bios: {version: A42 (1/2)}}"})
	entry := c.Get("/redfish/v1/UpdateService/FirmwareInventory/Installed-159-A42__1_2___BIOS.Setup.1-1")
	NewWithT(t).Expect(entry.Text("Version")).To(Equal("A42 (1/2)"))
}

func TestVendorsDifferInTheirNames(t *testing.T) {
	for name, want := range map[string]struct {
		manufacturer, system, manager, pending, registry, admin string
		fullCopy                                                bool
		sessionTimeout                                          int
		etag                                                    OmegaMatcher
	}{
		"dell":       {"Dell Inc.", "System.Embedded.1", "iDRAC.Embedded.1", "/Systems/System.Embedded.1/Bios/Settings", ".v1_0_0", "2", false, 1800, BeEmpty()},
		"hpe":        {"HPE", "1", "1", "/systems/1/bios/settings/", "A42.v1_2_60", "1", true, 30, HavePrefix(`W/"`)},
		"lenovo":     {"Lenovo", "1", "1", "/Systems/1/Bios/Pending", ".1.0.0", "1", true, 300, HavePrefix(`"`)},
		"supermicro": {"Supermicro", "1", "1", "/Systems/1/Bios/SD", "", "2", false, 300, HavePrefix(`"`)},
		"openbmc":    {"OpenBMC", "system", "bmc", "", "", "admin", false, 1800, BeEmpty()},
	} {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: name})
			system := c.Get("/redfish/v1/Systems/" + want.system)
			g.Expect(system.Text("Manufacturer")).To(Equal(want.manufacturer))
			g.Expect(system.Text("@odata.etag")).To(want.etag)
			g.Expect(c.Get("/redfish/v1/Managers").Members()).To(ConsistOf("/redfish/v1/Managers/" + want.manager))
			g.Expect(c.Get(sim.Accounts + "/" + want.admin).Text("UserName")).To(Equal("admin"))
			g.Expect(c.Get("/redfish/v1/SessionService").At("SessionTimeout")).To(Equal(want.sessionTimeout))

			bios := c.Get(system.Text("Bios/@odata.id"))
			if want.pending == "" {
				g.Expect(bios.Body).NotTo(Or(HaveKey("Attributes"), HaveKey("@Redfish.Settings")))
				return
			}
			g.Expect(bios.Text("@Redfish.Settings/SettingsObject/@odata.id")).To(Equal("/redfish/v1" + want.pending))
			g.Expect(c.Get("/redfish/v1" + want.pending).At("Attributes")).To(Equal(map[bool]any{true: bios.At("Attributes"), false: map[string]any{}}[want.fullCopy]))
			registry := c.Get("/redfish/v1/Registries/BiosAttributeRegistry" + want.registry + "/Registry")
			for _, kind := range []string{"Enumeration", "String", "Integer", "Boolean", "Password"} {
				g.Expect(registry.At("RegistryEntries/Attributes")).To(ContainElement(HaveKeyWithValue("Type", kind)))
			}
		})
	}
}

func TestDellAppliesBIOSValuesThroughAJob(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell"})
	pending, queue := c.Host().URI+"/Bios/Settings", "/redfish/v1/Managers/iDRAC.Embedded.1/Jobs"

	scheduled := c.Patch(pending, turboOffOnReset)
	g.Expect(scheduled).To(sim.Answer(202))
	g.Expect(scheduled.Location()).To(ContainSubstring("/JID_"))
	g.Expect(c.Delete(scheduled.Location())).To(sim.Answer(204))
	g.Expect(c.Host().PendingBIOS).To(BeEmpty())

	g.Expect(c.Patch(pending, turboOff)).To(sim.Answer(200))
	job := c.Post(queue, `{"TargetSettingsURI": "`+pending+`"}`).Location()
	g.Expect(c.Get(job).Text("JobState")).To(Equal("Scheduled"))
	c.Power("On")
	g.Expect(c.Get(job).Text("JobState")).To(Equal("Completed"))
	g.Expect(c.Host().BIOS).To(HaveKeyWithValue("ProcTurboMode", "Disabled"))
}

func TestDellManager(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell"})
	const manager = "/redfish/v1/Managers/iDRAC.Embedded.1"
	attributes := document.URI(document.Items[document.Object](c.Get(manager).Body, "Links", "Oem", "Dell", "DellAttributes")[0])

	g.Expect(c.Patch(attributes, `{"Attributes": {"Time.1.TimeZoneOffset": -60}, "@Redfish.SettingsApplyTime": {"ApplyTime": "Immediate"}}`)).To(sim.Answer(200))
	g.Expect(c.Get(attributes).At("Attributes/Time.1.TimeZoneOffset")).To(Equal(-60))
	g.Expect(c.Patch(attributes, `{"Attributes": {"Info.1.Product": "x"}}`)).To(sim.Answer(400, "PropertyNotWritable"))
	g.Expect(c.Entries(journal.WriteManager)).To(HaveLen(2))
	g.Expect(c.Get("/redfish/v1/Registries/ManagerAttributeRegistry/Registry").Raw).To(ContainSubstring(`"Readonly":true`))
	g.Expect(c.Post(manager+"/Actions/Manager.Reset", `{"ResetType": "ForceRestart"}`)).To(sim.Answer(400))

	update := c.Post(sim.SimpleUpdate, biosImage)
	g.Expect(update).To(And(sim.Answer(202), HaveField("Raw", "")))
	g.Expect(c.Get(update.Location()).Text("TaskState")).To(Equal("Completed"))
}

func TestDellManagerAttributesHaveASettingsObject(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "dell"})
	const attributes = "/redfish/v1/Managers/iDRAC.Embedded.1/Oem/Dell/DellAttributes/iDRAC.Embedded.1"

	settings := c.Get(attributes).Text("@Redfish.Settings/SettingsObject/@odata.id")

	g.Expect(settings).To(Equal(attributes + "/Settings"))
	g.Expect(c.Patch(settings, `{"Attributes": {"IPMILan.1.Enable": "Enabled"}, "@Redfish.SettingsApplyTime": {"ApplyTime": "Immediate"}}`)).To(sim.Answer(200))
	g.Expect(c.Get(attributes).At("Attributes/IPMILan.1.Enable")).To(Equal("Enabled"))
	g.Expect(c.Entries(journal.WriteManager)).To(HaveLen(1))
}

func TestHPE(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "hpe"})

	refusal := c.Power("PowerCycle")
	g.Expect(refusal.Text("error/code")).To(Equal("iLO.0.10.ExtendedInfo"))
	g.Expect(refusal.At("error/@Message.ExtendedInfo")).To(ConsistOf(And(HaveKey("MessageId"), HaveKey("MessageArgs"), HaveLen(2))))
	g.Expect(c.Post(sim.Subscriptions, `{"Destination": "http://127.0.0.1:1/", "DeliveryRetryPolicy": "RetryForever"}`)).To(sim.Answer(400))
	g.Expect(c.Get("/redfish/v1/AccountService").Body).NotTo(HaveKey("AccountLockoutThreshold"))

	finished := c.Get(c.Post(sim.SimpleUpdate, biosImage).Text("TaskMonitor"))
	g.Expect(finished).To(And(sim.Answer(200, "Success"), HaveField("Body", HaveKey("error"))))
	g.Expect(finished.At("error/@Message.ExtendedInfo")).To(ConsistOf(And(HaveKey("MessageId"), HaveLen(1))))
}

func TestLenovo(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{TimeScale: 1}, redfishsim.Spec{Profile: "lenovo"})

	g.Expect(c.Power("PushPowerButton")).To(sim.Answer(400))
	g.Expect(c.Patch(sim.Accounts+"/1", `{"Password": "only nine"}`)).To(sim.Answer(400))
	g.Expect(c.Patch(sim.System+"/Pending", `{"Boot": {"BootSourceOverrideTarget": "Pxe"}}`)).To(sim.Answer(200))
	g.Expect(c.Get(sim.System).Text("Boot/BootSourceOverrideTarget")).To(Equal("Pxe"))

	task := c.Get(c.Post(sim.SimpleUpdate, biosImage).Text("@odata.id"))
	g.Expect(task.Text("TaskState")).To(Equal("Completed"))
	handOver := document.Items[document.Object](task.Body, "Messages")[0]
	g.Expect(handOver["MessageId"]).To(HaveSuffix("OperationTransitionedToJob"))
	job := document.Items[string](handOver, "MessageArgs")[0]
	g.Expect(c.Get(job).Text("JobState")).To(Equal("Running"))
	c.Clock.Advance(2 * time.Minute)
	g.Expect(c.Get(job).Text("JobState")).To(Equal("Completed"))
	g.Expect(c.Get("/redfish/v1/UpdateService/FirmwareInventory").Members()).To(ContainElement(HaveSuffix("-Pending")))
}

func TestSupermicro(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "supermicro"})
	bootWith := func(boot string) machine.Stage {
		g.Expect(c.Patch(sim.System, `{"Boot": {`+boot+`}}`).Text("Boot/BootSourceOverrideEnabled")).To(Equal("Once"))
		c.Power("ForceRestart")
		return c.Host().Stage
	}

	g.Expect(c.Get(sim.System).Raw).NotTo(ContainSubstring("ResetType@Redfish.AllowableValues"))
	g.Expect(c.Get(sim.System + "/ResetActionInfo").Raw).To(ContainSubstring("ForceRestart"))
	g.Expect(c.Power("PowerCycle")).To(sim.Answer(400))
	g.Expect(bootWith(`"BootSourceOverrideTarget": "UsbCd"`)).To(Equal(machine.Disk))
	g.Expect(bootWith(`"BootSourceOverrideTarget": "UsbCd", "BootSourceOverrideMode": "UEFI"`)).To(Equal(machine.Removable))

	for range 3 {
		c.As("admin", "wrong").Get(sim.System)
	}
	g.Expect(c.Get(sim.System)).To(sim.Answer(401))
	c.Clock.Advance(30 * time.Second)
	g.Expect(c.Get(sim.System)).To(sim.Answer(200))
}

func TestOpenBMC(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "openbmc"})
	system := c.Host().URI
	tag := c.Get(system).Header.Get("ETag")

	g.Expect(c.With("If-Match", "W/"+tag).Patch(system, `{"AssetTag": "a"}`)).To(sim.Answer(412))
	g.Expect(c.With("If-Match", tag).Patch(system, `{"AssetTag": "a"}`)).To(sim.Answer(200))
	g.Expect(c.With("If-Match", "*").Patch(system, `{"AssetTag": "b"}`)).To(sim.Answer(200))
	g.Expect(c.Post(sim.Accounts, newUser).Location()).To(Equal(sim.Accounts + "/user"))
	g.Expect(c.Patch(sim.Accounts+"/user", `{"UserName": "User2"}`).Text("@odata.id")).To(Equal(sim.Accounts + "/User2"))
	g.Expect(c.Get(sim.Accounts + "/User2")).To(sim.Answer(200))
}

// Ironic's interoperability profile needs these, and DMTF's validator fails any
// list of apply times.
func TestGenericSuitsIronic(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	g.Expect(c.Get(sim.System).At("Boot/BootSourceOverrideEnabled@Redfish.AllowableValues")).To(ContainElements("Once", "Continuous"))
	g.Expect(c.Get(sim.System + "/Storage/1/Volumes").Body).To(HaveKey("@Redfish.OperationApplyTimeSupport"))
	g.Expect(c.Get(sim.BIOS).At("@Redfish.Settings")).To(And(
		HaveKeyWithValue("SupportedApplyTimes@Redfish.AllowableValues", ConsistOf("OnReset")), Not(HaveKey("SupportedApplyTimes")),
	))
	g.Expect(c.Patch(sim.PendingBIOS, turboOffOnReset)).To(sim.Answer(200))
}
