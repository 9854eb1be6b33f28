// Package journalcopy keeps the lab's own copy of a simulator's journal, which a user may clear through the control API.
package journalcopy

import (
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Copy is the entries that have been read. The zero value has none.
type Copy struct {
	entries []journal.Entry
	// open counts the last entries, from the first whose outcome may still change.
	open int
	// after is the sequence number before those.
	after     uint64
	forgotten int
}

// After returns the sequence number after which the journal is to be read next.
func (c *Copy) After() uint64 { return c.after }

// Update takes what the journal has after [Copy.After]. An open entry that the journal has lost stays as it was last read.
func (c *Copy) Update(news []journal.Entry) {
	settled := len(c.entries) - c.open
	for settled < len(c.entries) && (len(news) == 0 || c.entries[settled].Seq < news[0].Seq) {
		settled++
	}
	c.entries = append(c.entries[:settled], news...)
	for settled < len(c.entries) && c.entries[settled].Done {
		settled++
	}
	if c.open = len(c.entries) - settled; settled > 0 {
		c.after = c.entries[settled-1].Seq
	}
}

// Entries returns them in order, in a list of the caller's own.
func (c *Copy) Entries() []journal.Entry { return slices.Clone(c.entries) }

// Forget drops the entries from before a moment, even open ones.
func (c *Copy) Forget(before time.Time) {
	old, _ := slices.BinarySearchFunc(c.entries, before, func(entry journal.Entry, t time.Time) int { return entry.Time.Compare(t) })
	if old > 0 {
		c.after = max(c.after, c.entries[old-1].Seq)
	}
	c.entries, c.forgotten = slices.Clone(c.entries[old:]), c.forgotten+old
	c.open = min(c.open, len(c.entries))
}

// Forgotten counts the entries that were dropped.
func (c *Copy) Forgotten() int { return c.forgotten }
