package lab

import (
	"context"
	"fmt"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Stage is a [Site] that can run actors.
type Stage interface {
	// Perform starts a program, whose requests and calls are recorded under the actor's name.
	Perform(Performance) (Process, error)
}

// Performance is a program that an actor runs.
type Performance struct {
	Actor string
	// Command is a program and its arguments. A relative path is relative to Dir, which it runs in.
	Command []string
	Dir     string
	// Env is added to the environment.
	Env map[string]string
}

// actorRun is one program of an actor.
type actorRun struct {
	*run
	// resident means that it is the actor's own command, and not a run step's.
	resident bool
}

func (l *Lab) startActors() error {
	for i := range l.scenario.Actors {
		if actor := &l.scenario.Actors[i]; len(actor.Command) > 0 {
			r, err := l.perform(actor, actor.Command, actor.Dir)
			if err != nil {
				return fmt.Errorf("starting actor %s: %w", actor.Name, err)
			}
			l.actors = append(l.actors, actorRun{r, true})
		}
	}
	return nil
}

func (l *Lab) perform(actor *scenario.Actor, command []string, dir string) (*run, error) {
	stage, ok := l.site.(Stage)
	if !ok {
		return nil, &UnsupportedError{Reason: "this backend runs no actors"}
	}
	performance := Performance{Actor: actor.Name, Dir: dir, Env: map[string]string{}}
	for _, word := range command {
		performance.Command = append(performance.Command, scenario.ExpandText(word, l.BMCs))
	}
	for name, value := range actor.Env {
		performance.Env[name] = scenario.ExpandText(value, l.BMCs)
	}
	started := time.Now()
	process, err := stage.Perform(performance)
	if err != nil {
		return nil, err
	}
	return watchRun(process, actor.Name, nil, started), nil
}

// runProgram waits for a run step's program, and kills it when its time is up.
func (l *Lab) runProgram(ctx context.Context, step *scenario.Run) error {
	r, err := l.perform(l.scenario.Actor(step.As), step.Command, step.Dir)
	if err != nil {
		return stepErrorf("it could not be started: %s", err)
	}
	l.actors = append(l.actors, actorRun{run: r})
	if err := l.awaitProgram(ctx, r, step.Within); err != nil {
		return err
	}
	if code := r.ExitCode(); code != 0 {
		return &StepError{fmt.Sprintf("it exited with status %d", code), r.Output()}
	}
	return nil
}

// awaitProgram lets a sweep take its course meanwhile, since the program may be waiting for an instance that the sweep holds up.
func (l *Lab) awaitProgram(ctx context.Context, r *run, within time.Duration) (err error) {
	var tick <-chan time.Time
	if l.Sweep != nil {
		tick = time.Tick(tendInterval)
	}
	for timeout := time.After(within); err == nil; {
		select {
		case <-r.ended:
			return nil
		case <-ctx.Done():
			err = ctx.Err()
		case <-tick:
			err = l.Sweep.Tend(ctx)
		case <-timeout:
			r.kill()
			return &StepError{fmt.Sprintf("it had not ended within %s, and was killed", within), r.Output()}
		}
	}
	r.kill()
	return err
}

func (l *Lab) actorRuns() []*run {
	var runs []*run
	for _, actor := range l.actors {
		runs = append(runs, actor.run)
	}
	return runs
}

// actorProcesses returns the runs of the actors' programs. Only an actor's own command that fails unasked counts as crashed.
func (l *Lab) actorProcesses() []history.Process {
	var processes []history.Process
	for _, actor := range l.actors {
		process := actor.record()
		if process.Ending == history.Crashed && (!actor.resident || !process.Asked.IsZero() || actor.ExitCode() == 0) {
			process.Ending, process.Farewell = history.Stopped, ""
		}
		processes = append(processes, process)
	}
	return processes
}
