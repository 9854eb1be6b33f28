package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind"
)

// nodeImageVariable turns on the tests that create real clusters. `make test-kind` sets it.
const nodeImageVariable = "BMCLAB_TEST_NODE_IMAGE"

// nodeImageFlag also settles the engine, which the tests' scripts call $ENGINE.
func nodeImageFlag(t *testing.T) string {
	image := os.Getenv(nodeImageVariable)
	if image == "" {
		t.Skip("it creates a kind cluster; run `make test-kind`")
	}
	engine := cmp.Or(os.Getenv("KIND_EXPERIMENTAL_PROVIDER"), "podman")
	t.Setenv("KIND_EXPERIMENTAL_PROVIDER", engine)
	t.Setenv("ENGINE", engine)
	return "--node-image=" + image
}

func shell(script string) (string, error) {
	output, err := exec.Command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", script, err, output)
	}
	return string(output), err
}

// inventory lists all that the engine has, and the host's kernel settings that a privileged node would change.
func inventory() (string, error) {
	return shell(`{ $ENGINE ps --all --format '{{.Names}}'; $ENGINE network ls --format '{{.Name}}'; $ENGINE volume ls --quiet; $ENGINE images --quiet; } | sort
cd /proc/sys; grep '' vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_max* fs/protected_*`)
}

// leavesNothing fails the test if the inventory at its end is not what it is now.
func leavesNothing(t *testing.T) {
	g := NewWithT(t)
	before, err := inventory()
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(inventory()).To(Equal(before)) })
}

func TestOnKindALeakIsStoppedAndCaught(t *testing.T) {
	flag := nodeImageFlag(t)
	leavesNothing(t)
	leaking := func(canary string) string {
		return `instances:
  - {name: prod, networks: [az-a]}
  - {name: canary, watchFilter: experimental, args: [--watch-filter=], ` + canary + `}
fleet: [{name: rack, network: az-a, owner: prod}, {name: spare, network: az-b, enroll: none}]
steps: [{holds: {bmc: spare, match: {power: Off}, for: 1m}}]`
	}
	i := start(t, nil, "run", "--backend=kind", flag,
		scenarios(t, leaking("networks: [az-b]"), leaking("networks: [az-a, az-b]"), leaking("networks: [az-b], replicas: 2")))
	i.Eventually(i.exited, 4*patience).Should(BeClosed())
	output := i.expectExit(exitFailed)

	const attempt = `(?:.+\n)*.*broken invariant bmc-isolation: instance canary(?: \(replica \d\))? sent GET /redfish/v1/ \(Read\) to BMC rack at \S+, `
	i.Expect(output).To(MatchRegexp(`FAIL s0\n` + attempt + `blocked by the network`))
	i.Expect(output).To(MatchRegexp(`FAIL s1\n` + attempt + `answered 200`))
	i.Expect(output).To(MatchRegexp(`FAIL s2\n` + attempt + `blocked by the network`))
	i.Expect(output).To(MatchRegexp(`api-isolation: instance canary .*only the fence stopped it`))
	i.Expect(output).NotTo(MatchRegexp(`isolation: instance prod|unknown-sender`))
}

// creating returns a run whose nodes exist, and the name of its lab.
func creating(t *testing.T, flag string) (*invocation, string) {
	i := start(t, nil, "run", "--backend=kind", flag, scenarios(t, oneServer+available))
	i.Eventually(i.output, patience).Should(gbytes.Say("creating the kind cluster .* on"))
	name := i.printed(`kind cluster (\S+)`)
	i.Eventually(shell, patience, "500ms").WithArguments("$ENGINE ps").Should(ContainSubstring(name + "-worker"))
	return i, name
}

func TestOnKindAnInterruptedRunLeavesNothing(t *testing.T) {
	flag := nodeImageFlag(t)
	leavesNothing(t)
	// A terminal signals the whole group, and a CI system only the process.
	for _, sign := range []int{-1, 1} {
		i, _ := creating(t, flag)
		i.Expect(syscall.Kill(sign*i.command.Process.Pid, syscall.SIGINT)).To(Succeed())
		i.Expect(i.expectExit(exitInconclusive)).To(And(ContainSubstring("interrupted"), ContainSubstring("Removing the lab")))
	}
}

