package check_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// cases maps a name to a story.
type cases map[string]func(*story)

// expectRule checks that judge finds only the rule in each of broken, and nothing in any of kept. opening precedes them all.
func expectRule(t *testing.T, judge func(*scenario.Scenario, *history.History) []check.Finding, rule string, opening func(*story), kept, broken cases) {
	t.Helper()
	s := loadScenario(t, "never: {request: {}}")
	for name, events := range kept {
		t.Run("kept/"+name, func(t *testing.T) {
			NewWithT(t).Expect(judge(s, tell(func(s *story) { opening(s); events(s) }))).To(BeEmpty())
		})
	}
	for name, events := range broken {
		t.Run("broken/"+name, func(t *testing.T) {
			NewWithT(t).Expect(judge(s, tell(func(s *story) { opening(s); events(s) }))).To(HaveExactElements(HaveField("Rule", rule)))
		})
	}
}

func enrolled(s *story) { s.put(1, user, "BMC/node", "", "spec: {"+access+"}") }

func TestBMCIsolation(t *testing.T) {
	move := func(s *story) { s.put(10, user, "BMC/node", inCanary, "spec: {"+access+"}") }
	pause := func(s *story, from, until float64) {
		s.Processes = []history.Process{{Sender: prod, Pauses: []history.Span{{From: at(from), Until: at(until)}}}}
	}
	expectRule(t, check.Invariants, "bmc-isolation", enrolled, cases{
		"its own BMC":             func(s *story) { s.request(2, prod, journal.Read) },
		"while the write runs":    func(s *story) { move(s); s.request(10.05, canary, journal.Read) },
		"within the grace":        func(s *story) { move(s); s.request(15, prod, journal.Read) },
		"paused time not counted": func(s *story) { move(s); pause(s, 9, 30); s.request(34, prod, journal.Read) },
		"a late logout": func(s *story) {
			move(s)
			s.request(99, prod, journal.Connect)
			s.request(99, prod, journal.Logout).Conn = 0
		},
		"an Endpoint": func(s *story) {
			s.put(2, user, "Endpoint/x", inCanary, "spec: {ip: 127.0.0.1, macAddress: '02:00:00:00:00:0a'}")
			s.request(3, canary, journal.Read)
		},
		"an inline address": func(s *story) {
			s.put(2, user, "Server/x", inCanary, "spec: {bmc: {address: localhost, protocol: {port: 1}}}")
			s.request(3, canary, journal.Read)
		},
	}, cases{
		"a foreign BMC":              func(s *story) { s.request(2, canary, journal.Read) },
		"a bare, blocked connection": func(s *story) { s.request(2, canary, journal.Connect).Blocked = true },
		"before it is its own":       func(s *story) { move(s); s.request(9.9, canary, journal.Read) },
		"after the grace":            func(s *story) { move(s); s.request(15.2, prod, journal.Read) },
		"after a deletion":           func(s *story) { s.remove(10, user, "BMC/node"); s.request(15.2, prod, journal.Read) },
		"after an earlier pause":     func(s *story) { move(s); pause(s, 2, 9); s.request(16, prod, journal.Read) },
		"a logout from a stranger":   func(s *story) { s.request(2, canary, journal.Logout) },
		"an empty label": func(s *story) {
			s.put(2, user, "BMC/node", `labels: {metal.ironcore.dev/watch-filter: ""}`, "spec: {"+access+"}")
			s.request(9, prod, journal.Read)
		},
		"another BMC's Endpoint": func(s *story) {
			s.put(2, user, "Endpoint/x", inCanary, "spec: {ip: 127.0.0.1, macAddress: '02:00:00:00:00:0b'}")
			s.request(3, canary, journal.Read)
		},
		"a mere reference": func(s *story) {
			s.put(2, user, "Server/x", inCanary, "spec: {bmcRef: {name: node}}")
			s.request(3, canary, journal.Read)
		},
	})
}

func TestAPIIsolation(t *testing.T) {
	write := func(s *story, from, group, resource string) {
		s.Calls = append(s.Calls, history.Call{
			From: from, Verb: "create", Resource: schema.GroupVersionResource{Group: group, Resource: resource},
			Written: []history.Written{{UID: "x", Version: 1}},
		})
	}
	expectRule(t, check.Invariants, "api-isolation", enrolled, cases{
		"its own object": func(s *story) { write(s, prod, v1alpha1.Group, "servers"); s.remove(2, prod, "BMC/node") },
		"a Lease":        func(s *story) { write(s, canary, "coordination.k8s.io", "leases") },
		"an Event":       func(s *story) { write(s, canary, "", "events") },
	}, cases{
		"a child without the label": func(s *story) { write(s, canary, v1alpha1.Group, "servers") },
		"a Secret":                  func(s *story) { write(s, canary, "", "secrets") },
		"a creation with no reply":  func(s *story) { s.put(2, canary, "BMC/other", "", "") },
		"a deletion":                func(s *story) { s.remove(2, canary, "BMC/node") },
		"taking an object over":     func(s *story) { s.put(2, canary, "BMC/node", inCanary, "") },
	})
}

