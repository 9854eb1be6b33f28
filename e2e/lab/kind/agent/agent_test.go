package agent_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// loopback has every address that the tests use already.
type loopback struct{}

func (loopback) Take(netip.Addr) error { return nil }
func (loopback) Release() error        { return nil }

// served is an agent with one BMC, called node.
type served struct {
	*WithT
	agent   *http.Client
	control *control.Client
	// read requests the service root, as an operator would.
	read func() (int, error)
}

func serve(t *testing.T, plan agent.FleetPlan) served {
	input, toAgent := io.Pipe()
	fromAgent, output := io.Pipe()
	s, ended := served{WithT: NewWithT(t), agent: agent.Connect(fromAgent, toAgent)}, make(chan error, 1)
	go func() { ended <- agent.Serve(input, output, loopback{}) }()
	t.Cleanup(func() {
		s.Expect(toAgent.Close()).To(Succeed())
		s.Expect(<-ended).To(Succeed())
	})

	plan.Specs = []redfishsim.Spec{{Name: "node", Addr: "127.0.0.1:0", Password: "Secret-1234"}}
	started, err := agent.StartFleet.Call(t.Context(), s.agent, plan)
	s.Expect(err).NotTo(HaveOccurred())
	s.control = &control.Client{URL: agent.URL, HTTP: s.agent}
	bmcs, err := s.control.BMCs(t.Context())
	s.Expect(bmcs, err).To(HaveLen(1))
	trusted := x509.NewCertPool()
	s.Expect(trusted.AppendCertsFromPEM(started.CertificatePEM)).To(BeTrue())
	operator := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true}}
	s.read = func() (int, error) {
		response, err := operator.Get(bmcs[0].URL + "/redfish/v1/")
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
	return s
}

func TestASenderIsNamedByItsAddressAndMeetsItsFaults(t *testing.T) {
	s := serve(t, agent.FleetPlan{Senders: map[netip.Addr]string{netip.MustParseAddr("127.0.0.1"): "prod/0"}, Otherwise: "canary/0"})
	rule := fault.Rule{Name: "busy", Request: journal.Filter{Senders: []string{"prod"}}, Effect: fault.Effect{Status: 503}, Times: 1}
	s.Expect(agent.AddFault.Call(t.Context(), s.agent, rule)).Error().NotTo(HaveOccurred())
	s.Expect(s.read()).To(Equal(503))
	s.Expect(s.read()).To(Equal(200))

	seen, err := agent.Observe.Call(t.Context(), s.agent, agent.Cursor{Entries: 2, AllGone: true})
	s.Expect(seen.Fired, err).To(Equal(map[string]int{"busy": 1}))
	s.Expect(seen.Entries).To(HaveExactElements(HaveField("Op", journal.Connect), HaveField("Status", 200)))
	s.Expect(seen.Entries).To(HaveEach(HaveField("Sender", "prod/0")))
}

func TestADecoyRecordsARequestAndAnswersNone(t *testing.T) {
	s := serve(t, agent.FleetPlan{Decoys: true, Otherwise: "canary/0"})
	s.Expect(s.read()).Error().To(HaveOccurred())
	seen, err := agent.Observe.Call(t.Context(), s.agent, agent.Cursor{AllGone: true})
	s.Expect(seen.Entries, err).To(HaveExactElements(HaveField("Op", journal.Connect), HaveField("Path", "/redfish/v1/")))
	s.Expect(seen.Entries).To(HaveEach(And(HaveField("Sender", "canary/0"), HaveField("Blocked", true))))
	s.Expect(seen.States).To(BeEmpty())
}

func TestAHostsStatesAndBootsReachTheLab(t *testing.T) {
	s := serve(t, agent.FleetPlan{})
	state, err := s.control.ChangeHost(t.Context(), "node", 0, control.HostChange{Do: control.PowerOn})
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(agent.AwaitBoots.Call(t.Context(), s.agent, 0)).To(HaveExactElements(HaveField("UUID", state.Systems[0].UUID)))

	seen, err := agent.Observe.Call(t.Context(), s.agent, agent.Cursor{States: 1})
	s.Expect(seen.States, err).NotTo(BeEmpty())
	latest := seen.States[len(seen.States)-1].State.Systems[0]
	s.Expect(latest.Power).To(BeEquivalentTo("On"))
	s.Expect(latest.BIOS).To(ContainElement(BeAssignableToTypeOf(int64(0))))

	s.Expect(agent.HasPassword.Call(t.Context(), s.agent, agent.Login{BMC: "node", User: "admin", Password: "Secret-1234"})).To(BeTrue())
	s.Expect(agent.HasPassword.Call(t.Context(), s.agent, agent.Login{BMC: "node", User: "admin", Password: "password"})).To(BeFalse())
}
