package redfishsim_test

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func TestTheOpIsDecidedOnArrival(t *testing.T) {
	c := sim.StartWith(t, plainHTTP, redfishsim.Spec{}).Anonymous()
	for _, test := range []struct {
		method, path, body string
		op                 journal.Op
		system             int
	}{
		{"GET", sim.BIOS, "", journal.Read, 0},
		{"HEAD", sim.Manager, "", journal.Read, -1},
		{"POST", sim.Sessions, `{}`, journal.Login, -1},
		{"DELETE", sim.Sessions + "/1", "", journal.Logout, -1},
		{"POST", sim.Reset, "", journal.Power, 0},
		{"POST", "/redfish/v1/Systems/Wrong/Actions/ComputerSystem.Reset", "", journal.Power, -1},
		{"PATCH", sim.System, `{"Boot": {}}`, journal.SetBoot, 0},
		{"PATCH", sim.System, `{"IndicatorLED": "Lit"}`, journal.Write, 0},
		{"POST", sim.Manager + "/VirtualMedia/CD1/Actions/VirtualMedia.EjectMedia", "", journal.Media, 0},
		{"PATCH", strings.ToLower(sim.PendingBIOS) + "/", "", journal.WriteBIOS, 0},
		{"POST", sim.BIOS + "/Actions/Bios.ResetBios", "", journal.WriteBIOS, 0},
		{"PATCH", sim.Manager + "/NetworkProtocol", "", journal.WriteManager, -1},
		{"PATCH", sim.Accounts + "/1", "", journal.WriteAccount, -1},
		{"POST", sim.ManagerReset, "", journal.ResetManager, -1},
		{"POST", sim.Subscriptions, "", journal.Subscribe, -1},
		{"POST", sim.SimpleUpdate, "", journal.Update, -1},
		{"PUT", "/elsewhere", "", journal.Write, -1},
	} {
		c.Fleet.Journal().Clear()
		reply := c.Do(test.method, test.path, test.body)

		g, entries := NewWithT(t), c.Fleet.Journal().Entries()
		g.Expect(entries).To(HaveLen(2))
		connect, request := entries[0], entries[1]
		g.Expect(connect.Op).To(Equal(journal.Connect))
		g.Expect(request).To(Equal(journal.Entry{
			Seq: connect.Seq + 1, Time: request.Time, Conn: connect.Conn, BMC: "node", Sender: "127.0.0.1",
			Op: test.op, Method: test.method, Path: test.path, System: test.system, Status: reply.Status, Done: true, Body: strings.ReplaceAll(test.body, " ", ""),
		}))
	}
}

func TestSecretsStayOutOfTheJournalAndOfErrors(t *testing.T) {
	pin := sim.WriteFile(t, t.TempDir(), "pin.yaml", "bios: {attributes: {Pin: {type: Password, max: 4}}}")
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: pin, Password: "hush-hush"})
	login := c.Login()
	c = c.InSession(login)

	replies := []sim.Reply{
		login,
		c.Post(sim.Accounts, `{"UserName": "visible", "Password": "hush", "RoleId": "Operator"}`),
		c.Post(sim.Accounts, `{"UserName": {"Password": "hush"}, "passwd": ["hush"]}`),
		c.Patch(sim.PendingBIOS, `{"Attributes": {"Pin": "hush-too-long"}}`),
		c.Patch(sim.PendingBIOS, `{"Attributes": {"Pin": "hush"}}`),
		c.Post(sim.Sessions, `{"UserName": "admin", "Password": hush`),
		c.Post(sim.Subscriptions, `{"Destination": "http://127.0.0.1:1/", "EventFormatType": "MetricReport", "HttpHeaders": [{"X": "hush"}]}`),
		c.Post(sim.SimpleUpdate, `{"ImageURI": "http://user:hush@127.0.0.1/bios.bin?sig=hush", "Password": "hush"}`),
		c.Post(sim.SimpleUpdate, `{"ImageURI": "http://user:hush/@[/bios.bin"}`),
		c.Post(sim.SimpleUpdate, `{"ImageURI": "user:hush@127.0.0.1/bios.bin"}`),
		c.Post(sim.SimpleUpdate, `{"ImageURI": "user:hush@127.0.0.1//bios.bin"}`),
		c.Post(sim.SimpleUpdate, `{"ImageURI": "user:hush@127.0.0.1"}`),
		c.Post(sim.Subscriptions, `{"Destination": "user:hush#?@127.0.0.1/events"}`),
		c.Post(sim.SimpleUpdate, `{"ImageURI": "127.0.0.1/bios.bin?sig=hush"}`),
		c.Post(sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/bios.bin#token=hush"}`),
		c.Get(sim.System + "?token=hush"),
		c.Delete(sim.Sessions + "/" + login.Header.Get("X-Auth-Token")),
	}

	recorded := fmt.Sprint(c.Fleet.Journal().Entries(), c.State())
	g.Expect(recorded).To(And(ContainSubstring(`"UserName":"visible"`), ContainSubstring("127.0.0.1/bios.bin")))
	g.Expect(recorded).NotTo(Or(ContainSubstring("hush"), ContainSubstring(login.Header.Get("X-Auth-Token"))))
	g.Expect(replies).To(HaveEach(HaveField("Raw", Not(ContainSubstring("hush")))))
}

