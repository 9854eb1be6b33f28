package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
)

// claimOf returns the name of the claim that a version of a Server names, or nothing.
func claimOf(server *version) string {
	return server.reference("ServerClaim", "serverClaimRef")
}

// serverOf returns the name of the Server that a version of a claim is bound to, or nothing.
func serverOf(claim *version) string {
	if claim == nil || claim.Deleted || claim.Object.GetDeletionTimestamp() != nil || claim.text("status", "phase") != string(v1alpha1.PhaseBound) {
		return ""
	}
	return "Server/" + claim.text("spec", "serverRef", "name")
}

// singleBinding finds a Server with two claims, a claim with two Servers, and a binding across scopes.
// Versions of one kind are in their true order, so each half looks at one kind.
func singleBinding(w *world) []Finding {
	return append(checkServersOfClaims(w), checkClaimsOfServers(w)...)
}

func checkServersOfClaims(w *world) []Finding {
	var findings []Finding
	bindings := map[string][]*version{} // by claim: the versions that bound the Servers which still name it
	for _, server := range w.versions {
		before, claim := claimOf(server.previous), claimOf(server)
		if before == claim {
			continue
		}
		bindings[before] = slices.DeleteFunc(bindings[before], func(v *version) bool { return v.Object.GetUID() == server.Object.GetUID() })
		if claim == "" {
			continue
		}
		if server.By != "" {
			findings = append(findings, w.judgeBinding(server, before, bindings[claim])...)
		}
		bindings[claim] = append(bindings[claim], server)
	}
	return findings
}

func (w *world) judgeBinding(server *version, before string, others []*version) []Finding {
	claim := claimOf(server)
	bound := fmt.Sprintf("%s bound %s to %s at %s", describeSender(server.By), server, claim, server.When.From.Local().Format(clock))
	var findings []Finding
	if before != "" && w.stayedLive(before, server.When.From, server.When.Until) {
		findings = append(findings, foundAt(server.When.Until, "%s, while %s held it", bound, before))
	}
	for _, other := range others {
		// The other Server may be on its way back from an earlier claim of the same name.
		if w.stayedLive(claim, other.When.From, server.When.Until) {
			findings = append(findings, foundAt(server.When.Until, "%s, which already held %s", bound, other))
		}
	}
	inScope := slices.ContainsFunc(w.byName[claim], func(v *version) bool {
		return w.owns(server.By, v.scoped()) && w.within(v.possible(), noticeTime, server.By, server.When.From)
	})
	if !inScope || !w.owns(server.By, server.scoped()) {
		findings = append(findings, foundAt(server.When.Until, "%s, and one of the two is outside its scope", bound))
	}
	return findings
}

// stayedLive reports whether one claim of that name existed by from, and was not being deleted by until.
func (w *world) stayedLive(claim string, from, until time.Time) bool {
	live := func(v *version) bool { return v.Object.GetDeletionTimestamp() == nil }
	return slices.ContainsFunc(w.byName[claim], func(first *version) bool {
		return first.previous == nil && !first.When.From.After(from) && history.Span{Until: first.last(live).certain().Until}.Contains(until)
	})
}

func checkClaimsOfServers(w *world) []Finding {
	var findings []Finding
	holders := map[string][]*version{} // by Server: the versions at which the claims that are still bound to it became so
	for _, claim := range w.versions {
		before, server := serverOf(claim.previous), serverOf(claim)
		if before == server {
			continue
		}
		holders[before] = slices.DeleteFunc(holders[before], func(v *version) bool { return v.Object.GetUID() == claim.Object.GetUID() })
		if server == "" {
			continue
		}
		for _, other := range holders[server] {
			if !w.wasFreedByHand(server, other.String()) {
				findings = append(findings, foundAt(claim.When.Until, "%s and %s were both Bound to %s at %s", other, claim, server, claim.When.From.Local().Format(clock)))
			}
		}
		holders[server] = append(holders[server], claim)
	}
	return findings
}

// wasFreedByHand reports whether someone other than an instance took a Server from a claim, whose status may then lag.
func (w *world) wasFreedByHand(server, claim string) bool {
	return slices.ContainsFunc(w.byName[server], func(v *version) bool {
		return claimOf(v) == claim && v.next != nil && claimOf(v.next) != claim && (v.next.By == "" || v.next.Deleted)
	})
}
