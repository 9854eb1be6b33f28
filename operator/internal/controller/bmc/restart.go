package bmc

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	redfish "github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// restartOnce spends the annotation before it sends, because a restart cannot be read back and must not be repeated.
func (c *Controller) restartOnce(ctx context.Context, object *v1alpha1.BMC, restarter redfish.Restarter, manager redfish.Manager) (loop.Outcome, error) {
	object.Status.State = v1alpha1.BMCStatePending
	setReset(object, metav1.ConditionUnknown, v1alpha1.ReasonOutcomeUnknown, "the request may not have reached the BMC, and is not repeated")
	if err := c.Client.UpdateStatus(ctx, object); err != nil {
		return loop.Outcome{}, err
	}
	if err := c.Client.Patch(ctx, object, func() { delete(object.Annotations, v1alpha1.OperationAnnotation) }); err != nil {
		return loop.Outcome{}, err
	}

	err := restarter.Restart(ctx, manager)
	if failure, ok := errors.AsType[*redfish.Error](err); ok && failure.Status != 0 {
		setReset(object, metav1.ConditionFalse, v1alpha1.ReasonRefused, failure.Message)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	object.Status.LastResetTime = new(metav1.Now())
	setReset(object, metav1.ConditionTrue, v1alpha1.ReasonUserRequested, "the BMC accepted the request")
	return loop.Poll(v1alpha1.ReasonWaitingForBMC, "the BMC is restarting"), nil
}

func setReset(object *v1alpha1.BMC, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&object.Status.Conditions, metav1.Condition{Type: v1alpha1.ConditionReset, Status: status, Reason: reason, Message: message})
}