func TestTheJournalNamesTheAccountThatAWriteFound(t *testing.T) {
	c := sim.Start(t, redfishsim.Spec{})

	c.Patch(sim.Accounts+"/1", `{"UserName": "renamed"}`)

	NewWithT(t).Expect(c.Await(journal.WriteAccount).Account).To(Equal(redfishsim.DefaultUsername))
}

func TestTheJournalKeepsTextThatIsNoURL(t *testing.T) {
	c := sim.Start(t, redfishsim.Spec{})
	const body = `{"AssetTag":"rack #4: ours?","HostName":"ops@example.com"}`

	c.Patch(sim.System, body)

	NewWithT(t).Expect(c.Await(journal.Write).Body).To(Equal(body))
}

func TestSyncWaitsForEveryCompletedConnection(t *testing.T) {
	var identified atomic.Int64
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{Identify: func(_, remote netip.AddrPort) string {
		identified.Add(1)
		return remote.String()
	}}, redfishsim.Spec{})

	for round := range 20 {
		var last net.Conn
		for range 10 {
			last = dial(t, c)
			last.Close()
		}
		g.Expect(c.Fleet.Sync(t.Context())).To(Succeed())
		g.Expect(c.Fleet.Journal().Entries()).To(And(HaveLen(10*(round+1)), ContainElement(HaveField("Sender", last.LocalAddr().String()))))
	}
	g.Expect(identified.Load()).To(BeEquivalentTo(200))
}

func TestSyncWaitsForIdentify(t *testing.T) {
	entered := make(chan struct{})
	blocked, release := context.WithCancel(t.Context())
	defer release()
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{Identify: func(_, _ netip.AddrPort) string {
		close(entered)
		<-blocked.Done()
		return ""
	}}, redfishsim.Spec{})
	dial(t, c)
	<-entered

	g.Expect(c.Fleet.Sync(briefly(t))).To(MatchError(context.DeadlineExceeded))
	release()
	g.Expect(c.Fleet.Sync(t.Context())).To(Succeed())
	g.Expect(c.Entries(journal.Connect)).To(ConsistOf(HaveField("Sender", "")))
}

// briefly is for a call that must not return by itself.
func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestAHeldRequestGoesOnAfterItsSenderHasDied(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, plainHTTP, redfishsim.Spec{})
	c.AddFault("held", journal.Power, fault.Effect{Hold: true})
	conn := dial(t, c)
	g.Expect(c.Fleet.Drain(briefly(t))).To(MatchError(context.DeadlineExceeded), "the connection is open")

	fmt.Fprint(conn, rawRequest("POST", sim.Reset, `{"ResetType": "On"}`))
	conn.Close()
	c.Drain()
	g.Expect(c.Entries(journal.Power)).To(ConsistOf(And(HaveField("Fault", "held"), HaveField("Applied", false), HaveField("Status", 0))))

	g.Expect(c.Fleet.Faults().Clear("held")).To(Succeed())
	c.Drain()
	g.Expect(c.Entries(journal.Power)).To(ConsistOf(HaveField("Applied", true)))
	g.Expect(c.Host().Power).To(Equal(machine.On))
	g.Expect(c.Fleet.Faults().Fired("held")).To(Equal(1))
}

func TestABlockedSenderIsRecordedAndNotServed(t *testing.T) {
	g, c := NewWithT(t), sim.StartWith(t, redfishsim.Options{
		Identify: func(_, _ netip.AddrPort) string { return "prod" },
		Admit:    func(sender, bmc string) bool { return sender == "prod" && bmc == "own" },
	}, redfishsim.Spec{Name: "foreign"}, redfishsim.Spec{Name: "own"})
	c.AddFault("busy", journal.Power, fault.Effect{Status: 503})

	g.Expect(c.Power("On")).To(sim.Dropped())

	g.Expect(c.Fleet.Journal().Entries()).To(And(
		HaveExactElements(HaveField("Op", journal.Connect), HaveField("Op", journal.Power)),
		HaveEach(And(HaveField("Blocked", true), HaveField("Sender", "prod"), HaveField("Status", 0), HaveField("Applied", false))),
	))
	g.Expect(c.Fleet.Faults().Fired("busy")).To(BeZero())
	g.Expect(c.To("own").Get(sim.System)).To(sim.Answer(200))
}

