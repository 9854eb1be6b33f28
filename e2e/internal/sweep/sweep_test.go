package sweep

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func at(seconds int) time.Time { return time.Unix(int64(seconds), 0) }

func resourceOf(kind string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Resource: strings.ToLower(kind) + "s"}
}

// story builds a run whose steps are an assertion at second 10 and an action at second 20.
type story struct{ history.History }

func (s *story) call(second int, verb, kind, name string) *history.Call {
	s.Calls = append(s.Calls, history.Call{From: "prod/0", Verb: verb, Resource: resourceOf(kind), Name: name, When: history.Span{From: at(second)}})
	return &s.Calls[len(s.Calls)-1]
}

func (s *story) put(second int, kind, name, fields string) *history.Change {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{kind: "+kind+", "+fields+"}"), &object.Object); err != nil {
		panic(err)
	}
	object.SetName(name)
	s.Changes = append(s.Changes, history.Change{Object: object, When: history.Span{Until: at(second)}})
	return &s.Changes[len(s.Changes)-1]
}

func (s *story) power(states ...machine.Power) {
	for _, power := range states {
		s.Fleet.States = append(s.Fleet.States, history.BMCState{BMC: "node", State: redfishsim.State{Systems: []redfishsim.SystemState{{Power: power}}}})
	}
}

func (s *story) send(op journal.Op, body string) {
	s.Fleet.Requests = append(s.Fleet.Requests, journal.Entry{BMC: "node", Sender: "prod/0", Op: op, Body: body, Applied: true})
}

func record(events func(*story)) Record {
	s, planned := &story{}, &scenario.Scenario{Steps: []scenario.Step{{Eventually: &scenario.Assertion{}}, {Clear: "f"}}}
	for _, kind := range []string{"Server", "BMCSecret", "Event"} {
		planned.Watched = append(planned.Watched, scenario.Kind{Name: kind, Resource: resourceOf(kind)})
	}
	events(s)
	return Run{Scenario: planned, History: &s.History, Steps: []time.Time{at(10), at(20)}, StepsEnded: at(30)}.Record()
}

func TestThePointsAreThoseOfEveryCleanRun(t *testing.T) {
	run := func(secret string, updates int) Record {
		return record(func(s *story) {
			s.call(1, "watch", "Server", "")
			s.put(15, "Server", "x", "")
			s.put(25, "Server", "x", "")
			s.put(25, "BMCSecret", secret, "")
			s.send(journal.Power, "")
			s.send(journal.Login, "")
			s.call(2, "create", "BMCSecret", secret)
			s.call(2, "create", "Event", "e")
			s.call(3, "update", "Server", "x").Fault = &history.CallFault{Name: "busy"}
			for range updates {
				s.call(4, "update", "Server", "x").Subresource = "status"
			}
			s.call(31, "delete", "Server", "x")
		})
	}
	var points []string
	for _, point := range Points([]Record{run("robot-a", 2), run("robot-b", 1)}) {
		points = append(points, NameOf(point)+" "+point.String())
	}
	NewWithT(t).Expect(points).To(HaveExactElements(
		"crash node/Power/1/before", "crash node/Power/1/after", "lost-reply node/Power/1/lost",
		"api-crash prod:create:BMCSecret:1:before", "api-crash prod:create:BMCSecret:1:after", "lost-reply prod:create:BMCSecret:1:lost",
		"api-crash prod:update:Server/x:status:1:before", "api-crash prod:update:Server/x:status:1:after",
		"lost-reply prod:update:Server/x:status:1:lost", "conflict prod:update:Server/x:status:1:conflict",
		"stale-watch prod:watch:Server:step-0:released", "expired-watch prod:watch:Server:step-0:expired",
		"stale-watch prod:watch:Server:step-2:released", "expired-watch prod:watch:Server:step-2:expired",
	))
}

func TestAnEndIsComparedInWhatTheCleanRunsAgreeOn(t *testing.T) {
	server := func(s *story, n int, state, reason string) *history.Change {
		return s.put(1, "Server", "x", fmt.Sprintf(`spec: {port: %d}, status: {state: %s, observedGeneration: %d, since: "2030-01-01T00:00:0%dZ",
			conditions: [{type: Ready, status: "True", reason: %s}, {type: Other, reason: R%d}]}`, n, state, n/3, n/3, reason, n/3))
	}
	run := func(n int, more func(*story)) Record {
		return record(func(s *story) {
			server(s, n, "Reserved", "Fine")
			s.put(1, "BMCSecret", fmt.Sprint("robot-", n), "data: {password: secret}")
			s.put(1, "Event", fmt.Sprint("e", n/3), "")
			s.power(machine.Off, machine.On)
			more(s)
		})
	}
	baseline := NewBaseline([]Record{run(1, func(*story) {}), run(2, func(*story) {})})
	for want, more := range map[string]func(*story){
		"": func(s *story) { s.send(journal.Power, `{"ResetType": "On"}`) },
		"Server/x: status.state is Initial, and Reserved after a clean run":  func(s *story) { server(s, 3, "Initial", "Fine") },
		"Server/x: Ready is True (Odd), and True (Fine) after a clean run":   func(s *story) { server(s, 3, "Reserved", "Odd") },
		"Server/x is absent, and there after a clean run":                    func(s *story) { server(s, 3, "Reserved", "Fine").Deleted = true },
		"Server/y is there, and absent after a clean run":                    func(s *story) { s.put(2, "Server", "y", "spec: {a: b}") },
		"there are 2 objects of the kind BMCSecret, and 1 after a clean run": func(s *story) { s.put(2, "BMCSecret", "robot-4", "") },
		"BMC node: system 0.power is Off, and On after a clean run":          func(s *story) { s.power(machine.Off) },
		"BMC node had 2 power cycles, and 1 in a clean run":                  func(s *story) { s.power(machine.Off, machine.On) },
		"BMC node had 1 restarts of a host, and 0 in a clean run":            func(s *story) { s.send(journal.Power, `{"ResetType": "ForceRestart"}`) },
		"BMC node had 1 flashes, and 0 in a clean run":                       func(s *story) { s.send(journal.Update, "") },
		"BMC node: image for the BIOS of system 0 is 2, staged, and absent after a clean run": func(s *story) {
			s.Fleet.States[1].Updates = []redfishsim.UpdateState{{Component: journal.BIOS, Version: "2", Phase: machine.FlashStaged}}
		},
		"BMC node had 1 new accounts, and 0 in a clean run": func(s *story) {
			s.power(machine.On, machine.On)
			s.Fleet.States[2].Accounts = map[string]redfishsim.AccountState{"robot": {}}
		},
	} {
		NewWithT(t).Expect(strings.Join(baseline.Differences(run(3, more).end), "\n")).To(Equal(want))
	}
}
