package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// first returns the first of some findings that is one.
func first(findings ...Finding) Finding {
	if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Rule != "" }); i >= 0 {
		return findings[i]
	}
	return Finding{}
}

func (e *endState) missingOfEndpoint(v *version, r route) Finding {
	known := slices.ContainsFunc(e.scenario.Fleet, func(entry scenario.FleetEntry) bool {
		return entry.Enroll == scenario.EnrollEndpoint && slices.Contains(entry.BMCNames(), r.bmc)
	})
	// The password of the MAC database may have been changed on the BMC.
	secret := e.live("BMCSecret/" + v.Object.GetName())
	if known && e.live("BMC/"+v.Object.GetName()) == nil && (secret == nil || !e.login(v, r.bmc, secret).blocked) {
		return unreached("has no BMC")
	}
	return Finding{}
}

func (e *endState) missingOfBMC(v *version, r route) Finding {
	if state := v.state(); state != string(v1alpha1.BMCStateEnabled) {
		for name, account := range e.lastState[r.bmc].Accounts {
			if account.Locked && name == e.bmcs[r.bmc].Username {
				return unreached("has the right password, but its account has been locked")
			}
		}
		return unreached("is %s, although its BMC answers", cmp.Or(state, "without a state"))
	}
	if operation := v.annotation(v1alpha1.OperationAnnotation); operation == v1alpha1.OperationGracefulRestartBMC {
		return unreached("has not carried out its operation (%s)", operation)
	}
	// A capture may have systems that cannot boot, and so get no Server.
	captured := slices.ContainsFunc(e.scenario.Fleet, func(entry scenario.FleetEntry) bool {
		return entry.Mockup != "" && slices.Contains(entry.BMCNames(), r.bmc)
	})
	for i, system := range e.lastState[r.bmc].Systems {
		excused := captured || e.relabelled || isExternal(v) || strings.Contains(v.annotation(v1alpha1.UnmanagedSystemsAnnotation), system.URI)
		if !excused && len(e.hostsFor(r.bmc, i)) == 0 && e.live(fmt.Sprintf("Server/%s-system-%d", v.Object.GetName(), i)) == nil {
			return unreached("has no Server for a system (%s)", system.URI)
		}
	}
	return first(e.detailsOfBMC(v, r), e.mustBeReady(v))
}

func mirrorsPower(host *version, r route) Finding {
	if shown := host.text("status", "powerState"); shown != string(r.system.Power) {
		return untrue("does not show the power of its host (%q, and the host is %s)", shown, r.system.Power)
	}
	return Finding{}
}

func (e *endState) missingOfUnmanaged(v *version, r route) Finding {
	return first(mirrorsPower(v, r), e.mustBeReady(v))
}

// serverOperations are carried out in any state in which a Server is at work.
var serverOperations = []string{
	v1alpha1.OperationGracefulRestartServer, v1alpha1.OperationHardRestartServer, v1alpha1.OperationPowerCycleServer,
	v1alpha1.OperationForceOffServer, v1alpha1.OperationForceOnServer, v1alpha1.OperationUnpark,
}

func (e *endState) missingOfServer(v *version, r route) Finding {
	state := v1alpha1.ServerState(v.state())
	if state == v1alpha1.ServerStateParked {
		return Finding{}
	}
	claim, maintenance := e.target(v, "ServerClaim", "serverClaimRef"), e.target(v, "ServerMaintenance", "serverMaintenanceRef")
	switch operation := v.annotation(v1alpha1.OperationAnnotation); {
	case maintenanceOf(v) != "" && maintenance == nil:
		return e.keptFor(v, "ServerMaintenance", "serverMaintenanceRef")
	case maintenance != nil && isHeld(maintenance) || claim != nil && isHeld(claim):
		return Finding{}
	case maintenance != nil && state == v1alpha1.ServerStateInitial && !e.offers(v, operatorprofile.Reference):
		return Finding{} // the API leaves open what a maintenance makes of a Server that has not been discovered
	case maintenance != nil && hasBootTemplate(maintenance) && readyCondition(maintenance).Reason == v1alpha1.ReasonConflict:
		return Finding{} // a namesake has its boot configuration
	case maintenance != nil:
		return first(inState(v, v1alpha1.ServerStateMaintenance), powered(v, r, maintenance.text("spec", "serverPower")))
	case state == v1alpha1.ServerStateReleased:
		return powered(v, r, string(simulated.Off))
	case claimOf(v) != "" && claim == nil:
		return e.keptFor(v, "ServerClaim", "serverClaimRef")
	case claim != nil && (!e.seesSecretsOf(claim) || readyCondition(claim).Reason == v1alpha1.ReasonConflict):
		return Finding{}
	case claim == nil && (state == v1alpha1.ServerStateInitial || state == v1alpha1.ServerStateDiscovery) && e.runsSomethingElse(v, r):
		return Finding{}
	case slices.Contains(serverOperations, operation):
		return unreached("has not carried out its operation (%s)", operation)
	case operation == v1alpha1.OperationPark && e.offers(v, operatorprofile.Reference):
		return unreached("has not carried out its operation (%s)", operation)
	case claim != nil:
		return first(inState(v, v1alpha1.ServerStateReserved), powered(v, r, claim.text("spec", "power")), e.detailsOfServer(v, r), e.mustBeReady(v))
	}
	return first(inState(v, v1alpha1.ServerStateAvailable), powered(v, r, string(simulated.Off)), e.detailsOfServer(v, r), e.mustBeReady(v))
}

