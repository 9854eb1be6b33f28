package check_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestAssertions(t *testing.T) {
	var earlier, start history.Mark
	h := tell(func(s *story) {
		mark := func(when float64) history.Mark { s.Taken = at(when); return s.End() }
		state := func(when float64, name, state string) {
			s.put(when, prod, "Server/"+name, "labels: {rack: "+name+"}", "spec: {taints: [{key: a}, {key: b, value: c}]}, status: {state: "+state+
				", conditions: [{type: Ready, status: 'False', reason: Slow, message: not yet}]}")
		}
		state(1, "a", "Initial")
		s.request(1, prod, journal.Power)
		s.bmcState(func(state *redfishsim.State) { state.Systems[1].Power = "On" })
		state(2, "a", "Discovery")
		s.bmcState(func(*redfishsim.State) {})
		earlier = mark(3)
		state(4, "a", "Available")
		s.request(4, prod, journal.SetBoot)
		s.Calls = []history.Call{{From: prod, Verb: "patch", Resource: v1alpha1.GroupVersion.WithResource("servers"), Name: "a", Selector: "b=2, a", When: history.Span{From: at(4)}}}
		start = mark(5)
		state(6, "a", "Reserved")
		state(7, "a", "Available")
		state(7, "b", "Available")
		s.request(7, prod, journal.Power)
		s.put(8, user, "BMCSecret/a", "", "stringData: {password: hunter2}")
		mark(9)
	})

	const a = "object: Server/a, "
	for _, c := range []struct {
		step    string
		verdict check.Verdict
		detail  string
	}{
		{"eventually: {" + a + "match: {status: {state: Reserved}}}", check.Pass, ""},
		{"eventually: {" + a + "match: {status: {state: Discovery}}}", check.Fail, `status.state is "Available", not "Discovery"; condition Ready is False, reason Slow`},
		{"eventually: {" + a + "match: {status: {state: Discovery}}, since: earlier}", check.Pass, ""},
		{"eventually: {object: Server/c, match: {spec: {power: null}}}", check.Fail, "Server/c does not exist"},
		{"eventually: {object: BMCSecret/a, match: {stringData: {password: x}}}", check.Fail, "stringData.password differs (the values may be secret)"},
		{"holds: {" + a + "match: {status: {state: Available}}}", check.Fail, `status.state is "Reserved"`},
		{"holds: {" + a + "match: {metadata: {annotations: {x: null}}, spec: {taints: [{value: c}, {key: a}]}}}", check.Pass, ""},
		{"holds: {" + a + "match: {spec: {taints: [{key: a, value: c}]}}}", check.Fail, "spec.taints is"},
		{"holds: {" + a + "match: {spec: {taints: []}}}", check.Fail, "spec.taints is"},
		{"holds: {" + a + "match: {spec: {bmcRef: {}}}}", check.Fail, "spec.bmcRef is absent"},
		{"holds: {" + a + "match: {status: null}}", check.Fail, "not absent"},
		{"holds: {" + a + "condition: {type: Ready, status: false, message: yet}}", check.Pass, ""},
		{"holds: {" + a + "condition: {type: Ready, reason: Fast}}", check.Fail, "reason Slow"},
		{"holds: {" + a + "expr: 'size(object.spec.taints) == 2'}", check.Pass, ""},
		{"holds: {" + a + "expr: 'object.spec.power == 1'}", check.Fail, "no such key: power"},
		{"holds: {object: Server/b, exists: false}", check.Fail, "it exists"},
		{"never: {object: Server/c, match: {status: {state: Initial}}}", check.Pass, "Server/c never existed; is its name right?"},
		{"eventually: {object: Server/c, exists: false}", check.Pass, "Server/c never existed; is its name right?"},
		{"never: {" + a + "condition: {type: Redy}}", check.Pass, "there never was a condition Redy; is its type right?"},
		{"never: {" + a + "expr: \"object.metadata.labels.nope != 'a'\"}", check.Pass, "expr failed on every version, so it could never be true"},
		{"never: {objects: Server, selector: rack=z, any: true}", check.Pass, "no Server ever fitted the selector; is it right?"},
		{"never: {object: Server/c, exists: true}", check.Pass, "Server/c never existed; is its name right?"},
		{"holds: {object: Server/c, exists: false}", check.Pass, "Server/c never existed; is its name right?"},
		{"holds: {objects: Server, selector: rack=z, count: 0}", check.Pass, "no Server ever fitted the selector; is it right?"},
		{"never: {objects: BMC, any: true, condition: {type: Ready, reason: Conflct}}", check.Pass, "the API has no reason Conflct, and no object ever had it; is it right?"},
		{"never: {objects: Event, any: true, match: {reason: Conflct}}", check.Pass, "the API has no reason Conflct, and no object ever had it; is it right?"},
		{"never: {objects: BMC, any: true, expr: \"object.status.conditions[0].reason == 'Nope'\"}", check.Pass, "the API has no reason Nope, and no object ever had it; is it right?"},
		{"never: {objects: BMC, any: true, condition: {type: Ready, reason: Conflict}}", check.Pass, ""},
		{"never: {api: {verb: delete, object: [Server/a, Server/c]}}", check.Pass, "Server/c never existed; is its name right?"},
		{"never: {api: {verb: delete, object: Server/b}}", check.Pass, ""},
		{"never: {api: {kind: BMC, object: Server/b}}", check.Pass, "Server/b is of none of those kinds, so no call could match it"},
		{"never: {api: {status: 999}}", check.Pass, "HTTP has no status 999; is it right?"},
		{"never: {request: {status: 20}}", check.Pass, "HTTP has no status 20; is it right?"},
		{"holds: {api: {selector: 'b=3'}, count: 0}", check.Pass, "no call ever had the selector b=3; is it right?"},
		{"never: {api: {verb: delete, selector: 'b=2,a'}}", check.Pass, ""},
		{"never: {request: {path: /redfish/v1/Sytems/*}}", check.Pass, "none of the BMCs has the path /redfish/v1/Sytems/*, and nothing asked for it; is it right?"},
		{"holds: {request: {path: '*/Bios/Setings'}, count: {max: 1}}", check.Pass, "none of the BMCs has the path */Bios/Setings, and nothing asked for it; is it right?"},
		{"never: {request: {path: ['*/Bios/Settings', '*/Accounts/7', /redfish/v1/SessionService/Sessions/*]}}", check.Pass, ""},
		{"never: {" + a + "match: {status: {state: Initial}}}", check.Fail, "Server/a matched"},
		{"never: {" + a + "match: {status: {state: Initial}}, since: earlier}", check.Pass, ""},

		{"eventually: {objects: Server, match: {status: {state: Available}}, count: 2}", check.Pass, ""},
		{"holds: {objects: Server, match: {status: {state: Available}}, all: true}", check.Fail, `0 of 1 pass; Server/a: status.state is "Reserved"`},
		{"holds: {objects: Server, selector: rack=a, count: 1}", check.Pass, ""},
		{"holds: {objects: Server, selector: rack=b, all: true}", check.Inconclusive, "no Server is selected"},
		{"eventually: {objects: BMC, all: true}", check.Inconclusive, "over nothing"},
		{"never: {objects: BMC, all: true}", check.Inconclusive, "over nothing"},
		{"never: {objects: BMC, any: true}", check.Pass, ""},

		{"eventually: {request: {op: Write}, count: 3}", check.Pass, ""},
		{"eventually: {request: {op: Write}, count: 1}", check.Fail, "3 matched, where 1 should"},
		{"holds: {request: {op: Power}, count: 1}", check.Fail, "2 matched"},
		{"holds: {request: {op: SetBoot}, count: 1}", check.Pass, ""},
		{"holds: {request: {op: Power}, count: {max: 1}, since: earlier}", check.Pass, ""},
		{"never: {request: {from: prod, bmc: node, network: default, op: SetBoot}}", check.Fail, "instance prod sent POST /p (SetBoot) to BMC node"},
		{"holds: {request: {op: SetBoot, body: {Attributes: {A: x, B: null}}}}", check.Pass, ""},
		{"holds: {request: {op: SetBoot, body: {Attributes: {A: y}}}}", check.Fail, "the nearest miss fails on body"},
		{"never: {request: {from: canary}}", check.Pass, ""},
		{"never: {request: {applied: false}}", check.Pass, ""},
		{"never: {api: {from: prod, verb: [update, patch], object: Server/a}}", check.Fail, "instance prod called patch on servers/a"},
		{"eventually: {request: {from: canary, op: SetBoot}}", check.Fail, "the nearest miss fails on from: instance prod sent POST /p (SetBoot)"},
		{"eventually: {request: {op: Power, status: 503}, since: earlier}", check.Fail, "fails on status: instance prod sent POST /p (Power) to BMC node at 00:00:07"},
		{"eventually: {api: {verb: update, kind: BMC}}", check.Fail, "fails on verb and kind: instance prod called patch"},
		{"holds: {" + a + "expr: 'object.status.state.endsWith(object.metadata.name)'}", check.Fail, `not true; status.state is "Available"; metadata.name is "a"`},
		{"holds: {api: {selector: 'a , b=2'}}", check.Pass, ""},
		{"holds: {api: {selector: ''}}", check.Fail, "fails on selector"},
		{"never: {api: {kind: BMC}}", check.Pass, ""},

		{"holds: {bmc: node, system: 1, match: {power: Off, sessions: 0, pendingBios: {ProcTurboMode: null}}}", check.Pass, ""},
		{"holds: {bmc: node, match: {updates: {writing: 0}}}", check.Pass, ""},
		{"never: {bmc: node, match: {power: On}}", check.Pass, ""},
		{"never: {bmc: node, system: 1, match: {power: On}}", check.Fail, "BMC node matched"},
	} {
		t.Run(c.step, func(t *testing.T) {
			s := loadScenario(t, c.step)
			step := &s.Steps[1]
			question := check.Question{Assertion: step.Assertion(), Scenario: s, Begin: history.Mark{States: 1}, Start: start, SinceMark: earlier}
			ask := question.Eventually
			if step.Holds != nil {
				ask = question.Holds
			} else if step.Never != nil {
				ask = question.Never
			}
			answer, g := ask(h), NewWithT(t)
			g.Expect(answer.Verdict).To(Equal(c.verdict))
			if c.verdict == check.Pass {
				g.Expect(answer.Caveat).To(Equal(c.detail))
			} else {
				g.Expect(answer.Detail()).To(ContainSubstring(c.detail))
			}
		})
	}
}
