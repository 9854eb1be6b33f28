package machine

import (
	"slices"
	"time"
)

// MaxLogEntries bounds each log. The oldest entry makes room for a new one.
const MaxLogEntries = 256

// ManagerLog stands in place of a system's index for the log of the BMC itself.
const ManagerLog = -1

// LogEntry is one thing that happened to a host or to the BMC.
type LogEntry struct {
	// Number counts from 1 across all the logs of a BMC.
	Number int
	// Time is by the BMC's own clock, which a client may have set.
	Time time.Time
	Kind EventKind
	// System is the index of a host, or ManagerLog.
	System int
	// Detail is a name, version or URI, as the comment on its kind says.
	Detail string
}

// Logs are the records of a BMC: one for each host, and one for itself.
type Logs struct {
	state   *State
	entries map[int][]LogEntry
	last    int
}

// Record adds an entry to the log of a system, or to [ManagerLog].
func (l *Logs) Record(system int, kind EventKind, detail string) {
	entries := l.entries[system]
	if len(entries) == MaxLogEntries {
		entries = slices.Delete(entries, 0, 1)
	}
	l.last++
	entry := LogEntry{Number: l.last, Time: l.state.Manager.Now(), Kind: kind, System: system, Detail: detail}
	put(&l.entries, system, append(entries, entry))
	l.state.touch()
}

// Entries merges some logs, and returns the latest [MaxLogEntries], oldest first.
func (l *Logs) Entries(systems ...int) []LogEntry {
	var merged []LogEntry
	for _, system := range systems {
		merged = append(merged, l.entries[system]...)
	}
	slices.SortFunc(merged, func(a, b LogEntry) int { return a.Number - b.Number })
	return merged[max(0, len(merged)-MaxLogEntries):]
}

// Clear empties some logs. Numbers are not used again.
func (l *Logs) Clear(systems ...int) {
	for _, system := range systems {
		delete(l.entries, system)
	}
	l.state.touch()
}
