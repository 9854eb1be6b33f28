package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// route is the way from an instance to a BMC.
type route struct {
	Instance string `json:"instance"`
	BMC      string `json:"bmc"`
}

// tally is a cell of the isolation table.
type tally struct {
	route
	Requests int  `json:"requests"`
	Writes   int  `json:"writes"`
	Errors   int  `json:"errors"`
	Blocked  bool `json:"blocked"`
	Breached bool `json:"breached"`
	// Failing means that the last request failed, by a fault or soon after another failure. One error alone is often a look for an optional part.
	Failing bool `json:"failing"`

	// recent has a bit for each of the last requests that failed, the lowest for the newest.
	recent uint8
}

type tallies map[route]tally

func (t tallies) add(events []Event) {
	for _, event := range events {
		if event.Kind == BMCRead || event.Kind == BMCWrite {
			key := route{history.InstanceOf(event.Sender), event.Target}
			cell := t[key]
			cell.route = key
			cell.add(event)
			t[key] = cell
		}
	}
}

func (t *tally) add(request Event) {
	op := journal.Op(request.Op)
	t.Blocked, t.Breached = t.Blocked || request.Blocked, t.Breached || request.Breach
	if op != journal.Connect || request.Failed {
		t.Requests++
	}
	if request.Kind == BMCWrite {
		t.Writes++
	}
	switch {
	case request.Failed:
		t.Errors++
		t.Failing, t.recent = request.Faulted || t.recent&0b111 != 0, t.recent<<1|1
	// A BMC that is of no use may still take a connection and a logout.
	case op != journal.Connect && op != journal.Logout:
		t.Failing, t.recent = false, t.recent<<1
	}
}

func (t tallies) list() []tally {
	return slices.SortedFunc(maps.Values(t), func(a, b tally) int {
		return cmp.Or(cmp.Compare(a.Instance, b.Instance), cmp.Compare(a.BMC, b.BMC))
	})
}
