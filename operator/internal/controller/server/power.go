package server

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// transition describes the condition that is true while a power request is under way.
type transition struct{ condition, underWay, confirmed string }

var transitions = map[v1alpha1.Power]transition{
	v1alpha1.PowerOn:  {v1alpha1.ConditionPoweringOn, v1alpha1.ReasonServerPowerOn, v1alpha1.ReasonPowerOnConfirmed},
	v1alpha1.PowerOff: {v1alpha1.ConditionWaitingForPowerOff, v1alpha1.ReasonWaitingForPowerOff, v1alpha1.ReasonPowerOffConfirmed},
}

func waitForPower(want v1alpha1.Power) loop.Outcome {
	if want == v1alpha1.PowerOn {
		return loop.Poll(v1alpha1.ReasonWaitingForPowerOn, "the BMC has not confirmed that the host is on")
	}
	return loop.Poll(v1alpha1.ReasonWaitingForPowerOff, "the BMC has not confirmed that the host is off; one that ignores a shutdown needs --enforce-power-off")
}

// drive makes a boot configuration the one in force, or none, and then works as [host.movePower].
func (h *host) drive(ctx context.Context, want v1alpha1.Power, configuration *v1alpha1.NamespacedReference) (bool, error) {
	err := h.Client.Patch(ctx, h.server, func() {
		h.server.Spec.Power, h.server.Spec.BootConfigurationRef = want, configuration
	})
	if err != nil {
		return false, err
	}
	return h.movePower(ctx, want, configuration != nil)
}

// movePower records the intended power in the spec, and moves the power towards it. It reports
// whether the BMC confirms that power, and never waits for it. Any power but On and Off means to leave the host alone.
func (h *host) movePower(ctx context.Context, want v1alpha1.Power, fromNetwork bool) (bool, error) {
	err := h.Client.Patch(ctx, h.server, func() { h.server.Spec.Power = want })
	if _, known := transitions[want]; !known || err != nil {
		return err == nil, err
	}
	// A BMC may go on reporting the old state after a request, so that state proves nothing yet.
	underWay, overdue := h.settleTransitions(want)
	if underWay {
		return false, nil
	}
	switch h.hardware.System.Power {
	case v1alpha1.PowerState(want):
		return true, nil
	case v1alpha1.PowerStatePoweringOn, v1alpha1.PowerStatePoweringOff:
		if !overdue {
			return false, nil
		}
	}

	if want == v1alpha1.PowerOn && fromNetwork {
		if err := h.confirmBoot(ctx); err != nil {
			return false, err
		}
		if err := h.hardware.Power.BootFromNetworkOnce(ctx); err != nil {
			return false, err
		}
	}
	if err := h.switchPower(ctx, h.resetFor(want, overdue)); err != nil {
		return false, err
	}
	meta.RemoveStatusCondition(&h.server.Status.Conditions, transitions[want].condition)
	h.setTransition(transitions[want], true)

	if err := h.refresh(ctx); err != nil {
		return false, err
	}
	underWay, _ = h.settleTransitions(want)
	return !underWay, nil
}

// confirmBoot returns [scope.ErrStale] if only the cache still has the boot configuration.
// The host would find nothing on the network, and nothing would restart it.
func (h *host) confirmBoot(ctx context.Context) error {
	if h.boots == nil {
		return nil
	}
	var live v1alpha1.ServerBootConfiguration
	if err := h.Client.Live.Get(ctx, client.ObjectKeyFromObject(h.boots), &live); client.IgnoreNotFound(err) != nil {
		return err
	}
	if live.UID != h.boots.UID {
		return scope.ErrStale
	}
	return nil
}

// switchPower cuts the power, if that is allowed, of a host whose shutdown is refused or has failed for the power timeout.
// A shutdown that merely fails may be under way all the same, so it gets the time that an accepted one would.
func (h *host) switchPower(ctx context.Context, reset bmc.Reset) error {
	err := h.hardware.Power.Switch(ctx, reset)
	failure, failed := errors.AsType[*bmc.Error](err)
	if !failed || reset != bmc.GracefulShutdown || !h.Options.EnforcePowerOff {
		return err
	}
	if failure.Refused() || !failure.Since.IsZero() && h.Pace.Clock.Since(failure.Since) >= h.Options.PowerTimeout {
		return h.hardware.Power.Switch(ctx, bmc.ForceOff)
	}
	return err
}

func (h *host) resetFor(want v1alpha1.Power, overdue bool) bmc.Reset {
	switch {
	case want == v1alpha1.PowerOn:
		return bmc.On
	case overdue && h.Options.EnforcePowerOff:
		return bmc.ForceOff
	default:
		return bmc.GracefulShutdown
	}
}

// settleTransitions confirms the requests that have taken effect. It reports whether
// any other is still within its time, and whether the one towards want is past it.
func (h *host) settleTransitions(want v1alpha1.Power) (underWay, overdue bool) {
	for power, transition := range transitions {
		condition := meta.FindStatusCondition(h.server.Status.Conditions, transition.condition)
		switch {
		case condition == nil || condition.Status != metav1.ConditionTrue:
		case h.hardware.System.Power == v1alpha1.PowerState(power):
			h.setTransition(transition, false)
		case h.Pace.Clock.Since(condition.LastTransitionTime.Time) < h.Options.PowerTimeout:
			underWay = true
		case power == want:
			overdue = true
		default:
			meta.RemoveStatusCondition(&h.server.Status.Conditions, transition.condition)
		}
	}
	return underWay, overdue
}

func (h *host) setTransition(t transition, underWay bool) {
	condition := metav1.Condition{Type: t.condition, Status: metav1.ConditionFalse, Reason: t.confirmed, LastTransitionTime: h.Pace.Now()}
	if underWay {
		condition.Status, condition.Reason = metav1.ConditionTrue, t.underWay
	}
	meta.SetStatusCondition(&h.server.Status.Conditions, condition)
}
