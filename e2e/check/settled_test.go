package check_test

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	isReady   = "conditions: [{type: Ready, status: 'True', reason: Fine}]"
	isIgnored = "annotations: {metal.ironcore.dev/operation: ignore}"
	deleting  = "deletionTimestamp: '2030-01-01T00:00:05Z', finalizers: [metal.ironcore.dev/x]"
	webRef    = "serverClaimRef: {namespace: default, name: web}"
	repairRef = "serverMaintenanceRef: {namespace: default, name: repair}"
	turboOff  = "serverRef: {name: x}, version: '1', settingsFlow: [{settings: {Turbo: 'Off'}}]"
)

func notReady(reason string) string {
	return "conditions: [{type: Ready, status: 'False', reason: " + reason + "}]"
}

func (s *story) machine(change func(*redfishsim.State)) {
	s.bmcState(func(state *redfishsim.State) {
		state.Systems[0].BIOSVersion, state.Systems[0].BIOS = "1", map[string]any{"Turbo": "On"}
		change(state)
	})
}

func switchedOn(state *redfishsim.State) { state.Systems[0].Power = machine.On }

func (s *story) host(metadata, spec, status string) {
	s.put(2, user, "Server/x", metadata, "spec: {bmcRef: {name: node}, systemUUID: u0, "+spec+"}, status: {biosVersion: '1', "+status+"}")
}

func (s *story) nodeBMC(metadata, status string) {
	s.put(1, user, "BMC/node", metadata, "spec: {bmcSecretRef: {name: node}, "+access+"}, status: {"+status+"}")
}

// atRest has a BMC with two Available Servers, x and y.
func atRest(s *story) {
	s.Taken, s.Processes = at(20), []history.Process{{Sender: prod, Life: history.Span{From: at(2.5)}}}
	s.machine(func(*redfishsim.State) {})
	s.put(1, user, "BMCSecret/node", "", "stringData: {username: admin, password: right}")
	s.nodeBMC("", "state: Enabled, "+isReady)
	s.host("", "", "state: Available, powerState: 'Off', "+isReady)
	s.put(2, user, "Server/y", "", "spec: {bmcRef: {name: node}, systemUUID: u1, unclaimable: true}, status: {state: Available, powerState: 'Off', "+isReady+"}")
}

// reserved gives x to the claim web, whose host is as the machine says.
func reserved(s *story, host func(*redfishsim.State)) {
	s.machine(host)
	s.host("", webRef, "state: Reserved, powerState: 'On', "+isReady)
	s.put(3, user, "ServerClaim/web", "", "spec: {serverRef: {name: x}, power: 'On'}, status: {phase: Bound, systemUUID: u0}")
	s.put(3, prod, "ServerBootConfiguration/web", ownedBy("ServerClaim", "web"), "")
}

func unsettled(s *scenario.Scenario, h *history.History) []check.Finding {
	unhandled := *s
	unhandled.Steps = nil
	return check.Question{Scenario: &unhandled, BMCs: map[string]scenario.BMCValues{"node": {Username: "admin", Password: "right"}}}.Unsettled(h, 3*time.Second)
}

func TestWritesStop(t *testing.T) {
	expectRule(t, unsettled, "writes-stop", atRest, cases{
		"reads":           func(s *story) { s.request(19, prod, journal.Read) },
		"a refused write": func(s *story) { s.request(19, prod, journal.Power).Applied = false },
		"an old write":    func(s *story) { s.request(16, prod, journal.Power) },
		"a lease":         func(s *story) { s.put(19, prod, "Lease/l", "", "") },
	}, cases{
		"to a BMC": func(s *story) { s.request(18, prod, journal.Power) },
		"that changes nothing": func(s *story) {
			s.Calls = append(s.Calls, history.Call{From: prod, Verb: "patch", Status: 200, When: history.Span{From: at(18), Until: at(18)}})
		},
		"to an object": func(s *story) { s.put(18, prod, "ConfigMap/c", "", "") },
	})
}

