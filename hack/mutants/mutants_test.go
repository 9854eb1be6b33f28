package main

import (
	"go/parser"
	"go/token"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

func TestEveryMutantStillFitsTheOperatorAndTheLibrary(t *testing.T) {
	t.Chdir("../..")
	g := NewWithT(t)
	mutants, err := readMutants()
	g.Expect(err).NotTo(HaveOccurred())
	library, err := e2e.Load("")
	g.Expect(err).NotTo(HaveOccurred())
	for _, m := range mutants {
		t.Run(m.Name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(m.catcher(library)).Error().NotTo(HaveOccurred())
			g.Expect(m.Saying).NotTo(BeEmpty())
			sources, err := m.sources()
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(sources).NotTo(BeEmpty())
			for path, text := range sources {
				g.Expect(parser.ParseFile(token.NewFileSet(), path, text, 0)).Error().NotTo(HaveOccurred())
			}
		})
	}
}

func TestAnEditThatNoLongerFitsIsAnError(t *testing.T) {
	t.Chdir("../..")
	for _, find := range []string{"text that it lacks", "func "} {
		_, err := mutant{Edits: []edit{{File: "scope/scope.go", Find: find}}}.sources()
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("times, not once")))
	}
}

func TestOnlyAFailureForTheRightReasonIsACatch(t *testing.T) {
	g, mutants := NewWithT(t), []mutant{{Saying: "bmc-isolation"}}
	result := func(verdict check.Verdict, rule string) []report.Result {
		return []report.Result{{Verdict: verdict, Violations: []check.Finding{{Rule: rule}}}}
	}
	leak, sound := result(check.Fail, "bmc-isolation"), result(check.Pass, "")
	g.Expect(judge(mutants, leak, sound)).To(Succeed())
	g.Expect(judge(mutants, result(check.Fail, "no-crash"), sound)).To(MatchError(ContainSubstring("should fail")))
	g.Expect(judge(mutants, result(check.Inconclusive, "bmc-isolation"), sound)).To(MatchError(ContainSubstring("should fail")))
	g.Expect(judge(mutants, leak, leak)).To(MatchError(ContainSubstring("does not pass with the sound operator")))
}
