package explore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/invariant"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/config"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

var crds, _ = controlplane.ReadCRDs(config.CRDs)

// lint loads an outcome's file as `bmclab run` would.
func lint(t *testing.T, o outcome) *scenario.Scenario {
	t.Helper()
	text, err := o.file("found", failure{signature: `rule: "odd" text`})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	loaded, err := scenario.Loader{CRDs: crds}.LoadFS(fstest.MapFS{"found.yaml": {Data: []byte(text)}}, "findings")
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), text)
	return loaded[0]
}

func bare(w world) outcome { return outcome{plan: plan{world: w}, ending: list(settleStep(w))} }

var twoShards = world{
	Instances: []scenario.Instance{{Name: "prod"}, {Name: "canary", WatchFilter: "canary"}},
	Fleet:     []scenario.FleetEntry{{Name: "node", Owner: "prod"}, {Name: "legacy", Owner: "canary", Enroll: scenario.EnrollUnmanaged}},
}

// busyLab is twoShards with an object for every action to act on.
func busyLab(t *testing.T) *view {
	h := &history.History{Processes: []history.Process{{Sender: "prod/0"}}}
	for _, fields := range []string{
		"kind: BMCSecret, metadata: {name: node}",
		"kind: BMC, metadata: {name: node}, spec: {access: {ip: a}}, status: {state: Enabled}",
		"kind: BMC, metadata: {name: legacy, labels: {metal.ironcore.dev/watch-filter: canary}}, spec: {access: {ip: b}}",
		"kind: Server, metadata: {name: node-system-0}, spec: {bmcRef: {name: node}}, status: {state: Parked, powerState: 'Off'}",
		"kind: UnmanagedServer, metadata: {name: legacy}, spec: {bmcRef: {name: legacy}}",
		"kind: UnmanagedServer, metadata: {name: open, annotations: {metal.ironcore.dev/maintenance-ready: 'true', metal.ironcore.dev/operation: ignore}}",
		"kind: ServerClaim, metadata: {name: web, namespace: default, labels: {metal.ironcore.dev/maintenance-needed: 'true'}}, status: {phase: Bound}",
		"kind: ServerMaintenance, metadata: {name: repair, namespace: default}",
		"kind: ServerBootConfiguration, metadata: {name: web, namespace: default}",
		"kind: BIOSSettings, metadata: {name: tune}, spec: {unmanagedServerRef: {name: legacy}}",
		"kind: BMCUser, metadata: {name: robot}, status: {effectiveBMCSecretRef: {name: s}}",
		"kind: Server, metadata: {name: kept}, spec: {bmcRef: {name: node}, taints: [{key: broken}]}, status: {state: Released}",
		"kind: BIOSSettingsSet, metadata: {name: all}",
		"kind: BMCVersionSet, metadata: {name: all}, spec: {rollout: {paused: true}}",
		"kind: BIOSVersion, metadata: {name: uefi}, spec: {serverRef: {name: kept}, image: {secretRef: {name: prod-site-images}}}",
		"kind: ServerReadinessRule, metadata: {name: burn-in}",
		"kind: Server, metadata: {name: free}, spec: {bmcRef: {name: node}}, status: {state: Available}",
		"kind: BMCSettings, metadata: {name: time}, spec: {BMCRef: {name: node}, variables: [{valueFrom: {configMapKeyRef: {}}}]}, status: {state: Failed}",
		"kind: ServerClaim, metadata: {name: db, namespace: default}, spec: {ignitionSecretRef: {name: prod-site}}",
		"kind: BMCUser, metadata: {name: own}, spec: {bmcSecretRef: {name: own-login}}",
		"kind: BMCSecret, metadata: {name: legacy}",
	} {
		object := &unstructured.Unstructured{}
		NewWithT(t).Expect(yaml.Unmarshal([]byte("{apiVersion: metal.ironcore.dev/v1alpha1, "+fields+"}"), object)).To(Succeed())
		h.Changes = append(h.Changes, history.Change{Object: object})
	}
	h.Changes[len(h.Changes)-1].Deleted = true
	for _, bmc := range list("node", "legacy") {
		bios := map[string]any{"ProcTurboMode": "Enabled", "AdminPhone": "", "SystemModelName": "Simulated Server"}
		h.Fleet.States = append(h.Fleet.States, history.BMCState{BMC: bmc, State: redfishsim.State{
			FirmwareVersion: "2.10", Unplugged: true, Systems: []redfishsim.SystemState{{BIOSVersion: "A42 v2.60", BIOS: bios, PendingBIOS: bios}},
		}})
		h.Fleet.Requests = append(h.Fleet.Requests, journal.Entry{BMC: bmc, Path: "/redfish/v1/Managers/iDRAC.Embedded.1"})
	}
	return newView(h, lint(t, bare(twoShards)), map[string]scenario.BMCValues{"node": {IP: "a", Username: "admin", Password: "p"}, "legacy": {IP: "b"}})
}

