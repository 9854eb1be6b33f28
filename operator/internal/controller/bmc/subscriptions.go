package bmc

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	redfish "github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// maySendEvents reports whether this instance or an earlier owner may have subscribed to the BMC.
func maySendEvents(object *v1alpha1.BMC) bool {
	return controllerutil.ContainsFinalizer(object, v1alpha1.BMCFinalizer) || object.Status.EventsSubscriptionLink+object.Status.MetricsReportSubscriptionLink != ""
}

// subscribe points the BMC's events at this instance, or at none. A BMC that will not send events is still of use, so that is no error.
func (c *Controller) subscribe(ctx context.Context, object *v1alpha1.BMC, subscriptions redfish.Subscriptions) error {
	wanted := c.Options.EventURL != ""
	if wanted {
		if err := c.Client.Patch(ctx, object, func() { controllerutil.AddFinalizer(object, v1alpha1.BMCFinalizer) }); err != nil {
			return err
		}
	} else if !maySendEvents(object) {
		return nil
	}

	links, err := subscriptions.PointAt(ctx, c.Options.EventURL, object.Name)
	condition := metav1.Condition{Type: v1alpha1.ConditionSubscribed, Status: metav1.ConditionTrue, Reason: v1alpha1.ConditionSubscribed}
	if failure, ok := errors.AsType[*redfish.Error](err); ok && failure.Refused() {
		condition.Status, condition.Reason, condition.Message = metav1.ConditionFalse, v1alpha1.ReasonRefused, failure.Message
	} else if ok {
		condition.Status, condition.Reason, condition.Message = metav1.ConditionUnknown, v1alpha1.ReasonConnectionFailed, failure.Message
	} else if err != nil {
		return err
	}
	object.Status.EventsSubscriptionLink, object.Status.MetricsReportSubscriptionLink = links.Alerts, links.Metrics
	if wanted || condition.Status == metav1.ConditionUnknown {
		meta.SetStatusCondition(&object.Status.Conditions, condition)
		return c.Client.Patch(ctx, object, func() { controllerutil.AddFinalizer(object, v1alpha1.BMCFinalizer) })
	}
	meta.RemoveStatusCondition(&object.Status.Conditions, v1alpha1.ConditionSubscribed)
	return c.removeFinalizer(ctx, object)
}

// finalize tries once, because a BMC is often deleted after its hardware has gone.
func (c *Controller) finalize(ctx context.Context, object *v1alpha1.BMC) (loop.Outcome, error) {
	outcome := loop.Deleted()
	if !controllerutil.ContainsFinalizer(object, v1alpha1.BMCFinalizer) {
		return outcome, nil
	}
	device, err := c.Access.BMC(ctx, object)
	if err == nil {
		_, err = device.PointAt(ctx, "", object.Name)
	}
	if ctx.Err() != nil || err != nil && !loop.IsOutOfReach(err) {
		return loop.Outcome{}, cmp.Or(err, ctx.Err())
	}
	if err != nil {
		outcome = loop.DeletedLeaving("event subscriptions may be left on the BMC: %s", err)
	}
	return outcome, c.removeFinalizer(ctx, object)
}

func (c *Controller) removeFinalizer(ctx context.Context, object *v1alpha1.BMC) error {
	return c.Client.Patch(ctx, object, func() { controllerutil.RemoveFinalizer(object, v1alpha1.BMCFinalizer) })
}
