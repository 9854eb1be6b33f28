package check

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// readsFirst finds a step that cannot be taken back, and that was decided on a cache alone.
// Such a bug does harm only if the cache lags at the right moment, which few runs would show.
func readsFirst(w *world) []Finding {
	findings := w.judgeWrites(func(i int, request journal.Entry) string {
		span := w.sinceLastLook(i)
		for _, kinds := range w.confirmedFor(i, request) {
			if !slices.ContainsFunc(kinds, func(kind string) bool { return w.hadRead(request.Sender, kind, span) }) {
				return fmt.Sprintf("it had read no %s from the API server just before, nor a list of them", kinds[0])
			}
		}
		return ""
	})
	for _, server := range w.byKind["Server"] {
		must := func(did, kind, since string) {
			if cause := w.byName[since]; len(cause) > 0 && !w.hadRead(server.By, kind, spanOf(cause[0].When.From, server.When.Until)) {
				findings = append(findings, blame(server, fmt.Sprintf(did, server), fmt.Sprintf("it had read no %s from the API server, nor a list of them", kind)))
			}
		}
		switch before := server.previous; {
		case server.By == "":
		case before == nil:
			must("created %s", "UnmanagedServer", "BMC/"+server.text("spec", "bmcRef", "name"))
		case claimOf(server) != claimOf(before):
			must("bound %s", "ServerClaim", claimOf(server))
		case maintenanceOf(server) != maintenanceOf(before):
			must("gave %s to a maintenance", "ServerMaintenance", maintenanceOf(server))
		}
	}
	return findings
}

// causes are the kinds that can ask for a write.
var causes = map[journal.Op][]string{
	journal.WriteBIOS: {"BIOSSettings"}, journal.WriteManager: {"BMCSettings"}, journal.WriteAccount: {"BMCUser", "BMCSettings"},
	journal.Update: {"BIOSVersion", "BMCVersion"},
}

// confirmedFor returns what a write depends on. Each item has the kinds of which one must have been read.
func (w *world) confirmedFor(index int, request journal.Entry) (needed [][]string) {
	span := w.sinceLastLook(index)
	holders := slices.DeleteFunc(slices.Clone(w.holders[request.BMC]), func(v *version) bool { return !overlap(v.possible(), span) })
	for _, kind := range []string{"BMC", "Endpoint"} {
		if all(holders, func(v *version) bool { return v.Object.GetKind() == kind }) {
			needed = append(needed, []string{kind})
		}
	}
	if kinds, known := causes[request.Op]; known {
		needed = append(needed, kinds)
	}
	isForBIOS := w.systemOf(request) >= 0 && (request.Op == journal.WriteBIOS || request.Op == journal.Update)
	if request.Op == journal.Power || request.Op == journal.SetBoot || isForBIOS {
		needed = append(needed, []string{"Server", "UnmanagedServer"}, []string{"UnmanagedServer"})
	}
	return needed
}

// hadRead reports whether the API server answered a sender's get or list of a kind that began in a span.
func (w *world) hadRead(sender, kind string, span history.Span) bool {
	return slices.ContainsFunc(w.Calls, func(call history.Call) bool {
		return call.From == sender && (call.Verb == "get" || call.Verb == "list") && span.Contains(call.When.From) && call.Answer() == http.StatusOK &&
			isResourceOfKind(call.Resource.Resource, kind)
	})
}
