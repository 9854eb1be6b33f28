package bmcsettings

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// lastRestart changes with each restart that the operator attempts.
func lastRestart(object *v1alpha1.BMC) string {
	if object.Status.LastResetTime == nil {
		return "never"
	}
	return object.Status.LastResetTime.UTC().Format(time.RFC3339)
}

// isRestarting is true from the annotation that asks for a restart until the BMC answers again.
func isRestarting(object *v1alpha1.BMC) bool {
	conditions := object.Status.Conditions
	asked := v1alpha1.OperationOf(object) == v1alpha1.OperationGracefulRestartBMC
	// The annotation is removed before the request is sent, and Reset is Unknown until the reply.
	onItsWay := object.Status.State == v1alpha1.BMCStatePending &&
		meta.IsStatusConditionPresentAndEqual(conditions, v1alpha1.ConditionReset, metav1.ConditionUnknown)
	return asked || onItsWay || meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionReset)
}

func waitForRestart() loop.Outcome {
	return loop.Wait(v1alpha1.ReasonWaitingForBMC, "the BMC is restarting")
}

// followRestart says what is due for values that need a restart: nothing once the BMC has restarted since the write.
func (j *job) followRestart(ctx context.Context) (lifecycle.Due, loop.Outcome, error) {
	required := func(why string) loop.Outcome {
		return loop.Wait(v1alpha1.ReasonRestartRequired, "%s; when it is safe, annotate BMC %q with %s=%s",
			why, j.bmc.Name, v1alpha1.OperationAnnotation, v1alpha1.OperationGracefulRestartBMC)
	}
	if isRestarting(j.bmc) {
		return lifecycle.Nothing, waitForRestart(), nil
	}
	if lastRestart(j.bmc) != j.settings.Status.AwaitsRestartAfter {
		if reset := meta.FindStatusCondition(j.bmc.Status.Conditions, v1alpha1.ConditionReset); reset == nil || reset.Reason != v1alpha1.ReasonResetComplete {
			return lifecycle.Nothing, required("the values need a restart, and the last one is not known to have worked"), nil
		}
		j.settings.Status.AwaitsRestartAfter = ""
		if len(j.changes) > 0 {
			return lifecycle.Nothing, j.status.FailAttempt(v1alpha1.ReasonUnknownPendingSettingState,
				"the BMC has restarted, and still lacks: %s", keysOf(j.changes)), nil
		}
		return lifecycle.Nothing, loop.Continue(), nil
	}
	if unmanaged, err := j.Access.HasUnmanagedHost(ctx, j.bmc); unmanaged {
		return lifecycle.Nothing, required("the values need a restart, and the BMC has an unmanaged host"), err
	}
	if v1alpha1.OperationOf(j.bmc) != "" {
		return lifecycle.Nothing, required("the values need a restart, and the BMC has another operation"), nil
	}
	return lifecycle.Activate, loop.Continue(), nil
}

// Activate implements [lifecycle.Job]. It asks through the BMC's operation annotation, which is carried out at most once.
func (j *job) Activate(ctx context.Context) (loop.Outcome, error) {
	return waitForRestart(), j.Client.Patch(ctx, j.bmc, func() {
		metav1.SetMetaDataAnnotation(&j.bmc.ObjectMeta, v1alpha1.OperationAnnotation, v1alpha1.OperationGracefulRestartBMC)
	})
}

// Interruptible implements [lifecycle.Change]. No Server is handed back while its BMC restarts.
func (j *job) Interruptible() bool {
	return j.settings.Status.AwaitsRestartAfter == "" || j.bmc.Status.State == v1alpha1.BMCStateError || !isRestarting(j.bmc)
}

// Abandon implements [lifecycle.Change]. A BMC's values cannot be taken back, since some cannot be read.
func (j *job) Abandon(context.Context) (left string, err error) {
	if awaited := j.settings.Status.AwaitsRestartAfter; awaited != "" && awaited == lastRestart(j.bmc) {
		return "values were written that come into force at the BMC's next restart", nil
	}
	return "", nil
}
