// Package sweep learns from clean runs of a scenario where it can be perturbed, and how it ends.
package sweep

import (
	"maps"
	"path"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Names are those of the sweeps.
var Names = []string{"crash", "api-crash", "lost-reply", "conflict", "stale-watch", "expired-watch", "move"}

// NameOf returns the sweep that a point belongs to.
func NameOf(point scenario.SweepPoint) string {
	if point.InMove {
		return "move"
	}
	if point.IsCrash() && point.BMC == "" {
		return "api-crash"
	}
	return map[scenario.Perturbation]string{
		scenario.CrashBefore: "crash", scenario.CrashAfter: "crash", scenario.LostReply: "lost-reply", scenario.Conflict: "conflict",
		scenario.WatchReleased: "stale-watch", scenario.WatchExpired: "expired-watch",
	}[point.What]
}

// Record is what a sweep needs of one clean run.
type Record struct {
	// Crashes are the points at its writes to BMCs.
	Crashes []scenario.CrashPoint
	// writes are its writes to the API server in their order, and watches those that had news. Neither has Nth or What, but for the step of a watch.
	writes, watches []scenario.SweepPoint
	// moves are its points in move steps.
	moves []scenario.SweepPoint
	end   EndState
}

// Run is a run that has come to rest.
type Run struct {
	Scenario *scenario.Scenario
	History  *history.History
	// Faults are all that the scenario has set, Steps has when each of its steps began, and StepsEnded when the last ended.
	Faults     []scenario.Fault
	Steps      []time.Time
	StepsEnded time.Time
	// PluginWrites counts those of its move steps.
	PluginWrites int
}

// takes reports whether a fault of the scenario has taken a write for itself, as all do that do not stack.
func (r Run) takes(fault string) bool {
	return fault != "" && !slices.ContainsFunc(r.Faults, func(f scenario.Fault) bool { return f.Name == fault && f.Effect.Stacks() })
}

// Record returns what the run offers a sweep.
func (r Run) Record() Record {
	return Record{Crashes: r.CrashPoints(), writes: r.writes(), watches: r.watches(), moves: r.moves(), end: EndOf(r.History)}
}

// CrashPoints returns a point before and one after each write that an instance got through to a BMC during the steps.
func (r Run) CrashPoints() (points []scenario.CrashPoint) {
	type sort struct {
		bmc string
		op  journal.Op
	}
	counts := map[sort]int{}
	for _, request := range r.History.Fleet.Requests {
		isReplica := request.Sender != "" && !history.IsActor(request.Sender)
		if !request.Op.Is(journal.Write) || !isReplica || request.Blocked || r.takes(request.Fault) || request.Time.After(r.StepsEnded) {
			continue
		}
		counts[sort{request.BMC, request.Op}]++
		// The op Write matches every write, so its points count them all.
		if request.Op != journal.Write {
			counts[sort{request.BMC, journal.Write}]++
		}
		for _, after := range []bool{false, true} {
			points = append(points, scenario.CrashPoint{BMC: request.BMC, Op: request.Op, Nth: counts[sort{request.BMC, request.Op}], After: after})
		}
	}
	return points
}

// kindOf returns the kind of a call, or nothing if it is none that a sweep perturbs: Events may get lost, and Leases are renewed by the clock.
func (r Run) kindOf(call history.Call) string {
	for _, kind := range r.Scenario.Watched {
		if kind.Resource.GroupResource() == call.Resource.GroupResource() && isCompared(kind.Name) {
			return kind.Name
		}
	}
	return ""
}

func isCompared(kind string) bool { return kind != "Event" && kind != "Lease" }

func (r Run) writes() (writes []scenario.SweepPoint) {
	for _, call := range r.History.Calls {
		kind, taken := r.kindOf(call), call.Fault != nil && r.takes(call.Fault.Name)
		if call.From == "" || !call.IsWrite() || call.Verb == "deletecollection" || kind == "" || taken || call.Sent().After(r.StepsEnded) {
			continue
		}
		target := kind
		if call.Name != "" {
			target = path.Join(kind, call.Namespace, call.Name)
		}
		writes = append(writes, scenario.SweepPoint{Instance: history.InstanceOf(call.From), Verb: call.Verb, Target: target, Subresource: call.Subresource})
	}
	return writes
}

// watches returns, for the start and for each step that acts, the watches of the kinds that changed before the next such step.
func (r Run) watches() (points []scenario.SweepPoint) {
	watchers := map[string]map[string]bool{}
	for _, call := range r.History.Calls {
		if kind := r.kindOf(call); call.Verb == "watch" && call.From != "" && kind != "" {
			if watchers[kind] == nil {
				watchers[kind] = map[string]bool{}
			}
			watchers[kind][history.InstanceOf(call.From)] = true
		}
	}
	for _, change := range r.History.Changes {
		step := 0
		for i, began := range r.Steps {
			if acts := r.Scenario.Steps[i].Assertion() == nil && r.Scenario.Steps[i].Save == nil; acts && began.Before(change.When.Until) {
				step = i + 1
			}
		}
		for _, instance := range slices.Sorted(maps.Keys(watchers[change.Object.GetKind()])) {
			if point := (scenario.SweepPoint{Instance: instance, Verb: "watch", Target: change.Object.GetKind(), Nth: step}); !slices.Contains(points, point) {
				points = append(points, point)
			}
		}
	}
	return points
}

// moves returns the points at each write of the plugin. A crash before a write is one after the write before it.
func (r Run) moves() (points []scenario.SweepPoint) {
	sorts := []scenario.SweepPoint{{What: scenario.CrashAfter}, {What: scenario.LostReply}}
	for _, instance := range r.Scenario.Instances {
		sorts = append(sorts, scenario.SweepPoint{Instance: instance.Name, What: scenario.CrashAfter})
	}
	for _, watch := range r.watches() {
		inMove := watch.Nth > 0 && r.Scenario.Steps[watch.Nth-1].Moves()
		if watch.Nth, watch.What = 0, scenario.WatchReleased; inMove && !slices.Contains(sorts, watch) {
			sorts = append(sorts, watch)
		}
	}
	for i := range r.PluginWrites {
		for _, point := range sorts {
			point.InMove, point.Nth = true, i+1
			points = append(points, point)
		}
	}
	return points
}

// Points returns those of the first record's writes to BMCs, and those of the writes and watches that every record has.
func Points(records []Record) (points []scenario.SweepPoint) {
	add := func(point scenario.SweepPoint, perturbations ...scenario.Perturbation) {
		for _, point.What = range perturbations {
			points = append(points, point)
		}
	}
	for _, crash := range records[0].Crashes {
		if points = append(points, crash.Point()); crash.After {
			add(crash.Point(), scenario.LostReply)
		}
	}
	for _, write := range commonWrites(records) {
		if add(write, scenario.CrashBefore, scenario.CrashAfter, scenario.LostReply); write.Verb == "update" || write.Verb == "patch" {
			add(write, scenario.Conflict)
		}
	}
	for _, point := range records[0].moves {
		if !slices.ContainsFunc(records, func(other Record) bool { return !slices.Contains(other.moves, point) }) {
			points = append(points, point)
		}
	}
	for _, watch := range records[0].watches {
		if !slices.ContainsFunc(records, func(other Record) bool { return !slices.Contains(other.watches, watch) }) {
			add(watch, scenario.WatchReleased, scenario.WatchExpired)
		}
	}
	return points
}

// commonWrites numbers the writes that every record has. Where names differ between runs, as generated ones do, it counts by kind.
func commonWrites(records []Record) (common []scenario.SweepPoint) {
	ofKind := func(write scenario.SweepPoint) scenario.SweepPoint {
		write.Target = kindIn(write.Target)
		return write
	}
	byKind := map[scenario.SweepPoint]bool{}
	for _, write := range records[0].writes {
		byKind[ofKind(write)] = byKind[ofKind(write)] || write == ofKind(write) || slices.ContainsFunc(records, func(other Record) bool {
			return !slices.ContainsFunc(other.writes, func(theirs scenario.SweepPoint) bool { return theirs.Target == write.Target })
		})
	}
	sortOf := func(write scenario.SweepPoint) scenario.SweepPoint {
		if byKind[ofKind(write)] {
			return ofKind(write)
		}
		return write
	}
	counts := make([]map[scenario.SweepPoint]int, len(records))
	for i, record := range records {
		counts[i] = map[scenario.SweepPoint]int{}
		for _, write := range record.writes {
			counts[i][sortOf(write)]++
		}
	}
	seen := map[scenario.SweepPoint]int{}
	for _, write := range records[0].writes {
		sort := sortOf(write)
		if seen[sort]++; !slices.ContainsFunc(counts, func(count map[scenario.SweepPoint]int) bool { return count[sort] < seen[sort] }) {
			sort.Nth = seen[sort]
			common = append(common, sort)
		}
	}
	return common
}
