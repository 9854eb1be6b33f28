package report_test

import (
	"fmt"
	"io"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/browsertest"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func at(seconds float64) time.Time {
	return time.Date(2030, 1, 1, 0, 0, 0, 0, time.Local).Add(time.Duration(seconds * float64(time.Second)))
}

// resultOf has the instance prod with a rack of BMCs on one network, and canary with the BMC spare on another.
// Its blocked requests break an invariant.
func resultOf(name string, rack int, requests ...journal.Entry) report.Result {
	result := report.Result{
		Name: name, File: "s.yaml", Verdict: check.Pass, Began: at(0),
		Steps: []report.Step{{Title: "early", Verdict: check.Pass, Began: at(1), Seconds: 1}, {Title: "late", Verdict: check.Pass, Began: at(8), Seconds: 2}},
		Scenario: &scenario.Scenario{
			Instances: []scenario.Instance{{Name: "prod", Networks: []string{"az-a"}}, {Name: "canary", Networks: []string{"az-b"}}},
			Fleet:     []scenario.FleetEntry{{Name: "rack", Count: rack, Network: "az-a"}, {Name: "spare", Network: "az-b"}},
		},
	}
	for i := range requests {
		if requests[i].Seq = uint64(i + 1); requests[i].Blocked {
			result.Verdict = check.Fail
			result.Violations = append(result.Violations, check.Finding{Rule: "bmc-isolation", Message: "a leak", Requests: []uint64{requests[i].Seq}})
		}
	}
	result.Timeline = report.Timeline(&history.History{Fleet: history.Fleet{Requests: requests}}, result.Violations)
	return result
}

func leaky() report.Result {
	return resultOf("leaky", 2,
		journal.Entry{Time: at(0), Sender: "prod/0", BMC: "rack-0", Op: journal.Read, Method: "GET", Path: "/a", Status: 200},
		journal.Entry{Time: at(1.5), Sender: "prod/0", BMC: "rack-0", Op: journal.Power, Method: "POST", Path: "/b", Status: 503, Fault: "busy", Done: true},
		journal.Entry{Time: at(5), Sender: "canary/0", BMC: "spare", Op: journal.Read, Method: "GET", Path: "/c", Status: 200},
		journal.Entry{Time: at(9), Sender: "canary/0", BMC: "rack-1", Op: journal.Read, Method: "GET", Path: "/d", Blocked: true},
	)
}

var (
	texts   = browsertest.Texts
	details = texts("#events .event span:nth-child(5)")
)

func open(t *testing.T, results ...report.Result) *browsertest.Browser {
	t.Helper()
	dir := t.TempDir()
	NewWithT(t).Expect(report.WriteFiles(dir, results)).To(Succeed())
	return browsertest.Open(t, "file://"+filepath.Join(dir, "report.html"))
}

func TestThePageShowsVerdictsAndIsolation(t *testing.T) {
	g, b := NewWithT(t), open(t, resultOf("fine", 1), leaky())
	g.Expect(b.Eval(texts("#tally, #runs a, h2"))).To(HaveExactElements("1 passed, 1 failed", "leaky", "fine", "FAIL leaky"))
	g.Expect(b.Eval(texts("#explanation"))).To(ConsistOf("broken invariant bmc-isolation: a leak"))
	g.Expect(b.Eval(texts("#isolation tr"))).To(HaveExactElements(
		"network az-a az-b", "BMC rack-0 rack-1 spare", "prod ! 2 1 write 1 error 0 0", "canary 0 ✗ 1 blocked 1 0 writes"))
	g.Expect(b.Eval(`[...document.querySelectorAll('#isolation td')].map((cell) => cell.className)`)).To(HaveExactElements(
		"failing", "", "detached", "detached", "breached", "reached"))
	g.Expect(b.Eval(texts(".event.breached"))).To(ConsistOf("00:00:09.000 canary/0 Read rack-1 GET /d blocked, breaks bmc-isolation"))

	b.Click("#runs li:last-child a")
	b.Await(texts("h2"), ConsistOf("PASS fine"))
}

