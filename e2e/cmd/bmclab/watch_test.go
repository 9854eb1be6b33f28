package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

func TestWatchRunsWhatIsSavedAndOutlastsMistakes(t *testing.T) {
	t.Parallel()
	dir, elsewhere, out := t.TempDir(), t.TempDir(), t.TempDir()
	save := func(path, text string) {
		// As an editor does, by a rename.
		draft := filepath.Join(filepath.Dir(path), ".draft")
		NewWithT(t).Expect(os.WriteFile(draft, []byte(text), 0o644)).To(Succeed())
		NewWithT(t).Expect(os.Rename(draft, path)).To(Succeed())
	}
	saveScenario := func(name, step string) {
		save(filepath.Join(dir, name+".yaml"), "{apiVersion: bmclab/v1, kind: Scenario, name: "+name+", instances: [{name: prod}], steps: ["+step+"]}")
	}
	included := filepath.Join(elsewhere, "steps.yaml")
	saveScenario("one", "{holds: {objects: BMC, cuont: 0}}")
	i := start(t, nil, "run", "--watch", dir, "--out", out)
	expectRound := func(pattern string) {
		t.Helper()
		i.Eventually(i.output, patience).Should(gbytes.Say(`(?s)` + pattern + `[^\n]*\n\nWatching`))
	}
	expectRound(`one.yaml:1: [^\n]*cuont`)

	saveScenario("one", "{holds: {objects: BMC, count: 0}}")
	expectRound(`PASS one.*\n1 passed, 0 failed`)
	saveScenario("two", "{include: "+included+"}")
	expectRound(`two.yaml:1: [^\n]*steps.yaml`)
	save(included, "[{holds: {objects: BMC, count: 0}}]")
	expectRound(`PASS one.*PASS two.*\n2 passed, 0 failed`)
	saveScenario("one", "{name: begun, holds: {objects: BMC, count: 0}}, {eventually: {objects: BMC, count: 1, within: 1h}}")
	i.Eventually(i.output, patience).Should(gbytes.Say("one.yaml changed(?s:.*)begun"))
	saveScenario("one", "{holds: {objects: BMC, count: 1}}")
	expectRound(`broken off.*FAIL one.*\n0 passed, 1 failed`)
	saveScenario("two", "{holds: {objects: BMC, count: 0}}")
	expectRound(`FAIL one.*PASS two.*\n1 passed, 1 failed`)

	i.Expect(os.ReadFile(filepath.Join(out, "result.json"))).To(And(ContainSubstring(`"failed": 1`), Not(ContainSubstring("unfinished"))))
	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGINT)).To(Succeed())
	i.Expect(strings.Count(i.expectExit(exitFailed), "Watching")).To(Equal(6))
}

func TestWatchRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"needs the files":  nil,
		"leave out --keep": {playground, "--keep"},
		"cannot be run":    {playground, "--operator", "no-such-program"},
	} {
		g, output := run(t, exitUsage, append([]string{"run", "--watch"}, args...)...)
		g.Expect(output).To(ContainSubstring(want))
	}
}
