package check

import (
	"net/http"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// tenure is one unbroken time in which an object in an instance's scope held a BMC's address.
type tenure struct {
	first, last *version
}

func (t tenure) span() history.Span {
	return history.Span{From: t.first.When.From, Until: t.last.possible().Until}
}

// isSelfMade reports whether an instance, and not a user, put the address into the scope.
func (t tenure) isSelfMade() bool { return t.first.By != "" }

// ownership judges the requests to one BMC.
type ownership struct {
	*world
	bmc     string
	tenures map[string][]tenure // by instance
}

// bmcIsolation finds attempts on a BMC whose address no object in the sender's scope holds.
func bmcIsolation(w *world) []Finding {
	carriesLogout := map[uint64]bool{}
	byBMC := map[string]*ownership{}
	for _, request := range w.Fleet.Requests {
		if request.Op == journal.Logout {
			carriesLogout[request.Conn] = true
		}
		if byBMC[request.BMC] == nil {
			byBMC[request.BMC] = &ownership{world: w, bmc: request.BMC, tenures: map[string][]tenure{}}
		}
	}
	var found offences
	for _, request := range w.Fleet.Requests {
		if request.Sender != "" {
			isLogout := request.Op == journal.Logout || request.Op == journal.Connect && carriesLogout[request.Conn]
			found.add(request, byBMC[request.BMC].whyNot(request, isLogout))
		}
	}
	return found.findings()
}

// whyNot says why a request was not its sender's to make, or nothing.
func (o *ownership) whyNot(request journal.Entry, isLogout bool) string {
	why := "no object in its scope held that BMC's address"
	for _, t := range o.tenuresOf(request.Sender) {
		switch span := t.span(); {
		case request.Time.Before(span.From):
		case t.isSelfMade() && !o.isDerived(t, request, isLogout):
			why = "only an object that an instance had put there held that BMC's address in its scope"
		case span.Contains(request.Time), isLogout:
			return ""
		case !request.Op.Is(journal.Write):
			if o.withinForRead(t.last.next, o.scenario.Grace, request.Sender, request.Time) {
				return ""
			}
		case o.wasOnItsWay(request, t):
			return ""
		default:
			why = "it had lost that BMC, and the write was not yet on its way then"
		}
	}
	return why
}

// tenuresOf sifts the versions once for each instance, since requests far outnumber them.
func (o *ownership) tenuresOf(sender string) []tenure {
	instance := history.InstanceOf(sender)
	if tenures, sifted := o.tenures[instance]; sifted {
		return tenures
	}
	var tenures []tenure
	holds := func(v *version) bool { return v.bmc == o.bmc && o.owns(sender, v.scoped()) }
	for _, v := range o.holders[o.bmc] {
		if holds(v) && (v.previous == nil || !holds(v.previous)) {
			tenures = append(tenures, tenure{v, v.last(holds)})
		}
	}
	o.tenures[instance] = tenures
	return tenures
}

// isDerived reports whether a self-made tenure only passes on a right that a user gave, as a BMC
// made from an Endpoint does. It lapses while a user's object holds the address in another scope.
func (o *ownership) isDerived(t tenure, request journal.Entry, isLogout bool) bool {
	granted := slices.ContainsFunc(o.tenuresOf(request.Sender), func(source tenure) bool {
		return !source.isSelfMade() && source.span().Contains(t.first.When.From)
	})
	return granted && (isLogout || !slices.ContainsFunc(o.holders[o.bmc], func(v *version) bool {
		return v.possible().Contains(request.Time) && v.origin().By == "" && !o.owns(request.Sender, v.scoped())
	}))
}

// wasOnItsWay reports whether a write that arrived after the end of a tenure could no longer have been called back.
func (o *ownership) wasOnItsWay(write journal.Entry, t tenure) bool {
	loss := t.last.next
	var previous time.Time
	var succeeded bool
	sent := write.Time
	for _, earlier := range o.Fleet.Requests {
		if earlier.Seq == write.Seq && earlier.Time.Equal(write.Time) {
			break
		}
		if earlier.Conn == write.Conn {
			// The first request on a connection that a fault held up has been waiting since the dial.
			if sent = write.Time; earlier.Op == journal.Connect && earlier.Fault+earlier.Quirk != "" {
				sent = earlier.Time
			}
		}
		switch {
		case earlier.BMC != o.bmc:
		case earlier.Sender == write.Sender && earlier.Op != journal.Connect:
			previous = earlier.Time
		case history.InstanceOf(earlier.Sender) != history.InstanceOf(write.Sender) && earlier.Op != journal.Connect:
			succeeded = succeeded || earlier.Time.After(loss.When.From)
		}
	}
	// An instance that asks the API server last thing before a write has done all it can, whatever happens after the answer.
	confirmed := slices.ContainsFunc(o.gets[write.Sender], func(get history.Call) bool {
		return get.Answer() == http.StatusOK && isResourceOf(get.Resource.Resource, loss) && get.Name == loss.Object.GetName() &&
			get.When.From.After(previous) && get.When.From.Before(loss.When.Until) && o.within(get.When, noticeTime, write.Sender, sent)
	})
	// One that trusts its cache has a moment, until the next owner shows up. A cache that a fault keeps behind excuses nothing.
	return sent.Before(loss.When.Until) || confirmed ||
		!succeeded && o.stalled(loss, write.Sender, write.Time) == 0 && write.Time.Sub(loss.When.Until) <= min(noticeTime, o.scenario.Grace)
}
