package fanout

import (
	"cmp"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// member is a child, or a target that lacks one, as a rollout sees it.
type member struct {
	// name is the child's, also if it does not exist yet.
	name   string
	target targetKey
	// child is nil until it exists.
	child client.Object
	// running means that the child is neither Completed nor Failed for good.
	running bool
	// due means that it needs a start: its creation, the present template or a retry. startable means that it can take one.
	due, startable bool
	// wasFailed means that its last attempt has failed, and failed that this counts against maxFailed.
	wasFailed, failed bool
}

// byTurn puts first those that wait with an old template, which they would otherwise act on.
// Those that have failed come next: they may keep a host in maintenance, and they show whether a correction works.
func byTurn(a, b member) int {
	rank := func(m member) int {
		switch {
		case m.running:
			return 0
		case m.wasFailed:
			return 1
		default:
			return 2
		}
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), compareKeys(a.target, b.target))
}

// choose returns the members that may start now, given the places that earlier starts have taken. A nil limit is none.
func choose(members []member, places map[string]bool, limit *int32) (starts []string) {
	// A child that waits with an old template cannot be counted against its own start.
	isCounted := func(m member) bool { return m.running && !m.startable || !m.running && places[m.name] }
	taken, unseen := 0, len(places)
	for _, m := range members {
		if places[m.name] {
			unseen--
		}
		if isCounted(m) {
			taken++
		}
	}
	taken += max(unseen, 0)
	for _, m := range members {
		switch {
		case !m.startable:
		case isCounted(m): // its start was recorded, and may not have been made
			starts = append(starts, m.name)
		case limit == nil || taken < int(*limit):
			starts, taken = append(starts, m.name), taken+1
		}
	}
	return starts
}
