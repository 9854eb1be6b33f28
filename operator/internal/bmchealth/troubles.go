package bmchealth

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
)

// failureReasons are the reasons of Ready that a failed request gives. A request for an optional part, or one that
// succeeds in another form, never shows in Ready.
var failureReasons = []string{
	v1alpha1.ReasonConnectionFailed, v1alpha1.ReasonAuthenticationFailed,
	v1alpha1.ReasonInternalServerError, v1alpha1.ReasonUnknownError,
}

// Troubles gathers what objects say of their BMCs. The keys name the object that holds a BMC's address, as KIND/NAME,
// so a BMC with several hosts counts once. A BMC can be in both maps.
type Troubles struct {
	Failing, Slow map[string]metav1.Condition
}

// NewTroubles returns an empty collection.
func NewTroubles() Troubles {
	return Troubles{Failing: map[string]metav1.Condition{}, Slow: map[string]metav1.Condition{}}
}

// Add takes a BMC, a Server or an UnmanagedServer, and passes over any other kind. It also passes over an object that
// is ignored or moving, whose status stands still. Of several failures for one BMC, the first is kept.
func (t Troubles) Add(object runtime.Object) {
	var holder string
	var conditions []metav1.Condition
	var suspension error
	switch o := object.(type) {
	case *v1alpha1.BMC:
		holder, conditions, suspension = "BMC/"+o.Name, o.Status.Conditions, access.Suspension(o)
	case *v1alpha1.Server:
		holder = holderOf("Server/"+o.Name, o.Spec.BMCRef)
		conditions, suspension = o.Status.Conditions, access.Suspension(o)
	case *v1alpha1.UnmanagedServer:
		holder = holderOf("UnmanagedServer/"+o.Name, o.Spec.BMCRef)
		conditions, suspension = o.Status.Conditions, access.Suspension(o)
	}
	if suspension != nil {
		return
	}
	ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady)
	if _, known := t.Failing[holder]; !known && ready != nil && slices.Contains(failureReasons, ready.Reason) {
		t.Failing[holder] = *ready
	}
	if slow := Slowness(conditions); slow != nil {
		t.Slow[holder] = *slow
	}
}

func holderOf(host string, bmcRef *v1alpha1.Reference) string {
	if bmcRef != nil {
		return "BMC/" + bmcRef.Name
	}
	return host
}
