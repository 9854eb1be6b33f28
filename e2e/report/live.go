package report

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"
)

// How many of the latest events and log lines a live page has.
const (
	liveEvents = 5000
	liveLines  = 2000
)

// Live serves the page of a lab that is still running, which is that of a report. It only reads.
// The zero value is ready, and safe for concurrent use.
type Live struct {
	mu sync.Mutex // guards the fields below
	// retired has the requests that results no longer hold.
	retired tallies
	state   []byte
}

// Show makes a result the one that is served. It must be redacted.
func (l *Live) Show(result Result) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	counted := tallies{}
	maps.Copy(counted, l.retired)
	var older []Event
	older, result.Timeline = splitLatest(result.Timeline)
	counted.add(older)
	state, err := json.Marshal(pageRunOf(result.Name, result, result.Began.Truncate(time.Millisecond), counted))
	l.state = state
	return err
}

// splitLatest keeps the spans among the latest events, however long ago they began.
func splitLatest(events []Event) (older, latest []Event) {
	room := map[bool]int{false: liveEvents, true: liveLines}
	for _, event := range slices.Backward(events) {
		isLine := event.Kind == LogEvent
		if room[isLine]--; room[isLine] >= 0 || event.Kind == FaultSpan {
			latest = append(latest, event)
		} else {
			older = append(older, event)
		}
	}
	slices.Reverse(older)
	slices.Reverse(latest)
	return older, latest
}

// Retire keeps in the isolation table the requests of events that later results will not hold.
func (l *Live) Retire(events []Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.retired == nil {
		l.retired = tallies{}
	}
	l.retired.add(events)
}

// ServeHTTP serves the page, and the state that it polls. The caller decides who may ask.
func (l *Live) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "the live view only reads", http.StatusMethodNotAllowed)
	case r.URL.Path == "/":
		header.Set("Content-Type", "text/html; charset=utf-8")
		_ = writePage(w, page{Live: true}) // only the browser can have gone
	case r.URL.Path == "/state":
		l.mu.Lock()
		state := cmp.Or(string(l.state), "null")
		l.mu.Unlock()
		header.Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(state)) // as above
	default:
		http.NotFound(w, r)
	}
}
