package check

import (
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// askLifetime is how long after a user's ask has left its object the one request that it asked for may still come.
const askLifetime = time.Minute

// asks are the times that users asked for something, such as a restart. An instance cannot ask itself.
type asks struct {
	*world
	// spent has the asks that a BMC has carried out, by the version that made each, with the time of the first request.
	// That request may be judged again, as for each Server that has bound one tenant.
	spent map[*version]time.Time
}

func newAsks(w *world) asks { return asks{w, map[*version]time.Time{}} }

// cover reports whether a user asked for a request, by making a test true of one of the versions in the sender's scope.
// An ask covers any number of requests while it stands. After that it covers one, if there has been none: an
// operator that must not repeat a request removes the annotation first. Requests must be given in their order.
func (a asks) cover(request journal.Entry, versions []*version, test func(*version) bool) bool {
	for _, v := range versions {
		if !v.userBegan(test) || !a.ownsAny(request.Sender, v, test) {
			continue
		}
		grace := askLifetime
		first, spent := a.spent[v]
		spent = spent && !first.Equal(request.Time)
		if end := v.last(test).next; spent && end != nil && end.By == "" {
			grace = noticeTime // a user took the ask back
		} else if spent {
			grace = 0
		}
		if a.within(v.runOf(test), grace, request.Sender, request.Time) {
			if !spent && request.Applied {
				a.spent[v] = request.Time
			}
			return true
		}
	}
	return false
}

// ownsAny reports whether a sender owned an object at some time in the run for which a test is true.
func (w *world) ownsAny(sender string, v *version, test func(*version) bool) bool {
	for ; v != nil && !v.Deleted && test(v); v = v.next {
		if w.owns(sender, v.scoped()) {
			return true
		}
	}
	return false
}

// standsAround reports whether a version was in the sender's scope when a request was sent, or a moment before.
func (w *world) standsAround(v *version, request journal.Entry) bool {
	return w.within(v.possible(), noticeTime, request.Sender, request.Time) &&
		w.owns(request.Sender, v.scoped())
}
