package main

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// withPodman returns an environment whose only engine is a script. It has one network, and a machine
// that is far too small for its one image, called cramped.
func withPodman(t *testing.T, subnet string) []string {
	script := write(t, "podman", 0o755, `#!/bin/sh
case "$*" in
  version | "image inspect cramped") ;;
  "run "*" cramped "*) printf '8\n100\nMemTotal:   409600 kB\nMemFree:  1 kB\nMemAvailable:   204800 kB\n' ;;
  "network ls"*) echo office ;;
  "network inspect"*) echo '[{"name": "office", "subnets": [{"subnet": "`+subnet+`"}]}]' ;;
  *) echo "no $1 here" >&2; exit 1 ;;
esac`)
	return []string{"PATH=" + filepath.Dir(script), "KIND_EXPERIMENTAL_PROVIDER="}
}

func TestKindSaysAtOnceWhatItLacks(t *testing.T) {
	const elsewhere = "192.0.2.0/24"
	for message, c := range map[string]struct {
		env, args []string
		status    int
	}{
		"needs Docker or Podman: docker is not on PATH; podman is not on PATH":     {[]string{"PATH=" + t.TempDir(), "KIND_EXPERIMENTAL_PROVIDER="}, nil, exitInconclusive},
		"the subnet 198.18.0.0/18 is in use: the network office has 198.18.7.0/24": {withPodman(t, "198.18.7.0/24"), nil, exitInconclusive},
		"the subnet 127.0.0.0/18 is in use: an interface of this machine":          {withPodman(t, elsewhere), []string{"--subnet=127.0.0.0/18"}, exitInconclusive},
		`podman has no node image "mistyped"`:                                      {withPodman(t, elsewhere), []string{"--node-image=mistyped"}, exitInconclusive},
		"could not be pulled; without a registry, build one":                       {withPodman(t, elsewhere), nil, exitInconclusive},
		"198.18.0.0/24 is not an IPv4 /18":                                         {withPodman(t, elsewhere), []string{"--subnet=198.18.0.0/24"}, exitUsage},
		"only a static Linux executable":                                           {withPodman(t, elsewhere), []string{"--operator", wrapper(t, "true")}, exitUsage},
		"one scenario at a time":                                                   {withPodman(t, elsewhere), []string{"--parallel=2"}, exitUsage},
	} {
		t.Run(message, func(t *testing.T) {
			i := start(t, c.env, append([]string{"run", "--backend=kind", scenarios(t, oneServer+available)}, c.args...)...)
			i.Expect(i.expectExit(c.status)).To(ContainSubstring(message))
		})
	}
}

func TestKindNamesEveryLimitThatIsTooLowBeforeItCreatesAnything(t *testing.T) {
	i := start(t, withPodman(t, "192.0.2.0/24"), "run", "--backend=kind", "--node-image=cramped", scenarios(t, passes))
	i.Expect(i.expectExit(exitInconclusive)).To(And(
		ContainSubstring("max_user_instances is 8, and 2 nodes need at least 32: run `sudo sysctl fs.inotify.max_user_instances=512`"),
		ContainSubstring("max_user_watches is 100, and 2 nodes need at least 256: run `sudo sysctl fs.inotify.max_user_watches=524288`"),
		ContainSubstring("memory in MiB is 400, and 2 nodes need at least 512: free some"),
		ContainSubstring("warning: the engine's available memory in MiB is 200"),
		Not(ContainSubstring("creating"))))
}

func TestAScenarioTooLargeForKindIsSkippedAndIsNoPass(t *testing.T) {
	out := t.TempDir()
	large := scenarios(t, "instances: [{name: prod}]\nfleet: [{name: node, count: 501, owner: prod}]\nsteps: [{never: {request: {op: Write}}}]")
	i := start(t, withPodman(t, "192.0.2.0/24"), "run", "--backend=kind", "--out", out, large)
	i.Expect(i.expectExit(exitInconclusive)).To(And(
		ContainSubstring("SKIPPED s0: it has 501 BMCs, and the kind backend takes at most 500"), ContainSubstring("0 passed, 0 failed, 1 skipped")))
	i.Expect(os.ReadFile(filepath.Join(out, "junit.xml"))).To(ContainSubstring(`<skipped message="it has 501 BMCs`))
}

func TestAnOverlayMustFitItsInstance(t *testing.T) {
	g, output := run(t, exitUsage, "lint", scenarios(t, `instances:
  - {name: a, overlay: config/defaults}
  - {name: b, overlay: config/default, watchFilter: edge, args: [--verbose]}
steps: [{never: {request: {op: Write}}}]`))
	g.Expect(output).To(And(ContainSubstring(`unknown overlay "config/defaults"`),
		ContainSubstring(`but the instance declares "edge"`), ContainSubstring("its instance cannot have args")))
}
