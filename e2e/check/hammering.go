package check

import (
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// A sender hammers a BMC if it sends the same hammerCount times within hammerTime.
const (
	hammerCount = 4
	hammerTime  = 2 * time.Second
)

// noHammering finds a write, or a login that is refused, which is repeated with no back-off while nothing else changes.
func noHammering(w *world) []Finding {
	type same struct{ sender, bmc, method, path, body string }
	times := map[same][]time.Time{}
	var found offences
	for _, request := range w.Fleet.Requests {
		// A write that is refused for its tag is tried in other forms.
		isForm := request.Status == http.StatusPreconditionFailed || request.Status == http.StatusPreconditionRequired
		counts := request.Op.Is(journal.Write) && !isForm || request.Op == journal.Login && request.Status == http.StatusUnauthorized
		if request.Sender == "" || !counts || w.mayRetry(request) {
			continue
		}
		key := same{request.Sender, request.BMC, request.Method, request.Path, request.Body}
		if request.Applied {
			maps.DeleteFunc(times, func(other same, _ []time.Time) bool { return other.bmc == key.bmc && other != key })
		}
		times[key] = append(times[key], request.Time)
		if n := len(times[key]); n >= hammerCount {
			if span := spanOf(times[key][n-hammerCount], request.Time); span.Until.Sub(span.From) < hammerTime && !w.hadCause(request.Sender, span) {
				found.add(request, "it had sent the same three times in the two seconds before")
			}
		}
	}
	return found.findings()
}

// mayRetry reports whether a request may be one of the retries that settings or firmware allow, which need no back-off.
func (w *world) mayRetry(request journal.Entry) bool {
	kinds := map[journal.Op][]string{
		journal.WriteBIOS: {"BIOSSettings", "BMCSettings"}, journal.WriteManager: {"BIOSSettings", "BMCSettings"},
		journal.Update: {"BIOSVersion", "BMCVersion"}, journal.ResetManager: {"BIOSVersion", "BMCVersion"},
	}[request.Op]
	return slices.ContainsFunc(kinds, func(kind string) bool {
		return slices.ContainsFunc(w.byKind[kind], func(v *version) bool {
			attempts, _ := v.field("spec", "retryPolicy", "maxAttempts").(int64)
			return attempts >= hammerCount-1 || w.hasFlag(request.Sender, "default-failed-auto-retry-count")
		})
	})
}

// hadCause reports whether something happened in a span that ends a back-off, or makes a sender forget what it has sent.
func (w *world) hadCause(sender string, span history.Span) bool {
	return w.wasHindered(sender, span) ||
		slices.ContainsFunc(w.Processes, func(p history.Process) bool { return span.Contains(p.Life.From) }) ||
		slices.ContainsFunc(w.versions, func(v *version) bool { return v.By == "" && overlap(v.When, span) })
}
