package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// edit makes a plan simpler. It leaves its argument as it is, and does nothing where an earlier edit has taken its object away.
type edit func(plan) plan

// shrinker looks for the simplest plan that fails as another did.
type shrinker struct {
	best      outcome
	signature string
	// reproduce runs a plan, and reports whether it failed in the same way.
	reproduce func(context.Context, plan) (outcome, bool, error)
	// improved is told of each better outcome.
	improved func(outcome) error
	parallel int
}

// shrink goes on until no edit helps, or the context ends.
func (s *shrinker) shrink(ctx context.Context) error {
	if _, err := s.round(ctx, slices.Concat(s.cutEdits(), machineEdits(s.best.plan), groupEdits(s.best.plan))); err != nil {
		return err
	}
	// A failure that does not come every time can make an edit look bad, so a long plan gets a second look.
	for idle := 0; idle == 0 || idle == 1 && len(s.best.moves) > 4; {
		idle++
		for _, edits := range []func(plan) []edit{moveEdits, func(p plan) []edit { return append(machineEdits(p), worldEdits(p)...) }} {
			if better, err := s.round(ctx, edits(s.best.plan)); err != nil {
				return err
			} else if better {
				idle = 0
			}
		}
	}
	_, err := s.round(ctx, waitEdits(s.best.plan))
	return err
}

// cutEdits drop what was done after an invariant had been broken.
func (s *shrinker) cutEdits() []edit {
	f, _ := find(s.best.failures, s.signature)
	isLate := func(m move) bool { return m.made.After(f.at) }
	if f.at.IsZero() || !slices.ContainsFunc(s.best.moves, isLate) {
		return nil
	}
	return []edit{func(p plan) plan { return p.without(isLate) }}
}

// round tries each edit alone, and then as many together as it can of those that kept the failure.
func (s *shrinker) round(ctx context.Context, edits []edit) (better bool, err error) {
	base := s.best.plan
	var alone []plan
	for _, e := range edits {
		alone = append(alone, e(base))
	}
	kept, err := s.tryAll(ctx, alone)
	var together []plan
	var best *outcome
	for i, combined := 0, base; i < len(edits); i++ {
		if kept[i] != nil {
			combined = edits[i](combined)
			together = append(together, combined)
			if best == nil || len(kept[i].moves) < len(best.moves) {
				best = kept[i]
			}
		}
	}
	// The longest combinations come first. The shortest is an edit alone.
	slices.Reverse(together)
	for batch := range slices.Chunk(together[:max(len(together)-1, 0)], s.parallel) {
		if err != nil {
			break
		}
		kept, err = s.tryAll(ctx, batch)
		if i := slices.IndexFunc(kept, func(o *outcome) bool { return o != nil }); i >= 0 {
			best = kept[i]
			break
		}
	}
	if best == nil {
		return false, err
	}
	s.best = *best
	if saveErr := s.improved(s.best); saveErr != nil {
		return true, saveErr
	}
	return true, err
}

// tryAll returns the outcome of each plan that kept the failure, and nil for the others.
func (s *shrinker) tryAll(ctx context.Context, plans []plan) ([]*outcome, error) {
	kept := make([]*outcome, len(plans))
	runs, ctx := errgroup.WithContext(ctx)
	runs.SetLimit(s.parallel)
	for i, p := range plans {
		runs.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			o, same, err := s.reproduce(ctx, p)
			if same {
				kept[i] = &o
			}
			return err
		})
	}
	return kept, runs.Wait()
}

// without drops some moves. What they waited for passes to the next, which may need it as much.
func (p plan) without(dropped func(move) bool) plan {
	var kept []move
	var waits []wait
	for _, m := range p.moves {
		if waits = append(waits, m.waits...); !dropped(m) {
			m.waits, waits = waits, nil
			kept = append(kept, m)
		}
	}
	p.moves = kept
	return p
}

func moveEdits(p plan) (edits []edit) {
	for _, m := range slices.Backward(p.moves) {
		edits = append(edits, func(p plan) plan { return p.without(func(other move) bool { return other.id == m.id }) })
	}
	return edits
}

