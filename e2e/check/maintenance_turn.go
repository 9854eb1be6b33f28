package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// maintenanceInTurn finds a Server that is given to the wrong maintenance, or taken from one that still wants it.
func maintenanceInTurn(w *world) (findings []Finding) {
	for _, server := range w.edits("Server") {
		holder, next := maintenanceOf(server.previous), maintenanceOf(server)
		if holder == next {
			continue
		}
		did := fmt.Sprintf("gave %s to %s", server, next)
		if next == "" {
			did = fmt.Sprintf("took %s from %s", server, holder)
		}
		if why := w.whyOutOfTurn(server, holder, next); why != "" {
			findings = append(findings, blame(server, did, why))
		}
	}
	return findings
}

// lastBy returns the last version of an object that may have existed by some time, or nil.
func (w *world) lastBy(name string, t time.Time) *version {
	for _, v := range slices.Backward(w.byName[name]) {
		if !v.When.From.After(t) {
			return v
		}
	}
	return nil
}

func (w *world) whyOutOfTurn(server *version, holder, next string) string {
	before, now := server.previous, server.When.Until
	// The queue was read after each of these changes, so it had whatever is older.
	read := before.When.From
	if holder != "" {
		ending := w.lastBy(holder, now)
		if ending == nil || !ending.isDeleting() {
			return "the maintenance that held it had not been deleted"
		}
		read = later(read, ending.first((*version).isDeleting).When.From)
	}
	if next == "" {
		// One without a finalizer is no heir, since it could vanish with the Server.
		if known, waiting := w.queueOf(server, read); len(known) == waiting && all(known, hasFinalizer) && !isHeld(before) && !before.isParked() {
			return "another was waiting for it"
		}
		return ""
	}
	taker := w.lastBy(next, now)
	switch {
	case taker == nil || taker.text("spec", "serverRef", "name") != server.Object.GetName():
		return "that was for another Server"
	case isHeld(before) || before.isParked():
		return "it was ignored, moving or parked"
	case !hasValidSpec(taker):
		return "the spec of that was not valid"
	case claimOf(before) != "" && !anyBy(w.byName[claimOf(before)], now, func(claim *version) bool { return isPermitted(taker, claim) }):
		return "its claim had not approved that"
	}
	known, _ := w.queueOf(server, later(read, taker.origin().When.From))
	if slices.ContainsFunc(known, func(rival *version) bool {
		return compareTurns(rival, taker) < 0 && compareTurns(rival, taker.origin()) < 0
	}) {
		return "another was first"
	}
	return ""
}

// queueOf returns the maintenances that waited for a Server, unchanged in their place, from some time until a version of it, and
// that needed no approval. It also counts all that may have been waiting.
func (w *world) queueOf(server *version, since time.Time) (eligible []*version, waiting int) {
	counted := map[string]bool{}
	for _, v := range w.byKind["ServerMaintenance"] {
		if v.text("spec", "serverRef", "name") != server.Object.GetName() || v.isDeleting() || v.String() == maintenanceOf(server.previous) {
			continue
		}
		if overlap(v.possible(), spanOf(since, server.When.Until)) {
			counted[v.String()] = true
		}
		stays := func(other *version) bool {
			return !other.isDeleting() && w.owns(server.By, other.scoped()) && hasValidSpec(other) && compareTurns(other, v) == 0
		}
		if v.certain().Contains(since) && stays(v) && (claimOf(server) == "" || isEnforced(v)) &&
			spanOf(since, v.last(stays).certain().Until).Contains(server.When.Until) {
			eligible = append(eligible, v)
		}
	}
	return eligible, len(counted)
}

func hasValidSpec(maintenance *version) bool {
	spec := decode[v1alpha1.ServerMaintenance](maintenance).Spec
	return slices.Contains([]v1alpha1.MaintenancePolicy{"", v1alpha1.MaintenanceEnforced, v1alpha1.MaintenanceOwnerApproval}, spec.Policy) &&
		slices.Contains([]v1alpha1.Power{"", v1alpha1.PowerOn, v1alpha1.PowerOff}, spec.ServerPower)
}

// compareTurns orders maintenances: by higher priority, then Enforced, then age, namespace and name.
func compareTurns(a, b *version) int {
	lenience := func(v *version) int {
		if isEnforced(v) {
			return 0
		}
		return 1
	}
	priority := func(v *version) int32 { return decode[v1alpha1.ServerMaintenance](v).Spec.Priority }
	return cmp.Or(cmp.Compare(priority(b), priority(a)), cmp.Compare(lenience(a), lenience(b)),
		a.Object.GetCreationTimestamp().Compare(b.Object.GetCreationTimestamp().Time),
		strings.Compare(a.Object.GetNamespace(), b.Object.GetNamespace()), strings.Compare(a.Object.GetName(), b.Object.GetName()))
}
