package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// work is a run's work on one host.
type work struct {
	Options
	objects objects
	say     func(string)
	// failed keeps further hosts from being begun.
	failed func()

	node   Node
	record record
	// openings and boots count those of this run.
	openings, boots int
	// details go into the result.
	details []string
}

func (w *work) note(format string, args ...any) {
	w.details = append(w.details, fmt.Sprintf(format, args...))
}

func (w *work) run(ctx context.Context) Result {
	began := time.Now()
	outcome, err := w.attempt(ctx)
	switch {
	case err != nil && ctx.Err() != nil:
		outcome = Interrupted
	case err != nil:
		outcome = Failed
		w.failed()
		w.note("%s", err)
	}
	if w.objects.claimed && !errors.Is(err, errTakenOver) {
		if err := w.finish(ctx); err != nil {
			outcome = Failed
			w.failed()
			w.note("%s; run the command again", err)
		}
	}
	detail := strings.Join(w.details, "; ")
	w.say(strings.TrimSuffix(string(outcome)+": "+detail, ": "))
	return Result{Host: w.objects.name, Outcome: outcome, Boots: w.boots, Took: time.Since(began), Detail: detail}
}

// attempt writes nothing until it knows that there is work: a change, or what an earlier run has left.
func (w *work) attempt(ctx context.Context) (Outcome, error) {
	host, err := w.objects.host(ctx)
	if err != nil {
		return Failed, err
	}
	earlier, err := w.checkFree(host.UnmanagedServer)
	if err != nil {
		return Failed, err
	}
	if earlier == nil {
		if len(w.objects.settingsNames) == 0 {
			w.note("no BIOSSettings name it")
			return Unchanged, nil
		}
		settings, err := w.awaitVerdict(ctx)
		if err != nil || readyOf(settings).Reason == v1alpha1.ReasonApplied {
			return Unchanged, err
		}
	}
	if w.node, err = w.Owner.Find(ctx, host, w.say); err != nil {
		return Failed, err
	}
	if earlier != nil && earlier.Node != "" && earlier.Node != w.node.ID() {
		return Failed, fmt.Errorf("an earlier run may have left %s in maintenance, and this one is for %s: "+
			"if that is right, give the other back yourself, and remove the annotation %s", earlier.Node, w.node, v1alpha1.GateRunAnnotation)
	}
	if w.DryRun {
		return WouldChange, w.describe(ctx, earlier != nil)
	}
	if err := w.claim(ctx); err != nil {
		return Failed, err
	}
	return w.converge(ctx)
}

// checkFree fails if someone else is at work on the host. It returns what an earlier run has left, or nil.
func (w *work) checkFree(host *v1alpha1.UnmanagedServer) (*record, error) {
	earlier, err := recordOf(host)
	switch {
	case err != nil:
		return nil, err
	case earlier != nil && earlier.isLive(w.Self) && !w.TakeOver:
		return nil, fmt.Errorf("another run is at work on it, as %s; if that has ended, add --take-over", earlier.Holder)
	case isOpen(host) && !hasExpired(host) && (earlier == nil || earlier.Holder == Process{}):
		return nil, fmt.Errorf("someone else has opened its gate; if they are done, remove the annotation %s",
			v1alpha1.MaintenanceReadyAnnotation)
	}
	return earlier, nil
}

// claim makes this run the host's only one, and closes a gate that a dead one has left open.
func (w *work) claim(ctx context.Context) error {
	// An interruption must not leave it unknown whether the host is claimed.
	ctx, cancel := outlast(ctx)
	defer cancel()
	err := w.objects.edit(ctx, func(host *v1alpha1.UnmanagedServer) error {
		earlier, err := w.checkFree(host)
		if err != nil {
			return err
		}
		if w.record = (record{}); earlier != nil {
			w.record = *earlier
		}
		w.record.Node = w.node.ID()
		closeGate(host)
		return w.store(host)
	})
	w.objects.claimed = err == nil
	return err
}

// store puts the record on the host, with a claim that lasts for the longest that can pass until the next.
func (w *work) store(host *v1alpha1.UnmanagedServer) error {
	longest := 2 * (w.NodeTimeout + w.OperatorTimeout + w.BootTimeout)
	w.record.Holder, w.record.Until = w.Self, time.Now().Add(longest).UTC().Truncate(time.Second)
	return setRecord(host, w.record)
}

// converge does what the operator asks for, until it asks for nothing.
func (w *work) converge(ctx context.Context) (Outcome, error) {
	for {
		settings, err := w.awaitVerdict(ctx)
		if err != nil {
			return Failed, err
		}
		switch reason := readyOf(settings).Reason; {
		case reason == v1alpha1.ReasonApplied:
			return Applied, nil
		case reason == v1alpha1.ReasonRebootRequired && w.NoReboot:
			_, err := w.secure(ctx)
			return Staged, err
		case w.boots > len(settings.Spec.SettingsFlow):
			return Failed, fmt.Errorf("the values do not last: after %d boots, %s", w.boots, quote(settings))
		case reason == v1alpha1.ReasonRebootRequired:
			err = w.boot(ctx)
		case w.openings > len(settings.Spec.SettingsFlow):
			return Failed, fmt.Errorf("the values do not last: after %d openings, %s", w.openings, quote(settings))
		default:
			err = w.passGate(ctx, settings)
		}
		if err != nil {
			return Failed, err
		}
	}
}

// describe notes what a run would do, or fails as it would.
func (w *work) describe(ctx context.Context, resumes bool) error {
	if resumes {
		w.note("would finish an earlier run")
	}
	settings, err := w.awaitVerdict(ctx)
	if err != nil || readyOf(settings).Reason == v1alpha1.ReasonApplied {
		return err
	}
	state, err := w.node.Inspect(ctx)
	if err == nil {
		err = w.checkFit(state)
	}
	if err != nil {
		return err
	}
	if awaited := w.awaited(state); awaited != "" {
		w.note("would wait for %s", awaited)
	}
	if w.node.ID() != "" && !state.Held {
		w.note("would put %s in maintenance", w.node)
	}
	if readyOf(settings).Reason != v1alpha1.ReasonRebootRequired || !w.NoReboot {
		w.note("would open the gate for BIOSSettings/%s", settings.Name)
	}
	if ready := readyOf(settings); isRefusal(ready.Reason) {
		w.note("of the last opening, %s", quote(settings))
	} else if _, warning, warns := strings.Cut(ready.Message, "; "); warns && ready.Reason == v1alpha1.ReasonWaitingForGate {
		w.note("%s", warning)
	}
	switch {
	case w.NoReboot:
		w.note("would leave the values staged")
	case state.Off:
		w.note("would switch it on as needed, and off again")
	default:
		w.note("would reboot it as needed")
	}
	return nil
}