func TestDeletionsFinish(t *testing.T) {
	robot := func(s *story, metadata string) {
		s.put(5, user, "BMCUser/robot", metadata, "spec: {bmcRef: {name: node}}")
	}
	inMaintenance := func(s *story, metadata string) {
		s.host(deleting, repairRef, "state: Maintenance")
		s.put(3, user, "ServerMaintenance/repair", metadata, "spec: {serverRef: {name: x}}")
	}
	expectRule(t, unsettled, "deletions-finish", atRest, cases{
		"another's finalizer":    func(s *story) { robot(s, "deletionTimestamp: '2030-01-01T00:00:05Z', finalizers: [example.com/x]") },
		"no owner is running":    func(s *story) { robot(s, deleting+", "+inCanary) },
		"its BMC is unplugged":   func(s *story) { robot(s, deleting); s.machine(func(m *redfishsim.State) { m.Unplugged = true }) },
		"a maintenance holds it": func(s *story) { inMaintenance(s, "") },
	}, cases{
		"nothing holds it":           func(s *story) { robot(s, deleting) },
		"its BMC is gone":            func(s *story) { s.put(5, user, "BMCUser/robot", deleting, "spec: {bmcRef: {name: gone}}") },
		"its maintenance is deleted": func(s *story) { inMaintenance(s, deleting) },
	})
}

