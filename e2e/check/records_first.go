package check

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// recordsFirst finds a step that comes before the record from which it could be finished, or undone, after a crash.
func recordsFirst(w *world) []Finding {
	findings := w.judgeWrites(w.whyUnrecorded)
	for _, kind := range []string{"Server", "BMC"} {
		for _, v := range w.edits(kind) {
			for _, holder := range holdersOf(v) {
				if !slices.Contains(holdersOf(v.previous), holder) && !anyBy(w.byName[holder], v.When.Until, hasFinalizer) {
					findings = append(findings, blame(v, fmt.Sprintf("gave %s to %s", v, holder), "that had no finalizer"))
				}
			}
		}
	}
	for _, host := range w.edits("UnmanagedServer") {
		// Once a user has closed the gate, the name of its opening is only a leftover.
		opening := host.previous.annotation(v1alpha1.GateOpeningAnnotation)
		if opening != "" && isOpen(host.previous) && host.annotation(v1alpha1.GateOpeningAnnotation) == "" && w.isUnspent(opening, host) {
			findings = append(findings, blame(host, "closed the gate of "+host.String(), "the settings did not say yet what had happened"))
		}
	}
	return findings
}

func hasFinalizer(v *version) bool { return len(v.Object.GetFinalizers()) > 0 }

// holdersOf returns the names of the claim, the maintenance and the settings that a Server or a BMC is given to.
func holdersOf(v *version) []string {
	holders, lock := []string{claimOf(v), maintenanceOf(v)}, locks[v.Object.GetKind()]
	if name := v.text("spec", lock.field, "name"); name != "" {
		holders = append(holders, lock.kind+"/"+name)
	}
	return slices.DeleteFunc(holders, func(name string) bool { return name == "" })
}

// isUnspent reports whether the object that took an opening was there when its gate was closed, and had not recorded it.
func (w *world) isUnspent(opening string, closed *version) bool {
	takers := slices.Concat(w.byKind["BIOSSettings"], w.byKind["BIOSVersion"], w.byKind["BMCVersion"])
	own := slices.DeleteFunc(takers, func(v *version) bool { return !strings.HasPrefix(opening, string(v.Object.GetUID())+"/") })
	return slices.ContainsFunc(own, func(v *version) bool { return v.certain().Contains(closed.When.Until) && w.owns(closed.By, v.scoped()) }) &&
		!anyBy(own, closed.When.Until, func(v *version) bool {
			spent, _ := v.field("status", "spentOpenings").([]any)
			return v.text("status", "spentOpening") == opening || slices.Contains(spent, any(opening))
		})
}

var restartTypes = []string{"GracefulRestart", "ForceRestart", "PowerCycle", "FullPowerCycle"}

func (w *world) whyUnrecorded(index int, request journal.Entry) string {
	had := func(kind string, test func(*version) bool) bool { return anyBy(w.byKind[kind], request.Time, test) }
	reset := commandOf(request).ResetType
	switch {
	case request.Op == journal.Update:
		return w.whyUpdateUnrecorded(index, request)
	case w.isRecordedByFirmware(request):
	case request.Op == journal.ResetManager && !w.hasFlag(request.Sender, "bmc-failure-reset-delay"):
		return w.whyNotSpent("BMC", v1alpha1.ConditionReset, index)
	case request.Op == journal.Power && slices.Contains(restartTypes, reset):
		return w.whyNotSpent("Server", v1alpha1.ConditionOperationDone, index)
	case reset == "On" || reset == "GracefulShutdown":
		other := map[string]v1alpha1.Power{"On": v1alpha1.PowerOff, "GracefulShutdown": v1alpha1.PowerOn}[reset]
		if all(w.seenHosts("Server", index), func(v *version) bool {
			return v.text("spec", "power") == string(other) && !w.wasAsked(request.Time, v1alpha1.OperationForceOnServer, v)
		}) {
			return "its Server was aiming for the other power"
		}
	case request.Op == journal.Subscribe && request.Method == http.MethodPost && len(w.byKind["BMCSettings"]) == 0 && !had("BMC", hasFinalizer):
		return "its BMC object had no finalizer"
	case request.Op == journal.WriteAccount && len(w.byKind["BMCSettings"]) == 0 && !had("BMCUser", func(v *version) bool {
		return hasFinalizer(v) && v.text("spec", "bmcSecretRef", "name") != "" || v.isDeleting()
	}):
		return "no BMCUser had a finalizer and named its password"
	case request.Op == journal.WriteBIOS:
		return w.whyNotStaged(index, request.Time)
	}
	return ""
}

func (w *world) whyNotStaged(index int, t time.Time) string {
	managed, unmanaged := w.seenHosts("Server", index), w.seenHosts("UnmanagedServer", index)
	if len(managed) > 0 && len(unmanaged) == 0 && !anyBy(w.byKind["BIOSSettings"], t, func(v *version) bool { return v.field("status", "staged") != nil }) {
		return "no settings had recorded what they stage"
	}
	if len(managed) == 0 && all(unmanaged, func(v *version) bool { return v.annotation(v1alpha1.GateOpeningAnnotation) == "" }) {
		return "the opening of the gate had not been taken"
	}
	return ""
}

// whyNotSpent wants, for each restart so far, an operation that has been removed while a condition said that its outcome was unknown.
func (w *world) whyNotSpent(kind, condition string, index int) string {
	restart, unspent := w.Fleet.Requests[index], 0
	for _, request := range w.Fleet.Requests[:index+1] {
		isRestart := request.Op == journal.ResetManager || slices.Contains(restartTypes, commandOf(request).ResetType)
		if request.Op == restart.Op && request.Sender != "" && isRestart && request.Status != http.StatusUnauthorized &&
			!w.isRecordedByFirmware(request) {
			unspent++
		}
	}
	for _, v := range w.edits(kind) {
		if recorded := FindCondition(v.Object, condition); v.previous.operation() != "" && v.operation() == "" && !v.When.From.After(restart.Time) &&
			recorded != nil && recorded.Reason == v1alpha1.ReasonOutcomeUnknown {
			unspent--
		}
	}
	if unspent > 0 {
		return "its operation had not been recorded and removed, so a crash would repeat it"
	}
	return ""
}
