// Package e2e runs scenarios against real operator processes, and judges them on recorded evidence.
package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/internal/plugin"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind"
	"github.com/bmclab-dev/bmclab/e2e/lab/local"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/internal/ironic"
	"github.com/bmclab-dev/bmclab/operator/config"
	"github.com/bmclab-dev/bmclab/scenarios"
)

// DefaultStartTimeout is the default of [Options.StartTimeout].
const DefaultStartTimeout = 20 * time.Second

const operatorName = "metal-operator"

// Options configure a [Runner]. The zero value tests metal-operator, silently.
type Options struct {
	// Operator is the program under test. The default is metal-operator beside this executable, then on PATH.
	Operator string
	// OperatorArgs are added to every instance's flags.
	OperatorArgs []string
	// OperatorProfile is the name of a built-in operator profile, or the path of one. The default is that of our operator.
	OperatorProfile string
	// CRDDir is a folder of CRDs to use in place of the operator's own. On the local backend, instances may do anything to their kinds.
	CRDDir string
	// StartTimeout is how long an instance may take to watch the API, and to reach one of its BMCs.
	StartTimeout time.Duration
	// Parallel is how many scenarios may run at once, each on a control plane of its own. The default is 1.
	Parallel int
	// Strict makes a scenario that gets a note inconclusive.
	Strict bool
	// Kind, if set, runs the labs on a kind cluster, one at a time.
	Kind *kind.Options
	// Console, if set, shows progress.
	Console *report.Console
	// OnResult, if set, is given each result as soon as it is known, before the console shows it.
	// Parallel scenarios call it at the same time.
	OnResult func(report.Result)
}

func (o Options) forLab(job Job) lab.Options {
	return lab.Options{Seed: job.Seed, StartTimeout: o.StartTimeout, OperatorArgs: &o.OperatorArgs}
}

// forJob returns the options with which a job is shown.
func (o Options) forJob(job Job) Options {
	if job.silent {
		o.Console, o.OnResult = report.NewConsole(io.Discard), nil
	}
	return o
}

// announce passes on a scenario's result.
func (o Options) announce(result report.Result) {
	if o.OnResult != nil {
		o.OnResult(result)
	}
	o.Console.ScenarioEnded(result)
}

// Runner runs scenarios on control planes that it starts when first needed. It is safe for concurrent use.
type Runner struct {
	options  Options
	crds     []*apiextensionsv1.CustomResourceDefinition
	profile  *operatorprofile.Profile
	backends *pool
}

// NewRunner checks the options. Nothing is started yet.
func NewRunner(options Options) (*Runner, error) {
	options.StartTimeout = cmp.Or(options.StartTimeout, DefaultStartTimeout)
	options.Console = cmp.Or(options.Console, report.NewConsole(io.Discard))
	options.Parallel = max(options.Parallel, 1)
	profile, err := operatorprofile.Load(cmp.Or(options.OperatorProfile, operatorprofile.DefaultName))
	if err != nil {
		return nil, err
	}
	if options.Kind != nil {
		return newKindRunner(options, profile)
	}
	operator, operatorErr := findOperator(options.Operator)
	crds, crdErr := readCRDs(options.CRDDir)
	if err := errors.Join(operatorErr, crdErr); err != nil {
		return nil, err
	}
	return &Runner{options: options, crds: crds, profile: profile, backends: newPool(options.Parallel, func() lab.Backend {
		return &local.Backend{Operator: operator, OperatorArgs: options.OperatorArgs, CRDs: crds, GrantCRDs: options.CRDDir != "", Progress: options.Console}
	})}, nil
}

// Run runs a job. An error means that the lab could not run. There is a verdict then only if the lab broke after it.
func (r *Runner) Run(ctx context.Context, job Job) (report.Result, error) {
	trial, err := r.Start(ctx, job)
	if skipped, ok := r.skipped(job, err); ok {
		return skipped, nil
	}
	if err != nil {
		return report.Result{}, err
	}
	return trial.Finish(ctx)
}

