package check_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const world = `instances: [{name: prod}, {name: canary, watchFilter: experimental, networks: [b]}], actors: [{name: ironic}],
fleet: [{name: node, systems: 2, owner: prod}, {name: rack, count: 3, owner: prod}], steps: [{name: earlier, hardware: {bmc: node, network: b}}, `

// stateAt adds a state of node at some time.
func (s *story) stateAt(when float64, change func(*redfishsim.State)) {
	s.bmcState(change)
	s.Fleet.States[len(s.Fleet.States)-1].Time = at(when)
}

func TestSubjectsOfTheWorld(t *testing.T) {
	var earlier, start history.Mark
	h := tell(func(s *story) {
		mark := func(when float64) history.Mark { s.Taken = at(when); return s.End() }
		s.request(1, prod, journal.SetBoot).Network = "default"
		s.Logs = append(s.Logs, history.LogLine{Sender: prod, Time: at(1), Text: "scopes can overlap"})
		earlier = mark(2)
		s.request(3, "ironic", journal.Power).Network = "b"
		s.Calls = []history.Call{{Actor: "ironic", Verb: "patch", Resource: v1alpha1.GroupVersion.WithResource("servers"), When: history.Span{From: at(4)}}}
		for i := range 3 {
			name := fmt.Sprint("rack-", i)
			s.stateAt(4, func(state *redfishsim.State) {
				state.FirmwareVersion, state.Systems[0].BIOSVersion = "7.0", "2.10"
				state.Systems[0].Stage = []machine.Stage{machine.Network, machine.POST, machine.Network}[i]
			})
			s.Fleet.States[len(s.Fleet.States)-1].BMC = name
			s.put(4, prod, "Server/"+name, "generation: 2", fmt.Sprintf("status: {conditions: [{type: Ready, status: 'True', observedGeneration: %d}]}", 2-i%2))
			if i != 1 {
				s.request(4, prod, journal.WriteBIOS).BMC = name
			}
		}
		s.put(4, user, "BMC/going", "deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: [a.dev/one, a.dev/two]", "")
		start = mark(5)
	})
	const setBoot, power, patch = "{request: {op: SetBoot}}", "{request: {op: Power}}", "{api: {verb: patch}}"
	for step, failure := range map[string]string{
		"holds: {sequence: [" + setBoot + ", " + power + ", " + patch + "]}":  "",
		"holds: {sequence: [" + setBoot + ", " + patch + ", " + power + "]}":  "item 3 has no match after that of item 2 (actor ironic called patch",
		"holds: {sequence: [" + power + ", " + power + "]}":                   "the nearest miss fails on order",
		"holds: {sequence: [" + setBoot + ", " + power + "], since: earlier}": "item 1 has no match",
		"never: {sequence: [" + setBoot + ", " + power + "]}":                 "its last item: actor ironic sent POST",
		"never: {sequence: [" + power + ", " + setBoot + "]}":                 "",

		"holds: {log: {from: prod, contains: can overlap}, count: 1}": "",
		"holds: {log: {from: canary, contains: can overlap}}":         "fails on from: instance prod had printed",
		"never: {log: {contains: can overlap}}":                       "scopes can overlap",
		"never: {log: {contains: can overlap}, since: earlier}":       "",

		"never: {request: {from: prod, network: b}}":                                                            "",
		"holds: {request: {from: ironic, network: b}}":                                                          "",
		"never: {request: {op: SetBoot, body: {Attributes: {A: [w, x]}}}}":                                      "instance prod sent POST",
		"never: {request: {op: SetBoot, body: {Attributes: {A: [w, y]}}}}":                                      "",
		"holds: {api: {from: ironic}}":                                                                          "",
		"never: {api: {from: prod}}":                                                                            "",
		"holds: {request: {bmc: rack, op: WriteBIOS}, count: 3}":                                                "2 of 3 BMCs got 1, but rack-1 got 0",
		"holds: {bmc: [rack-0, rack-2], match: {bootedFrom: network, biosVersion: 2.10, firmwareVersion: 7.0}}": "",
		"holds: {bmc: rack, match: {bootedFrom: network}}":                                                      `2 of 3 pass; BMC rack-1: bootedFrom is absent, not "network"`,
		"holds: {objects: Server, condition: {type: Ready}, count: 3}":                                          "",
		"holds: {objects: Server, condition: {type: Ready, current: true}, count: 3}": "2 of 3 pass, where 3 should; Server/rack-1: " +
			"condition Ready is not current: its observedGeneration is 1, and the generation is 2",
		"holds: {objects: Server, count: 4}":        "3 of 3 pass, where 4 should (Server/rack-0, Server/rack-1, Server/rack-2); none is named after BMC node",
		"holds: {object: BMC/going, exists: false}": "it exists; it is being deleted, and is kept by the finalizers a.dev/one, a.dev/two",
		"holds: {objects: BMC, count: 0}":           "BMC/going: it is being deleted, and is kept by the finalizers a.dev/one, a.dev/two",
	} {
		t.Run(step, func(t *testing.T) {
			s := loadText(t, world+"{"+step+"}]")
			question := check.Question{Assertion: s.Steps[1].Assertion(), Scenario: s, Begin: history.Mark{States: 1}, Start: start, SinceMark: earlier}
			answer, g := question.Holds(h), NewWithT(t)
			if s.Steps[1].Never != nil {
				answer = question.Never(h)
			}
			if failure == "" {
				g.Expect(answer.Verdict).To(Equal(check.Pass))
				return
			}
			g.Expect(answer.Verdict).To(Equal(check.Fail))
			g.Expect(answer.Detail()).To(ContainSubstring(failure))
		})
	}
}

