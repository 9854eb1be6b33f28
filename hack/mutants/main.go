// Command mutants builds broken operators, and shows that the bundled scenarios catch each one.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

const usage = `Usage: go run ./hack/mutants [FLAGS] [NAME...]

Runs each mutant of hack/mutants/*.yaml against the scenario that must catch it.
A NAME is that of a mutant, or of a list such as scope.yaml. The default is all of them.

`

const (
	operatorRoot    = "operator/internal"
	operatorPackage = "./operator/cmd/metal-operator"
	pluginPackage   = "./operator/cmd/kubectl-metal"
)

type options struct {
	parallel, repeat      int
	slow                  slowSide
	skipControls, verbose bool
	sound                 bool
	survey, scenarios     string
	explore               time.Duration
	sample                int
	seed                  int64
}

func main() {
	var o options
	flag.IntVar(&o.parallel, "parallel", 9, "how many scenarios run at once")
	flag.IntVar(&o.repeat, "repeat", 1, "how often each mutant runs, or with --sound each scenario; every run counts")
	flag.Func("slow", "make one `side` late, steps, operator or writes, to find the verdicts that hang on a race", o.slow.Set)
	flag.BoolVar(&o.sound, "sound", false, "run no mutant, but the bundled scenarios with the sound operator")
	flag.BoolVar(&o.skipControls, "skip-controls", false, "do not show that the scenarios pass with the sound operator")
	flag.BoolVar(&o.verbose, "verbose", false, "print the reason of each catch")
	flag.StringVar(&o.survey, "survey", "", "look for scenarios that catch the mutants of this `file`, which need no caughtBy")
	flag.StringVar(&o.scenarios, "scenarios", "", "with --survey or --sound, run only the scenarios whose name or file matches this `regexp`")
	flag.DurationVar(&o.explore, "explore", 0, "run no scenario, but give bmclab explore this `time` for each mutant")
	flag.IntVar(&o.sample, "sample", 0, "take only this many of the mutants, drawn at random")
	flag.Int64Var(&o.seed, "seed", 1, "for --sample and --explore")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()

	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, names []string) error {
	switch {
	case o.parallel < 1 || o.repeat < 1:
		return errors.New("--parallel and --repeat must be at least 1")
	case o.explore < 0 || o.sample < 0:
		return errors.New("--explore and --sample must not be below zero")
	case (o.explore > 0 || o.sample > 0) && (o.sound || o.survey != ""):
		return errors.New("--explore and --sample are not for --sound and --survey")
	case o.survey != "" && o.repeat > 1:
		return errors.New("--repeat is not for --survey")
	case o.sound && (o.survey != "" || o.skipControls || len(names) > 0):
		return errors.New("--sound runs no mutant, so it takes no NAME, --survey or --skip-controls; choose with --scenarios")
	case o.survey == "" && !o.sound && o.scenarios != "":
		return errors.New("--scenarios is only for --survey and --sound")
	case o.survey != "" && o.skipControls:
		return errors.New("--survey cannot skip the controls: they show which scenarios reach each mutant")
	}
	bundled, listErr := readBundled()
	library, libraryErr := loadLibrary(o.scenarios)
	if err := errors.Join(listErr, libraryErr); err != nil {
		return err
	}
	if o.sound {
		return withTester(ctx, nil, o, func(t labTester) error { return verifySound(ctx, t, library, o, os.Stdout) })
	}
	if o.survey != "" {
		return runSurvey(ctx, o, names, bundled, library)
	}
	mutants, err := choose(bundled, names)
	if err != nil {
		return err
	}
	if o.sample > 0 {
		mutants = sample(mutants, o.sample, o.seed)
	}
	if o.explore > 0 {
		return withTester(ctx, mutants, o, func(t labTester) error { return exploreEach(ctx, t, mutants, o, os.Stdout) })
	}
	scenarios, err := catchers(mutants, library)
	if err != nil {
		return err
	}
	return withTester(ctx, mutants, o, func(t labTester) error {
		return verify(ctx, t, slices.Repeat(mutants, o.repeat), scenarios, o, os.Stdout)
	})
}

// loadLibrary returns the bundled scenarios whose name or file matches a pattern.
func loadLibrary(pattern string) ([]*scenario.Scenario, error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("--scenarios: %w", err)
	}
	library, err := e2e.Load("")
	if err != nil {
		return nil, err
	}
	library = slices.DeleteFunc(library, func(s *scenario.Scenario) bool { return !wanted.MatchString(s.Name) && !wanted.MatchString(s.File) })
	if len(library) == 0 {
		return nil, fmt.Errorf("--scenarios=%q matches no bundled scenario", pattern)
	}
	return library, nil
}

func runSurvey(ctx context.Context, o options, names []string, bundled []mutant, library []*scenario.Scenario) error {
	mutants, err := readLists(o.survey)
	if err != nil {
		return err
	}
	if mutants, err = choose(mutants, names); err != nil {
		return err
	}
	return withTester(ctx, mutants, o, func(t labTester) error {
		return (&survey{tester: t, parallel: o.parallel, known: bundled, out: os.Stdout}).run(ctx, mutants, library)
	})
}

// withTester builds the mutants, and keeps them and the control planes until use returns.
func withTester(ctx context.Context, mutants []mutant, o options, use func(labTester) error) error {
	workspace, err := supervise.NewWorkspace()
	if err != nil {
		return err
	}
	defer workspace.Close()
	b := builder{root: operatorRoot, main: operatorPackage, dir: workspace.Dir, log: os.Stdout}
	built, err := b.build(ctx, mutants)
	if err != nil {
		return err
	}
	// Move steps run the plugin, which is always the sound one.
	plugin, err := b.compile(ctx, pluginPackage, nil)
	if err != nil {
		return fmt.Errorf("building %s: %w", pluginPackage, err)
	}
	if err := putOnPath(plugin); err != nil {
		return err
	}
	runner, err := e2e.NewRunner(e2e.Options{Operator: built.shared, Parallel: o.parallel, Strict: o.sound})
	if err != nil {
		return err
	}
	return errors.Join(use(labTester{runner: runner, programs: built, dir: workspace.Dir, slow: o.slow}), runner.Close())
}