// fit returns a copy of a scenario whose instances have the runner's profile, or why the scenario cannot apply.
func (r *Runner) fit(s *scenario.Scenario) (*scenario.Scenario, error) {
	if reason := s.WhyNotFor(r.profile); reason != "" {
		return nil, &lab.UnsupportedError{Reason: reason}
	}
	if s.RequiresIronic() && r.options.Kind == nil {
		if err := checkIronic(); err != nil {
			return nil, err
		}
	}
	fitted := *s
	fitted.Instances = slices.Clone(s.Instances)
	for i := range fitted.Instances {
		fitted.Instances[i].Profile = r.profile
	}
	return &fitted, nil
}

// checkIronic says why a scenario cannot have Ironic as an actor. That skips it, unless the environment forbids a skip.
func checkIronic() error {
	err := ironic.Missing()
	if _, found := plugin.FindProgram(plugin.Lab); err == nil && !found {
		err = fmt.Errorf("%s, which runs it, is neither beside this program nor on PATH", plugin.Lab)
	}
	switch {
	case err == nil:
		return nil
	case ironic.IsRequired():
		return fmt.Errorf("%s is set, but %w", ironic.RequireVariable, err)
	}
	return &lab.UnsupportedError{Reason: "it requires Ironic, but " + err.Error()}
}

// skipped returns the result of a job, if err says that the backend or the operator cannot run it.
func (r *Runner) skipped(job Job, err error) (report.Result, bool) {
	unsupported, ok := errors.AsType[*lab.UnsupportedError](err)
	if !ok {
		return report.Result{}, false
	}
	result := report.Result{Name: job.Scenario.Name, File: job.Scenario.File, Seed: job.Seed, Verdict: check.Skipped, SkipReason: unsupported.Reason}
	r.options.forJob(job).announce(result)
	return result, true
}

// Close stops the control planes.
func (r *Runner) Close() error { return r.backends.close() }

// Load reads and lints the scenarios in files and folders, or the bundled ones if there are no paths.
// crdDir is as in [Options].
func Load(crdDir string, paths ...string) ([]*scenario.Scenario, error) {
	return LoadWith(scenario.Loader{}, crdDir, paths...)
}

// LoadWith is [Load] with a loader that may choose among the scenarios. Its CRDs are those of crdDir.
func LoadWith(loader scenario.Loader, crdDir string, paths ...string) (_ []*scenario.Scenario, err error) {
	if loader.CRDs, err = readCRDs(crdDir); err != nil {
		return nil, err
	}
	if crdDir != "" {
		if loader.FullCRDs, err = readCRDs(""); err != nil {
			return nil, err
		}
	}
	if len(paths) == 0 {
		return loader.LoadFS(scenarios.FS, "scenarios")
	}
	return loader.Load(paths...)
}

// Parse reads and lints one scenario that a Go test goes on with, and so need not assert anything.
// Messages call the text name.
func (r *Runner) Parse(name, text string) (*scenario.Scenario, error) {
	return scenario.Loader{CRDs: r.crds}.ParseOpenEnded(name, []byte(text))
}

// ownCRDs are shared, and must not be changed.
var ownCRDs = sync.OnceValues(func() ([]*apiextensionsv1.CustomResourceDefinition, error) { return controlplane.ReadCRDs(config.CRDs) })

func readCRDs(dir string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	if dir == "" {
		return ownCRDs()
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("reading CRDs from %s: %w", dir, err)
	}
	crds, err := controlplane.ReadCRDs(os.DirFS(dir))
	if err != nil {
		return nil, fmt.Errorf("reading CRDs from %s: %w", dir, err)
	}
	return crds, nil
}

func findOperator(program string) (string, error) {
	if program != "" {
		path, err := exec.LookPath(program)
		// Someone who names a file in the current folder means that file.
		if err != nil && filepath.Base(program) == program {
			path, err = exec.LookPath("./" + program)
		}
		if err != nil {
			return "", fmt.Errorf("the operator %q cannot be run: %w", program, errors.Unwrap(err))
		}
		return path, nil
	}
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), operatorName)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(operatorName)
	if err != nil {
		return "", fmt.Errorf("%s is neither beside this program nor on PATH; run `make build`, or name one with --operator", operatorName)
	}
	return path, nil
}
