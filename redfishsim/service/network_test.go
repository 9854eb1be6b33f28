package service_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const managerNIC = sim.Manager + "/EthernetInterfaces/1"

func TestTheManagersAddressesFollowItsSettings(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	leased := ConsistOf(And(HaveKeyWithValue("Address", "127.0.0.1"), HaveKeyWithValue("AddressOrigin", "DHCP")))

	c.Patch(managerNIC, `{"IPv4StaticAddresses": [{"Address": "192.0.2.1", "SubnetMask": "255.255.0.0"},
		{"Address": "192.0.2.2"}]}`)
	g.Expect(c.Get(managerNIC).At("IPv4Addresses")).To(leased)
	reply := c.Patch(managerNIC, `{
		"DHCPv4": {"DHCPEnabled": false}, "IPv4StaticAddresses": [{"Gateway": "192.0.2.254"}, null],
		"IPv6StaticAddresses": [{"Address": "2001:db8::1", "PrefixLength": 64}],
		"VLAN": {"VLANEnable": true, "VLANId": 42}, "StaticNameServers": ["192.0.2.8"], "HostName": "rack1"}`)

	g.Expect(reply).To(And(sim.Answer(200), HaveField("Messages()", BeEmpty())))
	g.Expect(reply.At("IPv4Addresses")).To(ConsistOf(document.Object{
		"Address": "192.0.2.1", "SubnetMask": "255.255.0.0", "Gateway": "192.0.2.254", "AddressOrigin": "Static",
	}))
	g.Expect(reply.At("IPv6Addresses")).To(
		ConsistOf(HaveKeyWithValue("Address", "2001:db8::1"), HaveKeyWithValue("Address", "fe80::1")))
	g.Expect([]any{reply.At("VLAN/VLANId"), reply.At("HostName"), reply.At("NameServers")}).To(
		Equal([]any{42, "rack1", []any{"192.0.2.8", "192.0.2.53"}}))
	g.Expect(c.Patch(managerNIC, `{"DHCPv4": {"DHCPEnabled": true}}`).At("IPv4Addresses")).To(leased)
	g.Expect(c.Entries(journal.WriteManager)).To(HaveLen(3))
}

func TestBadNetworkSettingsChangeNothing(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	before := c.Get(managerNIC).Body
	for property, want := range map[string]string{
		`"VLAN": {"VLANId": 4095}`:                                 "from 0 to 4094",
		`"IPv4StaticAddresses": [{"Address": "::1"}]`:              "in Address, it must be an IPv4 address",
		`"IPv4StaticAddresses": [{"SubnetMask": "255.0.255.0"}]`:   "in SubnetMask, it must be a mask",
		`"IPv4StaticAddresses": [{"Gateway": "192.0.2.1"}]`:        "needs an Address",
		`"IPv6StaticAddresses": [{"Address": "::2", "Colour": 1}]`: "may have only Address, PrefixLength",
		`"IPv6StaticAddresses": ["::2"]`:                           "at most 16 objects",
	} {
		reply := c.Patch(managerNIC, `{"MTUSize": 9000, `+property+`}`)
		g.Expect(reply).To(And(sim.Answer(400), HaveField("Raw", ContainSubstring(want))), property)
	}
	g.Expect(c.Get(managerNIC).Body).To(Equal(before))
}

func TestTheManagersClockRunsOnFromWhereItIsSet(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	session := c.InSession(c.Login())

	g.Expect(c.Patch(sim.Manager, `{"DateTime": "2500-06-01T12:00:00+01:00", "DateTimeLocalOffset": "-05:30"}`)).To(
		sim.Answer(200))
	c.Clock.Advance(time.Minute)

	g.Expect(session.Get(sim.Manager).Text("DateTime")).To(Equal("2500-06-01T05:31:00-05:30"))
	g.Expect(members(c.Get(managerLog + "/Entries"))).To(ConsistOf(HaveKeyWithValue("Created", "2500-06-01T11:00:00+00:00")))
	g.Expect(c.Patch(sim.Manager, `{"DateTime": "noon"}`)).To(sim.Answer(400, "PropertyValueFormatError"))
	g.Expect(c.Patch(sim.Manager, `{"DateTime": "0001-01-01T00:00:00Z"}`)).To(sim.Answer(400, "PropertyValueOutOfRange"))
	g.Expect(c.Patch(sim.Manager, `{"DateTimeLocalOffset": "+25:00"}`)).To(sim.Answer(400, "PropertyValueFormatError"))
}
