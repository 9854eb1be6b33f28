package e2e_test

import (
	"math"
	"os"
	"os/exec"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/ironic"
)

var runner *e2e.Runner

// TestScenarios has one spec for each bundled scenario, labelled with its tags.
func TestScenarios(t *testing.T) {
	RegisterFailHandler(Fail)
	log.SetLogger(logr.Discard())
	scenarios, err := e2e.Load("")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scenarios {
		describe(s)
	}
	RunSpecs(t, "Scenarios")
}

func describe(s *scenario.Scenario) {
	It(s.Name, Label(s.Tags...), func(ctx SpecContext) {
		result, err := runner.Run(ctx, e2e.Job{Scenario: s, Seed: GinkgoRandomSeed()})
		Expect(err).NotTo(HaveOccurred())
		if s.RequiresIronic() && result.Verdict == check.Skipped && !ironic.IsRequired() {
			Skip(result.SkipReason)
		}
		Expect(result.Verdict).To(Equal(check.Pass), "%s", result.Explain(math.MaxInt))
	})
}

// The operator is built with the race detector, and a race crashes it, which fails the scenario.
var _ = SynchronizedBeforeSuite(func() []byte {
	bin := GinkgoT().TempDir()
	output, err := exec.Command("go", "build", "-race", "-o", bin, "../operator/cmd/...", "./cmd/bmclab").CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	return []byte(bin)
}, func(bin []byte) {
	GinkgoT().Setenv("PATH", string(bin)+string(os.PathListSeparator)+os.Getenv("PATH"))
	GinkgoT().Setenv("GORACE", "halt_on_error=1 atexit_sleep_ms=0")
	var err error
	runner, err = e2e.NewRunner(e2e.Options{Strict: true, Console: report.NewConsole(GinkgoWriter)})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(runner.Close)
})
