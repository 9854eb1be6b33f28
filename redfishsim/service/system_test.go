package service_test

import (
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// lifelike starts a BMC whose transitions take their real time on a manual clock.
func lifelike(t *testing.T, spec redfishsim.Spec) sim.Client {
	t.Helper()
	return sim.StartWith(t, redfishsim.Options{TimeScale: 1}, spec)
}

func TestPowerTakesTime(t *testing.T) {
	g, c := NewWithT(t), lifelike(t, redfishsim.Spec{})
	after := func(d time.Duration) string {
		c.Clock.Advance(d)
		system := c.Get(sim.System)
		return system.Text("PowerState") + " " + system.Text("BootProgress/LastState")
	}
	watts := func() string { return c.Get("/redfish/v1/Chassis/1/Power").Raw }
	g.Expect(watts()).To(ContainSubstring(`"PowerConsumedWatts":15`))

	g.Expect(c.Power("On")).To(sim.Answer(204))
	g.Expect(after(2 * time.Second)).To(Equal("PoweringOn None"))
	g.Expect(after(time.Second)).To(Equal("On PrimaryProcessorInitializationStarted"))
	g.Expect(after(time.Minute)).To(Equal("On OSRunning"))
	g.Expect(c.Get("/redfish/v1/Chassis/1").Text("PowerState")).To(Equal("On"))
	g.Expect(watts()).To(ContainSubstring(`"PowerConsumedWatts":320`))

	c.Power("GracefulShutdown")
	g.Expect(after(14 * time.Second)).To(Equal("PoweringOff OSRunning"))
	g.Expect(after(time.Second)).To(Equal("Off None"))

	c.Power("On")
	c.Power("ForceOff")
	g.Expect(after(time.Hour)).To(Equal("Off None"), "ForceOff cancels the boot")
}

func TestTimeScaleScalesTransitions(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{TimeScale: 0.1}, redfishsim.Spec{Power: machine.On})

	c.Power("GracefulShutdown")
	c.Clock.Advance(1499 * time.Millisecond)
	g.Expect(c.Host().Power).To(Equal(machine.PoweringOff))
	c.Clock.Advance(time.Millisecond)
	g.Expect(c.Host().Power).To(Equal(machine.Off))
}

func TestResetTypes(t *testing.T) {
	for _, test := range []struct {
		kind     string
		from, to machine.Power
		boots    int32
	}{
		{"On", machine.Off, machine.On, 1},
		{"On", machine.On, machine.On, 0},
		{"ForceOn", machine.Off, machine.On, 1},
		{"ForceOff", machine.On, machine.Off, 0},
		{"GracefulShutdown", machine.Off, machine.Off, 0},
		{"GracefulRestart", machine.On, machine.On, 1},
		{"ForceRestart", machine.Off, machine.On, 1},
		{"PowerCycle", machine.On, machine.On, 1},
		{"PushPowerButton", machine.On, machine.Off, 0},
		{"PushPowerButton", machine.Off, machine.On, 1},
		{"Nmi", machine.On, machine.On, 0},
	} {
		t.Run(test.kind+" while "+string(test.from), func(t *testing.T) {
			var boots atomic.Int32
			g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{OnBoot: func(redfishsim.Boot) { boots.Add(1) }}, redfishsim.Spec{Power: test.from})
			g.Expect(c.Power(test.kind)).To(sim.Answer(204))
			g.Expect(c.Host().Power).To(Equal(test.to))
			g.Expect(boots.Load()).To(Equal(test.boots))
		})
	}
}

func TestWhereAHostBootsFrom(t *testing.T) {
	for boot, want := range map[string][2]machine.Stage{
		`"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Pxe"`:                                        {machine.Network, machine.Disk},
		`"BootSourceOverrideEnabled": "Continuous", "BootSourceOverrideTarget": "UefiHttp"`:                             {machine.Network, machine.Network},
		`"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Cd"`:                                         {machine.Removable, machine.Disk},
		`"BootSourceOverrideTarget": "Pxe"`:                                                                             {machine.Disk, machine.Disk},
		`"BootOrder": ["Boot0002", "Boot0001"], "BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Hdd"`: {machine.Disk, machine.Network},
	} {
		g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
		g.Expect(c.Patch(sim.System, `{"Boot": {`+boot+`}}`)).To(sim.Answer(200))
		for i, stage := range want {
			c.Power("ForceRestart")
			g.Expect(c.Host().Stage).To(Equal(stage), "boot %d after %s", i+1, boot)
			g.Expect(c.Get(sim.System).Text("Boot/BootSourceOverrideEnabled")).NotTo(Equal("Once"))
		}
	}
}

