package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// The rules of a lab that has settled.
const (
	ruleWritesStop      = "writes-stop"
	ruleDeletionsFinish = "deletions-finish"
	ruleSpecReached     = "spec-reached"
	ruleStatusTrue      = "status-true"
	ruleNothingLeft     = "nothing-left"
)

// goals say what is still missing of an object that nothing holds up. Those that others wait for come first.
var goals = []struct {
	kind    string
	missing func(*endState, *version, route) Finding
}{
	{"BMCSecret", nil},
	{"Endpoint", (*endState).missingOfEndpoint},
	{"BMC", (*endState).missingOfBMC},
	{"UnmanagedServer", (*endState).missingOfUnmanaged},
	{"Server", (*endState).missingOfServer},
	{"ServerMaintenance", (*endState).missingOfMaintenance},
	{"ServerClaim", (*endState).missingOfClaim},
	{"ServerBootConfiguration", nil},
	{"BMCVersion", (*endState).missingOfBMCVersion},
	{"BIOSVersion", (*endState).missingOfBIOSVersion},
	{"BIOSSettings", (*endState).missingOfBIOSSettings},
	{"BIOSSettingsSet", (*endState).missingOfSet},
	{"BMCSettings", (*endState).missingOfBMCSettings},
	{"BMCUser", (*endState).missingOfUser},
	{"BMCSettingsSet", (*endState).missingOfSet},
	{"BIOSVersionSet", (*endState).missingOfSet},
	{"BMCVersionSet", (*endState).missingOfSet},
	{"ServerReadinessRule", (*endState).missingOfRule},
}

// Unsettled returns what keeps the lab from being at rest at the end of a history, if nothing may be written for the time quiet.
// Of the objects of one BMC it names only the first, since the others may be waiting for that one.
func (q Question) Unsettled(h *history.History, quiet time.Duration) []Finding {
	if at, what := LastWrite(h); h.Taken.Sub(at) < quiet {
		return []Finding{{Rule: ruleWritesStop, At: at, Message: fmt.Sprintf("there was no %s without a write (the last: %s)", quiet, what)}}
	}
	e := newEndState(newWorld(q.Scenario, h), q.BMCs)
	if call, found := e.lastIdleWrite(); found && h.Taken.Sub(call.When.Until) < quiet {
		return []Finding{{Rule: ruleWritesStop, At: call.When.Until, Message: fmt.Sprintf("there was no %s without a write that changes nothing (the last: %s)", quiet, describeCall(call))}}
	}
	var findings []Finding
	named := map[string]bool{}
	for _, goal := range goals {
		for _, v := range e.remaining(goal.kind) {
			r := e.routeOf(v)
			finding := e.judge(v, r, goal.missing)
			if finding.Rule == "" && e.ownerOf(v) != nil && !v.isDeleting() && !isHeld(v) {
				finding = first(e.oneAtWork(v, r), e.leftOnObject(v))
			}
			if key := cmp.Or(r.bmc, v.String()); finding.Rule != "" && !named[key] {
				named[key], finding.At, finding.Message = true, v.When.Until, fmt.Sprintf("%s %s%s", v, finding.Message, readyOf(v))
				findings = append(findings, finding)
			}
		}
	}
	for _, bmc := range slices.Sorted(maps.Keys(e.lastState)) {
		if finding := e.leftOnBMC(bmc); finding.Rule != "" && !named[bmc] {
			finding.At = h.Taken
			findings = append(findings, finding)
		}
	}
	return findings
}

// lastIdleWrite returns the latest write that the API server took from an instance with the reference behaviour, Leases aside.
// Once nothing changes any more, that is an event, or a write that left its object as it was.
func (e *endState) lastIdleWrite() (last history.Call, found bool) {
	for _, call := range e.Calls {
		if instance := e.scenario.Instance(history.InstanceOf(call.From)); instance != nil && call.IsWrite() && call.Status/100 == 2 &&
			call.Resource.Resource != "leases" && isReference(*instance) && call.When.Until.After(last.When.Until) {
			last, found = call, true
		}
	}
	return last, found
}

func isReference(instance scenario.Instance) bool {
	return profileOf(instance).Offers(operatorprofile.Reference)
}

// LastWrite returns the latest change of an object, or write that a BMC carried out. Leases and Events do not count.
func LastWrite(h *history.History) (at time.Time, what string) {
	for _, change := range h.Changes {
		if kind := change.Object.GetKind(); kind != "Lease" && kind != "Event" && change.When.Until.After(at) {
			at, what = change.When.Until, nameOf(change.Object)+" changed"
		}
	}
	for _, request := range slices.Backward(h.Fleet.Requests) {
		if request.Time.Before(at) {
			break
		}
		if request.Applied && request.Op.Is(journal.Write) {
			return request.Time, describeRequest(request)
		}
	}
	return at, what
}

// settledTimeline has only the present, and is not true before the step has lasted for the quiet time.
func (q Question) settledTimeline(h *history.History) timeline {
	unsettled := q.Unsettled(h, q.Settled)
	return timeline{{holds: len(unsettled) == 0 && h.Taken.Sub(q.Start.Time) >= q.Settled, detail: func() string {
		var parts []string
		for _, finding := range unsettled {
			parts = append(parts, finding.Rule+": "+finding.Message)
		}
		return strings.Join(parts, "; ")
	}}}
}

func unreached(format string, args ...any) Finding {
	return Finding{Rule: ruleSpecReached, Message: fmt.Sprintf(format, args...)}
}

