package loop

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// announce records an event when the reason of Ready changes. Routine waits and a prepared boot get none, since each event is a write.
func (l *Loop[T, P]) announce(object P, before *metav1.Condition, outcome Outcome) {
	if before != nil && before.Reason == outcome.Reason {
		return
	}
	if l.Pace.Quiet && outcome.Routine {
		return
	}
	severity := corev1.EventTypeNormal
	switch outcome.Reason {
	case v1alpha1.ReasonPrepared:
		return
	case v1alpha1.ReasonRolloutPaused:
	case v1alpha1.ReasonWaitingForGate, v1alpha1.ReasonWaitingForApproval, v1alpha1.ReasonRebootRequired, v1alpha1.ReasonRestartRequired,
		v1alpha1.ReasonReleased, v1alpha1.ReasonParked, v1alpha1.ReasonQueued, v1alpha1.ReasonRebooting:
	default:
		if strings.HasPrefix(outcome.Reason, "WaitingFor") {
			return
		}
		if !outcome.IsReady() {
			severity = corev1.EventTypeWarning
		}
	}
	l.record(object, severity, outcome)
}

// warnOfLeftovers records what a deletion could not clean up, if there is anything.
func (l *Loop[T, P]) warnOfLeftovers(object P, outcome Outcome) {
	if outcome.Reason == v1alpha1.ReasonLeftBehind {
		l.record(object, corev1.EventTypeWarning, outcome)
	}
}

func (l *Loop[T, P]) record(object P, severity string, outcome Outcome) {
	// A note may have 1,024 bytes, and a character has up to four.
	l.events.Eventf(object, nil, severity, outcome.Reason, "Reconcile", "%.256s", outcome.Message)
}
