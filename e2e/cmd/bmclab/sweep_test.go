package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
)

// gated has one BIOS write, after one that a fault of a step refuses.
const gated = `instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]
steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - fault: {name: busy, request: {op: WriteBIOS}, status: 503, times: 1}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec: {unmanagedServerRef: {name: node}, version: "2.1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
  - holds: {request: {op: WriteBIOS}, count: 2}
`

func TestASweepKillsTheSenderAroundEachWrite(t *testing.T) {
	t.Parallel()
	// Only a sender that is killed after the write leaves it applied and unanswered.
	file := scenarios(t, gated+"  - never: {request: {op: WriteBIOS, applied: true, status: 0}}")
	g, output := run(t, exitFailed, "run", "--sweep", "crash", "--seed", "3", file)
	g.Expect(output).To(ContainSubstring("s0: 2 points to sweep"))
	g.Expect(output).To(ContainSubstring("PASS s0@node/WriteBIOS/1/before"))
	g.Expect(output).To(ContainSubstring("FAIL s0@node/WriteBIOS/1/after"))
	g.Expect(output).To(MatchRegexp(`(?s)prod/0  killed\n.*prod/0  started\n.*--seed 3 --crash-at node/WriteBIOS/1/after\n\n2 passed, 1 failed`))
}

func TestOnePointCanBeRunAlone(t *testing.T) {
	t.Parallel()
	// The killed process had no time to log out.
	file := scenarios(t, gated+"  - holds: {bmc: node, match: {sessions: 2}}")
	g, output := run(t, 0, "run", "--crash-at", "node/WriteBIOS/1/before", file)
	g.Expect(output).To(ContainSubstring("1 passed"))
}

func TestASweepOfNothingIsNoPass(t *testing.T) {
	t.Parallel()
	file := scenarios(t, "instances: [{name: prod}]\nfleet: [{name: node}]\nsteps: [{never: {request: {}}}]")
	g, output := run(t, exitInconclusive, "run", "--sweep", "crash", file)
	g.Expect(output).To(ContainSubstring("nothing was swept"))

	_, output = run(t, exitInconclusive, "run", "--crash-at", "node/Power/1/after", "--start-timeout", "5s", file)
	g.Expect(output).To(ContainSubstring("fault (crash point) never fired"))
}

func TestEachKindOfPointOnTheAPIServerTakesItsCourse(t *testing.T) {
	t.Parallel()
	for point, want := range map[string]string{
		"prod:update:BIOSSettings/tune:status:1:before": `prod/0.*\(crash point\)(?s:.*)"killed"`,
		"prod:watch:BIOSSettings:step-3:expired":        `event held, fault \(sweep point\)(?s:.*)expired, fault \(expiry\)`,
	} {
		t.Run(point, func(t *testing.T) {
			t.Parallel()
			out := t.TempDir()
			g, output := run(t, 0, "run", "--sweep-at", point, "--out", out, scenarios(t, gated))
			g.Expect(output).To(And(ContainSubstring("PASS s0@"+point), HaveSuffix("\n1 passed, 0 failed\n")))
			page, err := os.ReadFile(filepath.Join(out, "report.html"))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(regexp.MustCompile(want).Match(page)).To(BeTrue())
		})
	}
}

func TestAPointThatIsNotReachedIsNoPass(t *testing.T) {
	t.Parallel()
	g, output := run(t, exitInconclusive, "run", "--sweep-at", "prod:patch:Server/node-system-0:99:conflict", scenarios(t, passes))
	g.Expect(output).To(ContainSubstring("SKIPPED s0@prod:patch:Server/node-system-0:99:conflict: this run did not come to that point"))
}

func TestAPointThatCannotBeIsBadUsage(t *testing.T) {
	t.Parallel()
	g, output := run(t, exitUsage, "run", "--sweep-at", "prd:patch:BMC/node:1:lost", scenarios(t, passes))
	g.Expect(output).To(ContainSubstring(`s0: point prd:patch:BMC/node:1:lost: the scenario has no instance "prd"`))
}

func TestAPerturbedRunMustEndAsACleanOneDoes(t *testing.T) {
	t.Parallel()
	// Once it has been started again, this operator makes its discovery's objects with another image. No step looks at that.
	forgetful := wrapper(t, `[ -e "$TMPDIR/ran" ] && set -- "$@" --probe-os-image=other; touch "$TMPDIR/ran"; exec "$operator" "$@"`)
	file := scenarios(t, "instances: [{name: prod}]\nfleet: [{name: node, owner: prod, power: On}]\nsteps:\n"+
		"  - eventually: {object: Server/node-system-0, match: {status: {state: Discovery}}}")
	g, output := run(t, exitFailed, "run", "--sweep-at", "prod:create:Server/node-system-0:1:after", "--start-timeout=8s", "--operator", forgetful, file)
	g.Expect(output).To(ContainSubstring("same-end: ServerBootConfiguration/default/node-system-0: spec.image is other, and probe.invalid/os:lab after a clean run"))
	g.Expect(output).To(ContainSubstring("--sweep-at prod:create:Server/node-system-0:1:after --start-timeout 8s"))
}
