package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	gopsnet "github.com/shirou/gopsutil/v4/net"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// startStuck returns once the lab is up and waits in a step. Its operator has a child that ignores SIGTERM.
func startStuck(t *testing.T) *invocation {
	t.Helper()
	operator := wrapper(t, `(trap '' TERM; sleep 600 &) ; exec "$operator" "$@"`)
	i := start(t, nil, "run", "--operator", operator, scenarios(t, oneServer+available+"  - never: {request: {op: Media}, for: 10m}"))
	i.Eventually(i.output, patience).Should(gbytes.Say(`ok .* eventually`))
	i.Expect(i.leftovers()).To(ContainElements(ContainSubstring("kube-apiserver"), ContainSubstring("metal-operator"), "process sleep 600"))
	return i
}

func TestCtrlCLeavesNothing(t *testing.T) {
	t.Parallel()
	i := startStuck(t)
	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGINT)).To(Succeed())
	i.Expect(i.expectExit(exitInconclusive)).To(ContainSubstring("interrupted"))
}

func TestCtrlCWhileTheControlPlaneStartsLeavesNothing(t *testing.T) {
	t.Parallel()
	i := start(t, nil, "run", scenarios(t, oneServer+available))
	i.Eventually(i.leftovers, patience).Should(ContainElement(ContainSubstring("--secure-port")))
	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGINT)).To(Succeed())
	i.expectExit(exitInconclusive)
}

func TestNothingOutlivesKill9(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("promised on Linux only")
	}
	i := startStuck(t)
	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGKILL)).To(Succeed())
	i.Eventually(i.leftovers, patience).Should(BeEmpty())
}

func TestEverythingListensOnLoopbackOnly(t *testing.T) {
	t.Parallel()
	i := startStuck(t)
	var listening []string
	for _, pid := range append(supervise.Descendants(i.command.Process.Pid), i.command.Process.Pid) {
		connections, err := gopsnet.ConnectionsPid("inet", int32(pid))
		i.Expect(err).NotTo(HaveOccurred())
		for _, connection := range connections {
			if connection.Raddr.Port == 0 {
				listening = append(listening, connection.Laddr.IP)
			}
		}
	}
	i.Expect(listening).To(HaveEach("127.0.0.1"))
	i.Expect(i.command.Process.Signal(syscall.SIGTERM)).To(Succeed())
	i.expectExit(exitInconclusive)
}

func TestTwoRunsAtOnceDoNotCollide(t *testing.T) {
	t.Parallel()
	first := start(t, nil, "run", "--run", "^shards-on-one", "--seed", "1")
	second := start(t, nil, "run", "--run", "^shards-on-one", "--seed", "1")
	first.Expect(first.expectExit(0)).To(ContainSubstring("1 passed"))
	second.Expect(second.expectExit(0)).To(ContainSubstring("1 passed"))
}

func TestTheUsersClusterIsNeverTouched(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	cluster := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer cluster.Close()
	content := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "c",
		"contexts": [{"name": "c", "context": {"cluster": "c"}}], "clusters": [{"name": "c", "cluster": {"server": %q}}]}`, cluster.URL)
	kubeconfig := write(t, "kubeconfig", 0o600, content)

	i := start(t, []string{"KUBECONFIG=" + kubeconfig, "USE_EXISTING_CLUSTER=true", "KUBERNETES_MASTER=" + cluster.URL},
		"run", scenarios(t, oneServer+available))
	i.expectExit(0)
	i.Expect(requests.Load()).To(BeZero())
	i.Expect(os.ReadFile(kubeconfig)).To(BeEquivalentTo(content))
}

func TestScenariosCannotSeeEachOthersObjects(t *testing.T) {
	t.Parallel()
	const (
		litter = oneServer + available + `  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: note, finalizers: [example.com/forever]}}
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: os, power: On}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}`
		// These cannot simply be deleted, so they take the other way: a new control plane.
		deface = `instances: [{name: prod}]
steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: team}}
  - label: {object: Namespace/default, set: {seen: "yes"}}
  - holds: {object: Namespace/team, exists: true}`
		findNothing = `instances: [{name: prod}]
steps:
  - never: {objects: Server, any: true}
  - never: {objects: ServerClaim, any: true}
  - never: {objects: BMCSecret, any: true}
  - never: {objects: ServerBootConfiguration, any: true}
  - never: {object: ConfigMap/default/note, exists: true}
  - never: {object: Namespace/team, exists: true}
  - never: {objects: Namespace, selector: seen, any: true}`
	)
	g, output := run(t, 0, "run", scenarios(t, litter, findNothing, deface, findNothing))
	g.Expect(output).To(ContainSubstring("4 passed"))
}
