package redfishsim_test

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gleak"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func dial(t *testing.T, c sim.Client) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", c.Addr().String())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { conn.Close() })
	return conn
}

var plainHTTP = redfishsim.Options{PlainHTTP: true}

// rawRequest is a request by the administrator, for tests that manage the connection.
func rawRequest(method, path, body string) string {
	return fmt.Sprintf("%s %s HTTP/1.1\r\nHost: bmc\r\nAuthorization: Basic YWRtaW46cGFzc3dvcmQ=\r\nContent-Length: %d\r\n\r\n%s",
		method, path, len(body), body)
}

func TestValidateNamesTheChoices(t *testing.T) {
	for want, spec := range map[string]redfishsim.Spec{
		`unknown profile "del": choose from dell, generic, hpe`:        {Profile: "del"},
		`unknown quirk "slow": choose from session-table-full,`:        {Quirks: []string{"slow"}},
		`unknown attribute "Turbo": choose from AdminPhone, ProcTurbo`: {BIOS: map[string]string{"Turbo": "On"}},
		`"On" is not an allowed value: choose from Enabled, Disabled`:  {BIOS: map[string]string{"ProcTurboMode": "On"}},
		`PxeRetryCount: out of range: the value must be at most 10`:    {BIOS: map[string]string{"PxeRetryCount": "11"}},
		`SriovEnabled: wrong type: it must be of type Boolean`:         {BIOS: map[string]string{"SriovEnabled": "maybe"}},
		`unknown attribute "ProcTurboMode": this BIOS has none`:        {Profile: "openbmc", BIOS: map[string]string{"ProcTurboMode": "Enabled"}},
		`unknown power "on": choose from On, Off`:                      {Power: "on"},
		`systems is 33; it must be from 1 to 32`:                       {Systems: 33},
		`username "a:b" must be`:                                       {Username: "a:b"},
		`address "8000" must be an IP address and a port`:              {Addr: "8000"},
		`name "a/b" must be`:                                           {Name: "a/b"},
	} {
		spec.Name = cmp.Or(spec.Name, "node")
		g := NewWithT(t)
		g.Expect(spec.Validate()).To(MatchError(ContainSubstring(want)))
		g.Expect(redfishsim.Start(plainHTTP, spec)).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestASpecSetsTheInitialState(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{
		Power: machine.On, BIOSVersion: "2.1", FirmwareVersion: "7", Username: "root", Password: "calvin",
		BIOS: map[string]string{"PxeRetryCount": "010", "SriovEnabled": "true", "AdminPhone": "42"},
	})

	g.Expect(c.As("root", "calvin").Get(sim.System).Body).To(And(HaveKeyWithValue("PowerState", "On"), HaveKeyWithValue("BiosVersion", "2.1")))
	g.Expect(c.Get(sim.Manager).Text("FirmwareVersion")).To(Equal("7"))
	want := map[string]any{
		"PxeRetryCount": int64(10), "SriovEnabled": true, "AdminPhone": "42", "ProcTurboMode": "Enabled", "SystemModelName": "Simulated Server",
	}
	clear(c.Host().BIOS)
	g.Expect(c.Host().BIOS).To(Equal(want), "State is a copy")
	g.Expect(c.Addr().Addr().IsLoopback()).To(BeTrue())
}

func TestTheCertificateVerifiesEveryBMC(t *testing.T) {
	g := NewWithT(t)
	c := sim.StartWith(t, redfishsim.Options{Hosts: []string{"bmc.test"}}, redfishsim.Spec{})
	roots := x509.NewCertPool()
	g.Expect(roots.AppendCertsFromPEM(c.Fleet.CertificatePEM())).To(BeTrue())

	for name, want := range map[string]OmegaMatcher{"127.0.0.1": Succeed(), "bmc.test": Succeed(), "other.test": HaveOccurred()} {
		g.Expect(tls.Client(dial(t, c), &tls.Config{RootCAs: roots, ServerName: name}).Handshake()).To(want, name)
	}
}

func TestHandsOnChangesLeaveNoJournalEntry(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	g.Expect(c.PowerOn(0)).To(Succeed())
	g.Expect(c.SetBIOS(0, map[string]string{"ProcTurboMode": "Disabled"})).To(Succeed())
	g.Expect(c.SetBIOS(0, map[string]string{"ProcTurboMode": "Enabled", "Frob": "1"})).To(MatchError(ContainSubstring("Frob")))
	g.Expect(c.Host()).To(And(HaveField("Power", machine.On), HaveField("BIOS", HaveKeyWithValue("ProcTurboMode", "Disabled"))))
	g.Expect(c.PowerOff(0)).To(Succeed())
	g.Expect(c.Host().Power).To(Equal(machine.Off))
	g.Expect(c.Reboot(1)).To(MatchError(`BMC "node": there is no system 1: they are numbered 0 to 0`))
	g.Expect(c.Fleet.Journal().Entries()).To(BeEmpty())
}

func TestCallbacks(t *testing.T) {
	g := NewWithT(t)
	var c sim.Client
	changes, boots := make(chan machine.Power, 16), make(chan machine.Power, 1)
	c = sim.StartWith(t, redfishsim.Options{
		OnChange: func(_ string, state redfishsim.State) { changes <- state.Systems[0].Power },
		OnBoot:   func(redfishsim.Boot) { boots <- c.Host().Power },
	}, redfishsim.Spec{Power: machine.On})

	c.Patch(sim.System, `{"AssetTag": "not part of State"}`)
	g.Expect(changes).NotTo(Receive())

	g.Expect(c.Reboot(0)).To(Succeed())
	g.Expect(boots).To(Receive(Equal(machine.On)), "OnBoot may call into the fleet")
	g.Expect(changes).NotTo(Receive())

	c.Power("ForceOff")
	g.Expect(changes).To(Receive(Equal(machine.Off)), "the change comes before the reply")
}

func TestAnInstantPowerCycleShowsTheHostOff(t *testing.T) {
	var seen []machine.Power
	changed := func(_ string, state redfishsim.State) { seen = append(seen, state.Systems[0].Power) }
	c := sim.StartWith(t, redfishsim.Options{OnChange: changed}, redfishsim.Spec{Power: machine.On})

	c.Power("PowerCycle")
	c.Drain()

	NewWithT(t).Expect(slices.Compact(seen)).To(HaveExactElements(machine.Off, machine.On))
}

func TestAddIsAllOrNothing(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	g.Expect(c.Fleet.Add(redfishsim.Spec{Name: "new"}, redfishsim.Spec{Name: "node"})).Error().To(MatchError(redfishsim.ErrExists))
	g.Expect(c.Fleet.Add(redfishsim.Spec{Name: "new"}, redfishsim.Spec{Name: "b", Addr: c.Addr().String()})).Error().To(MatchError(syscall.EADDRINUSE))
	g.Expect(c.Fleet.BMC("new")).To(BeNil())

	g.Expect(c.Fleet.Add(redfishsim.Spec{Name: "new", Profile: "hpe"})).To(HaveLen(1))
	added := c.To("new")
	added.AddFault("held", journal.Power, fault.Effect{Hold: true})
	reply := sim.Background(func() sim.Reply { return added.Power("On") })
	c.Await(journal.Power)
	g.Expect(c.Fleet.Remove("new")).To(Succeed())
	g.Expect(<-reply).To(sim.Dropped())
	g.Expect(c.Fleet.Remove("new")).To(MatchError(redfishsim.ErrNotFound))
	g.Expect(c.Fleet.BMCs()).To(HaveLen(1))
	g.Expect(c.Get(sim.System)).To(sim.Answer(200))
}

func TestResetRestoresTheStart(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{TimeScale: 1}, redfishsim.Spec{})
	state, system := c.State(), c.Get(sim.System).Raw
	c.Login()
	c.Power("On")
	c.Patch(sim.System, `{"AssetTag": "changed"}`)
	c.Get(sim.System)
	c.AddFault("held", journal.WriteBIOS, fault.Effect{Hold: true})
	held := sim.Background(func() sim.Reply { return c.Patch(sim.PendingBIOS, `{"Attributes": {"AdminPhone": "1"}}`) })
	c.Await(journal.WriteBIOS)

	c.Fleet.Reset()
	c.Clock.Advance(time.Hour)

	g.Expect(<-held).To(sim.Dropped())
	g.Expect(c.State()).To(Equal(state))
	g.Expect(c.Fleet.Journal().Entries()).To(BeEmpty())
	g.Expect(c.Fleet.Faults().Reports()).To(BeEmpty())
	g.Expect(c.Get(sim.System).Raw).To(Equal(system))
}

