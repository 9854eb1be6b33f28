package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/browsertest"
	"github.com/bmclab-dev/bmclab/e2e/internal/live"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func (i *invocation) liveView() string { return i.printed(`Live view: +(\S+)`) }

// watchThePlayground looks at the live view of a playground that has been played in.
func (i *invocation) watchThePlayground(t *testing.T) {
	b, texts := browsertest.Open(t, i.liveView()), browsertest.Texts
	defer b.Close()
	b.Await(texts("#verdict, #hosts caption, #hosts tr:has(button)"), HaveExactElements("NO BREACH",
		"az-a · prod", "rack-0 Off Available –", "rack-1 Off Available –", "legacy On Unmanaged closed", "az-b · canary", "spare Off Available –"))
	i.Expect(b.Eval(texts("#isolation tr:last-child"))).To(ConsistOf(MatchRegexp(`^canary 0 0 0 \d+ 3 writes$`)))
	i.Expect(b.Eval(texts("#log .event"))).NotTo(BeEmpty())

	dying := fault.Spec{Name: "dying", Request: fault.Selector{BMC: []string{"rack-1"}}, Effect: fault.Effect{Status: 503}}
	i.Expect(i.simulator().AddFault(t.Context(), dying)).To(Succeed())
	b.Await(texts("#faults li"), ContainElement(HavePrefix("dying status 503: any request to rack-1")))
	b.Await(texts("#hosts .failing"), ConsistOf(HavePrefix("rack-1 Off")))
	b.Await(texts("#events .failing"), ContainElement(ContainSubstring("503, fault dying")))
	i.Expect(i.simulator().ClearFault(t.Context(), "dying")).To(Succeed())
	b.Await(texts("#faults li"), Not(ContainElement(HavePrefix("dying"))))
}

func TestTheLiveViewShowsABreachAndServesOnlyItsOwnPage(t *testing.T) {
	t.Parallel()
	i := up(t, localBackend, scenarios(t, twoShards+"\nsteps: [{holds: {objects: BMC, count: 1}}]"), "--operator-profile", deafProfile(t))
	get := func(method, url string, header http.Header, via *http.Client) (int, string) {
		request, err := http.NewRequest(method, url, nil)
		i.Expect(err).NotTo(HaveOccurred())
		request.Header, request.Host = header, cmp.Or(header.Get("Host"), request.Host)
		response, err := via.Do(request)
		i.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body) // the callers look at it
		return response.StatusCode, string(body)
	}
	state := i.liveView() + "state"
	for _, c := range []struct {
		method string
		header http.Header
		want   int
	}{
		{"GET", http.Header{"Origin": {i.liveView()[:len(i.liveView())-1]}}, 200},
		{"GET", http.Header{"Host": {"localhost:8080"}}, 200},
		{"GET", http.Header{"Host": {"rebound.test"}}, 403},
		{"GET", http.Header{"Host": {"127.0.0.1.rebound.test"}}, 403},
		{"GET", http.Header{"Origin": {"http://other.test"}}, 403},
		{"GET", http.Header{"Origin": {"http://127.0.0.1:1"}}, 403},
		{"POST", http.Header{}, 405},
	} {
		status, _ := get(c.method, state, c.header, http.DefaultClient)
		i.Expect(status).To(Equal(c.want), "%s %v", c.method, c.header)
	}

	// What `up` says of the BMCs is enough to log in to one.
	var logins map[string]bmcLogin
	text, err := os.ReadFile(i.printed(`BMC credentials: +(.+)`))
	i.Expect(json.Unmarshal(text, &logins), err).To(Succeed())
	authorities, roots := i.printed(`BMC certificate: +(.+)`), x509.NewCertPool()
	text, err = os.ReadFile(authorities)
	i.Expect(roots.AppendCertsFromPEM(text), err).To(BeTrue())
	login := &http.Request{Header: http.Header{}}
	login.SetBasicAuth(logins["node"].Username, logins["node"].Password)
	trusting := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	status, _ := get("GET", logins["node"].URL+"/redfish/v1/Systems", login.Header, trusting)
	i.Expect(status).To(Equal(http.StatusOK))

	b := browsertest.Open(t, i.liveView())
	defer b.Close()
	b.Await(browsertest.Texts("#verdict, #explanation"), HaveExactElements("INVARIANT BROKEN", ContainSubstring("bmc-isolation: instance canary")))
	i.Expect(b.Eval(browsertest.Texts("td.breached"))).To(HaveLen(1))
	_, body := get("GET", state, http.Header{}, http.DefaultClient)
	i.Expect(body + string(i.output.Contents())).NotTo(ContainSubstring(logins["node"].Password))
}

