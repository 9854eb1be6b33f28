package control

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func start(t *testing.T, options redfishsim.Options) (sim.Client, *Client) {
	t.Helper()
	c := sim.StartWith(t, options, redfishsim.Spec{})
	api := httptest.NewServer(NewHandler(c.Fleet, Options{Token: "open sesame", Defaults: redfishsim.Spec{Password: "fleet-wide"}}))
	t.Cleanup(api.Close)
	return c, &Client{URL: api.URL, Token: "open sesame"}
}

func refused(status int, text string) OmegaMatcher {
	return And(HaveField("Status", status), MatchError(ContainSubstring(text)))
}

// call sends a request straight to a handler, as a program on this machine would.
func call(handler http.Handler, method, path, body string, alter func(*http.Request)) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://127.0.0.1:7999"+path, strings.NewReader(body))
	request.RemoteAddr = "127.0.0.1:50000"
	if alter != nil {
		alter(request)
	}
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	return recorder
}

func TestAddAndRemoveBMCs(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	c, api := start(t, redfishsim.Options{})

	added, err := api.Add(ctx, redfishsim.Entry{Spec: redfishsim.Spec{Name: "rack", Profile: "hpe", Power: machine.On}, Count: new(2)})
	g.Expect(added, err).To(HaveExactElements(HaveField("Name", "rack-0"), HaveField("Power", []machine.Power{machine.On})))
	g.Expect(added[1].URL).To(Equal(c.To("rack-1").URL()))
	g.Expect(c.To("rack-1").As("admin", "fleet-wide").Get(sim.System).Text("Manufacturer")).To(Equal("HPE"))

	for want, spec := range map[OmegaMatcher]redfishsim.Spec{
		refused(409, `BMC "node"`):                {Name: "node"},
		refused(400, "unknown quirk"):             {Name: "new", Quirks: []string{"frob"}},
		refused(400, "a running BMC already use"): {Name: "new", Profile: sim.WriteFile(t, t.TempDir(), "own.yaml", "name: own")},
		refused(400, "profile files and mockups"): {Name: "new", Mockup: t.TempDir()},
	} {
		g.Expect(api.Add(ctx, redfishsim.Entry{Spec: spec})).Error().To(want)
	}

	g.Expect(api.Remove(ctx, "rack-0")).To(Succeed())
	g.Expect(api.Remove(ctx, "rack-0")).To(refused(404, "no BMC of that name"))
	g.Expect(api.BMCs(ctx)).To(HaveExactElements(HaveField("Name", "node"), HaveField("Name", "rack-1")))
}

func TestReadAndSetState(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	c, api := start(t, redfishsim.Options{})
	settings := map[string]string{"AdminPhone": "true 😀 </b>"}

	g.Expect(api.ChangeHost(ctx, "node", 0, HostChange{Do: "explode", BIOS: settings})).Error().To(refused(400, "powerOn"))
	g.Expect(api.ChangeHost(ctx, "node", 1, HostChange{Do: PowerOn})).Error().To(refused(400, "no system 1"))
	g.Expect(c.Host().BIOS).To(HaveKeyWithValue("AdminPhone", ""))

	g.Expect(api.ChangeHost(ctx, "node", 0, HostChange{Do: PowerOn, BIOS: settings})).To(HaveField("Systems", ConsistOf(HaveField("Power", machine.On))))
	g.Expect(c.Host().BIOS).To(HaveKeyWithValue("AdminPhone", settings["AdminPhone"]))

	c.Login()
	g.Expect(api.State(ctx, "node")).To(HaveField("Sessions", HaveLen(1)))
	g.Expect(api.Restart(ctx, "node")).To(Succeed())
	g.Expect(c.State().Sessions).To(BeEmpty())
	g.Expect(api.Reset(ctx)).To(Succeed())
	g.Expect(c.Host().Power).To(Equal(machine.Off))
}

