package main

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestStepsThatDoNotAllRunAreInconclusive(t *testing.T) {
	t.Parallel()
	startsOnce := wrapper(t, `mkdir "$0.started" || exec sleep 600; exec "$operator" "$@"`)
	g, output := run(t, exitInconclusive, "run", "--operator", startsOnce, "--start-timeout", "10s",
		scenarios(t, oneServer+available+"  - instance: {name: prod, do: restart}\n"+available))
	g.Expect(output).To(MatchRegexp(`yaml:9: instance name: prod, do: restart\n +cut short: an instance did not watch the API`))
	g.Expect(output).To(ContainSubstring("inconclusive, cut-short"))
}

func TestAnInstanceThatReachesNoBMCIsInconclusive(t *testing.T) {
	t.Parallel()
	const adrift = "instances: [{name: prod, networks: []}]\nsteps: [{eventually: {request: {}}}, {instance: {name: prod, do: stop}}]\n"
	g, output := run(t, exitInconclusive, "run", scenarios(t,
		adrift+"fleet: [{name: node, owner: prod}]", adrift+"fleet: [{name: node, owner: prod, unreached: true}]"))
	g.Expect(output).To(And(ContainSubstring("INCONCLUSIVE s0"), ContainSubstring("instance prod never reached any of its BMCs"), ContainSubstring("PASS s1")))
}
