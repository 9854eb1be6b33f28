package report_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// change is a version of an object, which the instance prod wrote.
func change(t *testing.T, seconds float64, format string, args ...any) history.Change {
	object := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal(fmt.Appendf(nil, format, args...), &object.Object)).To(Succeed())
	object.SetUID(types.UID(object.GetKind() + object.GetName()))
	return history.Change{Object: object, By: "prod/0", When: history.Span{From: at(seconds), Until: at(seconds)}}
}

// failedRollout has 100 BMCs, of which rack-57 dies at 20 s. Its last step, the 35th, waits for a set from 30 s to 60 s.
func failedRollout(t *testing.T) report.Result {
	const child = `{kind: BMCVersion, metadata: {name: all-%d, ownerReferences: [{kind: BMCVersionSet, name: all, controller: true}]},
		spec: {BMCRef: {name: rack-%[1]d}}, status: {state: %s, conditions: [{type: Ready, status: %q, reason: %s, message: %s}]}}`
	h := &history.History{
		Taken: at(60), Fleet: history.Fleet{Addresses: map[string]string{}},
		Faults: []history.Fault{{Name: "dying", Does: "status 503", BMCs: []string{"rack-57"}, When: history.Span{From: at(20)}, Fired: 3}},
		Logs: []history.LogLine{
			{Sender: "prod/0", Time: at(40), Text: `{"level":"error","msg":"Cannot flash","name":"all-57","reconcileID":"abc"}`},
			{Sender: "prod/0", Time: at(40), Text: `{"level":"info","msg":"Flashed","name":"all-3"}`},
		},
	}
	request := func(seconds float64, bmc string, status int) {
		entry := journal.Entry{Time: at(seconds), Sender: "prod/0", BMC: bmc, Op: journal.Read, Method: "GET", Path: "/m", Status: status, Done: true}
		if entry.Took = 250 * time.Millisecond; status != 200 {
			entry.Fault, entry.Op, entry.Method, entry.Body = "dying", journal.Update, "POST", `{"ImageURI":"bmc.bin"}`
		}
		h.Fleet.Requests = append(h.Fleet.Requests, entry)
	}
	for i := range 100 {
		name := fmt.Sprint("rack-", i)
		h.Fleet.Addresses[name] = fmt.Sprint("127.0.0.1:", i+1)
		h.Changes = append(h.Changes,
			change(t, 0, `{kind: BMC, metadata: {name: %s}, spec: {access: {ip: 127.0.0.1}, protocol: {port: %d}}}`, name, i+1),
			change(t, 30, child, i, "Pending", "False", "Queued", "waits"))
		request(1, name, 200)
		if i != 57 {
			h.Changes = append(h.Changes, change(t, 50, child, i, "Completed", "True", "Completed", "done"))
		}
	}
	request(35, "rack-57", 503)
	request(38, "rack-57", 503)
	request(45, "rack-57", 503)
	h.Changes = append(h.Changes, change(t, 40, child, 57, "Failed", "False", "Timeout", "no answer"),
		change(t, 51, `{kind: BMCVersionSet, metadata: {name: all}}`))

	result := resultOf("rollout", 100)
	result.Verdict, result.Steps, result.Timeline = check.Fail, nil, report.Timeline(h, nil)
	for i := range 34 {
		result.Steps = append(result.Steps, report.Step{Title: "early", Verdict: check.Pass, Began: at(float64(i) / 2)})
	}
	result.Steps = append(result.Steps, report.Step{
		Title: "the set is done", Verdict: check.Fail, Began: at(30), Seconds: 30, Message: "not true within 30s: BMCVersionSet/all: not Ready",
	})
	return result
}

var selectedRow = texts("#events [aria-selected=true]")

