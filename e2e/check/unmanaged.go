package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// standsFor reports whether a version of a Server or UnmanagedServer leads to the host of a request.
// A request to the BMC as a whole concerns each of its hosts.
func (w *world) standsFor(host *version, request journal.Entry) bool {
	if systems := w.lastState[request.BMC].Systems; request.System >= 0 && request.System < len(systems) {
		uuid, uri := host.text("spec", "systemUUID"), strings.TrimSuffix(host.text("spec", "systemURI"), "/")
		system := systems[request.System]
		if uuid != "" && !strings.EqualFold(uuid, system.UUID) || uri != "" && !strings.EqualFold(uri, strings.TrimSuffix(system.URI, "/")) {
			return false
		}
	}
	ref := host.text("spec", "bmcRef", "name")
	return slices.ContainsFunc(w.holders[request.BMC], func(holder *version) bool {
		if ref == "" {
			return holder == host
		}
		return w.isBMC(holder, ref) && holder.possible().Contains(request.Time) && w.everSharedScope(host, holder)
	})
}

// everSharedScope tells a reference that relabelling has cut from one that never led anywhere.
func (w *world) everSharedScope(a, b *version) bool {
	return slices.ContainsFunc(w.scenario.Instances, func(instance scenario.Instance) bool {
		everOwned := func(v *version) bool {
			for v != nil && !instance.Owns(v.scoped()) {
				v = v.previous
			}
			return v != nil
		}
		return everOwned(a) && everOwned(b)
	})
}

// hostsOf returns the versions of a kind that may have stood for the host of a request when it arrived.
func (w *world) hostsOf(kind string, request journal.Entry) []*version {
	var found []*version
	for _, host := range w.byKind[kind] {
		if host.possible().Contains(request.Time) && w.standsFor(host, request) {
			found = append(found, host)
		}
	}
	return found
}

// unmanagedServerOf returns the first version of an UnmanagedServer that surely stood for the host of a request, or nil.
func (w *world) unmanagedServerOf(request journal.Entry) *version {
	for _, host := range w.hostsOf("UnmanagedServer", request) {
		stands := func(v *version) bool { return w.standsFor(v, request) }
		first := host
		for first.previous != nil && stands(first.previous) {
			first = first.previous
		}
		if (history.Span{From: first.When.Until, Until: host.last(stands).certain().Until}).Contains(request.Time) {
			return first
		}
	}
	return nil
}

// isUnmanaged reports whether the host of a request surely belonged to another system.
func (w *world) isUnmanaged(request journal.Entry) bool {
	if first := w.unmanagedServerOf(request); first != nil {
		// An instance that was managing the host needs a moment to learn that it must stop.
		justDeclared := w.within(first.When, noticeTime, request.Sender, request.Time)
		return !justDeclared || len(w.hostsOf("Server", request)) == 0
	}
	return slices.ContainsFunc(w.holders[request.BMC], func(v *version) bool {
		return v.text("spec", "serverLifecycle") == string(v1alpha1.ServerLifecycleExternal) && v.certain().Contains(request.Time)
	}) && len(w.hostsOf("Server", request)) == 0
}

// unmanagedHandsOff finds power, boot and media requests to an unmanaged host, and unasked restarts of its BMC.
func unmanagedHandsOff(w *world) []Finding {
	var controls, restarts []journal.Entry
	for _, request := range w.Fleet.Requests {
		switch {
		case request.Sender == "":
		case slices.Contains([]journal.Op{journal.Power, journal.SetBoot, journal.Media}, request.Op) && w.isUnmanaged(request):
			controls = append(controls, request)
		case request.Op == journal.ResetManager && w.isUnmanaged(request) && !w.restartWasAsked(request):
			restarts = append(restarts, request)
		}
	}
	return append(summarise(controls, "the host is unmanaged"), summarise(restarts, "it has an unmanaged host, and nobody asked for a restart")...)
}

func (w *world) restartWasAsked(request journal.Entry) bool {
	asks := func(v *version) bool {
		return v.annotation(v1alpha1.OperationAnnotation) == v1alpha1.OperationGracefulRestartBMC
	}
	return slices.ContainsFunc(w.holders[request.BMC], func(v *version) bool {
		bySomeoneElse := asks(v) && v.By == "" && (v.previous == nil || !asks(v.previous))
		return bySomeoneElse && w.within(history.Span{From: v.When.From, Until: v.last(asks).possible().Until}, noticeTime, request.Sender, request.Time)
	})
}

// opening is one time that a gate was open.
type opening struct {
	first *version
	span  history.Span
	// grace is for a sender that has not yet noticed that someone else closed the gate.
	grace time.Duration
}

func openingsOf(host *version) []opening {
	isOpen := func(v *version) bool {
		return !v.Deleted && v.annotation(v1alpha1.MaintenanceReadyAnnotation) == "true"
	}
	var openings []opening
	for v := host; v != nil; v = v.next {
		if !isOpen(v) {
			continue
		}
		first := v
		v = v.last(isOpen)
		found := opening{first: first, span: history.Span{From: first.When.From, Until: v.possible().Until}}
		if v.next != nil && v.next.By == "" {
			found.grace = noticeTime
		}
		// An instance cannot open a gate for itself.
		if first.By == "" {
			openings = append(openings, found)
		}
	}
	return openings
}

// maintenanceGate finds BIOS writes while a gate was surely closed, and values accepted twice in one opening.
func maintenanceGate(w *world) []Finding {
	type acceptance struct {
		opening *version
		value   string
	}
	accepted := map[acceptance]bool{}
	var closed, repeated []journal.Entry
	for _, request := range w.Fleet.Requests {
		if request.Sender == "" || request.Op != journal.WriteBIOS || !w.isUnmanaged(request) {
			continue
		}
		openings := slices.DeleteFunc(openingsOf(w.unmanagedServerOf(request)), func(o opening) bool {
			return !w.within(o.span, o.grace, request.Sender, request.Time)
		})
		if len(openings) == 0 {
			closed = append(closed, request)
			continue
		}
		twice := false
		for _, value := range acceptedValues(request) {
			key := acceptance{openings[len(openings)-1].first, value}
			twice = twice || accepted[key]
			accepted[key] = true
		}
		if twice {
			repeated = append(repeated, request)
		}
	}
	return append(summarise(closed, "the host's gate was closed"), summarise(repeated, "it had accepted the same values in this opening of the gate")...)
}

func acceptedValues(request journal.Entry) []string {
	var body struct{ Attributes map[string]json.RawMessage }
	if !request.Applied || json.Unmarshal([]byte(request.Body), &body) != nil {
		return nil
	}
	var values []string
	for name, value := range body.Attributes {
		values = append(values, fmt.Sprintf("%s/%d/%s=%s", request.BMC, request.System, name, value))
	}
	return values
}
