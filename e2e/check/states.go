package check

import (
	"fmt"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// statesInOrder finds a Server, a claim or a maintenance that is given a state before that is true.
func statesInOrder(w *world) (findings []Finding) {
	add := func(v *version, did, why string) {
		if why != "" {
			findings = append(findings, blame(v, fmt.Sprintf(did, v), why))
		}
	}
	for _, server := range w.edits("Server") {
		before := server.previous
		if server.state() != before.state() {
			add(server, "made %s "+server.state(), w.whyNotEntered(server))
		}
		if ready := readyCondition(server); ready.Status == "True" && ready.Reason != readyCondition(before).Reason {
			add(server, "made %s Ready", whyNotReadyYet(server))
		}
		if claimOf(before) != "" && claimOf(server) == "" {
			add(server, "took %s from its claim", w.whyNotReleased(server))
		}
		if server.isParked() && !before.isParked() {
			add(server, "parked %s", whyNotParked(before))
		}
	}
	for _, claim := range w.edits("ServerClaim") {
		if serverOf(claim) != "" && serverOf(claim.previous) == "" && !w.hadServer(claim, claimOf, v1alpha1.ServerStateReserved) {
			add(claim, "made %s Bound", "its Server had not been Reserved for it")
		}
	}
	for _, maintenance := range w.edits("ServerMaintenance") {
		begins := maintenance.state() == string(v1alpha1.MaintenanceInMaintenance) && maintenance.previous.state() != maintenance.state()
		if begins && !w.hadServer(maintenance, maintenanceOf, v1alpha1.ServerStateMaintenance) {
			add(maintenance, "made %s InMaintenance", "its Server had not been in Maintenance for it")
		}
	}
	return findings
}

// hadServer reports whether the Server of a claim or a maintenance had been in a state while it named that holder.
func (w *world) hadServer(holder *version, holderOf func(*version) string, state v1alpha1.ServerState) bool {
	return anyBy(w.byName["Server/"+holder.text("spec", "serverRef", "name")], holder.When.Until, func(server *version) bool {
		return holderOf(server) == holder.String() && server.isIn(state)
	})
}

func showsOff(server *version) bool {
	return server.text("status", "powerState") == string(v1alpha1.PowerStateOff)
}

// whyNotEntered says why a Server may not have the state that it has just been given, or nothing.
func (w *world) whyNotEntered(server *version) string {
	before := server.previous
	m, known := w.machineOf(server)
	untouched := known && !w.wasHandled(m.bmc)
	handedBack := before.isIn(v1alpha1.ServerStateReserved) && server.isIn(v1alpha1.ServerStateAvailable, v1alpha1.ServerStateReleased) ||
		before.isIn(v1alpha1.ServerStateMaintenance) && server.isIn(v1alpha1.ServerStateInitial) || untouched && server.isIn(v1alpha1.ServerStateParked)
	switch {
	case before.isIn(v1alpha1.ServerStateMaintenance) && maintenanceOf(server) != "":
		return "a maintenance held it"
	case handedBack && !showsOff(server):
		return "its host was not off"
	case !server.isIn(v1alpha1.ServerStateAvailable):
	case before.isIn(v1alpha1.ServerStateMaintenance), before.isIn("", v1alpha1.ServerStateInitial) && !wasEverClaimed(server):
		return "it had not been discovered"
	case before.isIn(v1alpha1.ServerStateDiscovery) && untouched && !w.hadBootedForDiscovery(m, server):
		return "its host had not booted from the network for this discovery"
	}
	return ""
}

func wasEverClaimed(server *version) bool {
	return server != nil && (claimOf(server) != "" || wasEverClaimed(server.previous))
}

// hadBootedForDiscovery gives a sender that was held up the benefit of the doubt: an old report may have been waiting for it.
func (w *world) hadBootedForDiscovery(m machine, discovered *version) bool {
	began := discovered.previous.first(func(v *version) bool { return v.isIn("", v1alpha1.ServerStateInitial, v1alpha1.ServerStateDiscovery) })
	span := history.Span{From: began.When.From, Until: discovered.When.Until}
	booted := func(state history.BMCState) bool { return state.System(m.system).Stage == simulated.Network }
	return booted(w.stateAt(m.bmc, span.From)) || w.wasHindered(discovered.By, span) || slices.ContainsFunc(w.Fleet.States, func(state history.BMCState) bool {
		return state.BMC == m.bmc && span.Contains(state.Time) && booted(state)
	})
}

// whyNotReadyYet leaves a Server with a light out: the host is read again once that is set, and may have changed by then.
func whyNotReadyYet(server *version) string {
	reason := readyCondition(server).Reason
	follows := reason == v1alpha1.ReasonAvailable || reason == v1alpha1.ReasonReserved
	if follows && server.text("spec", "indicatorLED") == "" && server.text("status", "powerState") != server.text("spec", "power") {
		return "its host did not have the power that it was to have"
	}
	return ""
}

func (w *world) whyNotReleased(server *version) string {
	before := server.previous
	binding := before.first(func(v *version) bool { return claimOf(v) == claimOf(before) })
	switch {
	case before.text("spec", "reclaimPolicy") == string(v1alpha1.ReclaimRetain):
		return "it was to be retained"
	case !anyBy(w.byName[claimOf(before)], server.When.Until, func(claim *version) bool {
		return claim.isDeleting() && overlap(claim.possible(), history.Span{From: binding.When.From})
	}):
		return "that had not been deleted"
	}
	return ""
}

func whyNotParked(server *version) string {
	if maintenanceOf(server) != "" || claimOf(server) == "" &&
		!server.isIn(v1alpha1.ServerStateDiscovery, v1alpha1.ServerStateAvailable, v1alpha1.ServerStateReserved, v1alpha1.ServerStateParked) {
		return "it was not in Discovery, Available or Reserved"
	}
	return ""
}
