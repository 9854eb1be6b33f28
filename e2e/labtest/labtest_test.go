package labtest_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/go-logr/logr"
	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/labtest"
)

var _ labtest.TB = ginkgo.GinkgoT()

const oneServer = `
	apiVersion: bmclab/v1
	kind: Scenario
	name: one
	instances: [{name: prod}]
	fleet: [{name: node, owner: prod}]
`

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	os.Exit(buildAndTest(m))
}

// buildAndTest puts the operator on PATH, where a user's suite would find it.
func buildAndTest(m *testing.M) int {
	bin, err := os.MkdirTemp("", "labtest")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if output, err := exec.Command("go", "build", "-o", bin, "../../operator/cmd/metal-operator").CombinedOutput(); err != nil {
		panic(string(output))
	}
	os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return m.Run()
}

// doomed stands in for a test that is meant to fail.
type doomed struct {
	*testing.T
	cleanups []func()
	failures []string
}

func (d *doomed) Cleanup(cleanup func()) { d.cleanups = append(d.cleanups, cleanup) }

func (d *doomed) Fatalf(format string, args ...any) {
	d.failures = append(d.failures, fmt.Sprintf(format, args...))
	runtime.Goexit()
}

func failuresOf(t *testing.T, test func(labtest.TB)) []string {
	await := func(part func()) {
		ended := make(chan struct{})
		go func() { defer close(ended); part() }()
		<-ended
	}
	d := &doomed{T: t}
	await(func() { test(d) })
	for _, cleanup := range slices.Backward(d.cleanups) {
		await(cleanup)
	}
	return d.failures
}

func TestLab(t *testing.T) {
	runner := labtest.NewRunner(t, e2e.Options{})

	t.Run("steps see what the test did, and what earlier steps named", func(t *testing.T) {
		g, lab := NewWithT(t), labtest.Start(t, runner, oneServer)
		lab.Do(`{name: first, eventually: {request: {bmc: node}}}`)
		api, err := client.New(lab.Config(), client.Options{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(api.Create(t.Context(), &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "note"}, Data: map[string]string{"mac": lab.BMC("node").MAC},
		})).To(Succeed())
		lab.Do(`
			- holds:
			    object: ConfigMap/default/note
			    match: {data: {mac: "${bmc.node.mac}"}}
			- never: {request: {op: Media}, since: first}
			- holds: {object: Namespace/default, exists: true}
		`)
	})

	for want, test := range map[string]func(labtest.TB){
		`YAML at labtest_test.go:\d+:1: holds object: BMC/node, exists: false\n +did not hold`: func(t labtest.TB) {
			labtest.Start(t, runner, oneServer).Do("holds: {object: BMC/node, exists: false}")
			t.Fatalf("the test went on")
		},
		`YAML at labtest_test.go:\d+:1: unknown BMC "nod"`: func(t labtest.TB) {
			labtest.Start(t, runner, oneServer).Do("never: {request: {bmc: nod}}")
		},
		`inconclusive, idle-fault`: func(t labtest.TB) {
			labtest.Start(t, runner, oneServer).Do("fault: {name: idle, request: {op: Media}, drop: true}")
		},
		`scenario s, seed \d+: fail\ns.yaml:1: never`: func(t labtest.TB) {
			s, _ := runner.Parse("s.yaml", "{apiVersion: bmclab/v1, kind: Scenario, name: s, instances: {name: a}, steps: {never: {api: {}}}}")
			labtest.Run(t, runner, s)
		},
		`inconclusive, unknown-sender: an unknown sender sent GET /redfish/v1/`: func(t labtest.TB) {
			bmc := labtest.Start(t, runner, oneServer).BMC("node")
			careless := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}}
			if response, err := careless.Get(fmt.Sprintf("https://%s:%d/redfish/v1/", bmc.IP, bmc.Port)); err == nil {
				response.Body.Close()
			}
		},
		`expected one scenario, found 2`: func(t labtest.TB) {
			labtest.Start(t, runner, oneServer+"\tmatrix: {n: [a, b]}\n\ttags: ${matrix.n}")
		},
	} {
		t.Run("fails with "+want, func(t *testing.T) {
			NewWithT(t).Expect(failuresOf(t, test)).To(ConsistOf(MatchRegexp(want)))
		})
	}
}

func TestRunFiles(t *testing.T) {
	// The operator leaves a mark, to show that the scenario ran.
	dir := t.TempDir()
	g, operator, file := NewWithT(t), filepath.Join(dir, "operator"), filepath.Join(dir, "s.yaml")
	g.Expect(os.WriteFile(operator, []byte("#!/bin/sh\ntouch \"$0.ran\"\nexec metal-operator \"$@\""), 0o755)).To(Succeed())
	g.Expect(os.WriteFile(file, []byte("{apiVersion: bmclab/v1, kind: Scenario, name: s, instances: {name: prod}, steps: {never: {request: {}}}}"), 0o644)).To(Succeed())
	t.Run("files", func(t *testing.T) { labtest.RunFiles(t, e2e.Options{Operator: operator}, file) })
	g.Expect(operator + ".ran").To(BeAnExistingFile())
}
