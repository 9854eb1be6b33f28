package server

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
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
	return loop.Poll(v1alpha1.ReasonWaitingForPowerOff, "the BMC has not confirmed that the host is off")
}

// drive records the intended power and boot configuration in the spec, and moves the power towards it.
// It reports whether the BMC confirms that power, and never waits for it. A host is always
// started from the network. Any power but On and Off means to leave the host alone.
func (h *host) drive(ctx context.Context, want v1alpha1.Power, configuration *v1alpha1.NamespacedReference) (bool, error) {
	err := h.Client.Patch(ctx, h.server, func() {
		h.server.Spec.Power, h.server.Spec.BootConfigurationRef = want, configuration
	})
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

	if err := h.request(ctx, want, overdue); err != nil {
		return false, err
	}
	meta.RemoveStatusCondition(&h.server.Status.Conditions, transitions[want].condition)
	h.setTransition(transitions[want], true)

	system, err := h.hardware.Reader.System(ctx, h.hardware.System.URI)
	if err != nil {
		return false, err
	}
	h.hardware.System = system
	h.mirror()
	underWay, _ = h.settleTransitions(want)
	return !underWay, nil
}

func (h *host) request(ctx context.Context, want v1alpha1.Power, overdue bool) error {
	power := h.hardware.Power
	switch {
	case want == v1alpha1.PowerOn:
		if err := power.BootFromNetworkOnce(ctx); err != nil {
			return err
		}
		return power.On(ctx)
	case overdue && h.Options.EnforcePowerOff:
		return power.ForceOff(ctx)
	default:
		return power.ShutDown(ctx)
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
		case time.Since(condition.LastTransitionTime.Time) < h.Options.PowerTimeout:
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
	condition := metav1.Condition{Type: t.condition, Status: metav1.ConditionFalse, Reason: t.confirmed}
	if underWay {
		condition.Status, condition.Reason = metav1.ConditionTrue, t.underWay
	}
	meta.SetStatusCondition(&h.server.Status.Conditions, condition)
}