func TestANeverThatReadsAsMoreThanItSaysGetsANote(t *testing.T) {
	var earlier history.Mark
	h := tell(func(s *story) {
		for i, power := range []machine.Power{machine.On, machine.Off, machine.PoweringOn} {
			s.stateAt(float64(i), func(state *redfishsim.State) { state.Systems[0].Power = power })
			s.Fleet.States[len(s.Fleet.States)-1].BMC = "rack-1"
			if i == 1 {
				earlier = s.End()
			}
		}
		s.request(3, prod, journal.WriteBIOS)
		s.Taken = at(4)
	})
	for step, want := range map[string]OmegaMatcher{
		"{bmc: rack, match: {power: On}}":                     HavePrefix("BMC rack-1 did match; over several BMCs"),
		"{bmc: rack, match: {power: Off}, since: earlier}":    HavePrefix("BMC rack-1 did match"),
		"{bmc: rack, match: {power: On}, since: earlier}":     BeEmpty(),
		"{request: {body: {BootSourceOverrideTarget: Pxe}}}":  ContainSubstring("did you mean {Boot: {BootSourceOverrideTarget: ...}}?"),
		"{request: {body: {A: x}}}":                           ContainSubstring("did you mean {Attributes: {A: ...}}?"),
		"{request: {body: {ResetType: [ForceOff, ForceOf]}}}": ContainSubstring(`unknown ResetType "ForceOf"`),
	} {
		s := loadText(t, world+"{never: "+step+"}]")
		question := check.Question{Assertion: s.Steps[1].Never, Scenario: s, Begin: history.Mark{States: 1}, Start: h.End(), SinceMark: earlier, Negated: true}
		NewWithT(t).Expect(question.Caveat(h)).To(want, step)
	}
}

func TestTheInvariantsAndTheMachineRoom(t *testing.T) {
	s := loadText(t, world+"{never: {request: {op: Media}}}]")
	newBoard := func(s *story, when float64) {
		s.stateAt(when, func(state *redfishsim.State) { state.Systems[0].UUID, state.Systems[0].Power = "new", machine.On })
	}
	unmanaged := func(s *story) {
		enrolled(s)
		s.put(1, user, "UnmanagedServer/x", "", "spec: {bmcRef: {name: node}, systemUUID: u0}")
	}
	leaveSession := func(s *story, unplugged bool) *journal.Entry {
		enrolled(s)
		s.stateAt(2, func(state *redfishsim.State) {
			state.Unplugged, state.Sessions = unplugged, []redfishsim.SessionState{{Sender: prod, Opened: at(1), TokenDelivered: true}}
		})
		s.Processes = []history.Process{{Sender: prod, Ending: history.Stopped, Life: history.Span{From: at(0), Until: at(9)}}}
		attempt := s.request(8, prod, journal.Connect)
		attempt.Applied = false
		return attempt
	}
	for name, c := range map[string]struct {
		events func(*story)
		broken string
	}{
		"a tenant is switched off before a board swap": {func(s *story) { serving(s); s.reset(6, "ForceOff"); newBoard(s, 20) }, "tenant-undisturbed"},
		"the new board has no tenant":                  {func(s *story) { serving(s); newBoard(s, 5); s.reset(9, "ForceOff") }, ""},
		"an unmanaged host is reset before a swap":     {func(s *story) { unmanaged(s); s.reset(9, "On"); newBoard(s, 20) }, "unmanaged-hands-off"},
		"an actor resets an unmanaged host":            {func(s *story) { unmanaged(s); s.request(9, "ironic", journal.Power) }, ""},
		"a logout meets an unplugged BMC":              {func(s *story) { leaveSession(s, true) }, ""},
		"a logout meets another network":               {func(s *story) { leaveSession(s, false).Blocked = true }, ""},
		"no logout is sent to a BMC that answers":      {func(s *story) { leaveSession(s, false) }, "no-session-leak"},
	} {
		t.Run(name, func(t *testing.T) {
			want := BeEmpty()
			if c.broken != "" {
				want = HaveExactElements(HaveField("Rule", c.broken))
			}
			NewWithT(t).Expect(check.Invariants(s, tell(c.events))).To(want)
		})
	}
}

func TestUnreachedIsNotAdvisedAfterACrash(t *testing.T) {
	s, g := loadText(t, world+"{never: {request: {op: Media}}}]"), NewWithT(t)
	doubtsAfter := func(ending history.Ending) []check.Finding {
		return check.Doubts(s, tell(func(s *story) {
			s.Calls = []history.Call{{From: prod, Verb: "watch", Status: 200, Resource: v1alpha1.GroupVersion.WithResource("bmcs"), When: history.Span{From: at(1)}}}
			s.Processes = []history.Process{{Sender: prod, Ending: ending}}
		}))
	}
	g.Expect(doubtsAfter(history.Stopped)).To(HaveExactElements(HaveField("Message", ContainSubstring("unreached: true"))))
	g.Expect(doubtsAfter(history.Crashed)).To(BeEmpty())
}
