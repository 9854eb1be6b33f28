package journal

import (
	"context"
	"iter"
	"maps"
	"slices"
)

// Follow yields the entries that f matches, from the first whose Seq is above
// after, until ctx ends. Each comes when it is Done, and also before that if a
// fault is holding it. With each comes the number of entries, matching or not,
// that the journal lost before they could be read; the entry is zero if that is
// all there is to say.
func (j *Journal) Follow(ctx context.Context, f Filter, after uint64) iter.Seq2[Entry, uint64] {
	return func(yield func(Entry, uint64) bool) {
		cursor := &cursor{after: after, open: map[uint64]Entry{}}
		for {
			changed := j.Changed()
			news, missed := j.advance(cursor)
			if missed > 0 && !yield(Entry{}, missed) {
				return
			}
			for _, e := range news {
				if (e.Done || e.Fault != "" || e.Quirk != "") && f.Matches(e) && !yield(e, 0) {
					return
				}
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}
}

// cursor is how far a follower has read.
type cursor struct {
	after uint64
	// open holds the entries that were not Done when they were read.
	open map[uint64]Entry
}

// advance returns the entries that are new or have changed since the last call.
func (j *Journal) advance(c *cursor) (news []Entry, missed uint64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	cleared := j.gone - j.dropped // These were forgotten on purpose.
	for _, seq := range slices.Sorted(maps.Keys(c.open)) {
		if seq <= j.gone {
			delete(c.open, seq)
			if seq > cleared {
				missed++
			}
		} else if e := j.entries[seq-j.gone-1]; e != c.open[seq] {
			news = append(news, e)
		}
	}
	missed += j.gone - min(max(c.after, cleared), j.gone)
	news = append(news, j.entriesAfter(c.after)...)
	c.after = max(c.after, j.last())
	for _, e := range news {
		if c.open[e.Seq] = e; e.Done {
			delete(c.open, e.Seq)
		}
	}
	return news, missed
}
