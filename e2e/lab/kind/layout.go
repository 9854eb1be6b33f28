package kind

import (
	"context"
	"maps"
	"net/netip"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

const bmcPort = 443

// layOut returns a source for each segment, with its BMCs, and one for each
// worker, with a decoy of every BMC on a segment that it is not attached to, or that moves.
func layOut(plan lab.Plan, segments []*segment, networks []*network, workers []*worker) []*source {
	s, specs := plan.Scenario, map[string]redfishsim.Spec{}
	for _, entry := range s.Fleet {
		for _, spec := range plan.Specs(entry) {
			specs[spec.Name] = spec
		}
	}
	var sources []*source
	for j, segment := range segments {
		n := networks[j]
		served := agent.FleetPlan{Seed: plan.Seed, TimeScale: s.TimeScale, Senders: map[netip.Addr]string{}, Networks: map[string]string{}}
		for index, bmc := range segment.bmcs {
			spec := specs[bmc]
			spec.Addr = netip.AddrPortFrom(n.bmc(index), bmcPort).String()
			served.Specs, served.Networks[bmc] = append(served.Specs, spec), segment.network
		}
		for i, instance := range s.Instances {
			served.Senders[n.worker(i)] = soleSender(instance)
			for replica := range instance.Replicas {
				served.Senders[n.replica(i, replica)] = lab.SenderOf(instance.Name, replica)
			}
		}
		sources = append(sources, &source{network: segment.name, agent: n.agent, plan: served})
	}

	for i, instance := range s.Instances {
		decoys := agent.FleetPlan{Seed: plan.Seed, Decoys: true, Otherwise: soleSender(instance), Networks: map[string]string{}}
		for j, segment := range segments {
			if segment.isReachedBy(instance) && !segment.moves {
				continue
			}
			maps.Copy(decoys.Networks, sources[j].plan.Networks)
			for _, spec := range sources[j].plan.Specs {
				decoys.Specs = append(decoys.Specs, decoyOf(spec))
			}
		}
		sources = append(sources, &source{agent: workers[i].agent, plan: decoys})
	}
	return sources
}

// decoyOf leaves out a capture, which a decoy never serves.
func decoyOf(spec redfishsim.Spec) redfishsim.Spec {
	if spec.Mockup == "" {
		return spec
	}
	return redfishsim.Spec{Name: spec.Name, Addr: spec.Addr, Password: spec.Password, Profile: spec.Profile, ProfileText: spec.ProfileText}
}

// soleSender names all that leaves an instance's node. Several replicas need an address each, so there it names nobody.
func soleSender(instance scenario.Instance) string {
	if instance.Replicas > 1 {
		return ""
	}
	return lab.SenderOf(instance.Name, 0)
}

func (s *site) startFleet(ctx context.Context, plan lab.Plan) error {
	s.fleet = newFleet(s.ctx, layOut(plan, s.segments, s.cluster.networks, s.cluster.workers))
	authorities, err := s.fleet.start(ctx, plan.OnBoot)
	if err != nil {
		return err
	}
	for j, segment := range s.segments {
		for i := 0; segment.moves && i < len(s.scenario.Instances); i++ {
			if err := s.placeDecoys(ctx, i, j); err != nil {
				return err
			}
		}
	}
	s.files = map[string][]byte{authoritiesFile: authorities}
	database, err := lab.MACDatabase(s.scenario, s.fleet.BMCs())
	if database != nil {
		s.files[macFile] = database
	}
	return err
}
