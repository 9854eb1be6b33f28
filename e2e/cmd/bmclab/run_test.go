package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
)

func TestVerdictsAndTheirReasons(t *testing.T) {
	t.Parallel()
	cases := []struct {
		steps   string
		verdict check.Verdict
		reason  string
	}{
		{available, check.Pass, ""},
		{available + "  - never: {object: Server/node-system-0, match: {status: {state: Discovery}}}", check.Fail, "it happened: Server/node-system-0 matched"},
		{available + "  - never: {request: {op: Power}}", check.Fail, "instance prod sent POST /redfish/v1/Systems/1/Actions/ComputerSystem.Reset (Power) to BMC node"},
		{available + "  - eventually: {bmc: node, match: {bios: {ProcTurboMode: Disabled}}, within: 100ms}", check.Fail, `bios.ProcTurboMode is "Enabled", not "Disabled"`},
		{available + "  - refused: {delete: {object: BMC/node}, message: never}", check.Fail, "the API server accepted it"},
		{"  - delete: {object: BMC/absent}\n" + available, check.Fail, `"absent" not found`},
		{"  - instance: {name: prod, do: resume}\n" + available, check.Fail, "it is not paused"},
		{available + "  - instance: {name: prod, do: pause}\n  - instance: {name: prod, do: resume}\n  - instance: {name: prod, do: restart}", check.Pass, ""},
		{"  - fault: {name: idle, request: {op: Media}, drop: true}\n" + available, check.Inconclusive, "fault idle never fired"},
		{"  - holds: {objects: ServerClaim, match: {status: {phase: Bound}}, all: true}", check.Inconclusive, "`all` over nothing"},
	}
	var bodies []string
	for _, c := range cases {
		bodies = append(bodies, oneServer+c.steps)
	}
	out := t.TempDir()
	file := scenarios(t, bodies...)
	g, output := run(t, exitFailed, "run", file, "--out", out, "--seed", "7")
	g.Expect(output).To(ContainSubstring("run '%s' --run '^s1$' --seed 7", file))
	g.Expect(output).NotTo(ContainSubstring("\x1b"))

	document := readResults(g, out)
	g.Expect(document.Scenarios).To(HaveLen(len(cases)))
	for n, c := range cases {
		g.Expect(document.Scenarios[n].Verdict).To(Equal(c.verdict), c.steps)
		g.Expect(document.Scenarios[n].Explain(1)).To(ContainSubstring(c.reason))
	}
	g.Expect(os.ReadFile(filepath.Join(out, "junit.xml"))).To(ContainSubstring(`tests="10" failures="6" errors="2"`))
}

// readReports returns the text of the three reports in a folder of results, and of any more files there.
func readReports(g *WithT, out string, more ...string) (texts []string) {
	for _, name := range append([]string{"result.json", "junit.xml", "report.html"}, more...) {
		text, err := os.ReadFile(filepath.Join(out, name))
		g.Expect(err).NotTo(HaveOccurred())
		texts = append(texts, string(text))
	}
	return texts
}

func TestPasswordsStayOutOfReports(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	// The passwords get into the operator's log, a step's line and the failure as the name of a claim's server.
	g, output := run(t, exitFailed, "run", "--out", out, scenarios(t, oneServer+`  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: other}, stringData: {password: Pw-of-my-own}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: os, power: On, serverRef: {name: "${bmc.node.password}.Pw-of-my-own"}}
  - eventually: {object: ServerClaim/default/web, match: {spec: {serverRef: {name: "${bmc.node.password}.Pw-of-my-own"}}}}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready, reason: NotFound}}
  - holds: {object: ServerClaim/default/web, condition: {type: Ready, status: True}}`))
	texts := append(readReports(g, out, "logs/s0/prod-0.log"), output)
	g.Expect(texts).To(HaveEach(And(ContainSubstring("[redacted].[redacted]"), Not(ContainSubstring("Pw-")))))
}

