package redfishsim_test

import (
	"bufio"
	"io"
	"net"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// firstMember reads the first resource of a collection.
func firstMember(c sim.Client, collection string) sim.Reply {
	return c.Get(c.Get(collection).Members()[0])
}

func TestAnUnpluggedBMCAnswersNobodyAndStillJournals(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{Power: machine.On})
	session := c.InSession(c.Login())

	c.Unplug()
	c.Fleet.Journal().Clear()
	g.Expect(c.Power("ForceOff")).To(sim.Dropped())
	g.Expect(c.Entries(journal.Connect)).To(HaveLen(1))
	g.Expect(c.State()).To(HaveField("Unplugged", true))

	c.Plug()
	g.Expect(session.Get(sim.System).Text("PowerState")).To(Equal("On"))
	g.Expect(c.State()).To(HaveField("Unplugged", false))
}

func TestHardwareChangesEndOpenConnectionsAndWhatTheyHold(t *testing.T) {
	for name, change := range map[string]func(*redfishsim.BMC){
		"restart": (*redfishsim.BMC).Restart, "replace": (*redfishsim.BMC).Replace,
		"unplug":  func(b *redfishsim.BMC) { b.Unplug(); b.Plug() },
		"connect": func(b *redfishsim.BMC) { b.Connect("az-b") },
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			c := sim.StartWith(t, plainHTTP, redfishsim.Spec{}, redfishsim.Spec{Name: "other"})
			neighbour, err := net.Dial("tcp", c.To("other").Addr().String())
			g.Expect(err).NotTo(HaveOccurred())
			defer neighbour.Close()
			c.AddFault("held", journal.Power, fault.Effect{Hold: true})
			reply := sim.Background(func() sim.Reply { return c.Power("On") })
			c.Await(journal.Power)

			change(c.BMC)
			g.Eventually(reply, sim.Patience).Should(Receive(sim.Dropped()))
			g.Expect(c.Fleet.Faults().Clear("held")).To(Succeed())
			g.Expect(io.WriteString(neighbour, "GET /redfish HTTP/1.0\r\n\r\n")).Error().To(Succeed())
			g.Expect(bufio.NewReader(neighbour).ReadString('\n')).To(ContainSubstring("200"))
			c.Drain()
			g.Expect(c.Host().Power).To(Equal(machine.Off))
		})
	}
}

func TestANewBoardChangesOnlyItsHost(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{Systems: 2, Power: machine.On, BIOS: map[string]string{"ProcTurboMode": "Disabled"}})
	board := func() []string {
		system := c.Get(sim.System)
		return []string{system.Text("UUID"), system.Text("SerialNumber"), firstMember(c, sim.System+"/EthernetInterfaces").Text("MACAddress")}
	}
	rest := func() []any { return []any{c.MAC(), c.Get(sim.Manager).Text("UUID"), c.State().Systems[1]} }
	first, restBefore := board(), rest()
	g.Expect(c.Patch(sim.PendingBIOS, `{"Attributes": {"PxeRetryCount": 7}}`).Status).To(BeNumerically("<", 300))

	g.Expect(c.ReplaceBoard(0)).To(Succeed())
	second := board()
	g.Expect(second).To(HaveEach(And(Not(BeEmpty()), Not(BeElementOf(first)))))
	g.Expect(rest()).To(Equal(restBefore))
	g.Expect(c.Host()).To(And(
		HaveField("UUID", second[0]), HaveField("Power", machine.On),
		HaveField("BIOS", HaveKeyWithValue("ProcTurboMode", "Enabled")), HaveField("PendingBIOS", BeEmpty())))

	g.Expect(c.ReplaceBoard(0)).To(Succeed())
	g.Expect(board()).To(HaveEach(Not(BeElementOf(append(first, second...)))))
	g.Expect(c.ReplaceBoard(2)).To(MatchError(ContainSubstring("there is no system 2")))

	c.Fleet.Reset()
	g.Expect(board()).To(Equal(first))
}

func TestAnotherMachineKeepsOnlyThePassword(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{})
	g.Expect(c.Power("On")).To(sim.Answer(204))
	g.Expect(c.Post(sim.Accounts, `{"UserName": "guest", "Password": "long-enough", "RoleId": "ReadOnly"}`)).To(sim.Answer(201))
	g.Expect(c.SetPassword("", "other-one")).To(Succeed())
	c = c.As("admin", "other-one")
	session, mac, uuid := c.InSession(c.Post(sim.Sessions, `{"UserName": "admin", "Password": "other-one"}`)), c.MAC(), c.Host().UUID
	g.Expect(session.Get(sim.System)).To(sim.Answer(200))

	c.Replace()
	g.Expect(c.Get(sim.System).Text("UUID")).To(And(Equal(c.Host().UUID), Not(Equal(uuid))))
	g.Expect(c.MAC()).NotTo(Equal(mac))
	g.Expect(c.Host().Power).To(Equal(machine.Off))
	g.Expect(c.State().Accounts).To(And(HaveLen(1), HaveKey("admin")))
	g.Expect(session.Get(sim.System).Status).To(Equal(401))
}

func TestANewPasswordEndsTheSessionsOfItsAccount(t *testing.T) {
	g := NewWithT(t)
	c := sim.StartWith(t, redfishsim.Options{KeepCredentials: true}, redfishsim.Spec{})
	session := c.InSession(c.Login())

	g.Expect(c.SetPassword("", "other-one")).To(Succeed())
	g.Expect(c.Fleet.Credentials()).To(ContainElement(And(HaveField("Use", redfishsim.SetByHand), HaveField("Secret", "other-one"))))
	g.Expect([]int{c.Get(sim.System).Status, session.Get(sim.System).Status}).To(HaveEach(401))
	g.Expect(c.As("admin", "other-one").Get(sim.System)).To(sim.Answer(200))
	g.Expect(c.SetPassword("nobody", "x")).To(MatchError(ContainSubstring(`no account "nobody"`)))
}

func TestTheJournalAndFaultsFollowABMCToAnotherNetwork(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{})
	c.Connect("az-a")
	g.Expect(c.Fleet.Faults().Add(fault.Rule{
		Name: "busy", Request: journal.Filter{Networks: []string{"az-b"}}, Effect: fault.Effect{Status: 503},
	})).To(Succeed())

	c.Get(sim.System)
	c.Connect("az-b")
	c.Get(sim.System)
	g.Expect(c.Entries(journal.Read)).To(HaveExactElements(
		And(HaveField("Network", "az-a"), HaveField("Status", 200)), And(HaveField("Network", "az-b"), HaveField("Status", 503))))
}
