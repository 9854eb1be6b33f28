package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// faultKind is a way for a BMC or the API server to misbehave.
type faultKind struct {
	// name is for the coverage, and for the fault in a scenario.
	name   string
	weight int
	effect string
	aim    func(*turn, aim) (filter string)
	// times bounds how often it fires, and 0 leaves it in force until it is cleared.
	times int
	holds bool
	// refuses means that an operator may rightly wait for its next resync before it tries again.
	refuses bool
}

// aim is the move that a fault is to meet, and what that makes the operator write.
type aim struct {
	bmc, instance string
	ops, kinds    []string
}

var faultKinds = []faultKind{
	{name: "bmc-error", weight: 2, effect: "status: 500", aim: (*turn).bmcWrites, times: 2},
	{name: "bmc-busy", weight: 1, effect: "status: 503", aim: (*turn).bmcReads, times: 3},
	{name: "bmc-late-error", weight: 1, effect: "status: 500, applied: true", aim: (*turn).bmcWrites, times: 1},
	{name: "bmc-refusal", weight: 3, effect: "status: 400", aim: (*turn).keptWrites, times: 5, refuses: true},
	{name: "bmc-empty-success", weight: 2, effect: "status: 204", aim: (*turn).keptWrites, times: 1, refuses: true},
	{name: "bmc-drop", weight: 1, effect: "drop: true", aim: (*turn).bmcWrites, times: 1},
	{name: "bmc-lost-reply", weight: 4, effect: "loseReply: true", aim: (*turn).bmcWrites, times: 1},
	{name: "bmc-held-reply", weight: 4, effect: "holdReply: true", aim: (*turn).bmcWrites, times: 1, holds: true},
	{name: "bmc-held-read", weight: 2, effect: "holdReply: true", aim: (*turn).bmcReads, times: 1, holds: true},
	{name: "api-error", weight: 3, effect: "status: 500", aim: (*turn).apiWrites, times: 2},
	{name: "api-failed-read", weight: 1, effect: "status: 500", aim: (*turn).apiReads, times: 3},
	{name: "api-conflict", weight: 1, effect: "status: 409", aim: (*turn).apiUpdates, times: 2},
	{name: "api-lost-reply", weight: 3, effect: "loseReply: true", aim: (*turn).apiWrites, times: 1},
	{name: "api-held-write", weight: 3, effect: "hold: true", aim: (*turn).apiWrites, times: 1, holds: true},
	{name: "api-held-reply", weight: 2, effect: "holdReply: true", aim: (*turn).apiWrites, times: 1, holds: true},
	{name: "stale-watch", weight: 4, effect: "hold: true", aim: (*turn).apiWatches},
	{name: "expired-watch", weight: 1, effect: "expire: true", aim: (*turn).apiWatches},
	{name: "api-outage", weight: 1, effect: "status: 503", aim: (*turn).apiCalls},
}

func (t *turn) bmcWrites(at aim) string {
	if len(at.ops) == 0 {
		return ""
	}
	if at.bmc == "" {
		return fmt.Sprintf("request: {op: %s}", pick(t.dice, at.ops))
	}
	return fmt.Sprintf("request: {bmc: %s, op: %s}", scalar(at.bmc), pick(t.dice, at.ops))
}

// keptWrites are those that can be read back. Only the reference behaviour says what follows if a BMC does not carry one out.
func (t *turn) keptWrites(at aim) string {
	at.ops = slices.DeleteFunc(slices.Clone(at.ops), func(op string) bool { return op == "ResetManager" || !t.can.has(reference) })
	return t.bmcWrites(at)
}

func (t *turn) bmcReads(at aim) string {
	at.ops = list("Read")
	return t.bmcWrites(at)
}

func (t *turn) apiFilter(at aim, verbs string) string {
	kinds := slices.DeleteFunc(slices.Clone(at.kinds), func(kind string) bool { return !t.can.has(kind) })
	if len(kinds) == 0 {
		return ""
	}
	return fmt.Sprintf("api: {from: %s, verb: %s, kind: %s}", scalar(at.instance), verbs, pick(t.dice, kinds))
}

func (t *turn) apiWrites(at aim) string  { return t.apiFilter(at, "[create, update, patch, delete]") }
func (t *turn) apiUpdates(at aim) string { return t.apiFilter(at, "[update, patch]") }
func (t *turn) apiReads(at aim) string   { return t.apiFilter(at, "get") }
func (t *turn) apiWatches(at aim) string { return t.apiFilter(at, "watch") }

// apiCalls leaves the watches open, whose back-off would outlast the run.
func (t *turn) apiCalls(at aim) string {
	return fmt.Sprintf("api: {from: %s, verb: [get, list, create, update, patch, delete]}", scalar(at.instance))
}

// setFault returns a move that sets a fault in the way of another, or nil if there is nothing to aim at.
func (t *turn) setFault(kind faultKind, a action, next *move) *move {
	at := aim{bmc: next.bmc, ops: a.ops, kinds: a.kinds, instance: pick(t.dice, t.scenario.Instances).Name}
	if o := cmp.Or(t.objects[next.object], t.objects["BMC/"+next.bmc]); o != nil && t.ownerOf(o) != nil {
		at.instance = t.ownerOf(o).Name
	}
	filter := kind.aim(t, at)
	if filter == "" {
		return nil
	}
	f := &fault{name: kind.name, holds: kind.holds, stopsStarts: kind.name == "api-outage"}
	if earlier := len(slices.DeleteFunc(slices.Clone(t.moves), func(m move) bool { return m.action != kind.name })); earlier > 0 {
		f.name += "-" + strconv.Itoa(earlier+1)
	}
	keys := filter + ", " + kind.effect
	if kind.times > 0 {
		f.subject = filter
		// An action makes few writes of one kind to a BMC, and more to the API server.
		if skip := pick(t.dice, []int{0, 0, 0, 1, 1, 2, 3}); skip > 0 && (filter[0] == 'a' || kind.name == "bmc-held-read") {
			keys += fmt.Sprintf(", skip: %d", skip)
			f.subject += fmt.Sprintf(", count: {min: %d}", skip+1)
		}
		keys += fmt.Sprintf(", times: %d", 1+t.dice.IntN(kind.times))
	}
	return &move{action: kind.name, bmc: next.bmc, sets: f, step: fmt.Sprintf("fault: {name: %s, %s}", f.name, keys)}
}
