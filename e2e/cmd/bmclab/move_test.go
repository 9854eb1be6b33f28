package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	claimed = `instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod}]
steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
`
	busyMove = `  - {name: move, move: {object: BMC/node, to: canary, allowBusy: true}}
  - eventually: {request: {from: canary, path: /redfish/v1/Systems/*}}
  - never: {request: {op: Write}, since: move}
`
)

// fenceFor returns the shipped fence, for an instance of a local lab.
func fenceFor(g *WithT, instance, filter string) string {
	shipped, err := os.ReadFile("../../../operator/config/fence/fence.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	fence := regexp.MustCompile(`username == .*`).ReplaceAllString(string(shipped), "username == 'bmclab:instance:"+instance+"/0'")
	return strings.NewReplacer("ame: fence", "ame: fence-"+instance, `"''"`, fmt.Sprintf(`"'%s'"`, filter)).Replace(fence)
}

func TestABusyMoveGetsThroughTheFencesAndThePolicies(t *testing.T) {
	if _, err := exec.LookPath("kubectl"); err != nil {
		t.Skip("kubectl is not on PATH")
	}
	t.Parallel()
	g := NewWithT(t)
	policies, err := filepath.Abs("../../../operator/config/policy")
	g.Expect(err).NotTo(HaveOccurred())
	fences := write(t, "fences.yaml", 0o644, fenceFor(g, "prod", "")+"---\n"+fenceFor(g, "canary", "experimental"))
	// A policy comes into force a moment after it is stored. Dry runs show when each has.
	install := write(t, "install.sh", 0o755, fmt.Sprintf(`#!/bin/sh -e
kubectl apply -f '%s' && kubectl apply -k '%s'
refuses() { why=$1; shift; until kubectl label --dry-run=server "$@" metal.ironcore.dev/watch-filter=x 2>&1 | grep "$why"; do sleep 0.1; done; }
refuses "is busy" server node-system-0
for instance in prod canary; do refuses "fence-$instance" bmc node --as bmclab:instance:$instance/0 --as-group system:masters; done
`, fences, policies))
	bareRelabel := "  - refused: {label: {object: Server/node-system-0, set: {metal.ironcore.dev/watch-filter: other}}, message: use kubectl metal move --allow-busy}\n"

	file := scenarios(t, "actors: [{name: admin}]\n"+claimed+fmt.Sprintf("  - run: {as: admin, command: [%q], within: 1m}\n", install)+bareRelabel+busyMove+bareRelabel)
	_, output := run(t, 0, "run", file)
	g.Expect(output).To(ContainSubstring("1 passed"))
}

func TestAnInstanceIsKilledAtAWriteOfThePlugin(t *testing.T) {
	t.Parallel()
	out, file := t.TempDir(), scenarios(t, claimed+busyMove)
	g, output := run(t, exitUsage, "run", "--sweep-at", "move:7:prd:after", file)
	g.Expect(output).To(ContainSubstring(`the scenario has no instance "prd"`))

	_, output = run(t, 0, "run", "--sweep-at", "move:7:canary:after", "--out", out, file)
	g.Expect(output).To(ContainSubstring("PASS s0@move:7:canary:after"))
	g.Expect(os.ReadFile(filepath.Join(out, "report.html"))).To(ContainSubstring(`"killed"`))
}
