package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// checkFit fails if the node is not for this run to work on, however long it waits.
func (w *work) checkFit(state State) error {
	switch {
	case state.Unfit != "":
		return fmt.Errorf("%s %s", w.node, state.Unfit)
	case state.Tenant && !w.RebootTenants && !w.NoReboot:
		return fmt.Errorf("%s serves a tenant: add --reboot-tenants, or --no-reboot to stage the values only", w.node)
	}
	return nil
}

// awaited says what keeps a node from being idle, or nothing.
func (w *work) awaited(state State) string {
	if why := cmp.Or(state.Busy, state.Locked); why != "" {
		return fmt.Sprintf("%s, which %s", w.node, why)
	}
	return ""
}

// secure returns once the node is idle and in our maintenance, both in one reading: it may have
// begun to clean just before the maintenance was set. It comes before each opening and each boot.
func (w *work) secure(ctx context.Context) (state State, err error) {
	err = await(ctx, w.NodeTimeout, w.say, func() (string, error) {
		var awaited string
		var held bool
		if state, awaited, held, err = w.tryToSecure(ctx); held && err == nil {
			state, awaited, _, err = w.tryToSecure(ctx)
		}
		if errors.Is(err, ErrLocked) {
			return w.awaited(State{Locked: "is locked"}), nil
		}
		return awaited, err
	})
	return state, err
}

// tryToSecure takes one look, and one step. If that sets the maintenance, it says so.
func (w *work) tryToSecure(ctx context.Context) (state State, awaited string, held bool, err error) {
	if _, err := w.objects.host(ctx); err != nil {
		return state, "", false, err
	}
	if state, err = w.node.Inspect(ctx); err != nil {
		return state, "", false, err
	}
	if err := w.checkFit(state); err != nil {
		return state, "", false, err
	}
	switch awaited = w.awaited(state); {
	case state.Held && state.Busy != "":
		return state, awaited, false, w.yield(ctx)
	case awaited != "" || state.Held || w.node.ID() == "":
		return state, awaited, false, nil
	}
	// Out of maintenance, the node has been its owner's: what an earlier run knew of its power is void.
	if w.record.Power != "" {
		w.record.Power, w.record.Booted = "", time.Time{}
		if err := w.objects.edit(ctx, w.store); err != nil {
			return state, "", false, err
		}
	}
	if err := w.node.Hold(ctx); err != nil {
		return state, "", false, err
	}
	w.say(fmt.Sprintf("put %s in maintenance", w.node))
	return state, fmt.Sprintf("%s to show its maintenance", w.node), true, nil
}

// yield takes the maintenance off a node whose long operation it would stall, unless values are staged.
func (w *work) yield(ctx context.Context) error {
	if staged, err := w.mayBeStaged(ctx); staged || err != nil {
		return err
	}
	return w.release(ctx)
}

func (w *work) release(ctx context.Context) error {
	if err := w.node.Release(ctx); err != nil {
		return err
	}
	w.say(fmt.Sprintf("took %s out of maintenance", w.node))
	return nil
}

// boot brings staged values into force. It returns nil for the caller to look at the settings again.
func (w *work) boot(ctx context.Context) error {
	state, err := w.secure(ctx)
	if err != nil {
		return err
	}
	// An earlier run's boot may be in its self-test, which takes minutes and is not to be cut short.
	if left := time.Until(w.record.Booted.Add(w.BootTimeout)); left > 0 && state.Failure == "" && !state.Off {
		w.say(fmt.Sprintf("an earlier run has asked for a boot at %s, which gets %s more; a shorter --boot-timeout repeats it sooner",
			w.record.Booted.Local().Format(time.TimeOnly), left.Round(time.Second)))
		err := w.awaitBoot(ctx, left)
		if _, timedOut := errors.AsType[timeoutError](err); timedOut {
			return nil
		}
		return err
	}
	// The wait for the node may have been long, and have had a boot in it.
	v, err := w.awaitVerdict(ctx)
	if err != nil || !v.wantsBoot() {
		return err
	}
	// A status of unknown age is no ground for a reboot. The answer to an opening is fresh, and shows that an operator runs.
	if w.openings == 0 {
		return w.passGate(ctx, v.next)
	}

	if w.record.Power == "" {
		if w.record.Power, err = w.powerToRestore(ctx, state); err != nil {
			return err
		}
	}
	w.record.Booted = time.Now().UTC()
	err = w.objects.edit(ctx, w.store)
	if err == nil {
		err = w.requestBoot(ctx)
	}
	if err != nil {
		if ctx.Err() == nil {
			w.record.Booted = time.Time{}
		}
		if errors.Is(err, ErrLocked) {
			return sleep(ctx, firstPoll)
		}
		return err
	}
	w.boots++
	return w.awaitBoot(ctx, time.Until(w.record.Booted.Add(w.BootTimeout)))
}

// powerToRestore is Off only if neither the owner nor the operator has seen the host running.
// Either may be out of date, and to leave a host on does less harm than to switch it off.
func (w *work) powerToRestore(ctx context.Context, state State) (v1alpha1.Power, error) {
	host, err := w.objects.server(ctx)
	if err != nil {
		return "", err
	}
	switch seen := host.Status.PowerState; {
	case state.Off && seen != v1alpha1.PowerStateOn:
		return v1alpha1.PowerOff, nil
	case state.Off || seen == v1alpha1.PowerStateOff && w.node.ID() != "":
		w.note("its BMC said that it was %s, and %s said otherwise, so it is left on", seen, w.node)
	}
	return v1alpha1.PowerOn, nil
}

func (w *work) requestBoot(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, w.BootTimeout)
	defer cancel()
	w.say(fmt.Sprintf("booting %s", w.node))
	err := w.node.Boot(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return timeoutError{w.BootTimeout, "the owner to boot the host"}
	}
	return err
}

// awaitBoot waits until no change asks for a reboot. A BMC that fails meanwhile is usual.
func (w *work) awaitBoot(ctx context.Context, limit time.Duration) error {
	err := w.awaitOperator(ctx, limit, func() (string, bool, error) {
		v, err := w.look(ctx)
		if err == nil && v.wantsBoot() {
			v.awaited = "the values to come into force"
			if v.next.flash != nil {
				v.awaited = fmt.Sprintf("version %q to come into force", v.next.flash.Version)
			}
		}
		return v.awaited, v.slow, err
	})
	if ctx.Err() == nil {
		w.record.Booted = time.Time{}
	}
	return err
}
