package service_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gleak"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const streamURI = "/redfish/v1/EventService/SSE"

// stream is the client's end of server-sent events.
type stream struct {
	io.Closer
	lines *bufio.Reader
}

func openStream(t *testing.T, c sim.Client, user, password string) stream {
	t.Helper()
	g := NewWithT(t)
	ctx, cancel := context.WithTimeout(t.Context(), sim.Patience)
	t.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL()+streamURI, nil)
	g.Expect(err).NotTo(HaveOccurred())
	request.SetBasicAuth(user, password)
	reply, err := c.Fleet.Client().Do(request)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { reply.Body.Close() })
	g.Expect(reply).To(And(HaveField("StatusCode", 200), HaveHTTPHeaderWithValue("Content-Type", "text/event-stream")))
	return stream{reply.Body, bufio.NewReader(reply.Body)}
}

// next returns the lines of the next event, without comments.
func (s stream) next() (lines []string, err error) {
	for {
		line, err := s.lines.ReadString('\n')
		switch {
		case err != nil, line == "\n" && lines != nil:
			return lines, err
		case line != "\n" && !strings.HasPrefix(line, ":"):
			lines = append(lines, strings.TrimSpace(line))
		}
	}
}

func TestAStreamCarriesEventsUntilItsClientGoes(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	events := openStream(t, c, "admin", "password")
	subscription := c.Get(sim.Subscriptions).Members()[0]
	g.Expect(c.Get(subscription).Text("SubscriptionType")).To(Equal("SSE"))
	c.Patch(subscription, `{"Context": "mine"}`)

	c.Power("On")
	c.Power("ForceOff")

	g.Expect(events.next()).To(HaveExactElements("id: 1", MatchRegexp(`^data: \{.*"Context":"mine".*ResourcePoweredOn.*\}$`)))
	g.Expect(events.next()).To(HaveExactElements("id: 2", ContainSubstring("ResourcePoweredOff")))
	g.Expect(events.Close()).To(Succeed())
	c.Drain()
	g.Expect(c.Get(sim.Subscriptions).Members()).To(BeEmpty())
}

func TestWhatEndsAStream(t *testing.T) {
	orderly, broken := MatchError(io.EOF), Not(Or(MatchError(io.EOF), MatchError(context.DeadlineExceeded)))
	for name, row := range map[string]struct {
		cause func(sim.Client)
		want  OmegaMatcher
	}{
		"its subscription is deleted": {func(c sim.Client) { c.Delete(sim.Subscriptions + "/1") }, orderly},
		"its account is disabled":     {func(c sim.Client) { c.Patch(sim.Accounts+"/2", `{"Enabled": false}`) }, orderly},
		"the BMC restarts":            {func(c sim.Client) { c.Post(sim.ManagerReset, "{}") }, broken},
		"the BMC is replaced":         {func(c sim.Client) { c.Replace() }, broken},
		"the fleet is reset":          {func(c sim.Client) { c.Fleet.Reset() }, broken},
	} {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
			asRole(g, c, "ReadOnly")
			events := openStream(t, c, "ReadOnly", "long enough")

			row.cause(c)

			g.Expect(events.next()).Error().To(And(HaveOccurred(), row.want))
			c.Drain()
			g.Expect(c.Get(sim.Subscriptions).Members()).To(BeEmpty())
		})
	}
}

func TestClosingAFleetEndsItsStreams(t *testing.T) {
	g, before := NewWithT(t), gleak.Goroutines()
	c := sim.Start(t, redfishsim.Spec{})
	events := openStream(t, c, "admin", "password")

	g.Expect(c.Fleet.Close()).To(Succeed())

	g.Expect(events.next()).Error().To(And(HaveOccurred(), Not(MatchError(context.DeadlineExceeded))))
	g.Eventually(gleak.Goroutines, sim.Patience).ShouldNot(gleak.HaveLeaked(before))
}

func TestAStreamThatIsRefusedOrLostLeavesNoSubscription(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	g.Expect(c.Anonymous().Get(streamURI)).To(sim.Answer(401))
	g.Expect(c.With("Accept", "application/json").Get(streamURI)).To(sim.Answer(406))
	g.Expect(c.Do(http.MethodHead, streamURI, "")).To(sim.Answer(200))
	for effect, want := range map[*fault.Effect]int{{Status: 503}: 503, {LoseReply: true}: 0, {Truncate: true}: 200} {
		c.AddFault("broken", journal.Read, *effect)
		g.Expect(c.Get(streamURI)).To(sim.Answer(want))
		c.Fleet.Faults().Reset()
	}

	c.Drain()
	g.Expect(c.Get(sim.Subscriptions).Members()).To(BeEmpty())
}

func TestStreamsCountAsSubscriptions(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	for range machine.MaxSubscriptions {
		openStream(t, c, "admin", "password")
	}
	g.Expect(c.Get(streamURI)).To(sim.Answer(400, "CreateLimitReachedForResource"))
}
