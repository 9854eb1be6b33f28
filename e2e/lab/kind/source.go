package kind

import (
	"context"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/lab/internal/journalcopy"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// source is one simulator, with the lab's copy of its journal.
type source struct {
	// network is the name of a segment. It is empty for a worker's decoys.
	network string
	agent   *session
	plan    agent.FleetPlan
	started agent.StartedFleet

	cursor  agent.Cursor
	entries journalcopy.Copy
	latest  agent.Observation
}

// observe fetches the news, and again every entry whose outcome could still change.
func (s *source) observe(ctx context.Context, allGone bool) (err error) {
	s.cursor.AllGone, s.cursor.Entries = allGone, int(s.entries.After())
	if s.latest, err = call(ctx, s.agent, agent.Observe, s.cursor); err != nil {
		return err
	}
	s.entries.Update(s.latest.Entries)
	s.cursor.Credentials += len(s.latest.Credentials)
	s.cursor.States += len(s.latest.States)
	return nil
}

// forget drops the entries from before a moment. The agent drops its own with the next observation.
func (s *source) forget(before time.Time) {
	s.entries.Forget(before)
	s.cursor.Forget = before
}

// followBoots ends with the context, or with the agent, which the next observation reports.
func (s *source) followBoots(ctx context.Context, booted func(redfishsim.Boot)) {
	for known := 0; ; {
		boots, err := agent.AwaitBoots.Call(ctx, s.agent.client, known)
		if err != nil {
			return
		}
		for _, boot := range boots {
			booted(boot)
		}
		known += len(boots)
	}
}

// mergeJournals puts the entries in order of time, and numbers them and their connections as one journal would.
func mergeJournals(sources []*source) []journal.Entry {
	var merged []journal.Entry
	var forgotten int
	for i, s := range sources {
		forgotten += s.entries.Forgotten()
		for _, entry := range s.entries.Entries() {
			entry.Conn = entry.Conn*uint64(len(sources)) + uint64(i)
			merged = append(merged, entry)
		}
	}
	slices.SortStableFunc(merged, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
	for i := range merged {
		merged[i].Seq = uint64(forgotten + i + 1)
	}
	return merged
}
