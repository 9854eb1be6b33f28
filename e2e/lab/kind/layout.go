package kind

import (
	"context"
	"net/netip"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

const bmcPort = 443

// layOut returns a source for each network, with its BMCs, and one for each
// worker, with a decoy of every BMC on a network that it is not attached to.
func layOut(plan lab.Plan, networks []*network, workers []*worker) []*source {
	s := plan.Scenario
	var sources []*source
	for j, name := range s.Networks() {
		n := networks[j]
		served := agent.FleetPlan{Seed: plan.Seed, Senders: map[netip.Addr]string{}}
		for _, entry := range s.Fleet {
			if entry.Network != name {
				continue
			}
			for _, spec := range plan.Specs(entry) {
				spec.Addr = netip.AddrPortFrom(n.bmc(len(served.Specs)), bmcPort).String()
				served.Specs = append(served.Specs, spec)
			}
		}
		for i, instance := range s.Instances {
			served.Senders[n.worker(i)] = soleSender(instance)
			for replica := range instance.Replicas {
				served.Senders[n.replica(i, replica)] = lab.SenderOf(instance.Name, replica)
			}
		}
		sources = append(sources, &source{network: name, agent: n.agent, plan: served})
	}

	served := slices.Clone(sources)
	for i, instance := range s.Instances {
		decoys := agent.FleetPlan{Seed: plan.Seed, Decoys: true, Otherwise: soleSender(instance)}
		for _, foreign := range served {
			if !slices.Contains(instance.Networks, foreign.network) {
				decoys.Specs = append(decoys.Specs, foreign.plan.Specs...)
			}
		}
		sources = append(sources, &source{agent: workers[i].agent, plan: decoys})
	}
	return sources
}

// soleSender names all that leaves an instance's node. Several replicas need an address each, so there it names nobody.
func soleSender(instance scenario.Instance) string {
	if instance.Replicas > 1 {
		return ""
	}
	return lab.SenderOf(instance.Name, 0)
}

func (s *site) startFleet(ctx context.Context, plan lab.Plan) error {
	s.fleet = newFleet(s.ctx, layOut(plan, s.cluster.networks, s.cluster.workers))
	authorities, err := s.fleet.start(ctx, plan.OnBoot)
	if err != nil {
		return err
	}
	s.files = map[string][]byte{authoritiesFile: authorities}
	database, err := lab.MACDatabase(s.scenario, s.fleet.BMCs())
	if database != nil {
		s.files[macFile] = database
	}
	return err
}
