package explore

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

const (
	fewestMoves, mostMoves = 6, 20
	// briefQuiet is taken for the end of an operator's reaction to a move, and longestPause bounds the wait for that.
	briefQuiet   = 400 * time.Millisecond
	longestPause = 3 * time.Second
)

// generator draws the moves of one run, each from the lab as it stands then.
type generator struct {
	dice *rand.Rand
	can  abilities
	swarm
}

// play makes the moves of a run.
func (g *generator) play(ctx context.Context, r *run) error {
	// told is the lab as far as the waits so far describe it.
	told := r.view
	for range fewestMoves + g.dice.IntN(mostMoves-fewestMoves+1) {
		if err := g.pause(ctx, r); err != nil || !r.trial.Passing() {
			return err
		}
		moves := g.draw(&turn{view: r.view, dice: g.dice, can: g.can, moves: r.moves})
		if len(moves) == 0 {
			return nil
		}
		// What happened on another machine is waited for by the next move that is about that one.
		bmc := moves[len(moves)-1].bmc
		r.pending = append(r.pending, waitsBetween(told, r.view, r.moves, bmc)...)
		told = told.updated(r.view, bmc)
		for _, m := range moves {
			if m.id, r.pending = r.attempts, append(r.pending, m.waits...); !r.take(ctx, *m) {
				break
			}
		}
	}
	return nil
}

// pause lets the operator react: not at all, for a change or two, or until it is done or a fault has it waiting.
func (g *generator) pause(ctx context.Context, r *run) error {
	before, began, changes, draw := r.view, time.Now(), 1+g.dice.IntN(3), g.dice.Float64()
	mayHold := slices.ContainsFunc(activeFaults(r.moves), func(f *fault) bool { return f.holds && !before.fired(f.name) })
	if len(r.moves) == 0 && draw < 0.9 {
		return r.look(ctx, r.scaled(4*longestPause), func(v *view) bool {
			discovering := slices.ContainsFunc(v.all("Server"), func(o *object) bool { return o.text("status", "state") != string(v1alpha1.ServerStateAvailable) })
			return !discovering && v.isQuietFor(r.scaled(2*briefQuiet), began) || v.isQuietFor(r.scaled(quiet), began)
		})
	}
	return r.look(ctx, r.scaled(longestPause), func(v *view) bool {
		switch {
		case mayHold:
			return v.isQuietFor(r.scaled(briefQuiet), began)
		case draw < 0.15:
			return true
		case draw < 0.35 && len(waitsBetween(before, v, r.moves, "")) >= changes:
			return true
		}
		return v.isQuietFor(r.scaled(briefQuiet), began)
	})
}

// draw returns the next move, perhaps after one that sets a fault for it. It returns none if no action fits.
func (g *generator) draw(t *turn) []*move {
	// A sender that is held at a write is at a crash point.
	held := slices.ContainsFunc(activeFaults(t.moves), func(f *fault) bool { return f.holds && t.fired(f.name) })
	if kill := stops("kill")(t); held && kill != nil && !has(t.moves[len(t.moves)-1:], "kill", "repair") && chance(g.dice, 0.4) {
		kill.action = "kill"
		return []*move{kill}
	}
	for left := slices.Clone(g.actions); len(left) > 0; {
		i := weighted(g.dice, left, func(a action) int { return a.weight })
		a := left[i]
		m := a.draw(t)
		if left = slices.Delete(left, i, i+1); m == nil {
			continue
		}
		if m.action = a.name; len(g.faults) > 0 && len(a.ops)+len(a.kinds) > 0 && chance(g.dice, g.faultChance) {
			if set := t.setFault(g.faults[weighted(g.dice, g.faults, func(f faultKind) int { return f.weight })], a, m); set != nil {
				return []*move{set, m}
			}
		}
		return []*move{m}
	}
	return nil
}

// weighted returns the index of one of the choices, of which there must be some.
func weighted[T any](dice *rand.Rand, choices []T, weight func(T) int) int {
	var tickets []int
	for i, choice := range choices {
		tickets = append(tickets, slices.Repeat([]int{i}, weight(choice))...)
	}
	return pick(dice, tickets)
}

// concerns reports whether an object may matter to a move on a machine, or on any if that is empty.
func (v *view) concerns(o *object, bmc string) bool {
	return bmc == "" || v.machineOf(o) == bmc || v.machineOf(o) == ""
}

// updated returns a later view, in which the objects that do not concern a machine are as they were in this one.
func (v *view) updated(later *view, bmc string) *view {
	mixed := *later
	mixed.objects = maps.Clone(later.objects)
	for ref, o := range later.objects {
		if !later.concerns(o, bmc) {
			mixed.objects[ref] = v.objects[ref]
		}
	}
	return &mixed
}

// waitsBetween says what has happened to a machine from one view to the next, so that a scenario can wait for the same.
func waitsBetween(before, after *view, moves []move, bmc string) (waits []wait) {
	for _, f := range activeFaults(moves) {
		if f.subject != "" && after.fired(f.name) && !before.fired(f.name) {
			waits = append(waits, wait{fault: f})
		}
	}
	var changed []*object
	for ref, o := range after.objects {
		old := before.objects[ref]
		// A boot configuration comes and goes with its Server's state, and the name of an account's secret may be random.
		telling := o.GetKind() != "ServerBootConfiguration" && (o.GetKind() != "BMCSecret" || after.machineOf(o) != "")
		if telling && after.concerns(o, bmc) && o.test() != "" && o.test() != old.test() && (old != nil || !o.gone) {
			changed = append(changed, o)
		}
	}
	slices.SortFunc(changed, func(a, b *object) int { return a.order - b.order })
	for _, o := range changed {
		waits = append(waits, wait{object: o.ref(), test: o.test()})
	}
	return waits
}
