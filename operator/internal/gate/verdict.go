package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// verdict is what a host's changes ask of its owner. With neither next nor awaited, they ask for nothing.
type verdict struct {
	all changes
	// next is the change that wants an opening or a boot. Its status is about its present spec.
	next *change
	// awaited says what must happen first, and slow that this is a firmware update.
	awaited string
	slow    bool
}

func (v verdict) wantsBoot() bool {
	return v.next != nil && v.next.ready.Reason == v1alpha1.ReasonRebootRequired
}

// isRefusal reports whether a reason is the answer to an opening. Its cause may be gone, which only another opening shows.
func isRefusal(reason string) bool {
	return reason == v1alpha1.ReasonSettingsRefused || reason == v1alpha1.ReasonPendingSettingsCheck
}

// look reads the host's changes. An image that is being written outranks all else, failures too.
func (w *work) look(ctx context.Context) (verdict, error) {
	all, err := w.objects.changes(ctx)
	if err != nil {
		return verdict{}, err
	}
	if all.holder(biosSettings) != nil {
		w.record.NoSettings = false
	} else if !w.record.NoSettings {
		return verdict{}, errors.New("its BIOSSettings are gone, so nothing says what is staged: create them again")
	}
	if slow := awaitedUpdate(all); slow != "" {
		return verdict{all: all, awaited: slow, slow: true}, nil
	}
	result := verdict{all: all}
	for _, kind := range changeKinds {
		c := all.holder(kind)
		if c == nil {
			continue
		}
		switch wants, awaited, err := w.judge(c, all); {
		case wants || err != nil:
			return verdict{all: all, next: c}, err
		case awaited == "":
		// The image that is in its way may be one that a later change wants a boot for.
		case c.ready.Reason == v1alpha1.ReasonFirmwareStaged:
			result.awaited = awaited
		default:
			return verdict{all: all, awaited: awaited}, nil
		}
	}
	return result, nil
}

// awaitedUpdate names a firmware update of the machine that is running, or nothing.
func awaitedUpdate(all changes) string {
	if c := all.first((*change).isFlashing); c != nil {
		return fmt.Sprintf("%s to install version %q", c, c.flash.Version)
	}
	if c := all.first(func(c *change) bool {
		return c.ready.Reason == v1alpha1.ReasonWaitingForUpdate || c.ready.Reason == v1alpha1.ReasonFlashing
	}); c != nil {
		return "another update of the machine (" + c.quote() + ")"
	}
	return ""
}

// judge says whether a change wants an opening or a boot, or what it awaits. With neither, it is done.
func (w *work) judge(c *change, all changes) (wants bool, awaited string, err error) {
	if c.kind != biosSettings && c.isDone() {
		return false, "", nil
	}
	if err := checkNotSuspended(c.kind, c); err != nil {
		return false, "", err
	}
	operation := v1alpha1.OperationOf(c)
	switch reason := c.ready.Reason; {
	case !c.isJudged(), c.failed && (operation == v1alpha1.OperationRetry || operation == v1alpha1.OperationRetryPropagated):
		return false, "an operator to look at " + c.String(), nil
	case c.isDone():
		return false, "", nil
	case c.failed && reason == v1alpha1.ReasonVersionMismatch:
		return false, "", fmt.Errorf("%s; correct its version or its image", c.quote())
	case c.failed:
		return false, "", fmt.Errorf("%s; for another attempt, give it the operation %s", strings.TrimSuffix(c.quote(), "."), v1alpha1.OperationRetry)
	case reason == v1alpha1.ReasonWaitingForGate && c.kind == bmcVersion && len(w.absent) > 0:
		return false, "", fmt.Errorf("%s restarts a BMC that also serves %s: run the command for all its hosts together",
			c, strings.Join(w.absent, ", "))
	case reason == v1alpha1.ReasonWaitingForGate, reason == v1alpha1.ReasonRebootRequired, isRefusal(reason) && w.openings == 0:
		return true, "", nil
	case reason == v1alpha1.ReasonVersionUpdatePending && installs(all.holder(biosVersion), c.version):
		// The settings have yet to notice the new BIOS.
	case reason == v1alpha1.ReasonVersionUpdatePending && w.heldBack:
		return false, "", nil
	case reason == v1alpha1.ReasonNotFound && w.DryRun,
		isRefusal(reason), reason == v1alpha1.ReasonVersionUpdatePending, reason == v1alpha1.ReasonInvalidSpec && c.kind != biosSettings,
		reason == v1alpha1.ReasonSettingsValidationFailed, reason == v1alpha1.ReasonSettingsDuplicateKeys:
		return false, "", errors.New(c.quote())
	}
	return false, "the operator (" + c.quote() + ")", nil
}

func installs(update *change, version string) bool { return update != nil && update.version == version }

func (w *work) awaitVerdict(ctx context.Context) (v verdict, err error) {
	err = w.awaitOperator(ctx, w.OperatorTimeout, func() (string, bool, error) {
		v, err = w.look(ctx)
		return v.awaited, v.slow, err
	})
	return v, err
}
