package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// gracePeriod is how long a run may go on tidying up after an interruption.
const gracePeriod = 30 * time.Second

// outlast returns a context that ends a [gracePeriod] after ctx.
func outlast(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		if sleep(longer, gracePeriod) == nil {
			cancel()
		}
	})
	return longer, func() { stop(); cancel() }
}

// finish closes the gate unless an image is being written, and gives the node back unless anything may be staged.
// It keeps the record while work is left.
func (w *work) finish(ctx context.Context) error {
	if ctx.Err() != nil {
		w.say(fmt.Sprintf("interrupted; tidying up for %s at the most", gracePeriod))
	}
	ctx, cancel := outlast(ctx)
	defer cancel()
	flashing, err := w.shutGate(ctx)
	if err != nil {
		return fmt.Errorf("%s is left as it is, and an open gate to expire: %w", w.node, err)
	}
	unfinished := true
	if flashing == nil {
		unfinished, err = w.giveBack(ctx)
	} else {
		w.note("%s is installing an image, so the gate and %s are left as they are, in maintenance: "+
			"let nothing reboot the host, and run the command again", flashing, w.node)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%s may still be in maintenance: the time to tidy up has passed", w.node)
	} else if err != nil {
		err = fmt.Errorf("%s may still be in maintenance: %w", w.node, err)
	}
	return cmp.Or(err, w.objects.edit(ctx, func(host *v1alpha1.UnmanagedServer) error {
		if unfinished || err != nil {
			w.record.Holder, w.record.Until = Process{}, time.Time{}
			return setRecord(host, w.record)
		}
		delete(host.Annotations, v1alpha1.GateRunAnnotation)
		return nil
	}))
}

// giveBack reports whether it has left something for the next run.
func (w *work) giveBack(ctx context.Context) (unfinished bool, err error) {
	staged, err := w.mayBeStaged(ctx)
	if err != nil {
		return true, err
	}
	state, err := w.node.Inspect(ctx)
	switch {
	case err != nil:
		return true, err
	case staged && state.Held:
		w.note("values or firmware may be staged, so %s stays in maintenance until a run finds them in force", w.node)
		return true, nil
	case staged:
		w.note("values or firmware may be staged for the host's next boot")
		return !w.record.Booted.IsZero(), nil
	}
	return false, await(ctx, w.NodeTimeout, w.say, func() (string, error) {
		awaited, err := w.tryToGiveBack(ctx)
		if errors.Is(err, ErrLocked) {
			return w.awaited(State{Locked: "is locked"}), nil
		}
		return awaited, err
	})
}

// tryToGiveBack restores the power, and then ends the maintenance. It touches no node that is not in ours.
func (w *work) tryToGiveBack(ctx context.Context) (awaited string, err error) {
	state, err := w.node.Inspect(ctx)
	switch {
	case err != nil:
		return "", err
	case !state.Held:
		if state.Unfit != "" && w.openings > 0 {
			w.note("now %s %s", w.node, state.Unfit)
		}
		if w.node.ID() != "" && w.record.Power == v1alpha1.PowerOff && !state.Off {
			w.note("%s is no longer in our maintenance, so its power is not restored to Off", w.node)
		}
		return "", nil
	case state.Locked != "":
		return w.awaited(state), nil
	case state.Busy != "" || w.record.Power == "":
		return "", w.release(ctx)
	}
	// After a failed reboot, the owner may take a node for running that is not.
	switch off := w.record.Power == v1alpha1.PowerOff; {
	case off == state.Off && state.Failure == "":
	case w.NoReboot || state.Tenant && !w.RebootTenants:
		w.note("%s was %s before an earlier run, and this one may not switch it: see to its power yourself", w.node, w.record.Power)
	default:
		w.say(fmt.Sprintf("restoring the power of %s to %s", w.node, w.record.Power))
		limited, cancel := context.WithTimeout(ctx, w.BootTimeout)
		defer cancel()
		if err := w.node.SetPower(limited, w.record.Power); err != nil {
			return "", err
		}
	}
	// Another look, since the maintenance may have become someone else's meanwhile.
	w.record.Power = ""
	return w.tryToGiveBack(ctx)
}
