package bmc

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	redfish "github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

const restartingMessage = "the BMC is restarting"

func isServerError(err error) bool {
	failure, ok := errors.AsType[*redfish.Error](err)
	return ok && failure.Status >= http.StatusInternalServerError
}

// reasonToRestart returns the reason of the Reset condition if the BMC is to be restarted now, given how reading it ended.
func (c *Controller) reasonToRestart(ctx context.Context, object *v1alpha1.BMC, readErr error) string {
	operation := v1alpha1.OperationOf(object)
	// A restart would break a flash off. The annotation stays, and is carried out afterwards.
	if (operation != "" || readErr != nil) && c.isFlashing(ctx, object) {
		return ""
	}
	if operation == v1alpha1.OperationForceSSHResetBMC || operation == v1alpha1.OperationGracefulRestartBMC && (readErr == nil || isServerError(readErr)) {
		return v1alpha1.ReasonUserRequested
	}
	ready := meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ConditionReady)
	if c.Options.FailureResetDelay == 0 || !isServerError(readErr) || object.Status.State != v1alpha1.BMCStateError || ready == nil || ready.Status == metav1.ConditionTrue {
		return ""
	}
	// One restart for one outage.
	failing := ready.LastTransitionTime.Time
	if last := object.Status.LastResetTime; c.Pace.Clock.Since(failing) < c.Options.FailureResetDelay || last != nil && !last.Time.Before(failing) {
		return ""
	}
	if unmanaged, _ := c.Access.HasUnmanagedHost(ctx, object); unmanaged {
		return ""
	}
	return v1alpha1.ReasonAutoResetting
}

// isFlashing errs towards yes. It notes why a restart that was asked for waits.
func (c *Controller) isFlashing(ctx context.Context, object *v1alpha1.BMC) bool {
	err := c.Access.Flashing(ctx, object, nil, object)
	operation := v1alpha1.OperationOf(object)
	asked := operation == v1alpha1.OperationGracefulRestartBMC || operation == v1alpha1.OperationForceSSHResetBMC
	if obstacle, ok := errors.AsType[*access.Obstacle](err); ok && asked && !meta.IsStatusConditionTrue(object.Status.Conditions, v1alpha1.ConditionReset) {
		setReset(object, metav1.ConditionFalse, obstacle.Reason, operation+" waits: "+obstacle.Message)
	}
	return err != nil
}

// restartOnce records the restart and spends the annotation before it sends, because a restart cannot be read back and must not be repeated.
func (c *Controller) restartOnce(ctx context.Context, object *v1alpha1.BMC, restarter redfish.Restarter, reason string) (loop.Outcome, error) {
	operation := v1alpha1.OperationOf(object)
	before := object.Status.LastResetTime
	object.Status.State, object.Status.LastResetTime = v1alpha1.BMCStatePending, c.laterThan(object.Status.LastResetTime)
	setReset(object, metav1.ConditionUnknown, v1alpha1.ReasonOutcomeUnknown, "the request may not have reached the BMC, and is not repeated")
	// The BMC is not Ready from here on, which dates a failure that follows from before this restart.
	meta.SetStatusCondition(&object.Status.Conditions, metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonWaitingForBMC, Message: restartingMessage,
		LastTransitionTime: *object.Status.LastResetTime,
	})
	if err := c.Client.UpdateStatus(ctx, object); err != nil {
		return loop.Outcome{}, err
	}
	if reason == v1alpha1.ReasonUserRequested {
		if err := c.Client.Patch(ctx, object, func() { delete(object.Annotations, v1alpha1.OperationAnnotation) }); err != nil {
			return loop.Outcome{}, err
		}
	}

	var sent time.Time
	var err error
	if operation != v1alpha1.OperationForceSSHResetBMC {
		sent, err = restarter.Restart(ctx, object.Spec.BMCUUID)
	}
	// A web server that loses the service behind it may have lost it to this very restart.
	if redfish.HasStatus(err, http.StatusBadGateway, http.StatusGatewayTimeout) && !redfish.IsUnsent(err) {
		return loop.Outcome{}, err
	}
	if operation == v1alpha1.OperationForceSSHResetBMC || isServerError(err) {
		sent, err = c.restartOverSSH(ctx, object, restarter)
	}
	if failure, ok := errors.AsType[*redfish.Error](err); ok && failure.Status != 0 {
		setReset(object, metav1.ConditionFalse, v1alpha1.ReasonRefused, failure.Message)
	} else if ok && failure.Unsent {
		return loop.Outcome{}, cmp.Or(c.keepUnsent(ctx, object, operation, before), err)
	}
	if err != nil {
		return loop.Outcome{}, err
	}
	c.restartsSent.Store(object.Name, sent)
	setReset(object, metav1.ConditionTrue, reason, "the BMC accepted the request")
	return loop.Poll(v1alpha1.ReasonWaitingForBMC, restartingMessage), nil
}

// keepUnsent takes back the record of a restart that never reached the BMC, so that it is asked for again.
func (c *Controller) keepUnsent(ctx context.Context, object *v1alpha1.BMC, operation string, lastReset *metav1.Time) error {
	object.Status.LastResetTime = lastReset
	setReset(object, metav1.ConditionFalse, v1alpha1.ReasonNotSent, "the BMC was out of reach before the request was sent")
	if err := c.Client.UpdateStatus(ctx, object); err != nil || operation != v1alpha1.OperationGracefulRestartBMC {
		return err
	}
	return c.Client.Patch(ctx, object, func() {
		metav1.SetMetaDataAnnotation(&object.ObjectMeta, v1alpha1.OperationAnnotation, operation)
	})
}

// laterThan gives each restart a time of its own, although a status keeps only seconds.
func (c *Controller) laterThan(last *metav1.Time) *metav1.Time {
	now := c.Pace.Clock.Now().Truncate(time.Second)
	if last != nil && !now.After(last.Time) {
		now = last.Add(time.Second)
	}
	return &metav1.Time{Time: now}
}

func (c *Controller) restartOverSSH(ctx context.Context, object *v1alpha1.BMC, restarter redfish.Restarter) (sent time.Time, err error) {
	console := object.Spec.ConsoleProtocol
	if console == nil || !strings.HasPrefix(console.Name, "SSH") {
		return sent, &redfish.Error{Status: http.StatusBadRequest, Message: "only SSH could restart the BMC, and spec.consoleProtocol does not name it"}
	}
	ctx, cancel := context.WithTimeout(ctx, c.Options.SSHTimeout)
	defer cancel()
	return restarter.RestartOverSSH(ctx, console.Port, object.Status.Manufacturer)
}

// hasRestarted tells a BMC that is back from one that has not gone down yet.
func (c *Controller) hasRestarted(object *v1alpha1.BMC, manager redfish.Manager) bool {
	sent, known := c.restartsSent.Load(object.Name)
	return !known || manager.Interrupted.After(sent.(time.Time)) || c.isRestartOverdue(object)
}

func (c *Controller) isRestartOverdue(object *v1alpha1.BMC) bool {
	last := object.Status.LastResetTime
	return last == nil || c.Pace.Clock.Since(last.Time) > c.Options.ResetWait
}

func setReset(object *v1alpha1.BMC, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&object.Status.Conditions, metav1.Condition{Type: v1alpha1.ConditionReset, Status: status, Reason: reason, Message: message})
}
