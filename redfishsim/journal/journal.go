// Package journal records who sent what to which BMC, and what came of it.
package journal

import (
	"maps"
	"sync"
	"time"
)

const (
	// DefaultLimit is how many entries a journal keeps unless told otherwise.
	DefaultLimit = 50_000
	// textLimit bounds the paths and bodies that a bounded journal keeps, so
	// that large requests cannot multiply its size.
	textLimit = 64 << 20
)

// Entry is one connection or one request.
type Entry struct {
	// Seq counts from 1, in order of arrival.
	Seq uint64 `json:"seq"`
	// Time is the wall-clock time of arrival.
	Time time.Time `json:"time"`
	// Conn ties a request to the Connect entry of its connection.
	Conn uint64 `json:"conn"`
	BMC  string `json:"bmc"`
	// Network is the one that the BMC was on, if it has been given one.
	Network string `json:"network,omitempty"`
	// Sender is empty if the connection's owner could not be named.
	Sender string `json:"sender"`
	// Op is decided on arrival, even if the request is then refused.
	Op     Op     `json:"op"`
	Method string `json:"method,omitempty"`
	// Path leaves out the query, which may hold a secret.
	Path string `json:"path,omitempty"`
	// HostName is the name by which the request addressed the BMC, unless that was an IP address.
	HostName string `json:"hostName,omitempty"`
	// Account is the user name of the account that an authenticated write's path led to, if any.
	Account string `json:"account,omitempty"`
	// System is the index of the system that the request concerns, or -1.
	System int `json:"system"`
	// Component and Version say what the image of an Update is, by its name and target, even if it is refused.
	Component Component `json:"component,omitempty"`
	Version   string    `json:"version,omitempty"`
	// Update is the number, in the BMC's state, of the update that the request began.
	Update int `json:"update,omitempty"`
	// Status is 0 while the request is unanswered, and if no reply was sent.
	Status int `json:"status"`
	// Applied means that the BMC carried the request out and accepted it, even
	// if the reply was then held or lost.
	Applied bool `json:"applied"`
	// Blocked means that the sender was not admitted to this BMC.
	Blocked bool `json:"blocked,omitempty"`
	// Reset means that a connection was reset at once, by a fault or by a BMC that is off the network.
	// It and Took are set only in a fleet with a detailed journal, such as a lab's.
	Reset bool `json:"reset,omitempty"`
	// Took is the time from its arrival until it was Done. In JSON, it is in nanoseconds.
	Took time.Duration `json:"took,omitempty"`
	// Done means that the outcome will not change any more.
	Done bool `json:"done"`
	// Fault names the fault that touched the request.
	Fault string `json:"fault,omitempty"`
	// Quirk names the rule of the BMC's profile or quirks that touched it.
	Quirk string `json:"quirk,omitempty"`
	// Body is the JSON body of a write, without its secrets.
	Body string `json:"body,omitempty"`
}

// Component is what firmware is for.
type Component string

// The components.
const (
	BIOS Component = "BIOS"
	BMC  Component = "BMC"
)

func (e *Entry) textSize() int {
	return len(e.Method) + len(e.HostName) + len(e.Path) + len(e.Version) + len(e.Body)
}

// Journal is a list of entries that is safe for concurrent use.
type Journal struct {
	limit int

	mu      sync.Mutex // guards the fields below
	entries []Entry
	text    int    // sum of the entries' textSize
	gone    uint64 // entries before entries[0], dropped or cleared
	dropped uint64
	totals  map[Outcome]uint64
	changed chan struct{} // nil while nobody waits
}

// New returns a journal that keeps the newest limit entries. Zero means
// [DefaultLimit], and a negative limit keeps everything.
func New(limit int) *Journal {
	if limit == 0 {
		limit = DefaultLimit
	}
	return &Journal{limit: limit, totals: map[Outcome]uint64{}}
}

// Add stamps e with its sequence number and time, records it and returns it.
func (j *Journal) Add(e Entry) Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	e.Seq, e.Time = j.last()+1, time.Now()
	j.entries = append(j.entries, e)
	j.text += e.textSize()
	for j.limit > 0 && (len(j.entries) > j.limit || j.text > textLimit) {
		j.dropOldest()
	}
	j.notify()
	return e
}

func (j *Journal) dropOldest() {
	j.text -= j.entries[0].textSize()
	j.entries[0] = Entry{}
	j.entries = j.entries[1:]
	j.gone++
	j.dropped++
}

// DropBefore drops the entries that arrived before a moment, as the journal's bound would.
func (j *Journal) DropBefore(moment time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for len(j.entries) > 0 && j.entries[0].Time.Before(moment) {
		j.dropOldest()
	}
}

// Amend replaces the entry that [Journal.Add] returned as e, to record its
// outcome. Once e is Done, it must not be amended again.
func (j *Journal) Amend(e Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if e.Done {
		j.totals[Outcome{e.Op, e.Status}]++
	}
	if e.Seq > j.gone && e.Seq <= j.last() {
		j.entries[e.Seq-j.gone-1] = e
		j.notify()
	}
}

// Entries returns a copy of the entries in Seq order, with their outcomes as
// known now.
func (j *Journal) Entries() []Entry { return j.Select(Filter{}, 0) }

// Select returns the entries that f matches and whose Seq is above after.
func (j *Journal) Select(f Filter, after uint64) []Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	var selected []Entry
	for _, e := range j.entriesAfter(after) {
		if f.Matches(e) {
			selected = append(selected, e)
		}
	}
	return selected
}

// Dropped returns how many entries were lost to the journal's bound.
func (j *Journal) Dropped() uint64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.dropped
}

// Outcome is a kind of finished entry.
type Outcome struct {
	Op     Op
	Status int
}

// Totals counts every entry that has ever been Done, kept or not.
func (j *Journal) Totals() map[Outcome]uint64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.totals)
}

// Clear forgets every entry and the count of dropped ones. Sequence numbers go
// on from where they were.
func (j *Journal) Clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.gone = j.last()
	j.entries, j.text, j.dropped = nil, 0, 0
	j.notify()
}

// Changed returns a channel that is closed at the next new entry or outcome.
// Take it before reading the entries, so that no change is missed.
func (j *Journal) Changed() <-chan struct{} {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.changed == nil {
		j.changed = make(chan struct{})
	}
	return j.changed
}

func (j *Journal) last() uint64 { return j.gone + uint64(len(j.entries)) }

func (j *Journal) entriesAfter(seq uint64) []Entry {
	return j.entries[min(max(seq, j.gone), j.last())-j.gone:]
}

func (j *Journal) notify() {
	if j.changed != nil {
		close(j.changed)
		j.changed = nil
	}
}