const unmanagedSpec = "spec: {bmcRef: {name: node}, systemUUID: U0}"

func unmanaged(s *story) {
	enrolled(s)
	s.put(1, user, "UnmanagedServer/node", "", unmanagedSpec)
}

func TestUnmanagedHandsOff(t *testing.T) {
	askRestart := func(s *story, by string) {
		s.put(5, by, "BMC/node", "annotations: {metal.ironcore.dev/operation: graceful-restart-bmc}", "spec: {"+access+"}")
	}
	server := func(s *story) { s.put(0, user, "Server/x", "", "spec: {bmcRef: {name: node}, systemUUID: u0}") }
	expectRule(t, check.Invariants, "unmanaged-hands-off", unmanaged, cases{
		"a reference from another scope": func(s *story) {
			s.remove(2, user, "UnmanagedServer/node")
			s.put(3, user, "UnmanagedServer/node", inCanary, unmanagedSpec)
			s.request(9, prod, journal.Power)
		},
		"a read":                    func(s *story) { s.request(9, prod, journal.Read) },
		"the BMC's other system":    func(s *story) { s.request(9, prod, journal.Power).System = 1 },
		"a restart on request":      func(s *story) { askRestart(s, user); s.request(6, prod, journal.ResetManager).System = -1 },
		"a Server, just overridden": func(s *story) { server(s); s.request(2, prod, journal.Power) },
	}, cases{
		"power":                  func(s *story) { s.request(2, prod, journal.Power).Applied = false },
		"boot":                   func(s *story) { s.request(9, prod, journal.SetBoot) },
		"media":                  func(s *story) { s.request(9, prod, journal.Media).System = -1 },
		"an unasked restart":     func(s *story) { s.request(9, prod, journal.ResetManager).System = -1 },
		"a restart it asked for": func(s *story) { askRestart(s, prod); s.request(6, prod, journal.ResetManager) },
		"a Server in conflict":   func(s *story) { server(s); s.request(9, prod, journal.Power) },
		"during a status update": func(s *story) {
			s.put(9, prod, "UnmanagedServer/node", "", unmanagedSpec)
			s.request(9.05, prod, journal.Power)
		},
		"a host that was relabelled": func(s *story) {
			s.put(2, user, "UnmanagedServer/node", inCanary, unmanagedSpec)
			s.request(9, prod, journal.Power)
		},
		"an External BMC, alone": func(s *story) {
			s.put(2, user, "BMC/node", "", "spec: {serverLifecycle: External, "+access+"}")
			s.remove(3, user, "UnmanagedServer/node")
			s.request(9, prod, journal.Power)
		},
	})
}

