package kind

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
)

// ChangeHardware implements [lab.MachineRoom].
func (s *site) ChangeHardware(bmcs []string, change control.HardwareChange) error {
	if change.Network != "" {
		return s.rezone(bmcs, change)
	}
	// The lab has the earlier map.
	s.fleet.values = maps.Clone(s.fleet.values)
	for _, name := range bmcs {
		home := s.fleet.home[name].control()
		bmc, err := home.ChangeHardware(s.ctx, name, change)
		if err != nil {
			return err
		}
		state, err := home.State(s.ctx, name)
		if err != nil {
			return err
		}
		values := s.fleet.values[name]
		values.MAC, values.UUID = bmc.MAC, state.System(0).UUID
		s.fleet.values[name] = values
	}
	return nil
}

// rezone moves whole segments. The workers that lose one are detached before those that gain it are attached.
func (s *site) rezone(bmcs []string, change control.HardwareChange) error {
	isNamed := func(bmc string) bool { return slices.Contains(bmcs, bmc) }
	for j, moved := range s.segments {
		if !slices.ContainsFunc(moved.bmcs, isNamed) {
			continue
		}
		if !moved.moves || slices.ContainsFunc(moved.bmcs, func(bmc string) bool { return !isNamed(bmc) }) {
			return fmt.Errorf("on kind, BMCs can move only as a step of the scenario itself names them, with no saved value: %s is laid out otherwise", moved.name)
		}
		moved.network = change.Network
		err := inOrder(s.ctx,
			func(ctx context.Context) error { return s.reattach(ctx, j, false) },
			func(ctx context.Context) error { return s.relabel(ctx, moved, change) },
			func(ctx context.Context) error { return s.reattach(ctx, j, true) },
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// relabel has the journals of the BMCs, and of their decoys, name the new network.
func (s *site) relabel(ctx context.Context, moved *segment, change control.HardwareChange) error {
	for _, bmc := range moved.bmcs {
		for _, source := range s.fleet.sources {
			if _, serves := source.plan.Networks[bmc]; !serves {
				continue
			}
			if _, err := source.control().ChangeHardware(ctx, bmc, change); err != nil {
				return err
			}
		}
	}
	return nil
}

// reattach attaches the workers that have gained a segment, or detaches those that have lost it.
func (s *site) reattach(ctx context.Context, j int, gained bool) error {
	for i, w := range s.workers() {
		if s.segments[j].isReachedBy(s.scenario.Instances[i]) != gained || slices.Contains(w.networks(), s.cluster.networks[j]) == gained {
			continue
		}
		if err := s.cluster.attach(ctx, w, s.networksOf(i)); err != nil {
			return err
		}
		// The decoys answer until the replicas have source addresses on the new network, or they could not be named.
		for _, r := range s.launched() {
			if address := r.currentAddress(); gained && r.worker == w && r.addressed != nil && address.IsValid() {
				if err := r.addressed(ctx, address); err != nil {
					return err
				}
			}
		}
		if err := s.placeDecoys(ctx, i, j); err != nil {
			return err
		}
		if err := w.probe(ctx, s.cluster.networks[:len(s.segments)]); err != nil {
			return err
		}
	}
	return nil
}

// placeDecoys gives worker i the addresses of segment j's BMCs while it is not attached to them, and takes them away while it is.
func (s *site) placeDecoys(ctx context.Context, i, j int) error {
	holding := agent.Holding{Held: !s.segments[j].isReachedBy(s.scenario.Instances[i])}
	for _, bmc := range s.segments[j].bmcs {
		holding.Addresses = append(holding.Addresses, netip.MustParseAddr(s.fleet.values[bmc].IP))
	}
	return tell(ctx, s.cluster.workers[i].agent, agent.Hold, holding)
}