func TestAPasswordThatTheAPIServerRefusesStaysOutOfReports(t *testing.T) {
	t.Parallel()
	// None is base64, so the API server stores none, and quotes each.
	const secret = "{apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: other}"
	const applied = "  - apply: " + secret + "}\n"
	out := t.TempDir()
	g, output := run(t, exitFailed, "run", "--out", out, "--parallel", "3", scenarios(t,
		oneServer+"  - apply: "+secret+", data: {password: Pw-applied}}\n"+available,
		oneServer+applied+"  - patch: {object: BMCSecret/other, merge: {data: {password: Pw-patched}}}\n"+available,
		oneServer+"  - refused: {apply: "+secret+", data: {password: Pw-refused}}, message: otherwise}"))
	texts := append(readReports(g, out), output)
	g.Expect(readResults(g, out).Scenarios).To(HaveEach(HaveField("Steps", ContainElement(HaveField("Message", ContainSubstring("[redacted]"))))))
	g.Expect(texts).To(HaveEach(Not(ContainSubstring("Pw-"))))
}

func TestBadUsageAndInvalidScenariosExit2(t *testing.T) {
	t.Parallel()
	invalid := scenarios(t, oneServer+"  - never: {request: {bmc: nod}}")
	for want, args := range map[string][]string{
		invalid + `:8: unknown BMC "nod"; did you mean "node"?`: {"run", invalid},
		invalid + ":8:":                       {"lint", invalid},
		"absent.yaml: no such file":           {"run", "absent.yaml"},
		"fits --tag and --run":                {"run", "--tag", "nonesuch"},
		"--run: error parsing regexp":         {"run", "--run", "("},
		"unknown flag":                        {"run", "--nonesuch"},
		"unknown command":                     {"nonesuch"},
		"--parallel must be from 1 to 64":     {"run", "--parallel", "0"},
		"api-crash, conflict, crash,":         {"run", "--sweep", "faults"},
		"--crash-at: expected BMC/OP/N":       {"run", "--crash-at", "node"},
		"--crash-at: Read is not a write":     {"run", "--crash-at", "node/Read/1/after"},
		"--keep runs one scenario at a time":  {"run", "--keep", "--parallel", "2"},
		"--repeat must be at least 1":         {"run", "--repeat", "0"},
		`the operator "./nope" cannot be run`: {"run", "--operator", "./nope"},
	} {
		g, output := run(t, exitUsage, args...)
		g.Expect(output).To(ContainSubstring(want))
	}
}

func TestALabThatCannotRunExits3(t *testing.T) {
	t.Parallel()
	i := start(t, []string{"KUBEBUILDER_ASSETS=" + t.TempDir()}, "run")
	i.Expect(i.expectExit(exitInconclusive)).To(ContainSubstring("KUBEBUILDER_ASSETS is set, but"))
}

func TestParallelScenariosRunAtOnceAndApart(t *testing.T) {
	t.Parallel()
	// Each operator waits until the other has started, so one scenario after another would never get going.
	meeting := t.TempDir()
	operator := wrapper(t, fmt.Sprintf(`cd '%s'; touch $$; until [ "$(ls | wc -l)" -ge 2 ]; do sleep 0.1; done; exec "$operator" "$@"`, meeting))
	alone := func(name string) string {
		return strings.ReplaceAll(oneServer+available+"  - never: {objects: BMC, count: 2}", "node", name)
	}
	g, output := run(t, 0, "run", "--parallel", "2", "--start-timeout", "1m", "--operator", operator, scenarios(t, alone("left"), alone("right")))
	g.Expect(output).To(MatchRegexp(`(?m)^s0 .*\n  ok .*left.*\n  ok .*\nPASS s0 `))
	g.Expect(output).To(MatchRegexp(`(?m)^s1 .*\n  ok .*right.*\n  ok .*\nPASS s1 `))
}

func TestInstancesMayUseTheKindsOfOtherCRDs(t *testing.T) {
	t.Parallel()
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: PLURAL.metal.ironcore.dev},
  spec: {group: metal.ironcore.dev, scope: Cluster, names: {kind: KIND, plural: PLURAL},
    versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	crdOf := func(kind string) string {
		return strings.NewReplacer("KIND", kind, "PLURAL", strings.ToLower(kind)+"s").Replace(crd)
	}
	self, err := os.Executable()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	g, output := run(t, 0, "run", "--crds", filepath.Dir(write(t, "rack.yaml", 0o644, crdOf("Rack"))),
		"--operator", wrapper(t, fmt.Sprintf("%s=racks exec '%s'", watchVariable, self)),
		scenarios(t, "instances: [{name: prod}]\nsteps:\n- holds: {api: {verb: watch, kind: Rack, status: 200}}\n- apply: "+crdOf("Row")))
	g.Expect(output).To(ContainSubstring("apply CustomResourceDefinition/rows.metal.ironcore.dev"))
}
