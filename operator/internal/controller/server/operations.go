package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

var resets = map[string]bmc.Reset{
	v1alpha1.OperationGracefulRestartServer: bmc.GracefulRestart,
	v1alpha1.OperationHardRestartServer:     bmc.ForceRestart,
	v1alpha1.OperationPowerCycleServer:      bmc.PowerCycle,
	v1alpha1.OperationForceOffServer:        bmc.ForceOff,
	v1alpha1.OperationForceOnServer:         bmc.ForceOn,
}

// resetOutcome is how an operation has ended. It is kept because the write that stores it may meet a conflict.
type resetOutcome struct {
	// asked is the time of the condition that said, before the request, that the outcome is unknown.
	asked metav1.Time
	done  metav1.Condition
}

func (h *host) operationDone() *metav1.Condition {
	return meta.FindStatusCondition(h.server.Status.Conditions, v1alpha1.ConditionOperationDone)
}

// restoreOutcome puts an outcome into the status that an earlier pass could not store.
func (h *host) restoreOutcome() {
	kept, _ := h.outcomes.Load(h.server.Name)
	outcome, known := kept.(resetOutcome)
	if done := h.operationDone(); known && done != nil && done.Status == metav1.ConditionUnknown && done.LastTransitionTime.Equal(&outcome.asked) {
		meta.SetStatusCondition(&h.server.Status.Conditions, outcome.done)
	}
}

func (h *host) operation() string { return v1alpha1.OperationOf(h.server) }

// operate carries out the operation annotation, except for parking, which takes more than one pass.
func (h *host) operate(ctx context.Context) error {
	h.restoreOutcome()
	operation := h.operation()
	if reset, known := resets[operation]; known {
		// It would break a flash off. The annotation stays, and is carried out afterwards.
		if err := h.hardware.Flashing(ctx, h.Access.Directory, h.server); err != nil {
			return h.postpone(operation, err)
		}
		return h.resetOnce(ctx, operation, reset)
	}
	switch operation {
	case "", v1alpha1.OperationPark, v1alpha1.OperationAcceptReplacement, v1alpha1.OperationIgnore, v1alpha1.OperationIgnorePropagated,
		v1alpha1.OperationAllowInProgressUpdate, v1alpha1.OperationAllowInProgressDelete:
		return nil
	case v1alpha1.OperationUnpark:
		return h.endOperation(ctx, func() { delete(h.server.Annotations, v1alpha1.ParkedAnnotation) })
	}
	if err := h.endOperation(ctx, func() {}); err != nil {
		return err
	}
	h.events.Eventf(h.server, nil, corev1.EventTypeWarning, v1alpha1.ReasonUnsupportedOperation, "Operate", "%.100q is no operation on a Server", operation)
	return nil
}

// postpone says why an operation waits, if the error is an obstacle. It returns any other.
func (h *host) postpone(operation string, err error) error {
	obstacle, ok := errors.AsType[*access.Obstacle](err)
	if !ok {
		return err
	}
	meta.SetStatusCondition(&h.server.Status.Conditions, metav1.Condition{
		Type: v1alpha1.ConditionOperationDone, Status: metav1.ConditionFalse, Reason: obstacle.Reason, Message: operation + " waits: " + obstacle.Message,
	})
	return nil
}

// endOperation removes the annotation, in one write with another change.
func (h *host) endOperation(ctx context.Context, change func()) error {
	return h.Client.Patch(ctx, h.server, func() {
		delete(h.server.Annotations, v1alpha1.OperationAnnotation)
		change()
	})
}

// resetOnce spends the annotation before it sends. A restart cannot be read back,
// so after a crash or a lost reply the condition says so, and nothing is repeated.
func (h *host) resetOnce(ctx context.Context, operation string, reset bmc.Reset) error {
	record := func(status metav1.ConditionStatus, reason, what string) {
		done := metav1.Condition{Type: v1alpha1.ConditionOperationDone, Status: status, Reason: reason, Message: fmt.Sprintf("%s: %s", operation, what)}
		if status != metav1.ConditionUnknown {
			h.outcomes.Store(h.server.Name, resetOutcome{asked: h.operationDone().LastTransitionTime, done: done})
		}
		meta.SetStatusCondition(&h.server.Status.Conditions, done)
	}
	record(metav1.ConditionUnknown, v1alpha1.ReasonOutcomeUnknown, "it may not have reached the BMC, and is not repeated")
	if err := h.Client.UpdateStatus(ctx, h.server); err != nil {
		return err
	}
	h.outcomes.Delete(h.server.Name)
	if err := h.endOperation(ctx, func() {}); err != nil {
		return err
	}

	err := h.hardware.Power.Reset(ctx, reset)
	if obstacle, ok := errors.AsType[*access.Obstacle](err); ok {
		record(metav1.ConditionFalse, v1alpha1.ReasonRefused, "it was not sent: "+obstacle.Message)
		return nil
	}
	if bmc.IsUnsent(err) {
		record(metav1.ConditionFalse, v1alpha1.ReasonNotSent, err.Error())
		return h.keepUnsent(ctx, operation, err)
	}
	if failure, ok := errors.AsType[*bmc.Error](err); ok && failure.Status != 0 {
		record(metav1.ConditionFalse, v1alpha1.ReasonRefused, failure.Message)
		return nil
	}
	if err != nil {
		return err
	}
	record(metav1.ConditionTrue, v1alpha1.ReasonAccepted, "the BMC accepted it")
	return h.refresh(ctx)
}

// keepUnsent puts the annotation back if the BMC failed first, as it would have stayed had the BMC failed a moment earlier.
// After another error it stores the status, which the loop would not.
func (h *host) keepUnsent(ctx context.Context, operation string, cause error) error {
	if _, failed := errors.AsType[*bmc.Error](cause); !failed {
		return cmp.Or(h.Client.UpdateStatus(ctx, h.server), cause)
	}
	restore := func() { metav1.SetMetaDataAnnotation(&h.server.ObjectMeta, v1alpha1.OperationAnnotation, operation) }
	return cmp.Or(h.Client.Patch(ctx, h.server, restore), cause)
}