func untrue(format string, args ...any) Finding {
	return Finding{Rule: ruleStatusTrue, Message: fmt.Sprintf(format, args...)}
}

// finalReasons say why a spec will not be reached, in ways that the evidence cannot refute.
var finalReasons = []string{
	v1alpha1.ReasonRefused, v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonUnsupportedOperation, v1alpha1.ReasonUnknownDevice,
	v1alpha1.ReasonBootConfigurationFailed, v1alpha1.ReasonOutOfScope, v1alpha1.ReasonUnreadable,
	v1alpha1.ReasonSettingsValidationFailed, v1alpha1.ReasonSettingsDuplicateKeys, v1alpha1.ReasonSettingsRefused,
	v1alpha1.ReasonPendingSettingsCheck, v1alpha1.ReasonRestartRequired,
}

// blamesTheBMC are the reasons that a BMC which has done all that it was asked refutes.
var blamesTheBMC = []string{
	v1alpha1.ReasonRefused, v1alpha1.ReasonSettingsRefused, v1alpha1.ReasonPendingSettingsCheck, v1alpha1.ReasonSettingsTimedOut,
	v1alpha1.ReasonUnknownPendingSettingState, v1alpha1.ReasonUpgradeTaskFailed,
}

// judge returns what is wrong with one object, or the zero Finding.
func (e *endState) judge(v *version, r route, missing func(*endState, *version, route) Finding) Finding {
	ready := readyCondition(v)
	switch {
	case e.ownerOf(v) == nil:
	case v.isDeleting():
		if !e.mayLinger(v, r) {
			return Finding{Rule: ruleDeletionsFinish, Message: "is still being deleted"}
		}
	case missing == nil || isHeld(v):
	case r.broken != "":
		// News of a break comes through the status of the objects on the way. Past one that is held, it may wait for a resync.
		if ready.Status == "True" && !r.blocked && e.offers(v, operatorprofile.ReadyConditions) {
			return untrue("does not say that %s", r.broken)
		}
	case r.doubtful && !r.blocked && v.Object.GetKind() == "BMC":
		return e.doubtedBMC(v, r)
	case r.doubtful || r.blocked:
	case slices.Contains(blamesTheBMC, ready.Reason) && e.offers(v, operatorprofile.Reference) && e.wasCalm(r.bmc):
		return untrue("has failed, although its BMC did all that it was asked")
	case ready.Reason == v1alpha1.ReasonSettingsRefused && e.offers(v, operatorprofile.Reference) && !e.mayHaveRefused(r.bmc):
		return untrue("says that its BMC refused, although that only failed")
	case ready.Status == "False" && (slices.Contains(finalReasons, ready.Reason) || ready.Reason == v1alpha1.ReasonConflict && e.mayConflict(v)):
	default:
		return missing(e, v, r)
	}
	return Finding{}
}

// mayConflict reports whether an object's rival could be one that its route does not show, such as a namesake of its child.
func (e *endState) mayConflict(v *version) bool {
	if v.Object.GetKind() == "BMCUser" && e.offers(v, operatorprofile.Reference) {
		return e.relabelled || v.text("spec", "userName") == e.bmcs[e.routeOf(v).bmc].Username
	}
	return e.relabelled || !v.isFirmware() &&
		!slices.Contains([]string{"BMC", "Server", "UnmanagedServer", "BIOSSettings", "BMCSettings"}, v.Object.GetKind())
}

// mayLinger reports whether a deletion waits for a user, or for a BMC that cannot be used.
func (e *endState) mayLinger(v *version, r route) bool {
	if r.blocked || isHeld(v) && !e.offers(v, operatorprofile.Reference) {
		return true
	}
	if slices.ContainsFunc(v.Object.GetFinalizers(), func(name string) bool { return !strings.HasPrefix(name, v1alpha1.Group+"/") }) {
		return true
	}
	// A maintenance keeps its Server, and with it whatever is deleted only after that.
	return slices.ContainsFunc(e.remaining("Server"), func(server *version) bool {
		maintenance := e.target(server, "ServerMaintenance", "serverMaintenanceRef")
		waits := server.isDeleting() && server.reference("ServerMaintenance", "serverMaintenanceRef") != "" &&
			(e.relabelled || maintenance != nil && !maintenance.isDeleting())
		return waits && (server == v || r.bmc != "" && e.routeOf(server).bmc == r.bmc)
	})
}

// mustBeReady is the last test of an object that has what its spec asks.
func (e *endState) mustBeReady(v *version) Finding {
	if e.offers(v, operatorprofile.ReadyConditions) && !isReadyNow(v) {
		return untrue("has what its spec asks, but is not Ready for that generation")
	}
	return Finding{}
}

func isReadyNow(v *version) bool {
	generation, _ := conditionFields(v.Object, v1alpha1.ConditionReady)["observedGeneration"].(int64)
	return readyCondition(v).Status == "True" && generation == v.Object.GetGeneration()
}

func readyCondition(v *version) scenario.Condition {
	return *cmp.Or(FindCondition(v.Object, v1alpha1.ConditionReady), &scenario.Condition{})
}

// readyOf is what an object says of itself, to follow a message.
func readyOf(v *version) string {
	if ready := readyCondition(v); ready.Reason != "" {
		return fmt.Sprintf(", with the reason %s (%s)", ready.Reason, cmp.Or(ready.Message, "Ready is "+ready.Status))
	}
	return ""
}
