package check

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// flashedOnce finds a second update of a component to which nothing gave the right.
func flashedOnce(w *world) []Finding {
	var found offences
	components := map[machine]*attempts{}
	for i, request := range w.Fleet.Requests {
		if request.Sender == "" || request.Component == "" {
			continue
		}
		component := machine{request.BMC, request.System}
		if components[component] == nil {
			components[component] = &attempts{world: w, spent: map[*version]bool{}}
		}
		found.add(request, components[component].next(i))
	}
	return found.findings()
}

// attempts are the updates of one component so far.
type attempts struct {
	*world
	// last is the latest of them, or nil.
	last *journal.Entry
	// retries counts those that nobody asked for, since the last one that somebody did.
	retries int
	// spent has the rights that an update has used, by the version that gave each.
	spent map[*version]bool
}

// right is a user's ask for one update.
type right struct {
	given *version
	// stands is the time in which the sender can have taken it up.
	stands history.Span
	// afterFailure means that it counts only once the last attempt has come to nothing.
	afterFailure bool
}

// outcome is what an update has come to, as far as the next one is concerned.
type outcome int

const (
	// taken means that the BMC has the image, or may yet get it.
	taken outcome = iota
	failed
	// void means that the update may be sent again unasked.
	void
)

// next takes an update by its index, and says why it should not have been sent, or nothing.
func (a *attempts) next(index int) (why string) {
	request := a.Fleet.Requests[index]
	objects := a.firmwareFor(request.Component, request)
	before := void
	if a.last != nil {
		before = a.outcomeOf(*a.last, request, objects)
	}
	rights := slices.DeleteFunc(a.rightsTo(request, objects), func(r right) bool {
		return a.spent[r.given] || r.stands.From.After(request.Time)
	})
	used := slices.IndexFunc(rights, func(r right) bool { return !r.afterFailure || before == failed })
	switch {
	case a.last != nil && before == void:
	case used >= 0:
		a.spent[rights[used].given], a.retries = true, 0
	case before == failed && a.retries < a.allowedRetries(request, objects):
		a.retries++
	case before == failed:
		why = "the last update of the " + string(request.Component) + " had failed, and no retry was allowed or asked for"
	case before == taken:
		why = "the BMC had taken an update of the " + string(request.Component) + " already, and nobody had asked for another"
	}
	// This update answers all that its sender must have seen. What came later may still call for another.
	looked := a.sinceLastLook(index).From
	if looked.IsZero() {
		looked = request.Time
	}
	for _, r := range rights {
		a.spent[r.given] = a.spent[r.given] || !r.stands.Until.IsZero() && r.stands.Until.Before(looked)
	}
	a.last = &request
	return why
}

// passingRefusals say that the BMC has not looked at the image, and might later.
var passingRefusals = []int{
	http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests, http.StatusServiceUnavailable,
}

// outcomeOf says what had become of an update when the next was sent.
func (a *attempts) outcomeOf(last, next journal.Entry, objects []*version) outcome {
	isRefusal := last.Status/100 == 4
	switch {
	case !last.Done:
		return taken
	case !last.Applied && slices.Contains(passingRefusals, last.Status),
		!last.Applied && isRefusal && (last.Body != next.Body || last.Status == http.StatusPreconditionFailed),
		!last.Applied && !isRefusal && last.Status/100 != 2 && a.readTasksBetween(last, next):
		return void
	case !last.Applied:
		return failed
	}
	fate := a.fateOf(last, next.Time)
	isWanted := func(v *version) bool { return v.possible().Contains(next.Time) && wishOf(v).version == fate.Version }
	switch {
	case fate.undone:
		return void
	case fate.Phase == simulated.FlashFailed, fate.Phase == simulated.FlashInstalled && !slices.ContainsFunc(objects, isWanted):
		return failed
	}
	return taken
}

func isAboutTasks(request journal.Entry) bool {
	return request.Op == journal.Read && (strings.Contains(request.Path, "/Task") || strings.Contains(request.Path, "/Job"))
}

// readTasksBetween reports whether the sender of an update had looked for the task of the one before it.
func (w *world) readTasksBetween(last, next journal.Entry) bool {
	return slices.ContainsFunc(w.Fleet.Requests, func(read journal.Entry) bool {
		return read.Sender == next.Sender && read.BMC == next.BMC && isAboutTasks(read) && read.Status == http.StatusOK &&
			spanOf(last.Time, next.Time).Contains(read.Time)
	})
}

// rightsTo lists the new objects, the edits, the retry operations and the openings of a gate that bear on an update.
func (w *world) rightsTo(request journal.Entry, objects []*version) (rights []right) {
	asksRetry := func(v *version) bool { return strings.HasPrefix(v.operation(), v1alpha1.OperationRetry) }
	for _, v := range objects {
		switch {
		case v.previous == nil || wishOf(v) != wishOf(v.previous):
			if w.isUsersWish(v) {
				rights = append(rights, right{given: v, stands: v.When})
			}
		case asksRetry(v) && !asksRetry(v.previous):
			if v.By == "" || anyBy(w.setsOf(v), v.When.Until, func(set *version) bool { return set.userBegan(asksRetry) }) {
				rights = append(rights, right{given: v, stands: v.runOf(asksRetry)})
			}
		case !reflect.DeepEqual(v.field("spec"), v.previous.field("spec")) && (v.By == "" || w.setWasEditedSince(v)):
			rights = append(rights, right{given: v, stands: v.When, afterFailure: true})
		}
	}
	for _, opening := range w.openingsFor(request) {
		rights = append(rights, right{given: opening.first, stands: opening.first.When, afterFailure: true})
	}
	return rights
}

// setWasEditedSince reports whether a user has edited the set of a child since the child's spec was last written.
func (w *world) setWasEditedSince(child *version) bool {
	generation := child.previous.Object.GetGeneration()
	written := child.previous.first(func(v *version) bool { return v.Object.GetGeneration() == generation })
	return anyBy(w.setsOf(child), child.When.Until, func(set *version) bool {
		return set.By == "" && set.previous != nil && set.When.Until.After(written.When.From)
	})
}

// allowedRetries returns the most that a policy so far, or the sender's flag in place of one, allows.
func (w *world) allowedRetries(request journal.Entry, objects []*version) (most int) {
	for _, v := range objects {
		allowed, hasPolicy := v.field("spec", "retryPolicy", "maxAttempts").(int64)
		if !hasPolicy {
			allowed = int64(w.processOf(request).DefaultRetries)
		}
		if w.standsAround(v, request) {
			most = max(most, int(allowed))
		}
	}
	return most
}
