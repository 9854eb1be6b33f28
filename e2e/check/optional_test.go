package check_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// expectOptional is expectRule for one optional invariant, in a scenario with no steps.
func expectOptional(t *testing.T, rule string, opening func(*story), kept, broken cases) {
	t.Helper()
	expectRule(t, func(s *scenario.Scenario, h *history.History) []check.Finding {
		asking := *s
		asking.Invariants, asking.Steps = []string{rule}, nil
		return slices.DeleteFunc(check.Invariants(&asking, h), func(f check.Finding) bool { return f.Rule != rule })
	}, rule, func(s *story) { enrolled(s); opening(s) }, kept, broken)
}

const (
	isFree      = "state: Available, powerState: 'Off', " + isReady
	isParked    = "annotations: {metal.ironcore.dev/parked: 'true'}"
	isFinalized = "finalizers: [metal.ironcore.dev/x]"
)

func operation(name string) string {
	return "annotations: {metal.ironcore.dev/operation: " + name + "}"
}

func ownedBy(kind, name string) string {
	return "ownerReferences: [{kind: " + kind + ", name: " + name + ", uid: " + kind + "/" + name + "0, controller: true}]"
}

// x stores a version of Server/x, which stands for system 0.
func (s *story) x(when float64, by, metadata, spec, status string) {
	s.put(when, by, "Server/x", metadata, "spec: {bmcRef: {name: node}, systemUUID: u0, "+spec+"}, status: {"+status+"}")
}

// look has prod read the BMC as often as comes between a look at the objects and a write.
func (s *story) look(when float64) {
	for range 3 {
		s.request(when, prod, journal.Read)
	}
}

func (s *story) system(when float64, change func(*redfishsim.SystemState)) {
	s.machine(func(state *redfishsim.State) { change(&state.Systems[0]) })
	s.Fleet.States[len(s.Fleet.States)-1].Time = at(when)
}

func TestAnOptionalInvariantHoldsOnlyWhereItIsNamed(t *testing.T) {
	h := tell(func(s *story) { enrolled(s); s.request(2, prod, journal.ResetManager) })
	const lab = "instances: [{name: prod}], fleet: [{name: node, owner: prod}], steps: [{never: {request: {}}}]"
	g := NewWithT(t)
	g.Expect(check.Invariants(loadText(t, lab), h)).To(BeEmpty())
	g.Expect(check.Invariants(loadText(t, lab+", invariants: [writes-asked-for]"), h)).To(HaveExactElements(HaveField("Rule", "writes-asked-for")))
}

func TestClaimFits(t *testing.T) {
	const tainted = "taints: [{key: k, value: v, effect: NoBind}]"
	binds := func(metadata, spec, status, claim string) func(*story) {
		return func(s *story) {
			s.x(2, user, metadata, spec, status)
			s.put(3, user, "ServerClaim/web", "", "spec: {"+claim+"}")
			s.x(9, prod, metadata, webRef, status)
		}
	}
	asks := func(claim string) func(*story) { return binds("", "", isFree, "power: 'On', "+claim) }
	tolerates := func(toleration string) func(*story) {
		return binds("", tainted, isFree, "power: 'On', tolerations: [{"+toleration+"}]")
	}
	wanted := func(when float64, more func(*story)) func(*story) {
		return func(s *story) {
			s.put(when, user, "ServerMaintenance/repair", "", "spec: {serverRef: {name: x}}")
			more(s)
			asks("")(s)
		}
	}
	expectOptional(t, "claim-fits", func(*story) {}, cases{
		"a free Server":       asks(""),
		"the taint's value":   tolerates("key: k, value: v"),
		"any value":           tolerates("key: k, operator: Exists, effect: NoBind"),
		"only just wanted":    wanted(8, func(*story) {}),
		"wanted behind a lag": wanted(2, func(s *story) { s.stall("servers", history.EventHeld, 1, 8) }),
		"its own Server again": func(s *story) {
			s.x(1, user, "", webRef, "")
			s.remove(1.5, user, "Server/x")
			binds("", "", "state: Initial", "power: 'On'")(s)
		},
	}, cases{
		"undiscovered":     binds("", "", "state: Initial", "power: 'On'"),
		"running":          binds("", "", "state: Available, powerState: 'On', "+isReady, "power: 'On'"),
		"not Ready":        binds("", "", "state: Available, powerState: 'Off'", "power: 'On'"),
		"ignored":          binds(isIgnored, "", isFree, "power: 'On'"),
		"being deleted":    binds(deleting, "", isFree, "power: 'On'"),
		"unclaimable":      binds("", "unclaimable: true", isFree, "power: 'On'"),
		"a bad power":      binds("", "", isFree, "power: 'on'"),
		"another name":     asks("serverRef: {name: y}"),
		"another label":    asks("serverSelector: {matchLabels: {rack: a}}"),
		"a missing Secret": asks("userDataRef: {name: s}"),
		"another value":    tolerates("key: k, value: w"),
		"another effect":   tolerates("key: k, value: v, effect: Evict"),
		"wanted":           wanted(2, func(*story) {}),
	})
}

