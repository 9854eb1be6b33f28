package kind

import (
	"fmt"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// segment is BMCs that are on the same network as each other at every step, and so share a container network.
// They move to another network by having other workers attached to theirs.
type segment struct {
	// name is that of the network, for the BMCs that stay on it.
	name string
	// network is the one that they are on now.
	network string
	bmcs    []string
	// moves means that a step of the scenario moves them.
	moves bool
}

// segmentsOf returns a scenario's segments in the order of its fleet.
func segmentsOf(s *scenario.Scenario) []*segment {
	movedBy := map[string]string{}
	for i, step := range s.Steps {
		if step.Hardware != nil && step.Hardware.Change.Network != "" {
			for _, bmc := range s.SelectBMCs(step.Hardware.BMC, nil) {
				movedBy[bmc] += fmt.Sprint(" ", i)
			}
		}
	}
	var segments []*segment
	byRoute := map[[2]string]*segment{}
	for _, entry := range s.Fleet {
		for _, bmc := range entry.BMCNames() {
			route := [2]string{entry.Network, movedBy[bmc]}
			if byRoute[route] == nil {
				added := &segment{name: entry.Network, network: entry.Network, moves: movedBy[bmc] != ""}
				if added.moves {
					added.name += "/" + bmc
				}
				byRoute[route], segments = added, append(segments, added)
			}
			byRoute[route].bmcs = append(byRoute[route].bmcs, bmc)
		}
	}
	return segments
}

func (g *segment) isReachedBy(instance scenario.Instance) bool {
	return slices.Contains(instance.Networks, g.network)
}
