package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Values of [OperationAnnotation]. Those that ignore or allow something stay; the others are removed when they are done.
const (
	// OperationIgnore stops all work on an object of any kind, except its deletion. The annotation stays.
	OperationIgnore = "ignore"
	// OperationIgnoreChild makes a set give its children `ignore-propagated`. The annotation stays.
	OperationIgnoreChild = "ignore-child"
	// OperationIgnoreChildAndSelf is like `ignore-child`, and the set changes nothing else.
	OperationIgnoreChildAndSelf = "ignore-child-and-self"
	// OperationIgnorePropagated is what a set gives its children for `ignore-child`. It acts like `ignore`.
	OperationIgnorePropagated = "ignore-propagated"

	// OperationRetry starts another attempt of a BIOSVersion, a BMCVersion, BMCSettings, or the BIOSSettings of a
	// Server.
	OperationRetry = "retry"
	// OperationRetryChild makes a set give its Failed children `retry-propagated`, as fast as its rollout allows.
	OperationRetryChild = "retry-child"
	// OperationRetryChildAndSelf is the same as `retry-child`.
	OperationRetryChildAndSelf = "retry-child-and-self"
	// OperationRetryPropagated is what a set gives its children for `retry-child`. It acts like `retry`.
	OperationRetryPropagated = "retry-propagated"

	// OperationAllowInProgressUpdate lifts the admission policy against editing settings or firmware in progress. The
	// annotation stays.
	OperationAllowInProgressUpdate = "allow-in-progress-update"
	// OperationAllowInProgressDelete lifts the admission policies against deleting or editing an object with work in
	// progress. The annotation stays.
	OperationAllowInProgressDelete = "allow-in-progress-delete"

	// OperationAcceptReplacement makes a BMC and its hosts, or one host, stand for the machine that answers now.
	OperationAcceptReplacement = "accept-replacement"

	// OperationPark switches off and parks a Server that is in Discovery, Available or Reserved.
	OperationPark = "park"
	// OperationUnpark ends the parking of a Server.
	OperationUnpark = "unpark"
	// OperationGracefulRestartServer sends a Server's host the reset type GracefulRestart, at most once.
	OperationGracefulRestartServer = "graceful-restart-server"
	// OperationHardRestartServer sends a Server's host the reset type ForceRestart, at most once.
	OperationHardRestartServer = "hard-restart-server"
	// OperationPowerCycleServer sends a Server's host the reset type PowerCycle, at most once.
	OperationPowerCycleServer = "power-cycle-server"
	// OperationForceOffServer sends a Server's host the reset type ForceOff, at most once.
	OperationForceOffServer = "force-off-server"
	// OperationForceOnServer sends a Server's host the reset type ForceOn, at most once.
	OperationForceOnServer = "force-on-server"

	// OperationRotateCredentials replaces the password of a BMCUser.
	OperationRotateCredentials = "rotate-credentials"
	// OperationGracefulRestartBMC restarts a BMC, at most once. It uses Redfish, or SSH if Redfish answers 5xx.
	OperationGracefulRestartBMC = "graceful-restart-bmc"
	// OperationForceSSHResetBMC restarts a BMC over SSH, at most once.
	OperationForceSSHResetBMC = "force-ssh-reset-bmc"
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
