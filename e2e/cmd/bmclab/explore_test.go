package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

const twoShards = `instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod, quirks: quoted-etag-refused}]`

// deafProfile passes a watch filter in a way that the operator does not hear, so a canary takes the default shard too.
func deafProfile(t *testing.T) string {
	return write(t, "deaf.yaml", 0o644, `{apiVersion: bmclab/v1, kind: OperatorProfile, name: deaf, extends: bmclab, watchFilter: {env: {SHARD: "${value}"}}}`)
}

func TestAFindingIsASmallScenarioThatFailsTheSameWay(t *testing.T) {
	t.Parallel()
	out, profile := t.TempDir(), deafProfile(t)
	g, output := run(t, exitFailed, "explore", scenarios(t, twoShards), "--seed=1", "--parallel=2", "--max-findings=1", "--out", out, "--operator-profile", profile)
	finding := filepath.Join(out, "findings", "bmc-isolation-1.yaml")
	g.Expect(output).To(ContainSubstring("FINDING bmc-isolation: instance canary"))
	g.Expect(output).To(ContainSubstring(finding + ": shrinking, now 1 step(s)\n"))
	g.Expect(output).To(ContainSubstring(finding + ": 1 step(s), which fail for this reason in 4 of 4 runs"))
	g.Expect(output).To(MatchRegexp(`Rerun with: .* run \S+bmc-isolation-1.yaml --seed \d+ --operator-profile `))
	g.Expect(os.ReadFile(finding)).To(HaveSuffix("fleet:\n  - {name: node, owner: prod}\n\nsteps:\n  - eventually: {settled: 3s, within: 45s}\n"))
	g.Expect(filepath.Join(out, "evidence", "bmc-isolation-1", "report.html")).To(BeARegularFile())

	g.Expect(output).To(ContainSubstring("The findings are shown in " + filepath.Join(out, "findings", "report.html")))
	g.Expect(os.ReadFile(filepath.Join(out, "findings", "report.html"))).To(And(
		ContainSubstring("fail for this reason in 4 of 4 runs"), MatchRegexp(`"rerun":"[^"]+bmc-isolation-1.yaml --seed`), ContainSubstring(`"focus":{`)))

	_, output = run(t, exitFailed, "run", finding, "--operator-profile", profile)
	g.Expect(output).To(ContainSubstring("broken invariant bmc-isolation"))
	run(t, 0, "run", "--strict", finding)
}

func TestCtrlCKeepsTheFindingsOldAndNew(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	earlier := filepath.Join(out, "findings", "bmc-isolation-1.yaml")
	NewWithT(t).Expect(os.Mkdir(filepath.Dir(earlier), 0o755)).To(Succeed())
	NewWithT(t).Expect(os.WriteFile(earlier, []byte("mine"), 0o644)).To(Succeed())
	i := start(t, nil, "explore", scenarios(t, twoShards), "--parallel=1", "--out", out, "--operator-profile", deafProfile(t))
	i.Eventually(i.output, patience).Should(gbytes.Say("Shrinking it"))
	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGINT)).To(Succeed())
	i.Expect(i.expectExit(exitFailed)).To(And(ContainSubstring("not run again yet"), ContainSubstring("Covered"), ContainSubstring("interrupted")))
	i.Expect(os.ReadFile(earlier)).To(BeEquivalentTo("mine"))
	run(t, 0, "lint", filepath.Join(out, "findings", "bmc-isolation-2.yaml"))
}

func TestAnExplorationThatProvesNothingIsNoPass(t *testing.T) {
	t.Parallel()
	g, output := run(t, exitInconclusive, "explore", "--for=1ms", "--parallel=1", "--start-timeout=1s", "--out", t.TempDir(), "--operator", wrapper(t, "exec sleep 600"))
	g.Expect(output).To(ContainSubstring("1 run(s) were inconclusive; the first for idle-instance"))
}

func TestAnOperatorThatDoesNotStartIsNoFinding(t *testing.T) {
	t.Parallel()
	g, output := run(t, exitInconclusive, "explore", "--for=1ms", "--parallel=1", "--out", t.TempDir(), "--operator-arg=--no-such-flag")
	g.Expect(output).To(And(ContainSubstring("the operator does not start"), ContainSubstring("no-such-flag")))
}

func TestMistakesAreFoundBeforeAnythingIsExplored(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"--for must be above zero": {"--for=0s"},
		"--focus: unknown action":  {"--focus=flash"},
		"--out: ":                  {"--out", write(t, "file", 0o644, "")},
		"it has no fleet":          {scenarios(t, "instances: [{name: prod}]")},
		`my scenarios.yaml:6: unknown instance "pod"`: {scenarios(t, "instances: [{name: prod}]\nfleet: [{name: a, owner: pod}]")},
		"it requires watch-filter":                    {scenarios(t, twoShards), "--operator-profile=metal-operator-v0.7"},
		"p.yaml:1: not an operator profile":           {"--operator-profile", write(t, "p.yaml", 0o644, "a: b")},
	} {
		g, output := run(t, exitUsage, append([]string{"explore", "--out", t.TempDir()}, args...)...)
		g.Expect(output).To(ContainSubstring(want))
	}
}

func TestAMissingPluginIsFoundBeforeAnythingIsExplored(t *testing.T) {
	t.Parallel()
	alone := filepath.Join(t.TempDir(), "bmclab")
	i := prepare(t, []string{"PATH=" + t.TempDir()}, "explore", "--for=1ms", "--out", t.TempDir(), "--operator", filepath.Join(bin, "metal-operator"))
	i.Expect(os.Link(i.command.Path, alone)).To(Succeed())
	i.command.Path = alone
	i.start(t)
	i.Expect(i.expectExit(exitUsage)).To(ContainSubstring("needs kubectl-metal"))
}

func TestAScenarioThatCannotApplyIsSkipped(t *testing.T) {
	t.Parallel()
	g, output := run(t, exitInconclusive, "run", scenarios(t, "requires: example.com/raid\n"+passes))
	g.Expect(output).To(ContainSubstring("SKIPPED s0: it requires example.com/raid, which the operator profile bmclab lacks"))
}
