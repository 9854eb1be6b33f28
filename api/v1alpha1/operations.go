package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Values of [OperationAnnotation]. All but those that ignore are removed when they are done.
const (
	// OperationIgnore stops the operator working on an object, except to finish its deletion.
	OperationIgnore = "ignore"

	// OperationIgnorePropagated is what a set's children get from OperationIgnoreChild.
	OperationIgnorePropagated   = "ignore-propagated"
	OperationIgnoreChild        = "ignore-child"
	OperationIgnoreChildAndSelf = "ignore-child-and-self"

	// OperationRetry returns Failed settings to Pending.
	OperationRetry = "retry"
	// OperationRetryPropagated is what a set's children get from OperationRetryChild.
	OperationRetryPropagated   = "retry-propagated"
	OperationRetryChild        = "retry-child"
	OperationRetryChildAndSelf = "retry-child-and-self"

	// OperationAllowInProgressUpdate and OperationAllowInProgressDelete lift admission guards, and stay.
	OperationAllowInProgressUpdate = "allow-in-progress-update"
	OperationAllowInProgressDelete = "allow-in-progress-delete"

	// OperationAcceptReplacement makes a BMC and its hosts, or one host, stand for the machine that answers now.
	OperationAcceptReplacement = "accept-replacement"

	OperationPark                  = "park"
	OperationUnpark                = "unpark"
	OperationGracefulRestartServer = "graceful-restart-server"
	OperationHardRestartServer     = "hard-restart-server"
	OperationPowerCycleServer      = "power-cycle-server"
	OperationForceOffServer        = "force-off-server"
	OperationForceOnServer         = "force-on-server"
	OperationRotateCredentials     = "rotate-credentials"
	OperationGracefulRestartBMC    = "graceful-restart-bmc"
	OperationForceSSHResetBMC      = "force-ssh-reset-bmc"
)

// olderOperations maps the spellings of earlier releases of the API to today's.
var olderOperations = map[string]string{
	"ignore-reconciliation":                  OperationIgnore,
	"ignore-reconciliation-propagated":       OperationIgnorePropagated,
	"ignore-child-reconciliation":            OperationIgnoreChild,
	"ignore-child-and-self-reconciliation":   OperationIgnoreChildAndSelf,
	"retry-failed-state-resource":            OperationRetry,
	"retry-failed-state-resource-propagated": OperationRetryPropagated,
	"retry-child-reconciliation":             OperationRetryChild,
	"retry-child-and-self-reconciliation":    OperationRetryChildAndSelf,
}

// OperationOf returns the value of an object's [OperationAnnotation], in today's spelling.
func OperationOf(object metav1.Object) string {
	operation := object.GetAnnotations()[OperationAnnotation]
	return cmp.Or(olderOperations[operation], operation)
}

// IsMoving reports whether an object has the [MovingAnnotation], or is drained.
func IsMoving(object metav1.Object) bool {
	return object.GetAnnotations()[MovingAnnotation] != "" || IsDrained(object)
}
