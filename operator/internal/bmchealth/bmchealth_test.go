package bmchealth

import (
	"maps"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// seconds is a connection whose latest answers took so long.
type seconds []float64

func (s seconds) Latencies() (latencies []time.Duration) {
	for _, took := range s {
		latencies = append(latencies, time.Duration(took*float64(time.Second)))
	}
	return latencies
}

func slowSince(message string) []metav1.Condition {
	return []metav1.Condition{{
		Type: v1alpha1.ConditionResponsive, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonSlow, Message: message,
	}}
}

func TestSlownessHasHysteresis(t *testing.T) {
	for name, c := range map[string]struct {
		answers seconds
		// becomes is part of the message of a BMC that was not slow, and stays whether one that was slow still is.
		becomes string
		stays   bool
	}{
		"after a restart":          {answers: nil, stays: true},
		"too few to tell":          {answers: seconds{0, 0, 0, 0, 0}, stays: true},
		"prompt":                   {answers: seconds{0, 1, 1.9, 0, 1, 0}},
		"one request is held":      {answers: seconds{0, 0, 25, 0, 0, 0}, stays: true},
		"two are":                  {answers: seconds{0, 0, 25, 25, 0, 0}, stays: true},
		"between the limits":       {answers: seconds{2.5, 2.9, 2, 2.5, 2.9, 2}, stays: true},
		"slow from the first":      {answers: seconds{8.1, 7.9, 8.2}, becomes: "about 8s", stays: true},
		"slow for every other one": {answers: seconds{0, 3, 0, 29, 0, 4}, becomes: "about 4s", stays: true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var fresh []metav1.Condition
			NoteLatency(&fresh, c.answers, clock.RealClock{})
			if c.becomes == "" {
				g.Expect(fresh).To(BeEmpty())
			} else {
				g.Expect(Slowness(fresh)).To(HaveField("Message", ContainSubstring(c.becomes)))
			}

			slow := slowSince("as it was")
			NoteLatency(&slow, c.answers, clock.RealClock{})
			if c.stays {
				g.Expect(slow).To(Equal(slowSince("as it was")))
			} else {
				g.Expect(slow).To(BeEmpty())
			}
		})
	}
}

func TestAHostThatTakesABMCObjectLosesItsCondition(t *testing.T) {
	conditions := slowSince("")
	NoteHostLatency(&conditions, nil, seconds{8, 8, 8}, clock.RealClock{})
	NewWithT(t).Expect(conditions).To(BeEmpty())
}

func TestTroublesAreFiledUnderWhatHoldsTheAddress(t *testing.T) {
	notReady := func(reason string) []metav1.Condition {
		return []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason}}
	}
	bmc := func(name, operation string, conditions []metav1.Condition) runtime.Object {
		return &v1alpha1.BMC{
			ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{v1alpha1.OperationAnnotation: operation}},
			Status:     v1alpha1.BMCStatus{Conditions: conditions},
		}
	}
	server := func(name string, ref *v1alpha1.Reference, conditions []metav1.Condition) runtime.Object {
		return &v1alpha1.Server{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       v1alpha1.ServerSpec{BMCRef: ref}, Status: v1alpha1.ServerStatus{Conditions: conditions},
		}
	}
	troubles := NewTroubles()
	for _, object := range []runtime.Object{
		bmc("locked", "", notReady(v1alpha1.ReasonAuthenticationFailed)),
		server("locked-0", &v1alpha1.Reference{Name: "locked"}, notReady(v1alpha1.ReasonConnectionFailed)),
		server("half-0", &v1alpha1.Reference{Name: "half"}, notReady(v1alpha1.ReasonInternalServerError)),
		server("inline", nil, notReady(v1alpha1.ReasonUnknownError)),
		bmc("no-secret", "", notReady(v1alpha1.ReasonNotFound)),
		bmc("in-repair", v1alpha1.OperationIgnore, notReady(v1alpha1.ReasonConnectionFailed)),
		server("no-light", nil, []metav1.Condition{{
			Type: v1alpha1.ConditionIndicatorLEDSet, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonConnectionFailed,
		}}),
		&v1alpha1.UnmanagedServer{
			ObjectMeta: metav1.ObjectMeta{Name: "legacy"}, Status: v1alpha1.UnmanagedServerStatus{Conditions: slowSince("")},
		},
		&v1alpha1.BMCSecret{},
	} {
		troubles.Add(object)
	}
	g := NewWithT(t)
	g.Expect(slices.Collect(maps.Keys(troubles.Failing))).To(ConsistOf("BMC/locked", "BMC/half", "Server/inline"))
	g.Expect(troubles.Failing["BMC/locked"].Reason).To(Equal(v1alpha1.ReasonAuthenticationFailed))
	g.Expect(slices.Collect(maps.Keys(troubles.Slow))).To(ConsistOf("UnmanagedServer/legacy"))
}