func TestCloseDropsHeldRequestsAndLeavesNoGoroutine(t *testing.T) {
	g, before := NewWithT(t), gleak.Goroutines()
	c := sim.Start(t, redfishsim.Spec{})
	c.Login()
	dial(t, c)
	c.AddFault("held", journal.Power, fault.Effect{Hold: true})
	held := sim.Background(func() sim.Reply { return c.Power("On") })
	c.Await(journal.Power)

	g.Expect(c.Fleet.Close()).To(Succeed())

	g.Expect(c.Entries(journal.Power)).To(ConsistOf(And(HaveField("Done", true), HaveField("Applied", false))))
	g.Expect(<-held).To(sim.Dropped())
	g.Expect(c.Fleet.Sync(t.Context())).To(Succeed())
	g.Expect(c.Fleet.Add(redfishsim.Spec{Name: "late"})).Error().To(MatchError(redfishsim.ErrClosed))
	g.Eventually(gleak.Goroutines, sim.Patience).ShouldNot(gleak.HaveLeaked(before))
}

func TestAFleetOverTheFileLimitIsRefused(t *testing.T) {
	g := NewWithT(t)
	var limit syscall.Rlimit
	g.Expect(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)).To(Succeed())
	lowered := limit
	lowered.Cur = 256
	g.Expect(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &lowered)).To(Succeed())
	defer func() { g.Expect(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)).To(Succeed()) }()

	_, err := redfishsim.Start(plainHTTP, specs(g, 200)...)

	g.Expect(err).To(MatchError(And(ContainSubstring("`ulimit -n 528`"), ContainSubstring("at most 128 BMCs"))))
}