func TestBIOSValuesWaitForABoot(t *testing.T) {
	g, c := NewWithT(t), lifelike(t, redfishsim.Spec{Power: machine.On, BIOS: map[string]string{"PxeRetryCount": "5"}})

	g.Expect(c.Patch(sim.PendingBIOS, `{"Attributes": {"AdminPhone": "555", "PxeRetryCount": 7, "SriovEnabled": true, "ProcTurboMode": "Enabled", "SetupPassword": "hush"}}`)).To(sim.Answer(200))
	g.Expect(c.Host().PendingBIOS).To(Equal(map[string]any{"PxeRetryCount": int64(7), "SriovEnabled": true}))
	g.Expect(c.Patch(sim.PendingBIOS, `{"Attributes": {"SriovEnabled": false}}`).Body["Attributes"]).To(And(HaveLen(1), HaveKey("PxeRetryCount")))
	g.Expect(c.Get(sim.BIOS).At("Attributes/AdminPhone")).To(Equal("555"))

	c.Post(sim.ManagerReset, `{}`)
	c.Clock.Advance(time.Minute)
	c.Power("ForceRestart")
	g.Expect(c.Get(sim.BIOS).At("Attributes/PxeRetryCount")).To(Equal(5), "neither a BMC restart nor an unfinished self-test applies it")
	c.Clock.Advance(time.Minute)
	bios := c.Get(sim.BIOS)
	g.Expect(bios.At("Attributes/PxeRetryCount")).To(Equal(7))
	g.Expect(bios.Body["Attributes"]).To(HaveKeyWithValue("SetupPassword", BeNil()))
	g.Expect(bios.At("@Redfish.Settings/Messages")).To(ConsistOf(HaveKeyWithValue("MessageId", "Base.1.16.Success")))
	g.Expect(c.Host().PendingBIOS).To(BeEmpty())
	g.Expect(c.Host().BIOS).NotTo(HaveKey("SetupPassword"))

	g.Expect(c.Post(sim.BIOS+"/Actions/Bios.ResetBios", "")).To(sim.Answer(204))
	g.Expect(c.Host().PendingBIOS).To(Equal(map[string]any{"PxeRetryCount": int64(3)}))
}

func TestTheRegistryDescribesEachAttribute(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	file := c.Get("/redfish/v1/Registries/" + c.Get(sim.BIOS).Text("AttributeRegistry"))
	registry := c.Get(document.Text(document.Items[document.Object](file.Body, "Location")[0], "Uri"))

	entry := func(name, key string, value any) OmegaMatcher {
		return And(HaveKeyWithValue("AttributeName", name), HaveKeyWithValue(key, value))
	}
	for _, want := range []OmegaMatcher{
		entry("AdminPhone", "ResetRequired", false),
		entry("ProcTurboMode", "ResetRequired", true),
		entry("ProcTurboMode", "Value", ConsistOf(HaveKeyWithValue("ValueName", "Enabled"), HaveKeyWithValue("ValueName", "Disabled"))),
		entry("PxeRetryCount", "UpperBound", BeEquivalentTo("10")),
		entry("SriovEnabled", "Type", "Boolean"),
		entry("SystemModelName", "ReadOnly", true),
	} {
		g.Expect(registry.At("RegistryEntries/Attributes")).To(ContainElement(want))
	}
}

func TestSecureBootTakesEffectAtTheNextBoot(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	const uri = sim.System + "/SecureBoot"

	g.Expect(c.Patch(uri, `{"SecureBootEnable": true}`).Body).To(And(HaveKeyWithValue("SecureBootEnable", true), HaveKeyWithValue("SecureBootCurrentBoot", "Disabled")))
	c.Power("On")
	g.Expect(c.Get(uri).Text("SecureBootCurrentBoot")).To(Equal("Enabled"))
	g.Expect(c.Post(uri+"/Actions/SecureBoot.ResetKeys", `{"ResetKeysType": "DeletePK"}`)).To(sim.Answer(204))
	g.Expect(c.Get(uri).Text("SecureBootMode")).To(Equal("SetupMode"))
}

func TestSystemsOfOneBMCAreSeparate(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Systems: 12})
	const last = "/redfish/v1/Systems/12"
	g.Expect(c.Get("/redfish/v1/Systems").Members()[11]).To(Equal(last))

	c.Patch(last+"/Bios/Settings", `{"Attributes": {"SriovEnabled": true}}`)
	c.Post(last+"/Actions/ComputerSystem.Reset", `{"ResetType": "On"}`)

	systems := c.State().Systems
	g.Expect(systems[:11]).To(HaveEach(And(HaveField("Power", machine.Off), HaveField("BIOS", HaveKeyWithValue("SriovEnabled", false)))))
	g.Expect(systems[11]).To(And(HaveField("Power", machine.On), HaveField("BIOS", HaveKeyWithValue("SriovEnabled", true))))
	g.Expect(c.Entries(journal.Write)).To(And(HaveLen(2), HaveEach(HaveField("System", 11))))
}

func TestIdentitiesFollowFromNameAndSeed(t *testing.T) {
	g := NewWithT(t)
	identities := func(c sim.Client) map[string]string {
		found := map[string]string{}
		for uri, reply := range c.Crawl() {
			for _, name := range []string{"UUID", "SerialNumber", "MACAddress"} {
				if value := reply.Text(name); value != "" {
					found[uri+" "+name] = value
				}
			}
		}
		return found
	}
	start := func(seed int64, name string) sim.Client {
		return sim.StartWith(t, redfishsim.Options{Seed: seed, PlainHTTP: true}, redfishsim.Spec{Name: name, Systems: 2})
	}
	c := start(1, "a")
	first := identities(c)

	g.Expect(identities(start(1, "a"))).To(Equal(first))
	g.Expect(first).To(HaveKeyWithValue(sim.System+" UUID", c.Host().UUID))
	g.Expect(first).To(HaveKeyWithValue(sim.Manager+"/EthernetInterfaces/1 MACAddress", c.MAC()))
	g.Expect(c.MAC()).To(MatchRegexp(`^.[26ae](:[0-9a-f]{2}){5}$`))
	seen := map[string]bool{}
	for _, found := range []map[string]string{first, identities(start(1, "b")), identities(start(2, "a"))} {
		for where, value := range found {
			g.Expect(seen).NotTo(HaveKey(value), where)
			seen[value] = true
		}
	}
}
