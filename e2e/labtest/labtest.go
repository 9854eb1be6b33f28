// Package labtest runs scenarios and labs from a `go test` or Ginkgo suite.
package labtest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// TB is what *testing.T and GinkgoT() have in common.
type TB interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Fatalf(format string, args ...any)
}

// NewRunner returns a runner whose control planes are stopped when the test ends.
func NewRunner(t TB, options e2e.Options) *e2e.Runner {
	t.Helper()
	runner, err := e2e.NewRunner(options)
	must(t, err)
	t.Cleanup(func() { must(t, runner.Close()) })
	return runner
}

// RunFiles runs each scenario in files and folders, or each bundled one if there are no paths, as a parallel subtest.
func RunFiles(t *testing.T, options e2e.Options, paths ...string) {
	t.Helper()
	scenarios, err := e2e.Load(options.CRDDir, paths...)
	must(t, err)
	runner := NewRunner(t, options)
	for _, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			Run(t, runner, s)
		})
	}
}

// Run fails the test unless the scenario passes. An inconclusive one fails it too.
func Run(t TB, runner *e2e.Runner, s *scenario.Scenario) {
	t.Helper()
	result, err := runner.Run(t.Context(), newJob(s))
	mustPass(t, result, err)
}

// Lab is a running lab that a test acts on.
type Lab struct {
	t TB
	// trial is nil once it is finished.
	trial *e2e.Trial
}

// Start builds the lab of a scenario in YAML, which needs no steps, and takes those that it has.
// When the test ends, all that happened is judged against the invariants, and the test fails unless that is a pass.
// The lab has one of the runner's [e2e.Options.Parallel] control planes until then.
func Start(t TB, runner *e2e.Runner, text string) *Lab {
	t.Helper()
	s, err := runner.Parse(callSite(), dedent(text))
	must(t, err)
	trial, err := runner.Start(t.Context(), newJob(s))
	must(t, err)
	l := &Lab{t: t, trial: trial}
	t.Cleanup(l.finish)
	l.mustBePassing()
	return l
}

// Config returns an administrator's access to the lab's API server.
func (l *Lab) Config() *rest.Config { return l.trial.Config() }

// BMC returns the address and the credentials of a BMC.
func (l *Lab) BMC(name string) scenario.BMCValues {
	l.t.Helper()
	bmc, exists := l.trial.BMCs()[name]
	if !exists {
		l.t.Fatalf("the fleet has no BMC %q", name)
	}
	return bmc
}

// Do takes a step or a list of steps in YAML, and ends the test at the first that does not pass.
func (l *Lab) Do(steps string) {
	l.t.Helper()
	must(l.t, l.trial.Do(l.t.Context(), callSite(), dedent(steps)))
	l.mustBePassing()
}

func (l *Lab) mustBePassing() {
	l.t.Helper()
	if !l.trial.Passing() {
		l.finish()
	}
}

func (l *Lab) finish() {
	l.t.Helper()
	if trial := l.trial; trial != nil {
		l.trial = nil
		// A test's context has ended by the time of its clean-up.
		result, err := trial.Finish(context.Background())
		mustPass(l.t, result, err)
	}
}

func newJob(s *scenario.Scenario) e2e.Job { return e2e.Job{Scenario: s, Seed: rand.Int64N(1_000_000)} }

func must(t TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s", err)
	}
}

func mustPass(t TB, result report.Result, err error) {
	t.Helper()
	must(t, err)
	if result.Verdict != check.Pass {
		t.Fatalf("scenario %s, seed %d: %s\n%s", result.Name, result.Seed, result.Verdict, result.Explain(math.MaxInt))
	}
}

// callSite names YAML after the line of the test that passed it.
func callSite() string {
	_, file, line, _ := runtime.Caller(2)
	return fmt.Sprintf("YAML at %s:%d", filepath.Base(file), line)
}

// dedent lets YAML be indented with the tabs of the Go code around it. Deeper tabs stay, and are reported.
func dedent(text string) string {
	first := strings.TrimLeft(text, "\n")
	margin := first[:len(first)-len(strings.TrimLeft(first, "\t"))]
	var lines strings.Builder
	for line := range strings.Lines(strings.TrimRight(text, "\t")) {
		lines.WriteString(strings.TrimPrefix(line, margin))
	}
	return lines.String()
}
