// Package bmchealth decides when a BMC counts as slow or failing, for the controllers, the metrics and the plugin.
package bmchealth

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

// A BMC becomes slow once half of a window of answers took slowAnswer or more, and stops being so once a whole window
// took less than promptAnswer. In between the condition stays as it is, so that neither one late answer, nor a BMC
// near the limit, nor a restart of the operator changes it.
const (
	slowAnswer   = 3 * time.Second
	promptAnswer = 2 * time.Second
	slowAnswers  = bmc.LatencyWindow / 2
)

// Timed is a view of a connection that knows how long the BMC's latest answers took.
type Timed interface{ Latencies() []time.Duration }

// NoteLatency sets or removes the condition Responsive. A condition that is there keeps its message:
// a figure that followed the measurements would cost a status write at each resync.
func NoteLatency(conditions *[]metav1.Condition, connection Timed, now clock.PassiveClock) {
	latencies := connection.Latencies()
	slow := slices.DeleteFunc(slices.Clone(latencies), func(took time.Duration) bool { return took < slowAnswer })
	switch {
	case len(latencies) == bmc.LatencyWindow && slices.Max(latencies) < promptAnswer:
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionResponsive)
	case len(slow) >= slowAnswers && Slowness(*conditions) == nil:
		slices.Sort(slow)
		typical := slow[len(slow)/2].Round(time.Second)
		meta.SetStatusCondition(conditions, metav1.Condition{
			Type: v1alpha1.ConditionResponsive, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonSlow,
			Message:            fmt.Sprintf("the BMC took about %s a request when it became slow", typical),
			LastTransitionTime: metav1.NewTime(now.Now()),
		})
	}
}

// NoteHostLatency is [NoteLatency] for a host. One with no inline access has no such condition: its BMC object has.
func NoteHostLatency(conditions *[]metav1.Condition, inline *v1alpha1.BMCAccess, connection Timed, now clock.PassiveClock) {
	if inline == nil {
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionResponsive)
		return
	}
	NoteLatency(conditions, connection, now)
}

// Slowness returns the condition which says that an object's BMC is slow, or nil.
func Slowness(conditions []metav1.Condition) *metav1.Condition {
	if !meta.IsStatusConditionFalse(conditions, v1alpha1.ConditionResponsive) {
		return nil
	}
	return meta.FindStatusCondition(conditions, v1alpha1.ConditionResponsive)
}