func TestSpecsAreReached(t *testing.T) {
	claim := func(s *story, spec string) {
		s.put(3, user, "ServerClaim/db", "", "spec: {power: 'On', "+spec+"}, status: {phase: Unbound}")
	}
	maintenance := func(s *story, policy string) {
		s.put(3, user, "ServerMaintenance/repair", "", "spec: {serverRef: {name: x}, policy: "+policy+"}, status: {state: Pending}")
	}
	settings := func(s *story, spec, status string) {
		s.put(3, user, "BIOSSettings/tune", "", "spec: {"+spec+"}, status: {"+status+"}")
	}
	robot := func(s *story) {
		s.put(3, user, "BMCUser/robot", "", "spec: {bmcRef: {name: node}, userName: robot, roleID: Operator}, status: {"+isReady+"}")
	}
	overtaken := func(s *story, phase string) {
		s.host("", webRef+", "+repairRef, "state: Maintenance, powerState: 'Off'")
		s.put(3, user, "ServerMaintenance/repair", "", "spec: {serverRef: {name: x}}, status: {state: InMaintenance}")
		s.put(3, user, "ServerClaim/web", "", "spec: {serverRef: {name: x}}, status: {phase: "+phase+"}")
		s.put(4, prod, "ServerClaim/web", "", "spec: {serverRef: {name: x}}, status: {phase: Unbound}")
	}
	approved := func(s *story, note string) {
		reserved(s, switchedOn)
		maintenance(s, "OwnerApproval")
		s.host(note, webRef, "state: Reserved, powerState: 'On', "+isReady)
		s.put(4, user, "ServerClaim/web", "labels: {metal.ironcore.dev/maintenance-approved: 'true'}", "spec: {serverRef: {name: x}}, status: {phase: Unbound}")
	}
	account := func(role string) func(*redfishsim.State) {
		return func(m *redfishsim.State) {
			m.Accounts = map[string]redfishsim.AccountState{"robot": {Role: role, Enabled: true}}
		}
	}
	expectRule(t, unsettled, "spec-reached", atRest, cases{
		"as it is":          func(*story) {},
		"a tenant":          func(s *story) { reserved(s, switchedOn) },
		"an ignored Server": func(s *story) { s.host(isIgnored, "", "state: Initial") },
		"an ignored BMC":    func(s *story) { s.host("", "", "state: Initial"); s.nodeBMC(isIgnored, "") },
		"a wrong password": func(s *story) {
			s.nodeBMC("", "state: Error")
			s.put(4, user, "BMCSecret/node", "", "stringData: {username: admin}")
		},
		"a host that ran already": func(s *story) { s.host("", "", "state: Discovery"); s.machine(switchedOn) },
		"no Server fits":          func(s *story) { claim(s, "serverSelector: {matchLabels: {gpu: 'yes'}}") },
		"no Server is free":       func(s *story) { claim(s, ""); reserved(s, switchedOn) },
		"no approval":             func(s *story) { maintenance(s, "OwnerApproval"); reserved(s, switchedOn) },
		"another BIOS version":    func(s *story) { settings(s, "serverRef: {name: x}, version: '2'", "state: Pending") },
		"settings that say why": func(s *story) {
			settings(s, turboOff, "state: Failed, "+notReady("SettingsRefused"))
			write := s.request(4, prod, journal.WriteBIOS)
			write.Status, write.Applied = 400, false
		},
		"settings that are queued": func(s *story) {
			settings(s, turboOff, "state: InProgress")
			maintenance(s, "OwnerApproval")
			reserved(s, switchedOn)
		},
		"an account": func(s *story) { robot(s); s.machine(account("Operator")) },
		"an ignored one is first": func(s *story) {
			s.put(3, user, "ServerMaintenance/earlier", isIgnored, "spec: {serverRef: {name: x}, priority: 1}")
			maintenance(s, "Enforced")
		},
		"a maintenance came first": func(s *story) { overtaken(s, "Unbound") },
		"a namesake's approval":    func(s *story) { approved(s, "annotations: {metal.ironcore.dev/claim-deleted: default/web}") },
	}, cases{
		"a BMC in Error":         func(s *story) { s.nodeBMC("", "state: Error, "+notReady("ConnectionFailed")) },
		"a missing Server":       func(s *story) { s.remove(5, user, "Server/y") },
		"no discovery":           func(s *story) { s.host("", "", "state: Discovery, "+notReady("WaitingForRegistration")) },
		"a conflict with nobody": func(s *story) { s.host("", "", "state: Initial, "+notReady("Conflict")) },
		"a free host that runs":  func(s *story) { s.machine(switchedOn) },
		"a tenant that is off":   func(s *story) { reserved(s, func(*redfishsim.State) {}) },
		"a deleted claim":        func(s *story) { reserved(s, switchedOn); s.remove(5, user, "ServerClaim/web") },
		"an operation": func(s *story) {
			s.host("annotations: {metal.ironcore.dev/operation: hard-restart-server}", "", "state: Available")
		},
		"a free Server":         func(s *story) { claim(s, "") },
		"an enforced wait":      func(s *story) { maintenance(s, "Enforced"); reserved(s, switchedOn) },
		"settings that stall":   func(s *story) { settings(s, turboOff, "state: InProgress, "+notReady("WaitingForMaintenance")) },
		"a set with no child":   func(s *story) { s.put(3, user, "BIOSSettingsSet/all", "", "spec: {serverSelector: {}}") },
		"BMC settings":          func(s *story) { s.put(3, user, "BMCSettings/time", "", "spec: {BMCRef: {name: node}}") },
		"a maintenance unbinds": func(s *story) { overtaken(s, "Bound") },
		"a light":               func(s *story) { s.host("", "indicatorLED: Lit", isFree) },
		"a BMC's labels": func(s *story) {
			s.nodeBMC("labels: {room: east}", "state: Enabled, "+isReady)
			s.host(ownedBy("BMC", "node"), "", isFree)
		},
		"no boot configuration": func(s *story) { reserved(s, switchedOn); s.remove(5, user, "ServerBootConfiguration/web") },
		"rivals that both yield": func(s *story) {
			settings(s, turboOff, notReady("Conflict"))
			s.put(3, user, "BIOSSettings/retune", "", "spec: {"+turboOff+"}, status: {"+notReady("Conflict")+"}")
		},
		"a set that keeps its retry": func(s *story) { s.put(3, user, "BIOSSettingsSet/all", operation("retry-child"), "") },
		"no account":                 robot,
		"another role":               func(s *story) { robot(s); s.machine(account("Administrator")) },
	})
}