// machineEdits drop a fleet entry with all that is done to it.
func machineEdits(p plan) (edits []edit) {
	for _, entry := range p.world.Fleet {
		if len(p.world.Fleet) > 1 {
			edits = append(edits, func(p plan) plan {
				p.world.Fleet = slices.DeleteFunc(slices.Clone(p.world.Fleet), func(other scenario.FleetEntry) bool { return other.Name == entry.Name })
				return p.without(func(m move) bool { return slices.Contains(entry.BMCNames(), m.bmc) })
			})
		}
	}
	return edits
}

// groupEdits drop all the faults, all that is done to one kind of object, and the like. Few runs so remove most of a long plan.
func groupEdits(p plan) (edits []edit) {
	groupOf := func(m move) string {
		if m.sets != nil || m.clears != "" {
			return "fault"
		}
		verb, _, _ := strings.Cut(m.step, ":")
		kind, _, _ := strings.Cut(m.object, "/")
		return cmp.Or(kind, verb)
	}
	seen := map[string]bool{}
	for _, m := range p.moves {
		if group := groupOf(m); !seen[group] {
			seen[group] = true
			edits = append(edits, func(p plan) plan { return p.without(func(other move) bool { return groupOf(other) == group }) })
		}
	}
	return edits
}

// worldEdits make the instances and the machines plainer.
func worldEdits(p plan) (edits []edit) {
	for _, instance := range p.world.Instances {
		isIt := func(other scenario.Instance) bool { return other.Name == instance.Name }
		if len(p.world.Instances) > 1 && !slices.ContainsFunc(p.world.Fleet, func(entry scenario.FleetEntry) bool { return entry.Owner == instance.Name }) {
			edits = append(edits, func(p plan) plan {
				p.world.Instances = slices.DeleteFunc(slices.Clone(p.world.Instances), isIt)
				return p
			})
		}
		if instance.Replicas > 1 {
			edits = append(edits, editOf(instancesOf, isIt, func(i *scenario.Instance) { i.Replicas = 0 }))
		}
		if instance.Args != nil && !p.world.given {
			edits = append(edits, editOf(instancesOf, isIt, func(i *scenario.Instance) { i.Args = nil }))
		}
	}
	if p.world.TimeScale != 0 {
		edits = append(edits, func(p plan) plan {
			p.world.TimeScale = 0
			return p
		})
	}
	for _, entry := range p.world.Fleet {
		edits = append(edits, entryEdits(entry, p.world.given)...)
	}
	return edits
}

func entryEdits(entry scenario.FleetEntry, given bool) (edits []edit) {
	add := func(applies bool, change func(*scenario.FleetEntry)) {
		if applies {
			edits = append(edits, editOf(fleetOf, func(other scenario.FleetEntry) bool { return other.Name == entry.Name }, change))
		}
	}
	add(entry.Count > 1, func(e *scenario.FleetEntry) { e.Count = (entry.Count + 1) / 2 })
	add(entry.Quirks != nil, func(e *scenario.FleetEntry) { e.Quirks = nil })
	add(entry.Systems > 1, func(e *scenario.FleetEntry) { e.Systems = 0 })
	add(entry.Profile != "" && !given, func(e *scenario.FleetEntry) { e.Profile, e.Quirks = "", nil })
	add(entry.Enroll == scenario.EnrollEndpoint, func(e *scenario.FleetEntry) { e.Enroll = "" })
	return edits
}

func instancesOf(p *plan) *[]scenario.Instance { return &p.world.Instances }
func fleetOf(p *plan) *[]scenario.FleetEntry   { return &p.world.Fleet }

// editOf changes one item of a list in a plan.
func editOf[T any](listOf func(*plan) *[]T, isIt func(T) bool, change func(*T)) edit {
	return func(p plan) plan {
		items := listOf(&p)
		if i := slices.IndexFunc(*items, isIt); i >= 0 {
			*items = slices.Clone(*items)
			change(&(*items)[i])
		}
		return p
	}
}

// waitEdits leave each move one wait at the least: without any, it would race with the move before it.
func waitEdits(p plan) (edits []edit) {
	for _, m := range p.moves {
		for _, w := range m.waits[:max(len(m.waits)-1, 0)] {
			edits = append(edits, editOf(func(p *plan) *[]move { return &p.moves }, func(other move) bool { return other.id == m.id }, func(m *move) {
				m.waits = slices.DeleteFunc(slices.Clone(m.waits), func(other wait) bool { return other == w })
			}))
		}
	}
	return edits
}
