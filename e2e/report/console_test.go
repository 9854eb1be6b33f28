package report_test

import (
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