func specs(g Gomega, count int) []redfishsim.Spec {
	specs, err := redfishsim.Entry{Spec: redfishsim.Spec{Name: "bmc"}, Count: &count}.Specs()
	g.Expect(err).NotTo(HaveOccurred())
	return specs
}

func TestASlowBodyGetsARedfishError(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{PlainHTTP: true, ClientTimeout: time.Second}, redfishsim.Spec{})
	conn, silent := dial(t, c), dial(t, c)

	fmt.Fprint(conn, strings.TrimSuffix(rawRequest("POST", sim.Reset, `{"ResetType": "On"} `), " "))

	g.Expect(io.ReadAll(conn)).To(And(HavePrefix("HTTP/1.1 408"), ContainSubstring("OperationTimeout")))
	g.Expect(io.ReadAll(silent)).To(BeEmpty())
	g.Expect(c.Host().Power).To(Equal(machine.Off))
}

func TestConnectionsBeyondTheLimitAreTurnedAway(t *testing.T) {
	narrow := sim.WriteFile(t, t.TempDir(), "narrow.yaml", "protocol: {maxConnections: 1}")
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: narrow})

	first := dial(t, c)
	g.Expect(c.Get(sim.System)).To(sim.Answer(503, "ServiceTemporarilyUnavailable"))
	first.Close()
	c.Drain()
	g.Expect(c.Get(sim.System)).To(sim.Answer(200))
}