func ours(t *testing.T) abilities {
	return abilities{kinds: lint(t, bare(twoShards)).Watched, profile: operatorprofile.Default()}
}

// A step that does not lint is passed over in a run, so only this test would miss it.
func TestEveryActionAndFaultGivesStepsThatLint(t *testing.T) {
	lab, can := busyLab(t), ours(t)
	for _, a := range actions {
		o := bare(twoShards)
		o.moves = []move{{action: "replace", bmc: "legacy", step: "hardware: {bmc: legacy, do: replace}", waits: waitsBetween(&view{}, lab, nil, "")}}
		drawn := 0
		for seed := range uint64(3 * len(faultKinds)) {
			turn := &turn{view: lab, dice: rand.New(rand.NewPCG(seed, 0)), can: can, moves: o.moves}
			if a.name != "accept-replacement" {
				turn.moves = o.moves[1:]
			}
			m := a.draw(turn)
			if m == nil {
				continue
			}
			if set := turn.setFault(faultKinds[int(seed)%len(faultKinds)], a, m); set != nil {
				if o.moves = append(o.moves, *set); set.sets.subject != "" {
					m.waits = []wait{{fault: set.sets}}
				}
			}
			drawn, m.action, m.id, m.enabled = drawn+1, a.name, int(seed)+1, true
			o.moves = append(o.moves, *m)
		}
		NewWithT(t).Expect(drawn).To(BeNumerically(">", 0), a.name)
		for _, repair := range lab.repairs(o.moves) {
			o.ending = append(o.ending, repair.step)
		}
		o.ending = append(o.ending, checksOf(o.plan, can)...)
		lint(t, o)
	}
}

func TestEveryThemeNamesActions(t *testing.T) {
	var names []string
	for _, a := range actions {
		names = append(names, a.name)
	}
	for _, theme := range themes {
		NewWithT(t).Expect(names).To(ContainElements(theme.actions))
	}
	NewWithT(t).Expect(names).To(ContainElements(needResync))
}

func TestAShortExplorationHasEveryThemeAndShardsThatBothElect(t *testing.T) {
	g, can := NewWithT(t), ours(t)
	var taken []theme
	var electing []int
	for number := range 4 * len(themes) {
		taken = append(taken, themeOf(7, number, themesFor(can)))
		instances := newInstances(rand.New(rand.NewPCG(7, uint64(number))), can, taken[number])
		electing = append(electing, len(slices.DeleteFunc(instances, func(i scenario.Instance) bool { return i.Replicas < 2 })))
	}
	g.Expect(taken[:len(themes)]).To(ConsistOf(themes))
	g.Expect(electing).To(ContainElements(0, 1, 2))
}

func TestARunKeepsToWhatTheOperatorHas(t *testing.T) {
	g := NewWithT(t)
	theirs, err := operatorprofile.Load("metal-operator-v0.7")
	g.Expect(err).NotTo(HaveOccurred())
	full := ours(t)
	fewer := abilities{profile: theirs, kinds: slices.DeleteFunc(slices.Clone(full.kinds), func(k scenario.Kind) bool { return k.Name == "UnmanagedServer" })}
	seen := func(can abilities) (all string) {
		for seed := range uint64(60) {
			dice := rand.New(rand.NewPCG(seed, 0))
			s := newSwarm(dice, can, themeOf(1, int(seed), themesFor(can)))
			w := newWorld(dice, can, s.theme)
			g.Expect(lint(t, bare(w)).WhyNotFor(can.profile)).To(BeEmpty())
			g.Expect(len(s.actions)).To(BeNumerically("<", len(actions)))
			text, _ := w.yaml() // lint has checked that
			all += text
			for _, a := range s.within(w).actions {
				all += fmt.Sprintf("<%s>", a.name)
				g.Expect(w.resyncsRarely() && a.name == "press-power").To(BeFalse())
			}
		}
		return all
	}
	withAll, withFewer := seen(full), seen(fewer)
	for _, word := range list("watchFilter", "replicas", "unmanaged", "resync", "<open-gate>", "<move>") {
		g.Expect(withAll).To(ContainSubstring(word))
		g.Expect(withFewer).NotTo(ContainSubstring(word))
	}
}

