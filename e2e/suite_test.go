package e2e_test

import (
	"math"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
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
		result, err := runner.Run(ctx, s, GinkgoRandomSeed())
		Expect(err).NotTo(HaveOccurred())
		Expect(result.Verdict).To(Equal(check.Pass), "%s", result.Explain(math.MaxInt))
	})
}

// The operator is built with the race detector, and a race crashes it, which fails the scenario.
var _ = BeforeSuite(func() {
	operator, err := gexec.Build("github.com/bmclab-dev/bmclab/operator/cmd/metal-operator", "-race")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(gexec.CleanupBuildArtifacts)
	GinkgoT().Setenv("GORACE", "halt_on_error=1 atexit_sleep_ms=0")

	runner, err = e2e.NewRunner(e2e.Options{Operator: operator, Console: report.NewConsole(GinkgoWriter)})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(runner.Close)
})
