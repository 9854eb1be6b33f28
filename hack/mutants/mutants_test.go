package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestEveryMutantStillFitsTheOperatorAndTheLibrary(t *testing.T) {
	t.Chdir("../..")
	g := NewWithT(t)
	mutants, err := readBundled()
	g.Expect(err).NotTo(HaveOccurred())
	library, err := e2e.Load("")
	g.Expect(err).NotTo(HaveOccurred())
	for _, m := range mutants {
		t.Run(m.Name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(m.catcher(library)).Error().NotTo(HaveOccurred())
			g.Expect(mutationOf(m, operatorRoot)).Error().NotTo(HaveOccurred())
		})
	}
}

func TestANameIsUniqueAmongAllLists(t *testing.T) {
	g := NewWithT(t)
	first, second := filepath.Join(t.TempDir(), "a.yaml"), filepath.Join(t.TempDir(), "b.yaml")
	g.Expect(os.WriteFile(first, []byte("- name: one\n- name: two\n"), 0o600)).To(Succeed())
	g.Expect(os.WriteFile(second, []byte("- name: two\n"), 0o600)).To(Succeed())
	g.Expect(readLists(first)).To(HaveLen(2))
	g.Expect(readLists(first, second)).Error().To(MatchError(ContainSubstring("two is taken by the mutant at " + first + ":2")))
}

// scriptedTester gives the verdicts that are listed under "mutant/scenario" in turn, and then passes.
// The sound operator is the mutant "". It is for one goroutine.
type scriptedTester struct {
	verdicts map[string][]check.Verdict
	reached  []string
	ran      []string
}

func (t *scriptedTester) runMutant(_ context.Context, s *scenario.Scenario, name string) (report.Result, error) {
	key := name + "/" + s.Name
	t.ran = append(t.ran, key)
	if len(t.verdicts[key]) == 0 {
		return report.Result{Verdict: check.Pass}, nil
	}
	verdict := t.verdicts[key][0]
	t.verdicts[key] = t.verdicts[key][1:]
	leak := check.Finding{Rule: "bmc-isolation", Message: "a leak\nand more"}
	return report.Result{Verdict: verdict, Violations: []check.Finding{leak}, LastEvents: []string{"by chance"}}, nil
}

func (t *scriptedTester) runSound(ctx context.Context, s *scenario.Scenario) (report.Result, []string, error) {
	result, err := t.runMutant(ctx, s, "")
	return result, t.reached, err
}

func TestOnlyAFailureForTheRightReasonIsACatch(t *testing.T) {
	try := func(saying string, mutated, sound check.Verdict) error {
		script := &scriptedTester{verdicts: map[string][]check.Verdict{"m/s": {mutated}, "/s": {sound}}}
		mutants, scenarios := []mutant{{Name: "m", CaughtBy: "s", Saying: saying}}, map[string]*scenario.Scenario{"s": {Name: "s"}}
		return verify(t.Context(), script, mutants, scenarios, options{parallel: 1}, io.Discard)
	}
	g, survives := NewWithT(t), MatchError(ContainSubstring("should fail"))
	g.Expect(try("bmc-isolation", check.Fail, check.Pass)).To(Succeed())
	g.Expect(try("no-crash", check.Fail, check.Pass)).To(survives)
	g.Expect(try("by chance", check.Fail, check.Pass)).To(survives)
	g.Expect(try("bmc-isolation", check.Inconclusive, check.Pass)).To(survives)
	g.Expect(try("bmc-isolation", check.Fail, check.Fail)).To(MatchError(ContainSubstring("does not pass with the sound operator")))
}

func TestEveryRunOfASoundScenarioMustPass(t *testing.T) {
	try := func(verdicts ...check.Verdict) error {
		script := &scriptedTester{verdicts: map[string][]check.Verdict{"/s": verdicts}}
		return verifySound(t.Context(), script, []*scenario.Scenario{{Name: "s"}}, options{parallel: 1, repeat: len(verdicts)}, io.Discard)
	}
	g, fails := NewWithT(t), MatchError(ContainSubstring("s does not pass with the sound operator"))
	g.Expect(try(check.Pass, check.Pass)).To(Succeed())
	g.Expect(try(check.Pass, check.Fail)).To(fails)
	g.Expect(try(check.Inconclusive, check.Pass)).To(fails)
}

func TestASurveyCountsOnlyARepeatedFailureOfASoundScenario(t *testing.T) {
	twice := []check.Verdict{check.Fail, check.Fail}
	script := &scriptedTester{
		reached: []string{"real", "flaky", "doubtful", "framed"},
		verdicts: map[string][]check.Verdict{
			"real/first": twice, "flaky/first": {check.Fail}, "doubtful/first": {check.Inconclusive, check.Inconclusive},
			"/broken": {check.Fail}, "framed/broken": twice, "unreached/first": twice,
		},
	}
	var out strings.Builder
	mutants := []mutant{{Name: "real"}, {Name: "flaky"}, {Name: "doubtful"}, {Name: "framed"}, {Name: "unreached"}}
	library := []*scenario.Scenario{{Name: "broken"}, {Name: "first"}, {Name: "second"}}
	g := NewWithT(t)
	g.Expect((&survey{tester: script, parallel: 1, out: &out}).run(t.Context(), mutants, library)).To(Succeed())
	g.Expect(out.String()).To(MatchRegexp(`(?m)^real +caught by first: bmc-isolation: a leak$`))
	for _, m := range mutants[1:] {
		g.Expect(out.String()).To(MatchRegexp(`(?m)^%s +SURVIVED`, m.Name))
	}
	g.Expect(out.String()).To(HaveSuffix("1 of 5 mutants caught\n"))
	g.Expect(script.ran).NotTo(ContainElement("real/second"))
}
