package check

import (
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// tenancy is the time in which a machine surely belonged to a live claim. It outlasts the Server
// that bound the two: only the claim's deletion, or a user who takes the Server from it, ends it.
type tenancy struct {
	// binding is the version of the Server that first named the claim, and claim the first that named the Server.
	binding, claim *version
	span           history.Span
}

// claimHistory is the machines that were ever bound to a claim.
type claimHistory struct {
	*world
	// tenancies are in the order of their bindings, and servers are the versions of every Server that stood for a machine.
	tenancies map[machine][]tenancy
	servers   map[machine][]*version
	// running has the periods in which a machine was not off. One that was on from the start has a zero From.
	running map[machine][]history.Span
}

func newClaimHistory(w *world) *claimHistory {
	e := &claimHistory{world: w, tenancies: map[machine][]tenancy{}, servers: map[machine][]*version{}, running: map[machine][]history.Span{}}
	if len(w.byKind["ServerClaim"]) == 0 {
		return e
	}
	byUUID := e.followPower()
	for _, server := range w.byKind["Server"] {
		for _, m := range byUUID[strings.ToLower(server.text("spec", "systemUUID"))] {
			if !w.selects(server, m, w.uuidAt(m, server.When.Until)) || !w.leadsTo(server, m.bmc) {
				continue
			}
			e.servers[m] = append(e.servers[m], server)
			if claimOf(server) != claimOf(server.previous) {
				e.tenancies[m] = append(e.tenancies[m], w.untilReplaced(m, w.tenanciesFrom(server))...)
			}
		}
	}
	return e
}

// followPower fills in the running periods. It returns the machines by UUID, and all of them under "".
func (e *claimHistory) followPower() map[string][]machine {
	byUUID, uuids := map[string][]machine{}, map[machine]string{}
	for _, state := range e.Fleet.States {
		for i, system := range state.Systems {
			m, since := machine{state.BMC, i}, state.Time
			periods, uuid := e.running[m], strings.ToLower(system.UUID)
			last, seen := uuids[m]
			if uuids[m] = uuid; !seen {
				byUUID[""], since = append(byUUID[""], m), time.Time{}
			}
			if uuid != last && uuid != "" {
				byUUID[uuid] = append(byUUID[uuid], m)
			}
			// What ran on the old board does not run on the new one.
			if uuid != last && len(periods) > 0 && periods[len(periods)-1].Until.IsZero() {
				periods[len(periods)-1].Until = state.Time
			}
			switch was, is := len(periods) > 0 && periods[len(periods)-1].Until.IsZero(), system.Power != simulated.Off; {
			case is && !was:
				e.running[m] = append(periods, history.Span{From: since})
			case was && !is:
				periods[len(periods)-1].Until = state.Time
			}
		}
	}
	return byUUID
}

// runningAt returns the period for which a machine had been running at some time.
func (e *claimHistory) runningAt(m machine, t time.Time) (history.Span, bool) {
	i := slices.IndexFunc(e.running[m], func(period history.Span) bool { return period.Contains(t) })
	if i < 0 {
		return history.Span{}, false
	}
	return e.running[m][i], true
}

func (e *claimHistory) powerAt(m machine, t time.Time) simulated.Power {
	if systems := e.stateAt(m.bmc, t).Systems; systems != nil {
		return systems[m.system].Power
	}
	return ""
}

// leadsTo reports whether a Server's address, or a BMC object that it could see, ever led to a BMC.
func (w *world) leadsTo(server *version, bmc string) bool {
	ref := server.text("spec", "bmcRef", "name")
	return server.bmc == bmc || ref != "" && slices.ContainsFunc(w.holders[bmc], func(holder *version) bool {
		return w.isBMC(holder, ref) && w.everSharedScope(server, holder)
	})
}

// tenanciesFrom returns a tenancy for each claim that answered a Server's reference to it, while the reference stood.
func (w *world) tenanciesFrom(binding *version) (found []tenancy) {
	names := func(server *version) bool { return claimOf(server) == claimOf(binding) }
	// A reference that is left from a deleted claim is not that of a later namesake, unless the namesake is Bound by it.
	isLeftOver := func(claim *version) bool {
		return serverOf(claim) == "" && slices.ContainsFunc(w.byName[claimOf(binding)], func(earlier *version) bool {
			return earlier.next != nil && earlier.next.Deleted && earlier.Object.GetUID() != claim.Object.GetUID() &&
				earlier.next.When.Until.After(binding.When.From) && earlier.When.From.Before(claim.origin().When.Until)
		})
	}
	answers := func(claim *version) bool {
		return claim.text("spec", "serverRef", "name") == binding.Object.GetName() && claim.Object.GetDeletionTimestamp() == nil && !isLeftOver(claim)
	}
	reference := binding.runOf(names)
	for _, claim := range w.byName[claimOf(binding)] {
		if !answers(claim) || claim.previous != nil && answers(claim.previous) {
			continue
		}
		span := history.Span{From: later(binding.When.Until, claim.When.Until), Until: claim.last(answers).certain().Until}
		if end := binding.last(names).next; end != nil && end.By == "" && !end.Deleted && span.Contains(end.When.From) {
			span.Until = end.When.From
		}
		if reference.Contains(span.From) && span.Contains(span.From) {
			found = append(found, tenancy{binding, claim, span})
		}
	}
	return found
}

// untilReplaced ends tenancies where another machine took the place of theirs.
func (w *world) untilReplaced(m machine, tenancies []tenancy) []tenancy {
	for i := range tenancies {
		span := &tenancies[i].span
		for _, r := range w.replacements[m] {
			if span.Contains(r.at) {
				span.Until = r.at
			}
		}
	}
	return tenancies
}

// serves reports whether what ran on a machine in a period was the tenant's: it started for the claim, or a user said so.
func (t tenancy) serves(period history.Span) bool {
	return t.binding.By == "" || period.From.After(t.binding.When.From)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
