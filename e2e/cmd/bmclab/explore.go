package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/internal/explore"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/internal/plugin"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

type exploreCommand struct {
	runner  e2e.Options
	options explore.Options
}

func newExploreCommand() *cobra.Command {
	var e exploreCommand
	command := &cobra.Command{
		Use:   "explore [FILE]",
		Short: "Look for the bugs that no scenario was written for",
		Long: `Draw worlds, or take the instances and the fleet of FILE. Do in them what users and data centres do,
heal every fault, and require the lab to settle. Each bug is shrunk to a scenario file in OUT/findings.

Exit status: 0 no finding, 1 a finding, 2 bad usage or an invalid FILE,
3 interrupted, no run was conclusive, or the lab could not run.`,
		Example: `  bmclab explore --for 10m
  bmclab explore my-lab.yaml --for 1h --out results
  bmclab explore --operator ./manager --crds config/crd/bases --operator-profile metal-operator-v0.7`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			if !command.Flags().Changed("seed") {
				e.options.Seed = rand.Int64N(1_000_000)
			}
			ctx, out := watchOutput(command.Context())
			return e.run(ctx, paths, out)
		},
	}
	flags := command.Flags()
	flags.DurationVar(&e.options.For, "for", 10*time.Minute, "how long to start runs; the time spent on findings is not counted")
	flags.DurationVar(&e.options.ShrinkFor, "shrink-for", 3*time.Minute, "how long to shrink each finding at the most")
	flags.IntVar(&e.options.MaxFindings, "max-findings", 10, "stop after this many findings")
	flags.Int64Var(&e.options.Seed, "seed", 0, "decides the worlds and the kinds of action in each, but not the timing (default: random)")
	flags.StringSliceVar(&e.options.Focus, "focus", nil, "take only the themes that have one of these `actions`, such as update-bios")
	flags.IntVar(&e.options.Parallel, "parallel", 4, fmt.Sprintf("make this many runs at once, up to %d, each on a control plane of its own", maxParallel))
	flags.StringVar(&e.options.Dir, "out", "bmclab-out", "write the findings and their evidence into this folder, beside any earlier ones")
	bindCRDs(command, &e.runner.CRDDir)
	bindOperatorFlags(command, &e.runner)
	bindStartTimeout(command, &e.runner)
	return command
}

func (e *exploreCommand) check() error {
	switch {
	case e.options.For <= 0:
		return errors.New("--for must be above zero")
	case e.options.ShrinkFor < 0:
		return errors.New("--shrink-for must not be below zero")
	case e.options.MaxFindings < 1:
		return errors.New("--max-findings must be at least 1")
	case e.options.Dir == "":
		return errors.New("--out needs a folder")
	}
	for _, action := range e.options.Focus {
		if known := explore.ThemedActions(); !slices.Contains(known, action) {
			return errors.New("--focus: " + yamlfile.Unknown("action", action, known))
		}
	}
	e.runner.Parallel = e.options.Parallel
	return checkRunnerFlags(e.runner)
}

func (e *exploreCommand) run(ctx context.Context, paths []string, out io.Writer) error {
	if err := e.prepare(paths); err != nil {
		return err
	}
	progress := &exploreProgress{console: report.NewConsole(out), planned: e.options.For, shrinkFor: e.options.ShrinkFor, operator: operatorFlags(e.runner)}
	e.options.Observer = progress
	progress.printf("Exploring for %s with seed %d, %d runs at once\n", e.options.For, e.options.Seed, e.options.Parallel)
	found, err := explore.Run(ctx, e.options)
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err = errors.Join(err, e.options.Runner.Close(), progress.writeReport(found.Findings)); err != nil {
		err = fmt.Errorf("bmclab: %w", err)
	}
	progress.summary(found)
	switch {
	case len(found.Findings) > 0:
		return exitError{exitFailed, err}
	case err != nil || found.Inconclusive == found.Runs:
		return exitError{exitInconclusive, err}
	}
	return nil
}

// prepare finds every mistake of usage before a lab is started.
func (e *exploreCommand) prepare(paths []string) (err error) {
	if err := e.check(); err != nil {
		return err
	}
	if e.options.Runner, err = newRunner(e.runner); err != nil {
		return err
	}
	e.options.CRDDir = e.runner.CRDDir
	if e.options.Profile, err = operatorprofile.Load(e.runner.OperatorProfile); err != nil {
		return err
	}
	if len(paths) > 0 {
		if err := e.readWorld(paths[0]); err != nil {
			return exitError{exitUsage, err}
		}
	}
	if world := e.options.World; e.options.Profile.Offers(operatorprofile.Move) && (world == nil || len(world.Instances) > 1) {
		if _, err := plugin.Find(); err != nil {
			return err
		}
	}
	return checkWritable(e.options.Dir)
}

func (e *exploreCommand) readWorld(path string) error {
	file, err := yamlfile.Read(path)
	if err != nil {
		return err
	}
	if e.options.World, err = e.options.Runner.Parse(path, file.Text); err != nil {
		return err
	}
	if reason := e.options.World.WhyNotFor(e.options.Profile); reason != "" {
		return fmt.Errorf("%s cannot be explored: %s", path, reason)
	}
	if len(e.options.World.Fleet) == 0 {
		return fmt.Errorf("%s cannot be explored: it has no fleet", path)
	}
	return nil
}

// checkWritable shows that a finding could be kept, before hours are spent on looking for one.
func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	probe, err := os.MkdirTemp(dir, ".probe")
	if err != nil {
		return fmt.Errorf("--out: %s cannot be written: %w", dir, err)
	}
	return os.Remove(probe)
}
