package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// passGate opens the gate once, and waits until the operator has answered. The operator stores
// each status before it closes the gate, so what is read after that is no older than its answer.
func (w *work) passGate(ctx context.Context, before *change) error {
	if _, err := w.secure(ctx); err != nil {
		return err
	}
	if before.kind == bmcVersion {
		if err := w.meetOthers(ctx); err != nil {
			return err
		}
	}
	w.openings++
	w.record.Booted = time.Time{}
	err := w.objects.edit(ctx, func(host *v1alpha1.UnmanagedServer) error {
		openGate(host, time.Now().Add(w.OperatorTimeout))
		return w.store(host)
	})
	if err != nil {
		return fmt.Errorf("opening the gate: %w", err)
	}
	w.say("opened the gate for " + before.String())
	outlasted, err := w.awaitClosing(ctx)
	if err != nil {
		return err
	}

	after, err := w.awaitVerdict(ctx)
	switch next := after.next; {
	case err != nil || next == nil || next.String() != before.String() || next.ready.Reason != v1alpha1.ReasonWaitingForGate:
	case outlasted:
		w.spare++
	case slices.Equal(next.spent, before.spent):
		return errors.New("the gate was closed unused: by someone else, or because its time was up by the operator's clock")
	case next.kind != biosSettings:
		return fmt.Errorf("the opening has passed with no image sent (the last word: %s)", w.lastWord)
	}
	return err
}

// awaitClosing reports whether an update came between, which may have taken longer than the opening lasts.
func (w *work) awaitClosing(ctx context.Context) (outlasted bool, err error) {
	w.lastWord = "none"
	err = w.awaitOperator(ctx, w.OperatorTimeout, func() (string, bool, error) {
		if host, err := w.objects.server(ctx); err != nil || !isOpen(host) {
			return "", false, err
		}
		all, err := w.objects.changes(ctx)
		if c := all.first(func(c *change) bool { return !c.isDone() }); c != nil {
			w.lastWord = c.quote()
		}
		if update := awaitedUpdate(all); update != "" {
			outlasted = true
			return update, true, err
		}
		return "the operator to close the gate", false, err
	})
	if _, timedOut := errors.AsType[timeoutError](err); !timedOut {
		return outlasted, err
	}
	switch v, _ := w.look(ctx); {
	case v.slow:
		return outlasted, err
	case v.awaited != "":
		return outlasted, fmt.Errorf("%w, and for %s", err, v.awaited)
	}
	return outlasted, fmt.Errorf("%w; check with `kubectl metal audit` that an instance owns the host, and runs", err)
}

// shutGate stores the record, and closes the gate unless an image is being written. It returns the change that writes one.
//
// An open gate is made to expire first. The operator records an image before it sends it, and sends
// none once the host has changed. So after that, what the changes say stays true.
func (w *work) shutGate(ctx context.Context) (flashing *change, err error) {
	var wasOpen bool
	err = w.objects.edit(ctx, func(host *v1alpha1.UnmanagedServer) error {
		if wasOpen = isOpen(host); wasOpen {
			expireGate(host)
		} else {
			closeGate(host)
		}
		return w.store(host)
	})
	if err != nil {
		return nil, err
	}
	all, err := w.objects.changes(ctx)
	if flashing = all.first((*change).isFlashing); flashing != nil || !wasOpen || err != nil {
		return flashing, err
	}
	return nil, w.objects.edit(ctx, func(host *v1alpha1.UnmanagedServer) error {
		closeGate(host)
		return nil
	})
}

// mayBeStaged reports whether a boot may change the machine. The operator records values and images before it sends
// them, and sends none once the gate is closed. So with a closed gate, false is certain. Deleted settings prove nothing.
func (w *work) mayBeStaged(ctx context.Context) (bool, error) {
	all, err := w.objects.changes(ctx)
	return all.holder(biosSettings) == nil && !w.record.NoSettings || all.first(func(c *change) bool { return c.staged }) != nil, err
}
