package check

import (
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// isAcknowledged reports whether a version has a request to drain, and the answer to it.
func isAcknowledged(v *version) bool {
	request := v.annotation(v1alpha1.DrainAnnotation)
	return request != "" && request == v.annotation(v1alpha1.DrainedAnnotation)
}

// drainKept finds a request to a BMC, even a logout, from an instance that has said that it is done with that BMC.
// The next owner may begin at any moment after that, so there is no grace. Nor may that one begin before the BMC is released.
func drainKept(w *world) []Finding {
	if !slices.ContainsFunc(w.versions, isAcknowledged) {
		return nil
	}
	// A BMC object has the connection even if its Endpoint has the address.
	holders := map[string][]*version{}
	for bmc := range w.holders {
		holders[bmc] = slices.Concat(w.holders[bmc], w.objectsOfBMC(bmc))
		slices.SortStableFunc(holders[bmc], func(a, b *version) int { return a.When.From.Compare(b.When.From) })
	}
	var found offences
	for _, request := range w.Fleet.Requests {
		// A connection alone may be one that the sender has given up on.
		if request.Sender != "" && request.Op != journal.Connect && w.areDrained(holders[request.BMC], request) {
			found.add(request, "a request to drain that BMC had been acknowledged")
		}
	}
	return found.findings()
}

// wasLeftBehind reports whether a request is no write, and comes from a replica that was paused or cut off while another answered for their instance.
// No replica can log out for another. How long this one may take to notice is up to bmc-isolation.
func (w *world) wasLeftBehind(request journal.Entry, answer *version) bool {
	return !request.Op.Is(journal.Write) && request.Sender != answer.By && w.owns(request.Sender, answer.scoped()) && w.wasHindered(request.Sender, answer.When)
}

// areDrained reports whether the holders that a request's sender had then, or else had last, were surely drained by an instance.
func (w *world) areDrained(holders []*version, request journal.Entry) (drained bool) {
	for _, v := range holders {
		if v.When.From.After(request.Time) || !w.owns(request.Sender, v.scoped()) {
			continue
		}
		// An answer that a user has forced promises nothing.
		answer := v.first(isAcknowledged)
		drained = isAcknowledged(v) && answer.By != "" && answer.When.Until.Before(request.Time) && !w.wasLeftBehind(request, answer)
		if !drained && v.possible().Contains(request.Time) {
			return false
		}
	}
	return drained
}
