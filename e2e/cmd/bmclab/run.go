package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// maxParallel keeps a slip of the finger from filling the memory with API servers.
const maxParallel = 64

type runCommand struct {
	selection
	options               e2e.Options
	backend               backendFlags
	repeat                int
	seed                  int64
	out                   string
	keep, brief, watching bool
	sweep                 sweepFlags
	files                 resultFiles
}

func newRunCommand() *cobra.Command {
	var r runCommand
	command := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Run scenarios from files or folders; with no path, the bundled ones",
		Example: `  bmclab run --tag core
  bmclab run my-scenarios/ --out results
  bmclab run --watch first.yaml
  bmclab run --run gate --repeat 10 --operator ./my-operator`,
		RunE: func(command *cobra.Command, paths []string) error {
			if !command.Flags().Changed("seed") {
				r.seed = rand.Int64N(1_000_000)
			}
			r.backend.announceCleanUp(command.Context())
			ctx, out := watchOutput(command.Context())
			ctx, r.files.abort = context.WithCancel(ctx)
			r.options.Console, r.options.CRDDir = report.NewConsole(out), r.crds
			if r.brief {
				r.options.Console.BeBrief()
			}
			if r.watching {
				return r.watch(ctx, paths, out)
			}
			return r.run(ctx, paths, out)
		},
	}
	r.bindFlags(command)
	flags := command.Flags()
	r.backend.bindFlags(command)
	flags.IntVar(&r.repeat, "repeat", 1, "run each scenario this many times, with consecutive seeds")
	flags.IntVar(&r.options.Parallel, "parallel", 1, fmt.Sprintf("run this many scenarios at once, up to %d, each on a control plane of its own", maxParallel))
	flags.Int64Var(&r.seed, "seed", 0, "decides the fleet's identities and passwords, but not the timing (default: random)")
	r.sweep.bindFlags(command)
	flags.BoolVar(&r.options.Strict, "strict", false, "make a scenario that gets a note inconclusive, as for an assertion that could never have matched")
	flags.BoolVar(&r.keep, "keep", false, "stop at the first scenario that does not pass, or else the last, and leave its lab running until 'bmclab down'")
	flags.BoolVar(&r.watching, "watch", false, "keep the control plane, and run a scenario again whenever it or a file that it names is saved")
	flags.BoolVar(&r.brief, "brief", false, "leave out the lines of scenarios that pass, and end with the scenarios that showed each promise")
	flags.StringVar(&r.out, "out", "", "write result.json, junit.xml, report.html and the instances' logs into this folder, in place of the last run's")
	bindOperatorFlags(command, &r.options)
	bindStartTimeout(command, &r.options)
	return command
}

func (r *runCommand) check() error {
	if err := checkRunnerFlags(r.options); err != nil {
		return err
	}
	switch {
	case r.repeat < 1:
		return errors.New("--repeat must be at least 1")
	case r.keep && (r.sweep.names != "" || r.options.Parallel > 1):
		return errors.New("--keep runs one scenario at a time; leave out --sweep and --parallel")
	case r.watching && (r.keep || r.sweep.isSet() || r.backend.name != localBackend):
		return errors.New("--watch runs scenarios as they are, on the local backend; leave out --keep, --sweep and --backend")
	case r.sweep.isSet() && r.backend.name != localBackend:
		return errors.New("a sweep needs the local backend")
	}
	return r.sweep.parse()
}

func (r *runCommand) run(ctx context.Context, paths []string, out io.Writer) error {
	if r.keep && !isDetached() {
		return detach(ctx, out)
	}
	// This comes before the flags and scenarios are checked, so that a mistake in them does not leave the last run's pass standing.
	if err := r.files.open(r.out); err != nil {
		return err
	}
	runner, jobs, err := r.prepare(paths)
	if err != nil {
		_ = r.files.finish(nil, brokeDown) // the files say "unfinished" either way
		return err
	}
	results, jobs, err := r.planSweep(ctx, runner, jobs)
	if r.keep && err == nil {
		return r.runAndKeep(ctx, runner, jobs, paths, out)
	}
	if err == nil {
		var more []report.Result
		more, err = runner.RunAll(ctx, jobs)
		results = append(results, more...)
	}
	return r.conclude(ctx, results, paths, errors.Join(err, runner.Close()))
}

func (r *runCommand) prepare(paths []string) (*e2e.Runner, []e2e.Job, error) {
	if err := r.check(); err != nil {
		return nil, nil, err
	}
	scenarios, err := r.load(paths, os.Stderr)
	if err != nil {
		return nil, nil, err
	}
	if err := r.sweep.chosen.Validate(scenarios...); err != nil {
		return nil, nil, err
	}
	runner, err := r.newRunner(scenarios, paths)
	if err != nil {
		return nil, nil, err
	}
	jobs := r.jobsOf(scenarios)
	return runner, jobs, r.plan(len(jobs))
}

func (r *runCommand) jobsOf(scenarios []*scenario.Scenario) (jobs []e2e.Job) {
	for round := range r.repeat {
		for _, s := range scenarios {
			jobs = append(jobs, e2e.Job{Scenario: s, Seed: r.seed + int64(round)})
		}
	}
	return jobs
}

func (r *runCommand) newRunner(scenarios []*scenario.Scenario, paths []string) (_ *e2e.Runner, err error) {
	if r.options.Kind, err = r.backend.kindOptions(scenarios...); err != nil {
		return nil, err
	}
	r.options.OnResult = func(result report.Result) {
		result.Rerun = r.rerunCommand(result, paths)
		r.files.add(result)
	}
	return newRunner(r.options)
}

// plan counts more runs that are to come.
func (r *runCommand) plan(runs int) error {
	r.options.Console.Plan(runs, os.Stderr)
	return r.files.plan(runs)
}

// conclude reports on a run that err may have cut short, and returns its exit status.
func (r *runCommand) conclude(ctx context.Context, results []report.Result, paths []string, err error) error {
	for i := range results {
		results[i].Rerun = r.rerunCommand(results[i], paths)
	}
	var unfinished string
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), errOutputClosed):
		unfinished, err = errOutputClosed.Error(), errors.Join(errOutputClosed, err)
	case ctx.Err() != nil:
		unfinished = interrupted
	default:
		unfinished = brokeDown
	}
	err = errors.Join(r.files.finish(results, unfinished), err)
	r.options.Console.Summary(results, r.files.planned)
	if err != nil {
		err = fmt.Errorf("bmclab: %w", err)
	}

	tally := report.Count(results)
	switch {
	case tally.Failed > 0:
		return exitError{exitFailed, err}
	case tally.Inconclusive > 0 || tally.Passed == 0 || err != nil:
		return exitError{exitInconclusive, err}
	}
	return nil
}
