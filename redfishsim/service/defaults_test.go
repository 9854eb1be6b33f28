package service_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestSetDefaultBootOrder(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	first := c.Get(sim.System).At("Boot/BootOrder")
	c.Patch(sim.System, `{"Boot": {"BootOrder": ["Boot0002"]}}`)

	g.Expect(c.Post(sim.System+"/Actions/ComputerSystem.SetDefaultBootOrder", "")).To(sim.Answer(204))

	g.Expect(c.Get(sim.System).At("Boot/BootOrder")).To(Equal(first))
	g.Expect(c.Entries(journal.SetBoot)).To(HaveLen(2))
}

func TestResetToDefaultsKeepsWhatItIsTold(t *testing.T) {
	for kind, want := range map[string]struct {
		hostName string
		accounts int
	}{"ResetAll": {"bmc", 1}, "PreserveNetwork": {"mine", 1}, "PreserveNetworkAndUsers": {"mine", 2}} {
		g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
		asRole(g, c, "Operator")
		c.Login()
		c.Patch(managerNIC, `{"HostName": "mine"}`)
		c.Patch(sim.System, `{"AssetTag": "the host's"}`)
		manager := c.Get(sim.Manager)
		c.Patch(sim.Manager, `{"ServiceIdentification": "mine", "DateTime": "2040-01-01T00:00:00Z"}`)
		c.Post(sim.Subscriptions, `{"Destination": "http://127.0.0.1:1/"}`)

		g.Expect(c.Post(sim.Manager+"/Actions/Manager.ResetToDefaults", `{"ResetType": "`+kind+`"}`)).To(sim.Answer(204))

		manager.Body["LastResetTime"] = manager.Text("DateTime")
		g.Expect(c.Get(sim.Manager).Body).To(Equal(manager.Body), kind)
		g.Expect(c.Get(managerNIC).Text("HostName")).To(Equal(want.hostName), kind)
		g.Expect(c.State()).To(And(HaveField("Accounts", HaveLen(want.accounts)), HaveField("Sessions", BeEmpty())), kind)
		g.Expect(c.Get(sim.Subscriptions).Members()).To(BeEmpty(), kind)
		g.Expect(c.Get(sim.System).Text("AssetTag")).To(Equal("the host's"), kind)
		g.Expect(c.Entries(journal.ResetManager)).To(HaveLen(1), kind)
	}
}