func TestThePageOpensAtTheFailure(t *testing.T) {
	result := failedRollout(t)
	result.Point = &scenario.SweepPoint{BMC: "rack-57", Op: journal.Update, Nth: 1, What: scenario.LostReply}
	g, b := NewWithT(t), open(t, result)
	g.Expect(b.Eval(texts("#stragglers li"))).To(HaveExactElements(
		"BMCVersion/all-57 state Failed, Ready False (Timeout): no answer · "+
			"BMC rack-57 had 3 errors from 00:00:35.000 on; the last: POST /m → 503, fault dying",
		"BMCVersionSet/all"))
	g.Expect(b.Eval(`{
		const [list, step] = ['#steps', '#steps li:last-child'].map((selector) => document.querySelector(selector).getBoundingClientRect());
		step.top >= list.top && step.bottom <= list.bottom + 1
	}`)).To(BeTrue(), "the step that failed is in view")
	g.Expect(b.Eval(texts("#background"))).To(ConsistOf(ContainSubstring("rack-57/Update/1/lost: that write took effect")))

	g.Expect(b.Eval(texts("#isolation tr:nth-child(2), td.failing"))).To(HaveExactElements("BMC rack ×99 rack-57 spare", "! 4 3 writes 3 errors"))
	g.Expect(b.Eval(texts("#faults li"))).To(ConsistOf("dying status 503 00:00:20.000, for 40.0 s, fired 3 time(s), still in place"))
	g.Expect(b.Eval(texts("#events .event span:nth-child(3)"))).To(HaveExactElements("fault", "create", "Update", "Update", "change", "Update"))
	g.Expect(b.Eval(texts("#events .failing span:last-child"))).To(HaveExactElements("250 ms", "250 ms", "250 ms"))
	g.Expect(b.Eval(selectedRow)).To(ConsistOf(HavePrefix("00:00:40.000 prod/0 change BMCVersion/all-57")))
	g.Expect(b.Eval(texts("#selected .changed"))).To(ContainElement(`~ status.state: "Pending" → "Failed"`))
	g.Expect(b.Eval(texts("#log .event"))).To(ConsistOf("00:00:40.000 all-57: Cannot flash"))
}

func TestThePageOpensAtABreachAmongManyRequests(t *testing.T) {
	result := crowded()
	leak := &result.Timeline[70_000]
	leak.Breach, leak.Detail = true, "GET /leak"
	result.Verdict, result.Violations = check.Fail, []check.Finding{{Rule: "bmc-isolation", Message: "sent GET to BMC rack-0 at", At: leak.Time}}
	g, b := NewWithT(t), open(t, result)
	g.Expect(b.Eval(selectedRow)).To(ConsistOf(ContainSubstring("rack-0 GET /leak")))
}

func TestThePageWorksByKeyboard(t *testing.T) {
	g, b := NewWithT(t), open(t, failedRollout(t))
	b.Press("Tab", "Enter", "p")
	g.Expect(b.Eval(selectedRow)).To(ConsistOf(HavePrefix("00:00:38.000")))
	g.Expect(b.Eval(texts("#selected pre"))).To(ConsistOf(`{"ImageURI":"bmc.bin"}`))
	b.Press("n")
	g.Expect(b.Eval(selectedRow)).To(ConsistOf(HavePrefix("00:00:45.000")))
	b.Press("Home", "ArrowDown")
	g.Expect(b.Eval(selectedRow)).To(ConsistOf(ContainSubstring("create BMCVersion/all-57")))

	b.Press("Tab", "Tab", "ArrowDown")
	g.Expect(b.Eval(texts("#selected pre"))).To(ConsistOf(ContainSubstring(`"reconcileID":"abc"`)))

	b.Eval(`document.querySelector('#lanes').focus()`)
	b.Press("+")
	g.Expect(b.Eval(details)).To(HaveLen(5))
	b.Press("-", "-", "-")
	g.Expect(b.Eval(details)).To(HaveLen(8))
	b.Press("/")
	g.Expect(b.Eval(`document.activeElement.name`)).To(Equal("text"))
}