const longLived = `apiVersion: bmclab/v1
kind: Scenario
name: long-lived
instances:
  - {name: prod, args: [--server-resync-interval=100ms]}
  - {name: leaking, watchFilter: other, started: false, args: [--watch-filter=]}
fleet:
  - {name: node, owner: prod}
  - {name: legacy, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: os, power: On}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec: {unmanagedServerRef: {name: legacy}, version: "2.1", settingsFlow: [{name: a, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - name: up stops here, and the test takes the others
    patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - annotate: {object: UnmanagedServer/legacy, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - instance: {name: leaking, do: start}
  - instance: {name: leaking, do: kill}
`

func TestALiveLabDropsOldEvidenceAndNoVerdict(t *testing.T) {
	t.Parallel()
	dropOldEvidence(t, nil)
}

func dropOldEvidence(t *testing.T, onKind *kind.Options) {
	g := NewWithT(t)
	runner, err := e2e.NewRunner(e2e.Options{Operator: filepath.Join(bin, "metal-operator"), Kind: onKind})
	g.Expect(err).NotTo(HaveOccurred())
	defer runner.Close()
	s, err := runner.Parse("long-lived", longLived)
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(runner.Up(t.Context(), e2e.Job{Scenario: s}, func(world *lab.Lab) error {
		ctx, monitor := t.Context(), live.NewMonitor(world, s, 0, live.Limits{Records: 20, Age: 3 * time.Second})
		var breaches []check.Finding
		lookUntil := func(what string, done func(*history.History) bool) {
			g.Eventually(ctx, func(ctx context.Context) (bool, error) {
				news, err := monitor.Look(ctx, world.Logs())
				breaches = append(breaches, news...)
				h, snapshotErr := world.Snapshot(ctx)
				return snapshotErr == nil && done(h), cmp.Or(err, snapshotErr)
			}).WithTimeout(patience).WithPolling(100*time.Millisecond).Should(BeTrue(), what)
		}
		has := func(op journal.Op, count int) func(*history.History) bool {
			return func(h *history.History) bool {
				return len(slices.DeleteFunc(h.Fleet.Requests, func(request journal.Entry) bool { return request.Op != op })) == count
			}
		}
		isBare := func(h *history.History) bool {
			return has(journal.Power, 0)(h) && has(journal.WriteBIOS, 0)(h) && len(h.Fleet.States) == 2 &&
				!slices.ContainsFunc(h.Changes, func(change history.Change) bool { return change.By != "" }) &&
				!slices.ContainsFunc(h.Calls, history.Call.IsWrite)
		}

		lookUntil("the claim is served", func(h *history.History) bool {
			return slices.ContainsFunc(check.Hosts(s, h), func(host check.Host) bool { return host.State == "Reserved" && host.Ready })
		})
		lookUntil("all of that is dropped", isBare)
		g.Expect(world.Do(ctx, &s.Steps[1])).To(Succeed())
		lookUntil("the host is switched off", has(journal.Power, 1))
		g.Expect(world.Do(ctx, &s.Steps[2])).To(Succeed())
		lookUntil("the values are staged", has(journal.WriteBIOS, 1))
		lookUntil("that is dropped too", isBare)
		g.Expect(breaches).To(BeEmpty(), "the rights came from what was dropped")

		g.Expect(world.Do(ctx, &s.Steps[3])).To(Succeed())
		lookUntil("the leak is found", func(*history.History) bool { return len(breaches) > 0 })
		g.Expect(world.Do(ctx, &s.Steps[4])).To(Succeed())
		lookUntil("the leak is dropped", func(h *history.History) bool {
			return !slices.ContainsFunc(h.Fleet.Requests, func(request journal.Entry) bool { return request.Sender != "prod/0" })
		})
		lookUntil("the page is from after that", func(*history.History) bool { return true })

		type tally struct {
			Instance, BMC string
			Writes        int
			Breached      bool
		}
		var page struct {
			Verdict, Explanation string
			Tallies              []tally
		}
		reply := httptest.NewRecorder()
		monitor.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://127.0.0.1/state", nil))
		g.Expect(json.Unmarshal(reply.Body.Bytes(), &page)).To(Succeed())
		g.Expect(page).To(And(HaveField("Verdict", "fail"), HaveField("Explanation", ContainSubstring("bmc-isolation: instance leaking"))))
		// The host was armed and started twice, and shut down twice.
		g.Expect(page.Tallies).To(ContainElements(tally{"prod", "node", 6, false}, tally{"prod", "legacy", 1, false}, HaveField("Breached", true)))
		return nil
	})).To(Succeed())
}
