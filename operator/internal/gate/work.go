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
	// party has the hosts that are begun together with this one, and absent the other hosts of its BMC.
	party  *party
	absent []string
	// heldBack means that a rollout has yet to start one of the host's children.
	heldBack bool

	node   Node
	record record
	// openings and boots count those of this run.
	openings, boots int
	// spare counts the openings that ran out while an update was at work.
	spare int
	// lastWord is what the first unfinished change said while the gate was last open.
	lastWord string
	// details go into the result.
	details []string
}

func (w *work) note(format string, args ...any) {
	w.details = append(w.details, fmt.Sprintf(format, args...))
}

func (w *work) run(ctx context.Context) Result {
	began := time.Now()
	outcome, err := w.attempt(ctx)
	w.party.leave(w.objects.name)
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
	if w.record.NoSettings = earlier == nil || earlier.NoSettings; earlier == nil {
		v, err := w.awaitVerdict(ctx)
		if err == nil && len(v.all) == 0 {
			w.note("no firmware and no BIOSSettings name it")
		}
		if err != nil || v.next == nil {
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
	var wasOpen bool
	err := w.objects.edit(ctx, func(host *v1alpha1.UnmanagedServer) error {
		earlier, err := w.checkFree(host)
		if err != nil {
			return err
		}
		if noSettings := w.record.NoSettings; earlier != nil {
			w.record = *earlier
			w.record.NoSettings = noSettings && earlier.NoSettings
		}
		w.record.Node = w.node.ID()
		if wasOpen = isOpen(host); wasOpen {
			expireGate(host)
		}
		return w.store(host)
	})
	if w.objects.claimed = err == nil; err == nil && wasOpen {
		_, err = w.shutGate(ctx)
	}
	return err
}

// store puts the record on the host, with a claim that lasts for the longest that can pass until the next.
func (w *work) store(host *v1alpha1.UnmanagedServer) error {
	longest := 2 * (w.NodeTimeout + w.OperatorTimeout + w.BootTimeout + w.UpdateTimeout)
	w.record.Holder, w.record.Until = w.Self, time.Now().Add(longest).UTC().Truncate(time.Second)
	return setRecord(host, w.record)
}

// converge does what the operator asks for, until it asks for nothing.
func (w *work) converge(ctx context.Context) (Outcome, error) {
	for {
		v, err := w.awaitVerdict(ctx)
		switch {
		case err != nil:
		case v.next == nil:
			return Applied, nil
		case v.wantsBoot() && w.NoReboot:
			_, err := w.secure(ctx)
			return Staged, err
		case w.boots > v.all.steps():
			err = fmt.Errorf("the values do not last: after %d boots, %s", w.boots, v.next.quote())
		case v.wantsBoot():
			err = w.boot(ctx)
		case w.openings > v.all.steps()+w.spare:
			err = fmt.Errorf("the values do not last: after %d openings, %s", w.openings, v.next.quote())
		default:
			err = w.passGate(ctx, v.next)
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
	v, err := w.awaitVerdict(ctx)
	if err != nil || v.next == nil {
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
	if !v.wantsBoot() || !w.NoReboot {
		var names []string
		for _, kind := range changeKinds {
			if c := v.all.holder(kind); c != nil && !c.isDone() {
				names = append(names, c.String())
			}
		}
		w.note("would open the gate for %s", strings.Join(names, ", "))
	}
	if ready := v.next.ready; isRefusal(ready.Reason) {
		w.note("of the last opening, %s", v.next.quote())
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
