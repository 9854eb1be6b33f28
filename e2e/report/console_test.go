package report_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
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