func TestStatesInOrder(t *testing.T) {
	goes := func(from, to string) func(*story) {
		return func(s *story) { s.x(2, user, "", "", from); s.x(5, prod, "", "", to) }
	}
	discovered := goes("state: Discovery", "state: Available")
	releases := func(spec, claim string) func(*story) {
		return func(s *story) {
			s.x(2, user, "", webRef+", "+spec, "state: Reserved")
			s.put(3, user, "ServerClaim/web", claim, "")
			s.x(5, prod, "", spec, "state: Reserved")
		}
	}
	parks := func(state string) func(*story) {
		return func(s *story) { s.x(2, user, "", "", state); s.x(5, prod, isParked, "", state) }
	}
	holder := func(ref, spec, state, status string) func(*story) {
		return func(s *story) {
			s.x(2, user, "", spec, "state: "+state)
			s.put(3, user, ref, "", "spec: {serverRef: {name: x}}")
			s.put(4, prod, ref, "", "spec: {serverRef: {name: x}}, status: {"+status+"}")
		}
	}
	expectOptional(t, "states-in-order", func(*story) {}, cases{
		"discovered": func(s *story) {
			s.system(3, func(h *redfishsim.SystemState) { h.Stage = machine.Network })
			discovered(s)
		},
		"a report may be waiting": func(s *story) { s.stall("servers", history.EventHeld, 1, 4); discovered(s) },
		"handed back off":         goes("state: Reserved", "state: Available, powerState: 'Off'"),
		"released":                releases("", deleting),
		"parked when Available":   parks("state: Available"),
		"Bound when Reserved":     holder("ServerClaim/web", webRef, "Reserved", "phase: Bound"),
		"a maintenance begins":    holder("ServerMaintenance/repair", repairRef, "Maintenance", "state: InMaintenance"),
	}, cases{
		"no boot for discovery":   discovered,
		"no discovery":            goes("state: Initial", "state: Available"),
		"handed back running":     goes("state: Reserved", "state: Available, powerState: 'On'"),
		"rediscovered running":    goes("state: Maintenance", "state: Initial, powerState: PoweringOff"),
		"Ready while running":     goes("", "powerState: 'On', conditions: [{type: Ready, status: 'True', reason: Available}]"),
		"taken from a live claim": releases("", ""),
		"not retained":            releases("reclaimPolicy: Retain", deleting),
		"parked while Initial":    parks("state: Initial"),
		"Bound too early":         holder("ServerClaim/web", webRef, "Available", "phase: Bound"),
		"InMaintenance too early": holder("ServerMaintenance/repair", repairRef, "Available", "state: InMaintenance"),
		"leaves a held maintenance": func(s *story) {
			s.x(2, user, "", repairRef, "state: Maintenance")
			s.x(5, prod, "", repairRef, "state: Reserved")
		},
	})
}