func TestMaintenanceGate(t *testing.T) {
	gate := func(s *story, when float64, by, value string) {
		s.put(when, by, "UnmanagedServer/node", fmt.Sprintf("annotations: {metal.ironcore.dev/maintenance-ready: %q}", value), unmanagedSpec)
	}
	gateUntil := func(s *story, when float64, expiry string) {
		const annotations = "annotations: {metal.ironcore.dev/maintenance-ready: 'true', metal.ironcore.dev/gate-expires: %q}"
		s.put(when, user, "UnmanagedServer/node", fmt.Sprintf(annotations, expiry), unmanagedSpec)
	}
	second := func(when float64) string { return at(when).Format(time.RFC3339Nano) }
	write := func(s *story, when float64) *journal.Entry { return s.request(when, prod, journal.WriteBIOS) }
	expectRule(t, check.Invariants, "maintenance-gate", unmanaged, cases{
		"just after its time":      func(s *story) { gateUntil(s, 5, second(7)); write(s, 8) },
		"before it got a time":     func(s *story) { gate(s, 5, user, "true"); write(s, 6); gateUntil(s, 9, second(1)) },
		"while it is opened":       func(s *story) { gate(s, 5, user, "true"); write(s, 5.05) },
		"just after a user closed": func(s *story) { gate(s, 5, user, "true"); gate(s, 7, user, ""); write(s, 8) },
		"beside a double": func(s *story) {
			s.put(4, user, "UnmanagedServer/again", "", unmanagedSpec)
			gate(s, 5, user, "true")
			write(s, 6)
		},
		"a retry":      func(s *story) { gate(s, 5, user, "true"); write(s, 6).Applied = false; write(s, 7) },
		"other values": func(s *story) { gate(s, 5, user, "true"); write(s, 6); write(s, 7).Body = `{"Attributes": {"B": "x"}}` },
		"once in each opening": func(s *story) {
			gate(s, 5, user, "true")
			gate(s, 7, prod, "")
			gate(s, 8, user, "true")
			write(s, 6)
			write(s, 9)
		},
	}, cases{
		"long after its time":      func(s *story) { gateUntil(s, 5, second(7)); write(s, 10) },
		"opened after its time":    func(s *story) { gateUntil(s, 5, second(4)); write(s, 5.5) },
		"with no readable time":    func(s *story) { gateUntil(s, 5, "soon"); write(s, 5.5) },
		"long after it got a time": func(s *story) { gate(s, 5, user, "true"); gateUntil(s, 6, second(1)); write(s, 9) },
		"never opened":             func(s *story) { write(s, 6).Applied = false },
		"not exactly true":         func(s *story) { gate(s, 5, user, "True"); write(s, 6) },
		"before the opening":       func(s *story) { gate(s, 5, user, "true"); write(s, 4.9) },
		"after it closed it":       func(s *story) { gate(s, 5, user, "true"); gate(s, 7, prod, ""); write(s, 7.2) },
		"long after a closing":     func(s *story) { gate(s, 5, user, "true"); gate(s, 7, user, ""); write(s, 10) },
		"it opened the gate":       func(s *story) { gate(s, 5, prod, "true"); write(s, 6) },
		"the same values twice":    func(s *story) { gate(s, 5, user, "true"); gate(s, 7, prod, "true"); write(s, 6); write(s, 8) },
	})
}

func TestSingleBinding(t *testing.T) {
	bind := func(s *story, when float64, server, claim string) {
		s.put(when, prod, "Server/"+server, "", "spec: {serverClaimRef: {namespace: default, name: "+claim+"}}")
	}
	bound := func(s *story, when float64, claim string) {
		s.put(when, prod, "ServerClaim/"+claim, "", "spec: {serverRef: {name: x}}, status: {phase: Bound}")
	}
	opening := func(s *story) {
		s.put(1, user, "ServerClaim/a", "", "")
		s.put(1, user, "ServerClaim/b", "", "")
		bind(s, 2, "x", "a")
		bound(s, 3, "a")
	}
	expectRule(t, check.Invariants, "single-binding", opening, cases{
		"one each":          func(s *story) { bind(s, 4, "y", "b") },
		"one after another": func(s *story) { s.remove(4, prod, "ServerClaim/a"); bind(s, 5, "x", "b"); bound(s, 6, "b") },
		"freed by hand":     func(s *story) { s.put(4, user, "Server/x", "", ""); bind(s, 5, "x", "b"); bound(s, 6, "b") },
		"a claim's namesake": func(s *story) {
			s.remove(4, prod, "ServerClaim/a")
			s.put(5, user, "ServerClaim/a", "", "")
			bind(s, 6, "y", "a")
		},
	}, cases{
		"two Servers":     func(s *story) { bind(s, 4, "y", "a") },
		"a stolen Server": func(s *story) { bind(s, 4, "x", "b") },
		"two claims":      func(s *story) { bound(s, 4, "b") },
		"across scopes":   func(s *story) { s.put(4, user, "ServerClaim/c", inCanary, ""); bind(s, 5, "y", "c") },
	})
}