func TestAnEndpointGetsABMCIfItsLoginWorks(t *testing.T) {
	byEndpoint := func(s *scenario.Scenario, h *history.History) []check.Finding {
		enrolling := *s
		enrolling.Fleet = slices.Clone(s.Fleet)
		enrolling.Fleet[0].Enroll = scenario.EnrollEndpoint
		return unsettled(&enrolling, h)
	}
	waiting := func(s *story) {
		s.Taken, s.Processes = at(20), []history.Process{{Sender: prod}}
		s.machine(func(*redfishsim.State) {})
		s.put(1, user, "Endpoint/node", "", "spec: {ip: 127.0.0.1, macAddress: '02:00:00:00:00:0a'}")
	}
	secret := func(password string) func(*story) {
		return func(s *story) {
			s.put(2, prod, "BMCSecret/node", ownedBy("Endpoint", "node"), "stringData: {username: admin, password: "+password+"}")
		}
	}
	expectRule(t, byEndpoint, "spec-reached", waiting, cases{"a changed password": secret("old")}, cases{"no secret": func(*story) {}, "the right one": secret("right")})
}

func TestStatusesAreTrue(t *testing.T) {
	applied := func(s *story) {
		s.put(3, user, "BIOSSettings/tune", "", "spec: {"+turboOff+"}, status: {state: Applied, "+isReady+"}")
	}
	timeServer := func(sent string) func(*story) {
		return func(s *story) {
			s.put(3, user, "ConfigMap/site", "", "data: {site: east}")
			s.put(3, user, "BMCSettings/time", "", `spec: {BMCRef: {name: node}, settings: {PATCH /p: '{"NTP": "$(S)"}'},
  variables: [{key: S, valueFrom: {configMapKeyRef: {name: site, key: site}}}]}, status: {state: Applied, `+isReady+"}")
			write := s.request(4, prod, journal.WriteManager)
			write.Method, write.Body = "PATCH", `{"NTP": "`+sent+`"}`
		}
	}
	stray := func(s *story, status string) {
		s.put(3, user, "BMCUser/robot", "", "spec: {bmcRef: {name: theirs}}, status: {"+status+"}")
		s.put(3, user, "BMC/theirs", inCanary, "")
	}
	noSecret := func(metadata string) func(*story) {
		return func(s *story) {
			s.put(3, user, "BMC/node", metadata, "spec: {bmcSecretRef: {name: gone}, "+access+"}, status: {"+notReady("NotFound")+"}")
		}
	}
	expectRule(t, unsettled, "status-true", atRest, cases{
		"a break behind an ignored BMC": noSecret(isIgnored),
		"a value in force": func(s *story) {
			applied(s)
			s.machine(func(m *redfishsim.State) { m.Systems[0].BIOS["Turbo"] = "Off" })
		},
		"a foreign reference": func(s *story) { stray(s, notReady("NotFound")) },
		"a BMC's value":       timeServer("east"),
		"a set of none":       func(s *story) { s.put(3, user, "BIOSSettingsSet/all", "", "status: {"+isReady+"}") },
	}, cases{
		"a value not in force": applied,
		"a break behind a BMC": noSecret(""),
		"a BMC's old value":    timeServer("west"),
		"a set that miscounts": func(s *story) {
			s.put(3, user, "BIOSSettingsSet/all", "", "status: {completedBIOSSettings: 1, "+isReady+"}")
		},
		"a refusal that never came": func(s *story) {
			s.put(3, user, "BIOSSettings/tune", "", "spec: {"+turboOff+"}, status: {state: Failed, "+notReady("SettingsRefused")+"}")
		},
		"a failure is no refusal": func(s *story) {
			s.put(3, user, "BIOSSettings/tune", "", "spec: {"+turboOff+"}, status: {state: Failed, "+notReady("SettingsRefused")+"}")
			s.request(4, prod, journal.WriteBIOS).Status = 500
		},
		"two Servers at work": func(s *story) {
			s.put(3, user, "Server/z", "", "spec: {bmcRef: {name: node}, systemUUID: u0}, status: {"+isFree+"}")
		},
		"an old firmware":     func(s *story) { s.nodeBMC("", "state: Enabled, firmwareVersion: '0', "+isReady) },
		"a foreign reference": func(s *story) { stray(s, isReady) },
		"an old power state":  func(s *story) { s.host("", "", "state: Available, powerState: 'On', "+isReady) },
		"an old generation":   func(s *story) { s.host("generation: 2", "", "state: Available, powerState: 'Off', "+isReady) },
		"a one-sided binding": func(s *story) {
			s.put(3, user, "ServerClaim/web", "", "spec: {serverRef: {name: x}}, status: {phase: Bound}")
		},
	})
}

