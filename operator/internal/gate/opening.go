package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// quote gives what settings say of themselves.
func quote(settings *v1alpha1.BIOSSettings) string {
	ready := readyOf(settings)
	return fmt.Sprintf("BIOSSettings/%s says %s: %s", settings.Name, ready.Reason, ready.Message)
}

// isRefusal reports whether a reason is the answer to an opening. Its cause may be gone, which only another opening shows.
func isRefusal(reason string) bool {
	return reason == v1alpha1.ReasonSettingsRefused || reason == v1alpha1.ReasonPendingSettingsCheck
}

// verdict reads the settings. Unless it awaits something or fails, their status is about their present spec,
// and its reason is Applied, RebootRequired, or one that an opening can change.
func (w *work) verdict(ctx context.Context) (settings *v1alpha1.BIOSSettings, awaited string, err error) {
	all, err := w.objects.settings(ctx)
	if err != nil {
		return nil, "", err
	}
	if len(all) == 0 {
		return nil, "", errors.New("its BIOSSettings are gone, so nothing says what is staged: create them again")
	}
	settings = all[0]
	if err := checkNotSuspended("BIOSSettings", settings); err != nil {
		return nil, "", err
	}
	ready := readyOf(settings)
	switch {
	case ready.Reason == "" || ready.ObservedGeneration != settings.Generation:
		return settings, "an operator to look at BIOSSettings/" + settings.Name, nil
	case ready.Reason == v1alpha1.ReasonApplied, ready.Reason == v1alpha1.ReasonWaitingForGate,
		ready.Reason == v1alpha1.ReasonRebootRequired:
		return settings, "", nil
	case isRefusal(ready.Reason) && w.openings == 0:
		return settings, "", nil
	case isRefusal(ready.Reason), ready.Reason == v1alpha1.ReasonVersionUpdatePending,
		ready.Reason == v1alpha1.ReasonSettingsValidationFailed, ready.Reason == v1alpha1.ReasonSettingsDuplicateKeys:
		return nil, "", errors.New(quote(settings))
	}
	return settings, "the operator (" + quote(settings) + ")", nil
}

func (w *work) awaitVerdict(ctx context.Context) (settings *v1alpha1.BIOSSettings, err error) {
	err = await(ctx, w.OperatorTimeout, w.say, func() (awaited string, err error) {
		settings, awaited, err = w.verdict(ctx)
		return awaited, err
	})
	return settings, err
}

// passGate opens the gate once, and waits until the operator has answered. The operator stores
// the status before it closes the gate, so what is read after that is no older than its answer.
func (w *work) passGate(ctx context.Context, before *v1alpha1.BIOSSettings) error {
	if _, err := w.secure(ctx); err != nil {
		return err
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
	w.say("opened the gate for BIOSSettings/" + before.Name)

	err = await(ctx, w.OperatorTimeout, w.say, func() (string, error) {
		if host, err := w.objects.server(ctx); err != nil || !isOpen(host) {
			return "", err
		}
		return "the operator to close the gate", nil
	})
	if _, timedOut := errors.AsType[timeoutError](err); timedOut {
		if _, awaited, _ := w.verdict(ctx); awaited != "" {
			return fmt.Errorf("%w, and for %s", err, awaited)
		}
		return fmt.Errorf("%w; check with `kubectl metal audit` that an instance owns the host, and runs", err)
	} else if err != nil {
		return err
	}

	after, err := w.awaitVerdict(ctx)
	if err == nil && readyOf(after).Reason == v1alpha1.ReasonWaitingForGate &&
		after.Status.SpentOpening == before.Status.SpentOpening {
		return errors.New("the gate was closed unused: by someone else, or because its time was up by the operator's clock")
	}
	return err
}
