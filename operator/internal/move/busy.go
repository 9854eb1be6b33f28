package move

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// whyBusy says why an object can move only once it is drained, or nothing.
func whyBusy(object *objectgraph.Object) string {
	busyStates := []string{"Reserved", "Discovery", "Maintenance", "InMaintenance", "InProgress"}
	switch state := object.Text("status", "state"); {
	case object.GetDeletionTimestamp() != nil:
		return "it is being deleted"
	case slices.Contains(busyStates, state):
		return "its state is " + state
	case object.Text("status", "flash", "phase") != "" && object.Text("status", "flash", "failure") == "":
		return "it has sent an image"
	case object.GetAnnotations()[v1alpha1.FlashingAnnotation] != "":
		return "firmware is being installed"
	case object.Text("status", "phase") == string(v1alpha1.PhaseBound):
		return "it is Bound"
	case object.Text("spec", "serverClaimRef", "name") != "":
		return "it is claimed"
	case object.ID.Kind == "Server" && object.Text("spec", "serverMaintenanceRef", "name") != "":
		return "a maintenance has taken it"
	case object.GetAnnotations()[v1alpha1.MaintenanceReadyAnnotation] == "true":
		return "its gate is open"
	}
	return ""
}

// whyNotYet names work on an object that only its present owner can finish, or nothing.
func whyNotYet(object *objectgraph.Object) string {
	var typed struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed) // the API server has checked them
	conditions, state := typed.Status.Conditions, object.Text("status", "state")

	// Only the instance that asked for a restart can tell a BMC that is back from one that has not gone down yet.
	if object.ID.Kind == "BMC" && state != string(v1alpha1.BMCStateError) && meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionReset) {
		return "it is restarting"
	}
	// A host that was running already has not booted for its discovery, and will find the next owner's registry.
	poweredOn := meta.FindStatusCondition(conditions, v1alpha1.ConditionPoweringOn)
	if state == string(v1alpha1.ServerStateDiscovery) && poweredOn != nil && slices.ContainsFunc(object.Out, func(link objectgraph.Link) bool {
		return link.Field == "spec.bootConfigurationRef" && !link.To.GetCreationTimestamp().After(poweredOn.LastTransitionTime.Time)
	}) {
		return "it has booted for its discovery, and reports to its present owner"
	}
	return ""
}