func TestMaintenanceInTurn(t *testing.T) {
	ref := func(name string) string { return "serverMaintenanceRef: {namespace: default, name: " + name + "}" }
	wants := func(s *story, when float64, name, metadata, spec string) {
		s.put(when, user, "ServerMaintenance/"+name, metadata, "spec: {serverRef: {name: x}, "+spec+"}")
	}
	// b is given the Server, and a has asked at some time.
	rivals := func(when float64, a, b string) func(*story) {
		return func(s *story) { wants(s, when, "a", "", a); wants(s, 4, "b", "", b); s.x(6, prod, "", ref("b"), "") }
	}
	claimed := func(claim, policy string) func(*story) {
		return func(s *story) {
			s.x(3, user, "", webRef, "")
			s.put(3, user, "ServerClaim/web", claim, "")
			wants(s, 4, "b", "", policy)
			s.x(6, prod, "", webRef+", "+ref("b"), "")
		}
	}
	ends := func(holder, heir, next string) func(*story) {
		return func(s *story) {
			s.x(3, user, "", ref("a"), "")
			wants(s, 3, "b", heir, "")
			wants(s, 4, "a", holder, "")
			s.x(6, prod, "", next, "")
		}
	}
	const approved = "labels: {metal.ironcore.dev/maintenance-approved: 'yes'}"
	expectOptional(t, "maintenance-in-turn", func(s *story) { s.x(2, user, "", "", "") }, cases{
		"a higher priority":       rivals(3, "", "priority: 1"),
		"Enforced":                rivals(3, "", "policy: Enforced"),
		"a rival came too late":   rivals(5, "priority: 1", ""),
		"a rival is not valid":    rivals(3, "priority: 1, policy: Forced", ""),
		"approved":                claimed(approved, "policy: OwnerApproval"),
		"handed over":             ends(deleting, isFinalized, ref("b")),
		"the heir could not hold": ends(deleting, "", ""),
	}, cases{
		"a lower priority": rivals(3, "priority: 1", "policy: Enforced"),
		"by name":          rivals(3, "", ""),
		"not valid":        rivals(5, "", "serverPower: Standby"),
		"not approved":     claimed("", "policy: OwnerApproval"),
		"no policy":        claimed(approved, ""),
		"displaced":        ends("", isFinalized, ref("b")),
		"not handed over":  ends(deleting, isFinalized, ""),
		"parked":           func(s *story) { s.x(3, user, isParked, "", ""); rivals(5, "", "")(s) },
	})
}

func TestBootPrepared(t *testing.T) {
	configuration := func(s *story, owner, state string) {
		s.put(3, prod, "ServerBootConfiguration/c", owner, "spec: {serverRef: {name: x}}, status: {state: "+state+"}")
	}
	claimed := func(state string, stage machine.Stage) func(*story) {
		return func(s *story) {
			s.x(2, prod, "", webRef+", power: 'On'", "state: Reserved")
			configuration(s, ownedBy("ServerClaim", "web"), state)
			s.armNetworkBoot(4)
			s.reset(5, "On")
			s.system(6, func(h *redfishsim.SystemState) { h.Stage = stage })
		}
	}
	maintained := func(s *story, spec string) {
		s.x(2, prod, "", repairRef, "state: Maintenance")
		s.put(1, user, "ServerMaintenance/repair", "", "spec: {"+spec+"}")
	}
	expectOptional(t, "boot-prepared", func(*story) {}, cases{
		"a claim": claimed("Ready", machine.Network),
		"a BMC that misled": func(s *story) {
			lie := s.request(3, prod, journal.SetBoot)
			lie.Fault, lie.Applied = "empty", false
			claimed("Ready", machine.Disk)(s)
			for i := range s.Fleet.Requests {
				s.Fleet.Requests[i].Seq = uint64(i)
			}
		},
		"a plain maintenance": func(s *story) { maintained(s, ""); s.reset(5, "On") },
		"forced on": func(s *story) {
			s.x(2, user, operation("force-on-server"), "", "state: Available")
			s.reset(5, "ForceOn")
		},
		"forced on beside a double": func(s *story) {
			s.put(1, user, "Server/double", "", "spec: {bmcRef: {name: node}, systemUUID: u0}")
			s.x(2, user, operation("force-on-server"), "", "state: Available")
			s.reset(5, "ForceOn")
		},
		"a discovery": func(s *story) {
			s.x(2, prod, "", "", "state: Discovery")
			configuration(s, ownedBy("Server", "x"), "Ready")
			s.reset(5, "On")
		},
	}, cases{
		"not Ready yet":           claimed("Pending", machine.Network),
		"from its disk":           claimed("Ready", machine.Disk),
		"a maintenance's own":     func(s *story) { maintained(s, "serverBootConfigurationTemplate: {name: t}"); s.reset(5, "On") },
		"an override for nothing": func(s *story) { maintained(s, ""); s.armNetworkBoot(5) },
	})
}

