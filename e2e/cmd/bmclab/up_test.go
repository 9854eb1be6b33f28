package main

import (
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const playground = "../../../scenarios/deployment/playground.yaml"

// down runs `bmclab down` where the invocation ran, and returns its output.
func (i *invocation) down(backend string) string {
	command := exec.Command(filepath.Join(bin, "bmclab"), "down", "--backend", backend)
	command.Env = i.command.Env
	output, err := command.CombinedOutput()
	i.Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

// printed returns the first group of a pattern in the output.
func (i *invocation) printed(pattern string) string {
	match := regexp.MustCompile(pattern).FindSubmatch(i.output.Contents())
	i.Expect(match).NotTo(BeNil(), pattern)
	return strings.Trim(string(match[1]), "'")
}

func (i *invocation) kubeconfig() string { return i.printed(`KUBECONFIG=(.+)`) }

// simulator is the one that serves the playground's unmanaged host.
func (i *invocation) simulator() *control.Client {
	return &control.Client{URL: "http://" + i.printed(`(?m)^legacy .* (\S+)$`)}
}

// metricsOf returns a function for Eventually, which gets what the tour says are someone's metrics.
func (i *invocation) metricsOf(name string) func() (string, error) {
	url := i.printed(`(?m)^` + name + `.* (http://127\.0\.0\.1:\d+/metrics)$`)
	return func() (string, error) {
		response, err := http.Get(url)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		return string(text), err
	}
}

// up leaves the playground running.
func up(t *testing.T, backend string, flags ...string) *invocation {
	i := start(t, nil, append([]string{"up", "--backend", backend}, flags...)...)
	t.Cleanup(func() { i.down(backend) })
	i.Eventually(i.exited, 3*patience).Should(BeClosed())
	i.Expect(i.command.ProcessState.ExitCode()).To(BeZero())
	return i
}

// play does what `up` suggests.
func (i *invocation) play(t *testing.T) {
	log.SetLogger(logr.Discard())
	ctx, scheme := t.Context(), runtime.NewScheme()
	i.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	config, err := clientcmd.BuildConfigFromFlags("", i.kubeconfig())
	i.Expect(err).NotTo(HaveOccurred())
	api, err := client.New(config, client.Options{Scheme: scheme})
	i.Expect(err).NotTo(HaveOccurred())
	i.Eventually(func() (servers v1alpha1.ServerList, err error) { return servers, api.List(ctx, &servers) }, patience).
		Should(HaveField("Items", And(HaveLen(3), HaveEach(HaveField("Status.State", v1alpha1.ServerStateAvailable)))))

	i.Eventually(i.metricsOf("prod/0"), patience).Should(MatchRegexp(`metal_owned_objects{.*"Server"} 2`))
	i.Eventually(i.metricsOf("canary/0"), patience).Should(MatchRegexp(`metal_owned_objects{.*=experimental.*"Server"} 1`))
	i.Expect(i.metricsOf("the simulator")()).To(ContainSubstring("\nredfishsim_"))

	simulator := i.simulator()
	writes := fault.Selector{BMC: []string{"legacy"}, Op: []journal.Op{journal.WriteBIOS}}
	i.Expect(simulator.AddFault(ctx, fault.Spec{Name: "busy", Request: writes, Effect: fault.Effect{Status: 503}, Times: 1})).To(Succeed())
	host := &v1alpha1.UnmanagedServer{}
	host.Name = "legacy"
	gate := `{"metadata": {"annotations": {"` + v1alpha1.MaintenanceReadyAnnotation + `": "true"}}}`
	i.Expect(api.Patch(ctx, host, client.RawPatch(types.MergePatchType, []byte(gate)))).To(Succeed())
	i.Eventually(simulator.Journal, patience).WithArguments(ctx, control.JournalQuery{Filter: journal.Filter{Ops: writes.Op}}).
		Should(HaveField("Entries", And(HaveEach(HaveField("Sender", "prod/0")), HaveExactElements(HaveField("Status", 503), HaveField("Applied", true)))))
}

func TestUpLeavesALabToPlayInUntilDown(t *testing.T) {
	i := up(t, localBackend)
	i.play(t)
	t.Run("live view", i.watchThePlayground)
	logs := filepath.Dir(i.kubeconfig())
	i.Eventually(os.ReadFile, patience).WithArguments(filepath.Join(logs, "canary-0.log")).Should(ContainSubstring("experimental"))
	i.Expect(i.down(localBackend)).To(HavePrefix("Stopped the lab"))
	i.Eventually(i.leftovers, patience).Should(BeEmpty())
	i.Expect(i.down(localBackend)).To(Equal("Nothing to remove\n"))
}

// The alert for a shard without a leader counts on this series, which a test of several replicas in one process cannot tell apart.
func TestUpServesTheMetricsOfEachReplicaAndOnlyTheLeaderRunsControllers(t *testing.T) {
	i := up(t, localBackend, scenarios(t, "instances: [{name: prod, replicas: 2}]\nsteps: [{holds: {objects: BMC, count: 0}}]"))
	first, second := i.metricsOf("prod/0"), i.metricsOf("prod/1")
	running := ContainSubstring("\nmetal_build_info{")
	leading := MatchRegexp(`\ncontroller_runtime_max_concurrent_reconciles{.*controller="bmc"`)
	i.Eventually(func() ([]string, error) {
		one, oneErr := first()
		other, otherErr := second()
		return []string{one, other}, errors.Join(oneErr, otherErr)
	}, patience).Should(ConsistOf(And(running, leading), And(running, Not(leading))))
}

func TestUpInTheForegroundEndsOnCtrlC(t *testing.T) {
	i := start(t, nil, "up", playground, "--foreground")
	i.Eventually(i.output, patience).Should(gbytes.Say("bmclab down"))
	i.Expect(syscall.Kill(-i.command.Process.Pid, syscall.SIGINT)).To(Succeed())
	i.expectExit(0)
}

func TestUpSaysWhyItsLabDidNotStart(t *testing.T) {
	g, output := run(t, exitInconclusive, "up", playground, "--operator", wrapper(t, "echo 'the cause'; exit 7"))
	g.Expect(output).To(MatchRegexp(`/0 printed:\n    the cause`))
}