func TestOnKindDownRemovesWhatAKilledRunLeftAndNothingElse(t *testing.T) {
	flag := nodeImageFlag(t)
	g := NewWithT(t)
	g.Expect(shell("$ENGINE network create --internal --subnet 192.0.2.0/24 bmclab-bystander")).Error().NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(shell("$ENGINE network rm bmclab-bystander")).Error().NotTo(HaveOccurred()) })
	leavesNothing(t)

	i, name := creating(t, flag)
	g.Expect(i.down(kindBackend)).To(ContainSubstring("Left " + name))
	g.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGKILL)).To(Succeed())
	g.Eventually(i.exited, patience).Should(BeClosed())
	g.Expect(inventory()).To(ContainSubstring(name))
	g.Expect(i.down(kindBackend)).To(ContainSubstring("Removed " + name))
}

func TestOnKindAKeptLabUsesNoFileOfThisMachine(t *testing.T) {
	flag := nodeImageFlag(t)
	leavesNothing(t)
	i := keep(t, kindBackend, exitFailed, flag, scenarios(t, fails))
	t.Setenv("LAB", i.printed(`kind cluster (\S+)`))
	mounts, err := shell(`$ENGINE container inspect --format '{{range .Mounts}}{{if eq .Type "bind"}}{{.Destination}} {{end}}{{end}}' \
  $LAB-control-plane $LAB-worker $LAB-bmcs1`)
	// That one is kind's, and comes from the engine's own machine.
	i.Expect(strings.Fields(mounts), err).To(Equal([]string{"/lib/modules", "/lib/modules"}))

	// The worker has no way to a network that it is not attached to, not even by its default route.
	i.Expect(shell(`$ENGINE exec $LAB-worker ip route get 198.18.5.1`)).To(ContainSubstring("dev eth1"))
	_, err = shell(`$ENGINE exec $LAB-worker ip route get 198.18.9.1`)
	i.Expect(err).To(MatchError(ContainSubstring("Network is unreachable")))
}

func TestOnKindALiveLabDropsOldEvidenceAndNoVerdict(t *testing.T) {
	_, image, _ := strings.Cut(nodeImageFlag(t), "=")
	leavesNothing(t)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")) // for the agent
	dropOldEvidence(t, &kind.Options{NodeImage: image, Workers: 2})
}

func TestOnKindTheLabIsAWorkingCluster(t *testing.T) {
	flag := nodeImageFlag(t)
	g := NewWithT(t)
	g.Expect(shell("$ENGINE build --tag localhost/redfishsim:dev --file ../../../redfishsim/Dockerfile " + bin)).Error().NotTo(HaveOccurred())
	leavesNothing(t)
	i := up(t, kindBackend, flag)
	i.play(t)
	t.Run("live view", i.watchThePlayground)

	// The simulator's StatefulSet, on both workers, tries the node image's DNS and pod routes too.
	t.Setenv("LAB", i.printed(`kind cluster (\S+)`))
	const kubectl = `$ENGINE exec --interactive $LAB-control-plane kubectl `
	g.Expect(shell(`for node in $LAB-worker $LAB-worker2; do
  $ENGINE save localhost/redfishsim:dev | $ENGINE exec --interactive $node ctr --namespace k8s.io images import -
  ` + kubectl + `uncordon $node
done
$ENGINE cp ../../../redfishsim/deploy $LAB-control-plane:/deploy
` + kubectl + `apply -k /deploy
` + kubectl + `rollout status --timeout=2m statefulset/redfishsim`)).Error().NotTo(HaveOccurred())
	macs := map[string]bool{}
	for _, pod := range []string{"redfishsim-0", "redfishsim-1", "redfishsim-2"} {
		listing, err := shell(kubectl + "exec " + pod + " -- /redfishsim list --json")
		g.Expect(err).NotTo(HaveOccurred())
		for _, mac := range regexp.MustCompile(`"mac": ?"[^"]+"`).FindAllString(listing, -1) {
			macs[mac] = true
		}
		// Only a BMC that was found by name, and reached, can complain of plain HTTP.
		g.Eventually(shell, patience, "1s").WithArguments(kubectl + "exec redfishsim-0 -- /redfishsim list --control " + pod + ".redfishsim:8099 2>&1 || true").
			Should(ContainSubstring("400 Bad Request"))
	}
	g.Expect(macs).To(HaveLen(300))
	g.Expect(i.down(kindBackend)).To(HavePrefix("Stopped the lab"))
}