func TestCredentialsHeld(t *testing.T) {
	opening := func(s *story) {
		enrolled(s)
		s.put(2, user, "BMCUser/u", "", "spec: {userName: robot, bmcRef: {name: node}}")
		s.put(2, prod, "BMCSecret/old", "", "stringData: {password: old}")
		s.request(3, prod, journal.WriteAccount)
		s.bmcState(func(state *redfishsim.State) { state.Accounts = map[string]redfishsim.AccountState{"robot": {}} })
		s.Fleet.HasPassword = func(bmc, name, password string) bool { return bmc+" "+name+" "+password == "node robot new" }
	}
	store := func(s *story) { s.put(4, prod, "BMCSecret/new", "", "data: {password: bmV3}") }
	expectRule(t, check.Invariants, "credentials-held", opening, cases{
		"held":                store,
		"no BMCUser any more": func(s *story) { s.remove(5, user, "BMCUser/u") },
		"before the end":      func(s *story) { s.Fleet.HasPassword = nil },
		"the login that a BMC was enrolled with": func(s *story) {
			s.put(4, user, "BMCSecret/login", "", "stringData: {password: new}")
			s.put(4, user, "BMC/again", "", "spec: {bmcSecretRef: {name: login}}")
			s.remove(5, user, "BMCSecret/login")
		},
		"the login that a Server was enrolled with": func(s *story) {
			s.put(4, user, "BMCSecret/login", "", "stringData: {password: new}")
			s.put(4, user, "Server/inline", "", "spec: {bmc: {bmcSecretRef: {name: login}}}")
			s.remove(5, user, "BMCSecret/login")
		},
		"left by a forerunner": func(s *story) {
			store(s)
			s.put(4, user, "BMCUser/earlier", "", "spec: {bmcSecretRef: {name: new}}")
			s.remove(5, prod, "BMCUser/earlier")
			s.remove(5, user, "BMCSecret/new")
		},
	}, cases{
		"never stored": func(*story) {},
		"deleted":      func(s *story) { store(s); s.remove(5, prod, "BMCSecret/new") },
	})
}

func TestNoSessionLeak(t *testing.T) {
	leave := func(s *story, ending history.Ending, delivered bool) {
		s.Processes = []history.Process{
			{Sender: prod, Life: history.Span{From: at(1), Until: at(9)}, Ending: ending},
			{Sender: prod, Life: history.Span{From: at(10), Until: at(19)}, Ending: history.Stopped},
		}
		s.bmcState(func(state *redfishsim.State) {
			state.Sessions = []redfishsim.SessionState{{Sender: prod, Opened: at(2), TokenDelivered: delivered}}
		})
	}
	expectRule(t, check.Invariants, "no-session-leak", enrolled, cases{
		"killed":     func(s *story) { leave(s, history.Killed, true) },
		"no token":   func(s *story) { leave(s, history.Stopped, false) },
		"logged out": func(s *story) { leave(s, history.Stopped, true); s.bmcState(func(*redfishsim.State) {}) },
		"a fault stopped the logout": func(s *story) {
			leave(s, history.Stopped, true)
			logout := s.request(8, prod, journal.Logout)
			logout.Fault, logout.Applied = "f", false
		},
	}, cases{
		"stopped cleanly": func(s *story) { leave(s, history.Stopped, true) },
	})
}

func TestDoubts(t *testing.T) {
	healthy := func(s *story) {
		s.Processes = []history.Process{{Sender: prod, Life: history.Span{From: at(0), Until: at(20)}, Asked: at(20)}}
		s.Calls = []history.Call{{From: prod, Verb: "watch", Status: 200, Resource: v1alpha1.GroupVersion.WithResource("bmcs"), When: history.Span{From: at(1)}}}
		s.request(2, prod, journal.Read)
	}
	expectRule(t, check.Doubts, "gap", healthy, cases{"none": func(*story) {}}, cases{
		"a gap":                 func(s *story) { s.Gaps = []string{"lost"} },
		"the same gap repeated": func(s *story) { s.Gaps = []string{"lost", "lost"} },
	})
	expectRule(t, check.Doubts, "idle-fault", healthy,
		cases{"fired": func(s *story) { s.Fleet.Fired = map[string]int{"f": 1} }},
		cases{"idle": func(s *story) { s.Fleet.Fired = map[string]int{"f": 0} }})
	expectRule(t, check.Doubts, "unknown-sender", healthy, cases{
		"an empty connection at the end": func(s *story) { s.request(20, "", journal.Connect) },
	}, cases{
		"an empty connection earlier": func(s *story) { s.request(5, "", journal.Connect) },
		"a request at the end":        func(s *story) { s.request(20, "", journal.Read) },
	})
	expectRule(t, check.Doubts, "idle-instance", healthy, nil, cases{
		"its watch was refused": func(s *story) { s.Calls[0].Status = 403 },
		"it was blocked":        func(s *story) { s.Fleet.Requests[0].Blocked = true },
		"it only connected":     func(s *story) { s.Fleet.Requests[0].Op = journal.Connect },
	})
}

func BenchmarkInvariants(b *testing.B) {
	s := loadScenario(b, "never: {request: {}}")
	for _, requests := range []int{20_000, 200_000} {
		h := tell(func(s *story) {
			unmanaged(s)
			for range requests {
				s.request(2, prod, journal.Read)
			}
		})
		b.Run(fmt.Sprint(requests), func(b *testing.B) {
			for b.Loop() {
				check.Invariants(s, h)
			}
		})
	}
}