func TestWritesAskedFor(t *testing.T) {
	const flow = "settingsFlow: [{priority: 2, settings: {A: x}}, {priority: 1, settings: {Turbo: 'On'}}]"
	bios := func(state, spec string) func(*story) {
		return func(s *story) {
			s.x(2, user, "", "", "state: "+state)
			s.put(3, user, "BIOSSettings/tune", "", "spec: {serverRef: {name: x}, "+spec+"}")
			s.request(5, prod, journal.WriteBIOS)
		}
	}
	manager := func(state, version string) func(*story) {
		return func(s *story) {
			s.x(2, user, "", "", "state: "+state)
			s.put(3, user, "BMCSettings/time", "", "spec: {BMCRef: {name: node}, version: '"+version+"'}")
			s.request(5, prod, journal.WriteManager)
		}
	}
	cut := func(shutdown float64, flags ...string) func(*story) {
		return func(s *story) {
			s.Processes = []history.Process{{Sender: prod, Flags: flags}}
			s.x(2, user, "", "", "state: Available")
			s.reset(shutdown, "GracefulShutdown")
			s.reset(9, "ForceOff")
		}
	}
	account := func(metadata, name, method string) func(*story) {
		return func(s *story) {
			s.put(3, user, "BMCUser/robot", metadata, "spec: {bmcRef: {name: node}, userName: robot}")
			write := s.request(5, prod, journal.WriteAccount)
			write.Account, write.Method = name, method
		}
	}
	expectOptional(t, "writes-asked-for", func(s *story) { s.machine(func(*redfishsim.State) {}) }, cases{
		"BIOS values":    bios("Maintenance", "version: '1', "+flow),
		"a BMC's values": manager("Maintenance", ""),
		"an overdue cut": cut(3, "enforce-power-off"),
		"an account":     account("", "robot", "PATCH"),
		"its deletion":   account(deleting, "robot", "DELETE"),
		"a restart": func(s *story) {
			s.put(2, user, "BMC/node", operation("graceful-restart-bmc"), "spec: {"+access+"}")
			s.request(3, prod, journal.ResetManager)
		},
	}, cases{
		"another BIOS":           bios("Maintenance", "version: '2', "+flow),
		"another attribute":      bios("Maintenance", "version: '1'"),
		"BIOS, no maintenance":   bios("Available", "version: '1', "+flow),
		"a step too early":       bios("Maintenance", "version: '1', settingsFlow: [{priority: 2, settings: {A: x}}, {priority: 1, settings: {Turbo: 'Off'}}]"),
		"invalid values":         func(s *story) { bios("Maintenance", "version: '1', "+flow)(s); s.Fleet.Requests[0].Status = 400 },
		"another firmware":       manager("Maintenance", "2"),
		"BMC, no maintenance":    manager("Reserved", ""),
		"a cut with no flag":     cut(3),
		"a shutdown to discover": func(s *story) { s.x(2, user, "", "", "state: Initial"); s.reset(3, "GracefulShutdown") },
		"a cut at once":          cut(8, "enforce-power-off"),
		"another account":        account("", "admin", "PATCH"),
		"a live user's deletion": account("", "robot", "DELETE"),
	})
}

