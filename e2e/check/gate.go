package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// opening is one time that a gate was open.
type opening struct {
	first *version
	span  history.Span
	// grace is for a sender that has not yet noticed that someone else closed the gate.
	grace time.Duration
}

func isOpen(host *version) bool {
	return !host.Deleted && host.annotation(v1alpha1.MaintenanceReadyAnnotation) == "true"
}

func openingsOf(host *version) []opening {
	var openings []opening
	for v := host; v != nil; v = v.next {
		if !isOpen(v) {
			continue
		}
		first := v
		v = v.last(isOpen)
		found := opening{first: first, span: first.runOf(isOpen)}
		if v.next != nil && v.next.By == "" {
			found.grace = noticeTime
		}
		found.expire(v)
		// An instance cannot open a gate for itself.
		if first.By == "" {
			openings = append(openings, found)
		}
	}
	return openings
}

// expire ends the opening at the time that its last version names, or at once if that is no time.
func (o *opening) expire(last *version) {
	text, limited := last.Object.GetAnnotations()[v1alpha1.GateExpiresAnnotation]
	expiry, _ := time.Parse(time.RFC3339, text)
	named := last.first(func(v *version) bool { return v.annotation(v1alpha1.GateExpiresAnnotation) == text }).When.Until
	switch {
	case !limited:
	case expiry.Before(o.span.From) && !named.After(o.first.When.Until):
		o.span.Until, o.grace = o.span.From, 0
	case o.span.Contains(expiry) && expiry.After(named):
		o.span.Until, o.grace = expiry, noticeTime
	case o.span.Contains(named) && named.After(expiry):
		o.span.Until, o.grace = named, noticeTime
	}
}

// openingsFor returns those of each UnmanagedServer that stood for the host of a request, oldest first. Which of several works is the operator's choice.
func (w *world) openingsFor(request journal.Entry) (openings []opening) {
	seen := map[*version]bool{}
	for _, host := range w.hostsOf("UnmanagedServer", request) {
		if first := host.first(func(v *version) bool { return w.standsFor(v, request) }); !seen[first] {
			seen[first], openings = true, append(openings, openingsOf(first)...)
		}
	}
	slices.SortStableFunc(openings, func(a, b opening) int { return a.span.From.Compare(b.span.From) })
	return openings
}

func (o opening) admits(w *world, request journal.Entry) bool {
	return w.within(o.span, o.grace, request.Sender, request.Time)
}

// admitsSequel is for a request that finishes what was begun in the opening. That may come after its expiry.
func (o opening) admitsSequel(w *world, request journal.Entry) bool {
	return w.within(o.first.runOf(isOpen), noticeTime, request.Sender, request.Time)
}

// gatesAreOpen reports whether each unmanaged host that a request concerns had an opening that admits it.
func (w *world) gatesAreOpen(request journal.Entry, admits func(opening, *world, journal.Entry) bool) bool {
	for system := range w.lastState[request.BMC].Systems {
		toHost := request
		if toHost.System = system; request.System >= 0 && request.System != system || !w.isUnmanaged(toHost) {
			continue
		}
		if !slices.ContainsFunc(w.openingsFor(toHost), func(o opening) bool { return admits(o, w, request) }) {
			return false
		}
	}
	return true
}

// maintenanceGate finds BIOS writes and updates while a gate was surely closed, and values accepted twice in one opening.
func maintenanceGate(w *world) []Finding {
	type acceptance struct {
		opening *version
		value   string
	}
	accepted := map[acceptance]bool{}
	var found offences
	for _, request := range w.Fleet.Requests {
		if request.Sender != "" && request.Component != "" && !w.gatesAreOpen(request, opening.admits) {
			found.add(request, "the gate of a host that it concerns was closed")
		}
		if request.Sender == "" || request.Op != journal.WriteBIOS || !w.isUnmanaged(request) {
			continue
		}
		openings := slices.DeleteFunc(w.openingsFor(request), func(o opening) bool { return !o.admits(w, request) })
		if len(openings) == 0 {
			found.add(request, "the host's gate was closed")
			continue
		}
		twice := false
		for _, value := range acceptedValues(request) {
			key := acceptance{openings[len(openings)-1].first, value}
			twice = twice || accepted[key]
			accepted[key] = true
		}
		if twice {
			found.add(request, "it had accepted the same values in this opening of the gate")
		}
	}
	return found.findings()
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
