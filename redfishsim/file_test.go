package redfishsim_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

const sampleFleet = `
fleet:
  - {name: rack, count: 2, profile: dell, network: az-a, owner: prod, labels: {a: b}}
  - {name: node, enroll: unmanaged, unreached: true, power: On, biosVersion: 2.10, bios: {SriovEnabled: true}, quirks: wedged}
faults:
  - {name: busy, request: {bmc: rack, op: Power}, when: {power: On}, status: 503, times: 2}
  - {name: slow, request: {network: az-a, bmc: [rack-1, node], path: "*/Bios"}, delay: 100ms, probability: 0.5}
`

func TestAFleetFileTakesAScenariosEntries(t *testing.T) {
	g := NewWithT(t)

	file, err := redfishsim.ParseFile("fleet.yaml", []byte(sampleFleet))

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(file.Specs).To(Equal([]redfishsim.Spec{
		{Name: "rack-0", Profile: "dell"},
		{Name: "rack-1", Profile: "dell"},
		{Name: "node", Power: machine.On, BIOSVersion: "2.10", BIOS: map[string]string{"SriovEnabled": "true"}, Quirks: []string{"wedged"}},
	}))
	g.Expect(file.Faults).To(Equal([]fault.Rule{{
		Name: "busy", Request: journal.Filter{BMCs: []string{"rack-0", "rack-1"}, Ops: []journal.Op{journal.Power}},
		When: fault.Condition{Power: machine.On}, Effect: fault.Effect{Status: 503}, Times: 2,
	}, {
		Name: "slow", Request: journal.Filter{BMCs: []string{"rack-1"}, Paths: []string{"*/Bios"}},
		Effect: fault.Effect{Delay: 100 * time.Millisecond}, Probability: 0.5,
	}}))
}

func TestEveryProblemInAFleetFileHasItsLine(t *testing.T) {
	_, err := redfishsim.ParseFile("fleet.yaml", []byte(`fleet:
  - name: a
    profile: del
    power: Maybe
  - name: b
    count: 0
    bios: {PxeRetryCount: many}
  - {name: a, colour: red}
faults:
  - {name: x, request: {bmc: c}, drop: true}
  - {name: y, drop: true, hold: true}
  - {name: x, request: {op: Reed}, drop: true}
`))

	NewWithT(t).Expect(strings.Split(fmt.Sprint(err), "\n")).To(HaveExactElements(
		HavePrefix(`fleet.yaml:3: unknown profile "del"`),
		HavePrefix(`fleet.yaml:4: unknown power "Maybe"`),
		HavePrefix(`fleet.yaml:6: count is 0`),
		HavePrefix(`fleet.yaml:7: bios: attribute PxeRetryCount: wrong type`),
		HavePrefix(`fleet.yaml:8: there is already a BMC called "a", from line 2`),
		HavePrefix(`fleet.yaml:8: unknown key "colour"`),
		HavePrefix(`fleet.yaml:10: unknown BMC "c"`),
		HavePrefix(`fleet.yaml:11: fault "y": more than one effect (drop, hold)`),
		HavePrefix(`fleet.yaml:12: fault "x": unknown op "Reed"`),
	))
}

func TestAFleetFileCannotGiveOneAddressTwice(t *testing.T) {
	_, err := redfishsim.ParseFile("fleet.yaml", []byte(`fleet:
  - {name: rack, count: 2, listen: "127.0.0.1:8000"}
  - {name: free, count: 2, listen: "127.0.0.1:0"}
  - {name: node, listen: "localhost:8001"}
`))

	NewWithT(t).Expect(err).To(MatchError(`fleet.yaml:4: BMC "rack-1" already listens on 127.0.0.1:8001`))
}

func TestEntriesThatCannotFitAreRefusedWithoutBeingExpanded(t *testing.T) {
	const entries = 100
	for want, entry := range map[string]string{
		"more than the limit of 65535 BMCs": "  - {name: n%d, count: 65535}\n",
		"there is already a BMC called":     "  - {name: twin, count: 30000, network: n%d}\n",
	} {
		text := "fleet:\n"
		for i := range entries {
			text += fmt.Sprintf(entry, i)
		}
		var err error

		allocations := testing.AllocsPerRun(1, func() { _, err = redfishsim.ParseFile("fleet.yaml", []byte(text)) })

		g := NewWithT(t)
		g.Expect(err).To(And(HaveLen(entries-1), HaveEach(MatchError(ContainSubstring(want)))))
		g.Expect(allocations).To(BeNumerically("<", entries*30000/2), "only the first entry's names are worked out")
	}
}