func TestTheTimelineCanBeFiltered(t *testing.T) {
	g, b := NewWithT(t), open(t, leaky())
	// The colour of a breach is in the lanes exactly when the breach is in the list.
	const paintsBreach = `{
		const canvas = document.querySelector('canvas'), {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
		data.some((_, i) => i % 4 === 0 && data[i] === 0xcf && data[i + 1] === 0x22)
	}`
	for name, c := range map[string]struct {
		filter func()
		want   []string
	}{
		"a cell":   {func() { b.Click("td.failing button") }, []string{"GET /a", "POST /b"}},
		"a kind":   {func() { b.Click("[name=read]") }, []string{"POST /b"}},
		"breaches": {func() { b.Click("[name=breaches]") }, []string{"GET /d"}},
		"errors":   {func() { b.Click("[name=errors]") }, []string{"POST /b"}},
		"words":    {func() { b.TypeInto("[name=text]", "Fault 503") }, []string{"POST /b"}},
		"a step":   {func() { b.Click("#steps li:last-child button") }, []string{"GET /d"}},
		"a drag":   {func() { b.Drag("#lanes", 0.7, 0.4) }, []string{"GET /c"}},
	} {
		c.filter()
		b.Await(details, HaveExactElements(c.want), name)
		g.Expect(b.Eval(paintsBreach)).To(Equal(c.want[0] == "GET /d"), name)
		b.Click("#show-all")
		b.Await(details, HaveLen(4), name)
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = `</script><!--<img src=x onerror="document.title='owned'">{{.}}&amp;`
	result := resultOf(hostile, 1, journal.Entry{Time: at(0), Sender: "prod/0", BMC: "spare", Op: journal.Read, Path: hostile, Blocked: true})
	result.Scenario.Description, result.Scenario.Fleet[1].Network = hostile, hostile
	result.Steps[0].Title, result.Violations[0].Message, result.Rerun = hostile, hostile, hostile
	result.Background, result.Timeline[0].Body = hostile, hostile
	result.Hosts = []check.Host{{BMC: "spare", Network: hostile, State: hostile}}
	result.Timeline = append(report.Timeline(&history.History{
		Taken: at(1), Logs: []history.LogLine{{Sender: "prod/0", Time: at(0), Text: hostile}},
		Faults: []history.Fault{{Name: hostile, Does: hostile, When: history.Span{From: at(0)}}},
	}, nil), result.Timeline...)

	g, b := NewWithT(t), open(t, result)
	b.Click("summary")
	g.Expect(b.Eval(texts("#runs a, #title, #description, #background, #explanation, #rerun, #isolation tr:first-child, #steps li:first-child, " +
		"#hosts caption, #hosts tr:last-child, #faults li, .list .event, #selected pre"))).To(And(HaveLen(15), HaveEach(ContainSubstring(hostile))))
	g.Expect(b.Eval(`document.images.length`)).To(BeZero())
}

func crowded() report.Result {
	requests := make([]journal.Entry, 100_000)
	for i := range requests {
		requests[i] = journal.Entry{
			Time: at(float64(i) / 1000), Sender: "prod/0", BMC: fmt.Sprint("rack-", i%1000), Op: journal.Read,
			Method: "GET", Path: fmt.Sprint("/redfish/v1/Systems/", i%50), Status: 200,
		}
	}
	requests[len(requests)-1].Path = "/last"
	return resultOf("crowded", 1000, requests...)
}

func TestThePageStaysSmallAt100000Requests(t *testing.T) {
	g, b := NewWithT(t), open(t, crowded())
	g.Expect(b.Eval(texts("#shown, #isolation tr:nth-child(n+2):nth-child(-n+3)"))).To(HaveExactElements(
		"BMC rack ×1000 spare", "prod 100,000 0 writes 0", "100,000 of 100,000 events"))
	g.Expect(b.Eval(`document.querySelectorAll('*').length`)).To(BeNumerically("<", 500))

	b.Eval(`document.querySelector('#events').scrollTop = 1e9`)
	b.Await(details, ContainElement("GET /last"))
	b.TypeInto("[name=text]", "systems/48")
	b.Await(texts("#shown"), ConsistOf("2,000 of 100,000 events"))
}

func BenchmarkHTMLOf100000Requests(b *testing.B) {
	results := []report.Result{crowded()}
	for b.Loop() {
		if err := report.WriteHTML(io.Discard, results); err != nil {
			b.Fatal(err)
		}
	}
}
