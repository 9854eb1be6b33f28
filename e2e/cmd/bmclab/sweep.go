package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/internal/sweep"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// sweepFlags say how the scenarios of a run are perturbed.
type sweepFlags struct {
	names, point, crashAt string
	// chosen is what they come to.
	chosen e2e.Sweep
}

func (s *sweepFlags) bindFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&s.names, "sweep", "", "run each scenario again at each point of these sweeps, separated by commas: "+strings.Join(sweep.Names, ", ")+", or all")
	flags.IntVar(&s.chosen.Sample, "sweep-sample", 0, "take only this many of each scenario's points, drawn from the seed (default: all)")
	flags.StringVar(&s.point, "sweep-at", "", "run only this point of a sweep, such as node/Power/1/lost or prod:watch:Server:step-3:expired")
	flags.StringVar(&s.crashAt, "crash-at", "", "the same as --sweep-at")
}

func (s *sweepFlags) isSet() bool { return s.names+s.point+s.crashAt != "" }

func (s *sweepFlags) parse() error {
	flag, point := "--sweep-at", s.point
	if s.crashAt != "" {
		flag, point = "--crash-at", s.crashAt
	}
	switch {
	case s.point != "" && s.crashAt != "":
		return errors.New("--crash-at is another name of --sweep-at; give one of them")
	case s.names != "" && point != "":
		return fmt.Errorf("%s runs one point of a sweep; leave out --sweep", flag)
	case s.chosen.Sample < 0 || s.chosen.Sample > 0 && s.names == "":
		return errors.New("--sweep-sample needs --sweep, and a number above zero")
	case point != "":
		s.chosen.Point = &scenario.SweepPoint{}
		if err := s.chosen.Point.UnmarshalText([]byte(point)); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	case s.names != "":
		s.chosen.Names = strings.Split(strings.ReplaceAll(s.names, " ", ""), ",")
		if err := s.chosen.Validate(); err != nil {
			return fmt.Errorf("--sweep: %w", err)
		}
	}
	return nil
}

// planSweep makes the clean runs, and returns the results so far with the jobs that are left. Without a sweep, those are all.
func (r *runCommand) planSweep(ctx context.Context, runner *e2e.Runner, jobs []e2e.Job) ([]report.Result, []e2e.Job, error) {
	if !r.sweep.isSet() {
		return nil, jobs, nil
	}
	if r.sweep.chosen.Point != nil {
		r.options.Console.Waiting("making the clean runs that the point is compared with")
	}
	clean, jobs, err := runner.PlanSweep(ctx, jobs, r.sweep.chosen)
	if err != nil || r.sweep.chosen.Point != nil {
		return clean, jobs, err
	}
	r.options.Console.SweepStarted(clean)
	if len(jobs) == 0 {
		return clean, nil, errors.New("no scenario both passed and had a point of these sweeps, so nothing was swept")
	}
	return clean, jobs, r.plan(len(jobs))
}