func BenchmarkRefuseOverLargeEntries(b *testing.B) {
	text := "fleet:\n"
	for i := range 2000 {
		text += fmt.Sprintf("  - {name: n%d, count: 65535}\n", i)
	}
	for b.Loop() {
		NewWithT(b).Expect(redfishsim.ParseFile("fleet.yaml", []byte(text))).Error().To(HaveOccurred())
	}
}

func TestAddIsChecked(t *testing.T) {
	_, err := redfishsim.ParseFile("fleet.yaml", []byte("fleet:\n  - name: a\n    add: uid\n"))

	NewWithT(t).Expect(strings.Split(fmt.Sprint(err), "\n")).To(HaveExactElements(
		HavePrefix("fleet.yaml:3: add is for what a capture lacks"),
		Equal(`fleet.yaml:3: unknown addition "uid"; did you mean "uuid"?`),
	))
}

func TestAFaultThatMayFireNoTimesIsRefused(t *testing.T) {
	_, err := redfishsim.ParseFile("fleet.yaml", []byte("fleet: [{name: a}]\nfaults: [{name: f, drop: true, times: 0}]"))

	NewWithT(t).Expect(err).To(MatchError(HavePrefix(`fleet.yaml:2: fault "f": with times 0 it could never fire`)))
}

func TestPathsInAFleetFileAreRelativeToIt(t *testing.T) {
	g, folder := NewWithT(t), t.TempDir()
	own := sim.WriteFile(t, folder, "profiles/own.yaml", "extends: hpe")

	file, err := redfishsim.ReadFile(sim.WriteFile(t, folder, "fleet.yaml", "fleet: [{name: a, profile: profiles/own.yaml}]"))

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(file.Specs).To(ConsistOf(HaveField("Profile", own)))
}

func TestAddressesAreConsecutive(t *testing.T) {
	g := NewWithT(t)
	fleet := []redfishsim.Spec{{}, {Addr: "127.0.0.1:9"}, {}}

	g.Expect(redfishsim.AssignAddrs(fleet, "localhost:65534")).To(Succeed())
	g.Expect(fleet).To(Equal([]redfishsim.Spec{{Addr: "127.0.0.1:65534"}, {Addr: "127.0.0.1:9"}, {Addr: "127.0.0.1:65535"}}))
	g.Expect(redfishsim.AssignAddrs(specs(g, 3), "127.0.0.1:65534")).To(MatchError(ContainSubstring(`run out at BMC "bmc-2"`)))
}

func FuzzFleetFile(f *testing.F) {
	for _, seed := range []string{
		sampleFleet, "", "fleet: 7", "\ufefffleet: {name: a}\r\n", "fleet: [&a {name: a}, *a]",
		"fleet: [{name: a, count: 65535}, {name: b}]", `fleet: [{name: a, count: 2, listen: "[::1]:65535"}]`,
		"fleet: [{name: a}]\n---\nfaults: [{name: f, merge: {a: .nan}, when: {body: {a: [1]}}}]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "mockup") || strings.Contains(text, "/") && strings.Contains(text, "profile") && text != sampleFleet {
			t.Skip("it could name a file outside the test's folder")
		}
		g := NewWithT(t)
		file, err := redfishsim.ParseFile(filepath.Join(t.TempDir(), "fleet.yaml"), []byte(text))
		if err != nil {
			g.Expect(err).To(And(BeAssignableToTypeOf(yamlfile.Problems{}), HaveEach(HaveField("Line", BeNumerically(">", 0)))))
			return
		}
		g.Expect(file.Specs[len(file.Specs)-1].Validate()).To(Succeed())
		faults := fault.NewSet(0)
		for _, rule := range file.Faults {
			g.Expect(faults.Add(rule)).To(Succeed())
		}
	})
}
