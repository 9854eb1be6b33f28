package service_test

import (
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	systemLog  = sim.System + "/LogServices/Log1"
	managerLog = sim.Manager + "/LogServices/Log1"
	clearLog   = "/Actions/LogService.ClearLog"
)

func logged(c sim.Client, log string) (messages []string) {
	for _, entry := range document.Items[document.Object](c.Get(log+"/Entries").Body, "Members") {
		messages = append(messages, document.Text(entry, "Message"))
	}
	return messages
}

// asRole returns a client of a new account.
func asRole(g *WithT, c sim.Client, role string) sim.Client {
	g.Expect(c.Post(sim.Accounts, `{"UserName": "`+role+`", "Password": "long enough", "RoleId": "`+role+`"}`)).To(
		sim.Answer(201))
	return c.As(role, "long enough")
}

func TestAHostsLogRecordsWhatHappensToIt(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Systems: 2})
	g.Expect(logged(c, systemLog)).To(BeEmpty())

	c.Patch(sim.PendingBIOS, `{"Attributes": {"ProcTurboMode": "Disabled"}}`)
	c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bios-2.5.bin"}`)
	c.Patch(sim.System+"/VirtualMedia/CD1", `{"Image": "http://user:secret@127.0.0.1/os.iso"}`)
	c.Power("On")
	c.Power("ForceRestart")
	g.Expect(c.PowerOff(0)).To(Succeed())

	g.Expect(logged(c, systemLog)).To(Equal([]string{
		"An image was inserted in the virtual drive cd1.", "The system was powered on.", "Firmware 2.5 was installed.",
		"Pending BIOS settings were applied.", "The system booted from: disk.", "The system booted from: disk.",
		"The system was powered off.",
	}))
	g.Expect(logged(c, "/redfish/v1/Systems/2/LogServices/Log1")).To(BeEmpty())
	g.Expect(logged(c, managerLog)).To(BeEmpty())
	g.Expect(c.Get(systemLog + "/Entries/2").Body).To(And(
		HaveKeyWithValue("MessageId", "ResourceEvent.1.3.ResourcePoweredOn"),
		HaveKeyWithValue("Created", "2030-01-01T00:00:00+00:00"),
		HaveKeyWithValue("Links", HaveKeyWithValue("OriginOfCondition", document.Link(sim.System))),
	))
}

func TestTheManagersLogOutlivesARestart(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	c.Patch("/redfish/v1/AccountService", `{"AccountLockoutThreshold": 1}`)
	asRole(g, c, "Operator").As("Operator", "wrong").Get(sim.System)
	c.Patch(sim.Accounts+"/2", `{"Password": "another one"}`)
	c.Delete(sim.Accounts + "/2")
	c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bmc-3.1.bin"}`)

	g.Expect(logged(c, managerLog)).To(Equal([]string{
		"The account Operator was created.", "The account Operator was locked after too many bad logins.",
		"The account Operator was changed.", "The account Operator was deleted.",
		"Firmware 3.1 was installed.", "The BMC was restarted.",
	}))
	c.Fleet.Reset()
	g.Expect(logged(c, managerLog)).To(BeEmpty())
}

func TestALogWrapsAndCanBeCleared(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Power: machine.On})
	operator := asRole(g, c, "Operator")
	for range machine.MaxLogEntries + 5 {
		g.Expect(c.Reboot(0)).To(Succeed())
	}
	entries := c.Get(systemLog + "/Entries").Members()
	g.Expect(entries).To(HaveLen(c.Get(systemLog).At("MaxNumberOfRecords").(int)))
	g.Expect(entries[0]).To(HaveSuffix("/7"))
	g.Expect(c.Get(systemLog + "/Entries/6")).To(sim.Answer(404))

	g.Expect(operator.Post(managerLog+clearLog, "{}")).To(sim.Answer(403))
	g.Expect(operator.Post(systemLog+clearLog, "{}")).To(sim.Answer(204))

	g.Expect(c.Get(entries[0])).To(sim.Answer(404))
	g.Expect(logged(c, managerLog)).To(HaveLen(1))
	g.Expect(c.Reboot(0)).To(Succeed())
	g.Expect(c.Get(systemLog + "/Entries").Members()).To(ConsistOf(HaveSuffix("/" + strconv.Itoa(machine.MaxLogEntries+7))))
	g.Expect(c.Entries(journal.WriteManager)).To(ConsistOf(HaveField("Path", managerLog+clearLog)))
}

func TestVendorsKeepTheirLogsInTheirOwnPlaces(t *testing.T) {
	const dell = "/Managers/iDRAC.Embedded.1/LogServices/"
	for name, logs := range map[string][2]string{
		"dell":       {dell + "Sel", dell + "Lclog"},
		"hpe":        {"/Systems/1/LogServices/IML", "/Managers/1/LogServices/IEL"},
		"lenovo":     {"/Systems/1/LogServices/PlatformLog", "/Systems/1/LogServices/AuditLog"},
		"supermicro": {"/Systems/1/LogServices/Log1", "/Managers/1/LogServices/Log1"},
	} {
		g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: name, Power: machine.On})
		g.Expect(c.PowerOff(0)).To(Succeed())
		c.ResetManager()
		g.Expect(logged(c, document.Root+logs[0])).To(ConsistOf("The system was powered off."), name)
		g.Expect(logged(c, document.Root+logs[1])).To(ConsistOf("The BMC was restarted."), name)
	}
}

func TestDiagnosticDataStaysAsItWasCollected(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	const collect = managerLog + "/Actions/LogService.CollectDiagnosticData"
	g.Expect(c.Post(collect, `{"DiagnosticDataType": "OS"}`)).To(sim.Answer(400, "ActionParameterValueNotInList"))

	entry := c.Post(collect, `{"DiagnosticDataType": "Manager"}`).Location()
	c.Power("On")

	report := c.Get(entry).Text("AdditionalDataURI")
	g.Expect(c.Get(report).Raw).To(ContainSubstring("System 0: power Off"))
	c.Post(managerLog+clearLog, "{}")
	g.Expect(c.Get(report)).To(sim.Answer(404))
}