func TestEffects(t *testing.T) {
	powerIf := map[bool]machine.Power{true: machine.On, false: machine.Off}
	for name, test := range map[string]struct {
		effect fault.Effect
		// release ends the wait, for the effects that have one.
		release       func(sim.Client) error
		before, after bool // whether the request has been applied
		status        int
	}{
		"status":    {effect: fault.Effect{Status: 503}, status: 503},
		"drop":      {effect: fault.Effect{Drop: true}},
		"loseReply": {effect: fault.Effect{LoseReply: true}, after: true},
		"hold":      {effect: fault.Effect{Hold: true}, release: clearFault, after: true, status: 204},
		"holdReply": {effect: fault.Effect{HoldReply: true}, release: clearFault, before: true, after: true, status: 204},
		"delay": {effect: fault.Effect{Delay: time.Hour}, after: true, status: 204, release: func(c sim.Client) error {
			c.Clock.Advance(time.Hour)
			return nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
			c.AddFault("fault", journal.Power, test.effect)

			reply := sim.Background(func() sim.Reply { return c.Power("On") })
			if test.release != nil {
				g.Expect(c.Await(journal.Power)).To(And(HaveField("Done", false), HaveField("Status", 0), HaveField("Applied", test.before)))
				g.Expect(c.Host().Power).To(Equal(powerIf[test.before]))
				g.Expect(test.release(c)).To(Succeed())
			}

			g.Expect(<-reply).To(sim.Answer(test.status))
			g.Expect(c.Await(journal.Power)).To(And(HaveField("Fault", "fault"), HaveField("Status", test.status), HaveField("Applied", test.after)))
			g.Expect(c.Host().Power).To(Equal(powerIf[test.after]))
			g.Expect(c.Get(sim.System)).To(sim.Answer(200))
		})
	}
}

func clearFault(c sim.Client) error { return c.Fleet.Faults().Clear("fault") }

func TestFaultsCanWordTheReply(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	honest := c.Get(sim.System).Raw

	c.AddFault("fault", journal.Read, fault.Effect{Merge: map[string]any{"UUID": nil, "Status": map[string]any{"Health": "Critical"}}})
	altered := c.Get(sim.System)
	g.Expect(altered.Body).NotTo(HaveKey("UUID"))
	g.Expect(altered.At("Status")).To(And(HaveKeyWithValue("Health", "Critical"), HaveKeyWithValue("State", "Enabled")))
	g.Expect(clearFault(c)).To(Succeed())
	g.Expect(c.Get(sim.System).Raw).To(Equal(honest))

	c.AddFault("fault", journal.Read, fault.Effect{Status: 502, Body: "<h1>no</h1>"})
	reply := c.Anonymous().Get(sim.System)
	g.Expect(reply).To(And(sim.Answer(502), HaveField("Raw", "<h1>no</h1>")), "faults come before authentication")
	g.Expect(reply.Header.Get("Content-Type")).To(Equal("text/html"))
}

func TestAFaultCanDropAConnection(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	c.AddFault("unplugged", journal.Connect, fault.Effect{Drop: true})

	g.Expect(c.Get(sim.System)).To(sim.Dropped())
	g.Expect(c.Fleet.Journal().Entries()).To(ConsistOf(And(HaveField("Op", journal.Connect), HaveField("Fault", "unplugged"))))
}

func TestWhetherATokenWasDelivered(t *testing.T) {
	delivered := func(want bool) OmegaMatcher {
		return HaveField("Sessions", ConsistOf(And(HaveField("TokenDelivered", want), HaveField("Sender", "127.0.0.1"))))
	}
	start := func(t *testing.T, effect fault.Effect) (Gomega, sim.Client) {
		c := sim.StartWith(t, plainHTTP, redfishsim.Spec{})
		c.AddFault("fault", journal.Login, effect)
		return NewWithT(t), c
	}
	t.Run("lost", func(t *testing.T) {
		g, c := start(t, fault.Effect{LoseReply: true})
		g.Expect(c.Login()).To(sim.Dropped())
		g.Expect(c.State()).To(delivered(false))
	})
	t.Run("held", func(t *testing.T) {
		g, c := start(t, fault.Effect{HoldReply: true})
		reply := sim.Background(c.Login)
		c.Await(journal.Login)
		g.Expect(c.State()).To(delivered(false))
		g.Expect(clearFault(c)).To(Succeed())
		g.Expect(<-reply).To(sim.Answer(201))
		g.Expect(c.State()).To(delivered(true))
	})
	t.Run("client gone", func(t *testing.T) {
		g, c := start(t, fault.Effect{Hold: true})
		conn := dial(t, c)
		fmt.Fprint(conn, rawRequest("POST", sim.Sessions, `{"UserName": "admin", "Password": "password"}`))
		conn.Close()
		c.Drain()
		g.Expect(clearFault(c)).To(Succeed())
		c.Drain()
		g.Expect(c.State()).To(delivered(false))
	})
}
