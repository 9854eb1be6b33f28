package report_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestTheSummaryIsBoundedPlainAndCountsWhatDidNotRun(t *testing.T) {
	failed := report.Result{Name: "leaky", File: "s.yaml", Verdict: check.Fail, Rerun: "run leaky"}
	for range 12 {
		failed.Violations = append(failed.Violations, check.Finding{Rule: "bmc-isolation", Message: "GET /\x1b[2J"})
	}
	failed.Violations = append(failed.Violations, check.Finding{Rule: "no-crash", Message: "status 7"})

	var out strings.Builder
	report.NewConsole(&out).Summary([]report.Result{{Verdict: check.Pass}, failed}, 3)
	g := NewWithT(t)
	g.Expect(strings.Count(out.String(), "bmc-isolation: GET /\ufffd[2J")).To(Equal(10))
	g.Expect(out.String()).To(HaveSuffix(
		"    and 2 more of bmc-isolation\ns.yaml: broken invariant no-crash: status 7\nRerun with: run leaky\n\n1 passed, 1 failed, 1 not run\n"))
}

func TestNoTextForgesALineOrSteersTheTerminal(t *testing.T) {
	const hostile = "a\x1b[2J\nPASS x\u202e"
	step := report.Step{File: hostile, Title: hostile, Message: hostile}
	failed := report.Result{Name: "s", File: hostile, Verdict: check.Fail, Rerun: hostile, Steps: []report.Step{step}, LastEvents: []string{hostile}}
	failed.Violations = []check.Finding{{Rule: "no-crash", Message: "it printed:\n" + hostile}}
	step.Verdict = check.Pass

	var out strings.Builder
	console := report.NewConsole(&out)
	console.ScenarioStarted("s", hostile)
	console.StepEnded(step)
	console.ScenarioEnded(report.Result{Name: "s", Verdict: check.Skipped, SkipReason: hostile})
	fmt.Fprintf(console, "  progress: %s\n", hostile)
	console.Summary([]report.Result{failed}, 1)
	g := NewWithT(t)
	g.Expect(strings.Count(out.String(), "PASS x")).To(Equal(12))
	g.Expect(out.String()).NotTo(MatchRegexp(`[\x1b\x{202e}]|(?m)^PASS`))
}

func TestABriefConsoleEndsWithThePromises(t *testing.T) {
	var out strings.Builder
	console := report.NewConsole(&out)
	console.BeBrief()
	shows := func(name string, tags ...string) report.Result {
		return report.Result{
			Name: name, Verdict: check.Pass, Scenario: &scenario.Scenario{Tags: tags}, Promises: []check.Promise{check.ShardsKeepApart, check.GateHolds},
		}
	}
	results := []report.Result{
		shows("a"), shows("b"), shows("c"), shows("d", "core"), {Name: "e", Verdict: check.Skipped, SkipReason: "it needs kind"},
		{Name: "ajar", File: "f.yaml", Verdict: check.Fail, Violations: []check.Finding{{Rule: "maintenance-gate", Message: "closed"}}, Rerun: "again"},
	}
	for _, result := range results {
		block := console.Block()
		block.ScenarioStarted(result.Name, "f.yaml")
		block.StepEnded(report.Step{Title: "step", Verdict: check.Pass})
		block.ScenarioEnded(result)
		block.Flush()
	}
	console.Summary(results, len(results))
	NewWithT(t).Expect(out.String()).To(Equal(`ajar (f.yaml)
  ok      0.0s  step
FAIL ajar in 0.0s, on 0 BMC requests, 0 API calls and 0 object changes

FAIL ajar
f.yaml: broken invariant maintenance-gate: closed
Rerun with: again

SKIPPED e: it needs kind
1. BMC traffic never crosses a shard
   shown by d, a, b and 1 more
2. A foreign reference is NotFound
   not shown: no scenario that passed put it to the test
3. An unmanaged host's BIOS changes only through its gate
   BROKEN in ajar

4 passed, 1 failed, 1 skipped
`))
}

func TestProgressGoesToALogOfItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out, log strings.Builder
		console := report.NewConsole(&out)
		console.Plan(30, &log)
		for i := range 30 {
			time.Sleep(2 * time.Second) // on the test's own clock
			console.ScenarioEnded(report.Result{Verdict: map[bool]check.Verdict{true: check.Fail, false: check.Pass}[i == 3]})
		}
		g := NewWithT(t)
		g.Expect(log.String()).To(Equal("bmclab: 15 of 30 done, 1 did not pass, about 30s left\n"))
		g.Expect(out.String()).NotTo(ContainSubstring("done"))
	})
}
