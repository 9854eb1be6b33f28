package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// ErrIdle means that an instance did not get going.
var ErrIdle = errors.New("an instance did not watch the API in time after its start")

const pollInterval = 10 * time.Millisecond

// SenderOf names a replica as the history does.
func SenderOf(instance string, replica int) string { return fmt.Sprintf("%s/%d", instance, replica) }

// StartInstances starts the instances that the scenario does not hold back, and waits until each watches the API.
func (l *Lab) StartInstances(ctx context.Context) error {
	var started []string
	for i := range l.scenario.Instances {
		instance := &l.scenario.Instances[i]
		if !instance.Started {
			continue
		}
		for replica := range instance.Replicas {
			if err := l.launch(instance, replica); err != nil {
				return err
			}
		}
		started = append(started, instance.Name)
	}
	return l.awaitWatching(ctx, started, time.Time{})
}

func (l *Lab) launch(instance *scenario.Instance, replica int) error {
	started := time.Now()
	process, err := l.site.Launch(instance, replica)
	if err != nil {
		return fmt.Errorf("starting instance %s: %w", instance.Name, err)
	}
	l.runs = append(l.runs, watchRun(process, SenderOf(instance.Name, replica), l.argsOf(instance), started))
	return nil
}

// argsOf returns the flags that an instance is started with. An overlay has its own.
func (l *Lab) argsOf(instance *scenario.Instance) []string {
	var common []string
	if l.options.OperatorArgs != nil {
		common = *l.options.OperatorArgs
	}
	return slices.Concat(OperatorArgs(instance), common, instance.Args)
}

// awaitWatching keeps the steps from running against an operator that is still asleep, which would make a `never` true for no reason.
func (l *Lab) awaitWatching(ctx context.Context, instances []string, since time.Time) error {
	var watching bool
	err := wait.PollUntilContextTimeout(ctx, pollInterval, l.options.StartTimeout, true, func(context.Context) (bool, error) {
		calls := l.audit.Calls()
		watching = !slices.ContainsFunc(instances, func(name string) bool { return !history.HasWatched(calls, name, since) })
		return watching || l.HasCrash(), nil
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil || !watching {
		return ErrIdle
	}
	return nil
}

// HasCrash reports whether a process has ended as [history.Crashed].
func (l *Lab) HasCrash() bool {
	crashed := func(process history.Process) bool { return process.Ending == history.Crashed }
	h := &history.History{Processes: l.processes()}
	if slices.ContainsFunc(h.Processes, crashed) {
		h.Calls = l.audit.Calls()
		l.proxy.AddEvidence(h)
		h.MarkDeposed()
	}
	return slices.ContainsFunc(h.Processes, crashed)
}

// IsRunning reports whether an instance has a replica that runs and is not paused.
func (l *Lab) IsRunning(instance string) bool {
	return slices.ContainsFunc(l.runs, func(r *run) bool { return history.InstanceOf(r.sender) == instance && r.isRunning() && !r.isPaused() })
}

// running returns the process of a replica, or nil.
func (l *Lab) running(sender string) *run {
	if i := slices.IndexFunc(l.runs, func(r *run) bool { return r.sender == sender && r.isRunning() }); i >= 0 {
		return l.runs[i]
	}
	return nil
}

func (l *Lab) actOnInstance(ctx context.Context, action *scenario.InstanceAction) error {
	instance := l.scenario.Instance(action.Name)
	replicas, err := l.chooseReplicas(ctx, instance, action.Replica)
	if err != nil {
		return err
	}
	if action.As != "" {
		l.Aliases[instance.Name+"/"+action.As] = SenderOf(instance.Name, replicas[0])
	}
	var runs []*run
	for _, replica := range replicas {
		if r := l.running(SenderOf(instance.Name, replica)); r != nil {
			runs = append(runs, r)
		}
	}

	switch action.Do {
	case scenario.DoRestart:
		stopAll(ctx, runs)
		return l.start(ctx, instance, replicas)
	case scenario.DoStart:
		if len(runs) == len(replicas) {
			return stepErrorf("it is already running")
		}
		return l.start(ctx, instance, replicas)
	case scenario.DoStop:
		defer stopAll(ctx, runs)
		return actOnEach(runs, "running", func(*run) {})
	case scenario.DoKill:
		return actOnEach(runs, "running", (*run).kill)
	case scenario.DoPause:
		return actOnEach(slices.DeleteFunc(runs, (*run).isPaused), "running", (*run).pause)
	default:
		return actOnEach(slices.DeleteFunc(runs, func(r *run) bool { return !r.isPaused() }), "paused", (*run).resume)
	}
}

func actOnEach(runs []*run, state string, act func(*run)) error {
	if len(runs) == 0 {
		return stepErrorf("it is not %s", state)
	}
	for _, r := range runs {
		act(r)
	}
	return nil
}

func (l *Lab) start(ctx context.Context, instance *scenario.Instance, replicas []int) error {
	// A replica that joins a working instance may only stand by.
	since := time.Now()
	if l.IsRunning(instance.Name) {
		since = time.Time{}
	}
	for _, replica := range replicas {
		if l.running(SenderOf(instance.Name, replica)) != nil {
			continue
		}
		if err := l.launch(instance, replica); err != nil {
			return err
		}
	}
	return l.awaitWatching(ctx, []string{instance.Name}, since)
}

func (l *Lab) chooseReplicas(ctx context.Context, instance *scenario.Instance, which string) ([]int, error) {
	var chosen string
	if which == scenario.Leader && instance.Replicas > 1 {
		err := wait.PollUntilContextTimeout(ctx, pollInterval, l.options.StartTimeout, true, func(context.Context) (bool, error) {
			chosen = l.leaderOf(instance.Name)
			return chosen != "", nil
		})
		if err != nil {
			return nil, cmp.Or(ctx.Err(), stepErrorf("no running replica held the lease within %s", l.options.StartTimeout))
		}
	} else if which != "" && which != scenario.Leader {
		chosen = l.Aliases.Resolve([]string{instance.Name + "/" + which})[0]
	}
	var replicas []int
	for replica := range instance.Replicas {
		if chosen == "" || chosen == SenderOf(instance.Name, replica) {
			replicas = append(replicas, replica)
		}
	}
	return replicas, nil
}

// leaderOf goes by who last wrote a Lease, as the audit log shows it, and not by what the Lease says.
func (l *Lab) leaderOf(instance string) string {
	for _, call := range slices.Backward(l.audit.Calls()) {
		if call.Resource.Resource != "leases" || len(call.Written) == 0 || history.InstanceOf(call.From) != instance {
			continue
		}
		if r := l.running(call.From); r != nil && r.record().Life.Contains(call.When.From) {
			return call.From
		}
		return ""
	}
	return ""
}