func inState(server *version, want v1alpha1.ServerState) Finding {
	if state := server.state(); state != string(want) {
		return unreached("is %s, and not %s", cmp.Or(state, "without a state"), want)
	}
	return Finding{}
}

// powered takes an empty want for either state.
func powered(server *version, r route, want string) Finding {
	if want != "" && string(r.system.Power) != want {
		return unreached("is %s, but its host is not %s", server.state(), want)
	}
	return mirrorsPower(server, r)
}

// keptFor finds a Server that still names a holder which was deleted. One that may only have been out of sight keeps its Server.
func (e *endState) keptFor(server *version, kind, field string) Finding {
	if name := server.reference(kind, field); !e.relabelled && len(e.byName[name]) > 0 && e.live(name) == nil {
		return unreached("is still kept for a %s that is gone (%s)", kind, name)
	}
	return Finding{}
}

func (e *endState) seesSecretsOf(claim *version) bool {
	return !slices.ContainsFunc(secretsOf(claim), func(name string) bool { return !e.sees(claim, e.live(name)) })
}

// isFor reports whether a request was for one system of a BMC.
func (e *endState) isFor(request journal.Entry, bmc, systemURI string) bool {
	return request.BMC == bmc && e.lastState[bmc].System(request.System).URI == systemURI
}

// runsSomethingElse reports whether a host is on, and was not started for its Server's discovery. No operator need restart it.
func (e *endState) runsSomethingElse(server *version, r route) bool {
	waits := func(v *version) bool { return v.state() == server.state() }
	since := history.Span{From: server.first(waits).When.Until}
	started := slices.ContainsFunc(e.Fleet.Requests, func(request journal.Entry) bool {
		return e.isFor(request, r.bmc, r.system.URI) && since.Contains(request.Time) && request.Applied && switchesOn(request) && e.powerBefore(request) == simulated.Off
	})
	return r.system.Power != simulated.Off && (!started || r.system.Stage != simulated.Network)
}

func (e *endState) missingOfMaintenance(v *version, _ route) Finding {
	server := e.target(v, "Server", "serverRef")
	if server == nil || !hasValidSpec(v) {
		return Finding{}
	}
	claim, state := e.target(server, "ServerClaim", "serverClaimRef"), v.state()
	holds := maintenanceOf(server) == v.String()
	switch {
	case state == string(v1alpha1.MaintenanceInMaintenance) && !holds:
		return untrue("says InMaintenance, but does not hold its Server")
	case state == string(v1alpha1.MaintenanceInMaintenance) || state == string(v1alpha1.MaintenanceFailed):
	case holds && server.isIn(v1alpha1.ServerStateMaintenance):
		return unreached("holds its Server, but is not InMaintenance")
	case maintenanceOf(server) != "" || server.isIn(v1alpha1.ServerStateParked):
	case slices.ContainsFunc(e.naming("ServerMaintenance", "serverRef", server), func(rival *version) bool { return isHeld(rival) && compareTurns(rival, v) < 0 }):
	case claimOf(server) == "" || claim != nil && !isHeld(claim) && !wasGivenUp(server) && isPermitted(v, claim):
		return unreached("has not taken its Server, although nothing keeps it out")
	}
	return Finding{}
}

// wasGivenUp reports whether the claim that a Server names has been deleted. One of that name is then another.
func wasGivenUp(server *version) bool {
	return "ServerClaim/"+server.annotation(v1alpha1.ClaimDeletedAnnotation) == claimOf(server)
}

func isPermitted(maintenance, claim *version) bool {
	_, approved := claim.Object.GetLabels()[v1alpha1.MaintenanceApprovedLabel]
	policy := v1alpha1.MaintenancePolicy(maintenance.text("spec", "policy"))
	return policy == v1alpha1.MaintenanceEnforced || policy == v1alpha1.MaintenanceOwnerApproval && approved
}

func (e *endState) missingOfClaim(v *version, _ route) Finding {
	server := e.target(v, "Server", "serverRef")
	bound := v.text("status", "phase") == string(v1alpha1.PhaseBound)
	switch {
	case !e.seesSecretsOf(v):
	case server != nil && claimOf(server) == v.String() && !wasGivenUp(server) && !bound:
		// A maintenance or a parking may have come before the claim saw its Server Reserved.
		wasBound := v.first(func(earlier *version) bool { return serverOf(earlier) == "" }).previous
		if server.isIn(v1alpha1.ServerStateReserved) || !e.relabelled && wasBound != nil && wasBound.When.From.After(server.origin().When.Until) {
			return unreached("has its Server, but is not Bound")
		}
	case server != nil && claimOf(server) != v.String() && bound:
		return untrue("says Bound, but its Server does not name it")
	case bound:
		return e.detailsOfClaim(v, server)
	case v.text("status", "systemUUID") == "":
		for _, free := range e.remaining("Server") {
			if e.isFreeFor(v, free) {
				return unreached("is not Bound, although a Server is free (%s)", free)
			}
		}
	}
	return Finding{}
}

func (e *endState) isFreeFor(claim, server *version) bool {
	return whyNotFree(server) == "" && whyNotFor(claim, server) == "" && len(e.naming("ServerMaintenance", "serverRef", server)) == 0 &&
		e.sees(claim, server) && e.routeOf(server).isClear()
}

// selectorOf reads a label selector from the spec. One that is not valid selects nothing.
func selectorOf(v *version, field string, ifAbsent labels.Selector) labels.Selector {
	written, present := v.field("spec", field).(map[string]any)
	if !present {
		return ifAbsent
	}
	var typed metav1.LabelSelector
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(written, &typed) // the schema has been checked
	selector, err := metav1.LabelSelectorAsSelector(&typed)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
