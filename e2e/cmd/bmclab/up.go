package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

type upCommand struct {
	selection
	backend    backendFlags
	options    e2e.Options
	seed       int64
	foreground bool
}

func newUpCommand() *cobra.Command {
	var u upCommand
	command := &cobra.Command{
		Use:   "up [FILE]",
		Short: "Leave a scenario's lab running, to play in",
		Long: `Start a scenario's fleet and instances, carry out the apply steps that it begins with,
and leave the lab running until 'bmclab down'. It prints the address of a live view, which
shows the hosts, the requests and any broken invariant, and where the credentials and the metrics are.
With no file, it takes the bundled scenario that --run names, or else the playground.`,
		Example: "  bmclab up\n  bmclab up my-lab.yaml --backend kind",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			u.backend.announceCleanUp(command.Context())
			ctx, out := watchOutput(command.Context())
			return u.run(ctx, paths, out)
		},
	}
	u.bindFlags(command)
	u.backend.bindFlags(command)
	flags := command.Flags()
	flags.Int64Var(&u.seed, "seed", 0, "decides the fleet's identities and passwords")
	bindOperatorFlags(command, &u.options)
	flags.BoolVar(&u.foreground, "foreground", false, "stay in the foreground, and remove the lab on Ctrl-C")
	return command
}

func (u *upCommand) run(ctx context.Context, paths []string, out io.Writer) error {
	if len(paths)+len(u.tags) == 0 && u.pattern == "" {
		u.pattern = "^playground$"
	}
	scenarios, err := u.load(paths, os.Stderr)
	if err != nil {
		return err
	}
	if len(scenarios) > 1 {
		return fmt.Errorf("there are %d scenarios; choose one with --run", len(scenarios))
	}
	if u.options.Kind, err = u.backend.kindOptions(scenarios...); err != nil {
		return err
	}
	u.options.Console, u.options.CRDDir = report.NewConsole(out), u.crds
	runner, err := newRunner(u.options)
	if err != nil {
		return err
	}
	if !u.foreground && !isDetached() {
		return detach(ctx, out)
	}
	if err := u.keep(ctx, runner, scenarios[0], out); err != nil {
		return exitError{exitInconclusive, fmt.Errorf("bmclab: the lab could not run %s: %w", scenarios[0].Name, err)}
	}
	return nil
}

// keep runs the lab until it is interrupted or taken down. Its folder goes last, which tells `down` that all is gone.
func (u *upCommand) keep(ctx context.Context, runner *e2e.Runner, s *scenario.Scenario, out io.Writer) error {
	workspace, err := supervise.NewWorkspace()
	if err != nil {
		return err
	}
	ctx, err = untilDown(ctx, workspace.Dir, u.backend.name)
	if err == nil {
		job := e2e.Job{Scenario: s, Seed: u.seed}
		err = runner.Up(ctx, job, func(world *lab.Lab) error { return serveLab(ctx, world, job, workspace.Dir, out, 0) })
	}
	return errors.Join(err, runner.Close(), workspace.Close())
}
