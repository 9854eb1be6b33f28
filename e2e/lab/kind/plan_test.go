package kind

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/journalcopy"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestTheLargestLabHasNoAddressTwice(t *testing.T) {
	g, seen := NewWithT(t), map[netip.Addr]bool{}
	for number := range maxNetworks + 1 {
		n := networkIn(DefaultSubnet, number)
		addresses := []netip.Addr{n.at(1), n.simulator()}
		for worker := range maxInstances {
			addresses = append(addresses, n.worker(worker))
			for replica := range scenario.MaxReplicas {
				addresses = append(addresses, n.replica(worker, replica))
			}
		}
		for bmc := range maxBMCs {
			addresses = append(addresses, n.bmc(bmc))
		}
		for _, address := range addresses {
			g.Expect(n.Contains(address) && DefaultSubnet.Contains(address) && !seen[address]).To(BeTrue(), "%s in %s", address, n.Prefix)
			seen[address] = true
		}
	}
}

func TestAWorkerHasDecoysOfExactlyTheForeignBMCs(t *testing.T) {
	g := NewWithT(t)
	plan := lab.Plan{Scenario: &scenario.Scenario{
		Instances: []scenario.Instance{{Name: "prod", Networks: []string{"a", "b"}, Replicas: 2}, {Name: "canary", Networks: []string{"b"}, Replicas: 1}},
		Fleet:     []scenario.FleetEntry{{Name: "rack", Count: 2, Network: "a"}, {Name: "spare", Network: "b"}},
	}}
	a, b := &network{addressing: networkIn(DefaultSubnet, 1)}, &network{addressing: networkIn(DefaultSubnet, 2)}
	sources := layOut(plan, segmentsOf(plan.Scenario), []*network{a, b}, []*worker{{}, {}})
	g.Expect(sources).To(HaveLen(4))
	onA, onB, prod, canary := sources[0].plan, sources[1].plan, sources[2].plan, sources[3].plan

	g.Expect(onA.Specs).To(HaveExactElements(HaveField("Addr", "198.18.5.1:443"), HaveField("Addr", "198.18.5.2:443")))
	g.Expect(prod.Specs).To(BeEmpty())
	g.Expect(canary.Specs).To(Equal(onA.Specs))
	g.Expect(canary.Decoys).To(BeTrue())
	g.Expect(onB.Senders[b.worker(1)]).To(Equal("canary/0"))
	g.Expect(onB.Senders[b.replica(0, 1)]).To(Equal("prod/1"))
	g.Expect(onB.Senders[b.worker(0)]).To(BeEmpty(), "the node of two replicas is neither of them")
}

func TestJournalsMergeByTimeAndKeepTheirConnectionsApart(t *testing.T) {
	at := func(second int64, bmc string) journal.Entry {
		return journal.Entry{Time: time.Unix(second, 0), Conn: 1, BMC: bmc}
	}
	merged := mergeJournals([]*source{{entries: copyOf([]journal.Entry{at(1, "a"), at(3, "a")})}, {entries: copyOf([]journal.Entry{at(2, "b")})}})
	g := NewWithT(t)
	g.Expect(merged).To(HaveExactElements(HaveField("BMC", "a"), HaveField("BMC", "b"), HaveField("BMC", "a")))
	g.Expect(merged[0].Conn).To(And(Equal(merged[2].Conn), Not(Equal(merged[1].Conn))))
}

func TestACallIsNamedByThePodOfItsToken(t *testing.T) {
	event := func(pod string) string {
		return `{"stage":"RequestReceived","auditID":"` + pod + `","verb":"get","objectRef":{"resource":"secrets"},` +
			`"user":{"username":"system:serviceaccount:bmclab:shard","extra":{"` + podNameKey + `":["` + pod + `"]}}}` + "\n"
	}
	feed := &auditFeed{log: &history.AuditLog{}}
	feed.senders.Store("prod-1-7", "prod/1")
	feed.copy(strings.NewReader(event("prod-1-7") + event("stranger")))
	NewWithT(t).Expect(feed.log.Calls()).To(HaveExactElements(HaveField("From", "prod/1"), HaveField("From", "")))
}

func TestAnInstanceGetsAFenceOfItsOwnFilter(t *testing.T) {
	g := NewWithT(t)
	rendered := func(instance scenario.Instance) (account, objects string) {
		shard, err := renderShard(&instance)
		g.Expect(err).NotTo(HaveOccurred())
		for _, object := range shard.rest {
			text, err := object.MarshalJSON()
			g.Expect(err).NotTo(HaveOccurred())
			objects += string(text)
		}
		return shard.deployment.Spec.Template.Spec.ServiceAccountName, objects
	}
	accounts := map[string]bool{}
	for _, filter := range []string{"", "experimental", "Edge_1"} {
		account, objects := rendered(scenario.Instance{Name: "prod", WatchFilter: filter})
		g.Expect(objects).To(ContainSubstring(`"expression":"'%s'","name":"watchFilter"`, filter))
		g.Expect(objects).To(ContainSubstring(`'%s', '%s'`, labNamespace, account))
		accounts[account] = true
	}
	g.Expect(accounts).To(HaveLen(3))
	_, objects := rendered(scenario.Instance{Name: "prod", LabelSelector: "shard=1"})
	g.Expect(objects).To(And(ContainSubstring("ServiceAccount"), Not(ContainSubstring("Admission"))))
}

func TestBMCsThatMoveTogetherGetANetworkAndDecoysOfTheirOwn(t *testing.T) {
	g := NewWithT(t)
	move := func(network string, bmcs ...string) scenario.Step {
		return scenario.Step{Hardware: &scenario.HardwareAction{BMC: bmcs, Change: control.HardwareChange{Network: network}}}
	}
	s := &scenario.Scenario{
		Instances: []scenario.Instance{{Name: "east", Networks: []string{"a"}, Replicas: 1}},
		Fleet:     []scenario.FleetEntry{{Name: "rack", Count: 4, Network: "a"}},
		Steps:     []scenario.Step{move("b", "rack-1", "rack-2", "rack-3"), move("a", "rack-3")},
	}
	segments := segmentsOf(s)
	var members [][]string
	var networks []*network
	for j, segment := range segments {
		members, networks = append(members, segment.bmcs), append(networks, &network{addressing: networkIn(DefaultSubnet, j+1)})
	}
	g.Expect(members).To(Equal([][]string{{"rack-0"}, {"rack-1", "rack-2"}, {"rack-3"}}))
	decoys := layOut(lab.Plan{Scenario: s}, segments, networks, []*worker{{}})[3].plan
	g.Expect(decoys.Networks).To(Equal(map[string]string{"rack-1": "a", "rack-2": "a", "rack-3": "a"}))
}

func copyOf(entries []journal.Entry) (kept journalcopy.Copy) {
	kept.Update(entries)
	return kept
}