func TestIgnoredLeftAlone(t *testing.T) {
	writes := func(metadata string, looked float64) func(*story) {
		return func(s *story) { s.x(5, user, metadata, "", ""); s.look(looked); s.reset(9, "On") }
	}
	ignoredBMC := func(op journal.Op) func(*story) {
		return func(s *story) {
			s.put(5, user, "BMC/node", isIgnored, "spec: {"+access+"}")
			s.look(6)
			s.request(9, prod, op)
		}
	}
	reports := func(metadata string) func(*story) {
		return func(s *story) { s.x(5, user, metadata, "", ""); s.x(6, prod, metadata, "", "state: Initial") }
	}
	expectOptional(t, "ignored-left-alone", func(s *story) { s.x(2, user, "", "", "") }, cases{
		"past its last look": writes(isIgnored, 4),
		"a BMC cleans up": func(s *story) {
			s.put(5, user, "BMC/node", isIgnored+", "+deleting, "spec: {"+access+"}")
			s.look(6)
			s.request(9, prod, journal.Subscribe).System = -1
		},
		"a deletion": reports(isIgnored + ", " + deleting),
	}, cases{
		"an ignored host": writes(isIgnored, 6),
		"a parked host":   writes(isParked, 6),
		"an ignored BMC":  ignoredBMC(journal.WriteAccount),
		"its status":      reports(isIgnored),
	})
}

func TestUsersWorkKept(t *testing.T) {
	edits := func(ref, before, after string) func(*story) {
		return func(s *story) { s.put(2, user, ref, before, ""); s.put(3, prod, ref, after, "") }
	}
	gate := func(value string) string {
		return "annotations: {metal.ironcore.dev/maintenance-ready: '" + value + "'}"
	}
	reflows := func(state string) func(*story) {
		return func(s *story) {
			s.put(2, prod, "BIOSSettings/c", "", "status: {state: "+state+"}")
			s.put(3, prod, "BIOSSettings/c", "", "spec: {"+turboOff+"}")
		}
	}
	deletesSettings := func(server string) func(*story) {
		return func(s *story) {
			s.x(2, user, server, "", "")
			s.put(2, user, "BIOSSettings/tune", "", "spec: {"+turboOff+"}")
			s.put(3, prod, "BIOSSettings/tune", deleting, "spec: {"+turboOff+"}")
		}
	}
	expectOptional(t, "users-work-kept", func(*story) {}, cases{
		"an operation is done":   edits("Server/x", operation("park"), ""),
		"a gate is closed":       edits("UnmanagedServer/x", gate("true"), ""),
		"an approval is spent":   edits("ServerClaim/web", "labels: {metal.ironcore.dev/maintenance-approved: a}", ""),
		"a child is deleted":     edits("ServerMaintenance/m", ownedBy("BIOSSettings", "tune"), deleting),
		"a child at rest":        reflows("Applied"),
		"gone with their Server": deletesSettings(deleting),
	}, cases{
		"deleted":               deletesSettings(""),
		"adopted":               edits("Server/x", "", ownedBy("BMC", "node")),
		"no longer ignored":     edits("Server/x", isIgnored, ""),
		"an operation replaced": edits("BMC/x", operation("park"), operation("retry")),
		"a gate's other value":  edits("UnmanagedServer/x", gate("True"), ""),
		"a label":               edits("Server/x", "labels: {rack: a}", ""),
		"a child at work":       reflows("InProgress"),
		"a password": func(s *story) {
			s.put(2, user, "BMCSecret/s", "", "data: {password: YQ==}")
			s.put(3, prod, "BMCSecret/s", "", "data: {password: Yg==}")
		},
	})
}
