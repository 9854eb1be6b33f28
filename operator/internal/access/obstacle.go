package access

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Obstacle is something in the objects that keeps the operator from a host until someone changes it.
type Obstacle struct {
	Reason, Message string
	// cause is the reason of the BMC that is waited for, if there is one.
	cause string
}

func (o *Obstacle) Error() string { return o.Message }

func obstaclef(reason, format string, args ...any) error {
	return &Obstacle{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// IsGone reports whether an error means that the objects no longer lead to their hardware.
// A deletion gives up on that, but waits for a BMC that merely fails.
func IsGone(err error) bool {
	lasting := []string{v1alpha1.ReasonNotFound, v1alpha1.ReasonConflict, v1alpha1.ReasonUnknownSystem}
	obstacle, ok := errors.AsType[*Obstacle](err)
	return apierrors.IsNotFound(err) || ok && slices.Contains(lasting, cmp.Or(obstacle.cause, obstacle.Reason))
}

// readyOf returns an empty condition if there is none.
func readyOf(conditions []metav1.Condition) *metav1.Condition {
	return cmp.Or(meta.FindStatusCondition(conditions, v1alpha1.ConditionReady), &metav1.Condition{})
}