func TestAMachineThatIsSplitOverScopesKeepsItsObjects(t *testing.T) {
	lab := busyLab(t)
	drawn := func(moves ...move) (steps string) {
		for seed := range uint64(30) {
			if m := deletes("Server", "BMC")(&turn{view: lab, dice: rand.New(rand.NewPCG(seed, 0)), moves: moves}); m != nil {
				steps += m.step
			}
		}
		return steps
	}
	g := NewWithT(t)
	g.Expect(drawn()).To(ContainSubstring("Server/node"))
	g.Expect(drawn(move{action: "relabel", bmc: "node"})).To(And(ContainSubstring("BMC/legacy"), Not(ContainSubstring("/node"))))
}

func TestACheckIsMadeOnlyIfNothingCouldExcuseIt(t *testing.T) {
	checks := func(names ...string) string {
		p := plan{world: twoShards}
		for i, name := range names {
			p.moves = append(p.moves, move{id: i, action: name, bmc: "node", object: "BMC/node", enabled: true})
		}
		return strings.Join(checksOf(p, ours(t)), "\n")
	}
	g := NewWithT(t)
	g.Expect(checks("restart-server", "kill", "restart-server")).To(MatchRegexp(`^name: check-restart-sent-once-1\n.*count: {max: 2}}$`))
	g.Expect(checks("restart-bmc")).To(ContainSubstring("ResetManager"))
	g.Expect(checks("claim", "replace")).To(ContainSubstring("since: replace-1,"))
	g.Expect(checks("restart-bmc", "set-bmc", "replace", "accept-replacement")).To(BeEmpty())
}

func TestAPromiseIsCheckedOnlyIfEverySpecOfItsObjectMadeIt(t *testing.T) {
	checks := func(promises ...promise) []string {
		p := plan{world: twoShards}
		for i, must := range promises {
			p.moves = append(p.moves, move{id: i, object: "BIOSSettings/tune", step: "patch", must: must})
		}
		return checksOf(p, ours(t))
	}
	g := NewWithT(t)
	g.Expect(checks(refusesSettings, refusesSettings)).To(HaveExactElements(HavePrefix("name: check-bad-input-refused-1\nnever: {object: BIOSSettings/tune, expr")))
	g.Expect(checks(refusesSettings, takesSettings)).To(BeEmpty())
	g.Expect(checks(promise{}, takesSettings)).To(BeEmpty())
}

func TestAFindingAsksOnlyForTheOptionalInvariantThatItBreaks(t *testing.T) {
	o := bare(twoShards)
	o.world.Invariants = invariant.Optional
	g := NewWithT(t)
	g.Expect(o.file("f", failure{rule: invariant.ClaimFits})).To(ContainSubstring("\ninvariants: claim-fits\n"))
	g.Expect(o.file("f", failure{rule: "spec-reached"})).NotTo(ContainSubstring("invariants"))
}

func TestAFocusLeavesTheThemesThatHaveItsActions(t *testing.T) {
	g, can := NewWithT(t), ours(t)
	g.Expect(themesFor(can, "update-bios")).To(And(HaveLen(3), HaveEach(WithTransform(func(t theme) bool { return t.firmware }, BeTrue()))))
	g.Expect(themesFor(abilities{profile: can.profile}, "update-bios")).To(BeEmpty())
}

func TestHealingReleasesTheUpdatesThatAreStillHeld(t *testing.T) {
	hold, release := *inRoom("node", "hardware: {bmc: %s, %s}", holdUpdates), *inRoom("node", "hardware: {bmc: %s, %s}", releaseUpdates)
	g, lab := NewWithT(t), busyLab(t)
	g.Expect(lab.repairs([]move{hold, release, hold})).To(ContainElement(release))
	g.Expect(lab.repairs([]move{hold, release})).NotTo(ContainElement(release))
}