func TestFaultsAndTheJournal(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	c, api := start(t, redfishsim.Options{JournalLimit: 3})
	slow := fault.Spec{Name: "a/b c", Request: fault.Selector{Op: []journal.Op{journal.Power}}, Effect: fault.Effect{Delay: time.Hour}}
	writes := JournalQuery{Filter: journal.Filter{Ops: []journal.Op{journal.Write}, BMCs: []string{"node"}}}
	g.Expect(api.AddFault(ctx, slow)).To(Succeed())
	g.Expect(api.AddFault(ctx, slow)).To(refused(409, "in place"))
	slow.Request.BMC = []string{"nod"}
	g.Expect(api.AddFault(ctx, slow)).To(refused(400, "could never fire"))

	reply := sim.Background(func() sim.Reply { return c.Power("On") })
	g.Expect(api.FollowJournal(ctx, writes, func(page JournalPage) error {
		if page.Entries[0].Done {
			return io.EOF
		}
		return api.ClearFault(ctx, page.Entries[0].Fault)
	})).To(Equal(io.EOF))
	g.Expect(<-reply).To(sim.Answer(204))
	g.Expect(api.Faults(ctx)).To(ConsistOf(And(HaveField("Fired", 1), HaveField("Active", false),
		HaveField("Rule", MatchJSON(`{"name": "a/b c", "request": {"op": ["Power"]}, "delay": "1h0m0s"}`)))))

	c.Power("Kick")
	writes.Filter.Applied = new(false)
	g.Expect(api.Journal(ctx, writes)).To(And(HaveField("Entries", ConsistOf(HaveField("Status", 400))), HaveField("Dropped", uint64(1))))
	g.Expect(api.Journal(ctx, JournalQuery{After: 3})).To(HaveField("Entries", HaveLen(1)))

	g.Expect(strings.Split(call(NewHandler(c.Fleet, Options{}), "GET", "/metrics", "", nil).Body.String(), "\n")).To(ContainElements(
		`redfishsim_bmcs 1`, `redfishsim_connections_total 2`, `redfishsim_requests_total{op="Power",status="204"} 1`,
		`redfishsim_fault_firings_total{fault="a/b c"} 1`, `redfishsim_journal_dropped_total 1`,
	))
}

func TestRawRequests(t *testing.T) {
	c := sim.Start(t, redfishsim.Spec{})
	for _, test := range []struct {
		method, path, body string
		status             int
		text               string
	}{
		{"POST", "/v1/faults", `{"name": "\ud83d\ude00", "request": {"path": "\/redfish"}, "drop": true}`, 204, ""},
		{"GET", "/v1/faults", "", 200, "😀"},
		{"POST", "/v1/faults", "{\"name\": \"a\u0085\u009b\x7f\uffffb\", \"drop\": true}", 204, ""},
		{"GET", "/v1/faults", "", 200, "a\u0085\u009b\x7f\uffffb"},
		{"POST", "/v1/faults", `{"name": "a\u0085\u009b\u007f\uffffb", "drop": true}`, 409, "in place"},
		{"POST", "/v1/faults", "{\n\t\"name\": \"tabs\",\n\t\"drop\": true\n}", 204, ""},
		{"POST", "/v1/faults", "name: yaml\ndorp: true", 400, `body:2: unknown key \"dorp\"`},
		{"POST", "/v1/faults", `[{"name": "listed", "request": {"path": "\/redfish"}, "drop": true}]`, 204, ""},
		{"POST", "/v1/faults", `[{"name": "twice", "drop": true}, {"name": "twice", "drop": true}]`, 409, "twice"},
		{"DELETE", "/v1/faults/twice", "", 404, "twice"},
		{"POST", "/v1/faults", "[]", 400, "no fault"},
		{"POST", "/v1/faults", "", 400, "one JSON or YAML object"},
		{"GET", "/v1/journal?ops=Read", "", 400, `did you mean \"op\"`},
		{"GET", "/v1/journal/follow?status=bad", "", 400, "not a valid value for status"},
		{"GET", "/v1/bmcs/node", "", 200, c.MAC()},
		{"GET", "/v1/certificate", "", 200, string(c.Fleet.CertificatePEM())},
		{"GET", "/v1/reset", "", 405, "/openapi.yaml"},
		{"GET", "/", "", 404, "/openapi.yaml"},
	} {
		reply := call(NewHandler(c.Fleet, Options{}), test.method, test.path, test.body, nil)
		NewWithT(t).Expect(reply).To(And(HaveHTTPStatus(test.status), HaveHTTPBody(ContainSubstring(test.text))), "%v", test)
	}
}

func TestWhoMayUseTheAPI(t *testing.T) {
	fleet := sim.Start(t, redfishsim.Spec{}).Fleet
	open, guarded := NewHandler(fleet, Options{}), NewHandler(fleet, Options{Token: "right"})
	for name, test := range map[string]struct {
		alter         func(*http.Request)
		open, guarded int
	}{
		"a local program": {nil, 204, 401},
		"a wrong token":   {func(r *http.Request) { r.Header.Set("Authorization", "Bearer wrong") }, 204, 401},
		"a web page":      {func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") }, 403, 401},
		"a rebound name":  {func(r *http.Request) { r.Host = "site.example:7999" }, 403, 401},
		"another machine": {func(r *http.Request) {
			r.RemoteAddr = "192.0.2.1:50000"
			r.Header.Set("Authorization", "Bearer right")
		}, 403, 204},
	} {
		g := NewWithT(t)
		g.Expect(call(open, "POST", "/v1/reset", "", test.alter)).To(HaveHTTPStatus(test.open), name)
		g.Expect(call(guarded, "POST", "/v1/reset", "", test.alter)).To(HaveHTTPStatus(test.guarded), name)
	}
}