func TestAChangeShowsNoSecret(t *testing.T) {
	h := &history.History{Changes: []history.Change{
		change(t, 1, `{kind: Secret, metadata: {name: a, annotations: {x/password-hash: SECRET}}, data: {ignition: SECRET}}`),
		change(t, 2, `{kind: BMCSecret, metadata: {name: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: SECRET}}, stringData: {pin: SECRET}}`),
		change(t, 3, `{kind: BMCSettings, metadata: {name: a}, spec: {bmcSecretRef: {name: login}, settings: {
			SNMP.Community: SECRET, AdminPassword: SECRET, /ldap: '{"Token": "SECRET"}', Long: %s, Mode: Fast}, pairs: [{name: SetupPwd, value: SECRET}]}}`,
			strings.Repeat("SECRET", 200)),
		change(t, 4, `{kind: Server, metadata: {name: a}, status: {conditions: [{type: Ready, message: it said known-one}]}}`),
	}}
	result := report.Result{Timeline: report.Timeline(h, nil)}
	result.Redact(func(text string) string { return strings.ReplaceAll(text, "known-one", "[redacted]") })
	var page strings.Builder
	g := NewWithT(t)
	g.Expect(report.WriteHTML(&page, []report.Result{result})).To(Succeed())
	g.Expect(strings.Count(page.String(), "SECRET") + strings.Count(page.String(), "known-one")).To(BeZero())
	g.Expect(result.Timeline[2].Body).To(ContainSubstring("+ spec.bmcSecretRef.name: \"login\"\n"))
	g.Expect(result.Timeline[2].Body).To(ContainSubstring("+ spec.settings.Long: [1200 bytes]\n+ spec.settings.Mode: \"Fast\"\n"))
}

func TestALongRunKeepsTheDetailsOfWhatDidNotPass(t *testing.T) {
	var results []report.Result
	for i := range 22 {
		result := resultOf(fmt.Sprint("s", i), 1, journal.Entry{Time: at(0), BMC: "spare", Op: journal.Power, Body: fmt.Sprintf("body of %d.", i), Blocked: i == 21})
		results = append(results, result)
	}
	var page strings.Builder
	g := NewWithT(t)
	g.Expect(report.WriteHTML(&page, results)).To(Succeed())
	kept := func(run int) bool { return strings.Contains(page.String(), fmt.Sprintf("body of %d.", run)) }
	g.Expect([]bool{kept(19), kept(20), kept(21)}).To(Equal([]bool{true, false, true}))
}

func TestTheTerminalShowsTheEventsOfTheStragglers(t *testing.T) {
	lines := report.Around(failedRollout(t).NearFailure(), at(60), at(60))
	NewWithT(t).Expect(lines).To(And(ContainElement(ContainSubstring("503, fault dying")), HaveEach(MatchRegexp(`-57|BMCVersionSet/all`))))
}

func TestACrashOpensAtItsLastWordsAndBlamesNoObject(t *testing.T) {
	printed := "status 2. It printed:\n" + strings.Repeat(`    {"msg": "`+strings.Repeat("Server/a is fine ", 30)+`"}`+"\n", 12) + "    panic: boom"
	result := resultOf("crash", 1)
	result.Verdict, result.Violations = check.Fail, []check.Finding{{Rule: "no-crash", Message: "instance prod exited with " + printed, At: at(5)}}
	result.Timeline = report.Timeline(&history.History{
		Changes:   []history.Change{change(t, 1, `{kind: Server, metadata: {name: a}}`)},
		Processes: []history.Process{{Sender: "prod/0", Life: history.Span{From: at(0), Until: at(5)}, Ending: history.Crashed, Farewell: printed}},
	}, nil)
	g, b := NewWithT(t), open(t, result)
	g.Expect(b.Eval(texts("#stragglers li, #selected pre"))).To(ConsistOf(HaveSuffix("panic: boom")))
	g.Expect(b.Eval(`{ const box = document.querySelector('#explanation'); box.scrollHeight <= box.clientHeight }`)).To(BeTrue())
}