func TestNothingIsLeft(t *testing.T) {
	sessions := func(count int) func(*story) {
		return func(s *story) {
			s.machine(func(m *redfishsim.State) {
				m.Sessions = slices.Repeat([]redfishsim.SessionState{{Sender: prod, Opened: at(3)}}, count)
			})
		}
	}
	subscribes := func(count int) func(*story) {
		return func(s *story) {
			for range count {
				s.request(3, prod, journal.Subscribe)
			}
		}
	}
	leavesAccount := func(s *story) {
		s.put(3, user, "BMCUser/robot", deleting, "spec: {bmcRef: {name: node}, userName: robot}, status: {effectiveBMCSecretRef: {name: s}}")
		s.remove(4, prod, "BMCUser/robot")
		s.machine(func(m *redfishsim.State) { m.Accounts = map[string]redfishsim.AccountState{"robot": {Enabled: true}} })
	}
	hasPending := func(s *story) {
		s.machine(func(m *redfishsim.State) { m.Systems[0].PendingBIOS = map[string]any{"Turbo": "Off"} })
	}
	expectRule(t, unsettled, "nothing-left", atRest, cases{
		"one session":                     sessions(1),
		"two subscriptions":               subscribes(2),
		"values that a capture came with": hasPending,
		"the BMC gave trouble":            func(s *story) { leavesAccount(s); s.request(3, prod, journal.Read).Status = 500 },
	}, cases{
		"a second session":     sessions(2),
		"a third subscription": subscribes(3),
		"an account":           leavesAccount,
		"staged values":        func(s *story) { hasPending(s); s.request(3, prod, journal.WriteBIOS) },
		"a lock":               func(s *story) { s.host("", "biosSettingsRef: {name: gone}", isFree) },
		"an orphan":            func(s *story) { s.put(3, prod, "BMCSecret/s", "", "") },
		"a label": func(s *story) {
			reserved(s, switchedOn)
			s.put(4, prod, "ServerClaim/web", "labels: {metal.ironcore.dev/maintenance-needed: 'true'}", "spec: {serverRef: {name: x}, power: 'On'}, status: {phase: Bound, systemUUID: u0}")
		},
	})
}

func TestSettledWaitsOutItsQuietTimeAndSaysWhatIsLeft(t *testing.T) {
	g := NewWithT(t)
	s := loadScenario(t, "eventually: {settled: 3s}")
	ask := func(start float64, events func(*story)) check.Answer {
		return check.Question{
			Assertion: s.Steps[1].Eventually, Scenario: s, Start: history.Mark{Time: at(start)},
			BMCs: map[string]scenario.BMCValues{"node": {Username: "admin", Password: "right"}},
		}.Eventually(tell(func(s *story) { atRest(s); events(s) }))
	}
	g.Expect(ask(16, func(*story) {}).Verdict).To(Equal(check.Pass))
	g.Expect(ask(18, func(*story) {})).To(And(HaveField("Verdict", check.Fail), HaveField("Settled", false)))
	g.Expect(ask(16, func(s *story) { s.machine(switchedOn) }).Detail()).To(
		Equal("spec-reached: Server/x is Available, but its host is not Off, with the reason Fine (Ready is True)"))
}
