package lab

import (
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// forgetful is a [Fleet] that can drop old evidence.
type forgetful interface{ Forget(before time.Time) }

// Forget drops the evidence from before a moment, as [history.Recorder.Forget] does.
// It is for a lab that takes no more steps, since a step counts from a place in the history.
func (l *Lab) Forget(before time.Time) {
	l.recorder.Forget(before)
	l.proxy.Forget(before)
	if fleet, ok := l.site.Fleet().(forgetful); ok {
		fleet.Forget(before)
	}
	l.faults = slices.DeleteFunc(l.faults, func(f history.Fault) bool { return !f.When.Until.IsZero() && f.When.Until.Before(before) })
}
