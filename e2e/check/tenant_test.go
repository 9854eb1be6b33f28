package check_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (s *story) power(when float64, power machine.Power) {
	s.bmcState(func(state *redfishsim.State) { state.Systems[0].Power = power })
	s.Fleet.States[len(s.Fleet.States)-1].Time = at(when)
}

// server stores Server/x for system 0. The claim, the metadata and more of its spec may be empty.
func (s *story) server(when float64, by, claim, metadata, more string) {
	if claim != "" {
		more = "serverClaimRef: {namespace: default, name: " + claim + "}, " + more
	}
	s.put(when, by, "Server/x", metadata, "spec: {bmcRef: {name: node}, systemUUID: U0, "+more+"}")
}

func (s *story) claim(when float64, by, name, metadata, power string) {
	s.put(when, by, "ServerClaim/"+name, metadata, "spec: {serverRef: {name: x}, power: '"+power+"'}")
}

func (s *story) reset(when float64, resetType string) {
	s.request(when, prod, journal.Power).Body = `{"ResetType": "` + resetType + `"}`
}

func (s *story) armNetworkBoot(when float64) {
	s.request(when, prod, journal.SetBoot).Body = `{"Boot": {"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Pxe"}}`
}

func (s *story) readSystem(when float64) *journal.Entry {
	read := s.request(when, prod, journal.Read)
	read.Method, read.Path, read.Status = "GET", "/s/0", 200
	return read
}

// serving has claim a running on system 0 from second 4.
func serving(s *story) {
	enrolled(s)
	s.server(1, prod, "", "", "")
	s.claim(2, user, "a", "", "On")
	s.server(3, prod, "a", "", "")
	s.armNetworkBoot(3.5)
	s.reset(3.9, "On")
	s.power(4, machine.On)
}

func TestATenantIsDisturbedOnlyOnRequest(t *testing.T) {
	const restart = "annotations: {metal.ironcore.dev/operation: hard-restart-server}"
	askRestart := func(s *story, by string) { s.server(5, by, "a", restart, ""); s.server(6, prod, "a", "", "") }
	expectRule(t, check.Invariants, "tenant-undisturbed", serving, cases{
		"another On":       func(s *story) { s.reset(9, "On") },
		"the other system": func(s *story) { s.request(9, prod, journal.Power).System = 1 },
		"a boot order":     func(s *story) { s.request(9, prod, journal.SetBoot).Body = `{"Boot": {"BootOrder": ["Hdd"]}}` },
		"the claim is off": func(s *story) {
			s.claim(5, user, "a", "", "Off")
			s.reset(6, "GracefulShutdown")
			s.reset(12, "ForceOff")
		},
		"the claim was off a moment ago": func(s *story) {
			s.claim(5, user, "a", "", "Off")
			s.reset(6, "GracefulShutdown")
			s.claim(11, user, "a", "", "On")
			s.reset(11.2, "GracefulShutdown")
		},
		"the claim is gone": func(s *story) { s.remove(5, user, "ServerClaim/a"); s.reset(6, "ForceOff") },
		"freed by hand":     func(s *story) { s.server(5, user, "", "", ""); s.reset(6, "ForceOff") },
		"an operation":      func(s *story) { askRestart(s, user); s.reset(7, "ForceRestart") },
		"an operation, on a Server that came back": func(s *story) {
			s.remove(4.2, user, "Server/x")
			s.server(4.4, prod, "a", "", "")
			s.power(4.6, machine.Off)
			s.power(4.8, machine.On)
			askRestart(s, user)
			s.reset(7, "ForceRestart")
		},
		"its own boot, after a read that was too early": func(s *story) { s.readSystem(3.95); s.armNetworkBoot(5); s.reset(5.1, "On") },
		"its own boot, after an altered read":           func(s *story) { s.readSystem(4.5).Fault = "lie"; s.armNetworkBoot(5); s.reset(5.1, "On") },
		"its own boot again":                            func(s *story) { s.armNetworkBoot(5); s.reset(5.1, "On") },
	}, cases{
		"off":                               func(s *story) { s.reset(9, "GracefulShutdown") },
		"an unknown reset":                  func(s *story) { s.reset(9, "Nmi") },
		"the chassis":                       func(s *story) { s.request(9, prod, journal.Power).System = -1 },
		"a network boot":                    func(s *story) { s.armNetworkBoot(9) },
		"a network boot, long before an On": func(s *story) { s.armNetworkBoot(9); s.power(20, machine.Off); s.reset(21, "On") },
		"a network boot and an On, after reading On": func(s *story) { s.readSystem(4.5); s.armNetworkBoot(5); s.reset(5.1, "On") },
		"a restart for a claim that is off":          func(s *story) { s.claim(5, user, "a", "", "Off"); s.reset(6, "ForceRestart") },
		"it asked itself":                            func(s *story) { askRestart(s, prod); s.reset(7, "ForceRestart") },
		"an operation, twice":                        func(s *story) { askRestart(s, user); s.reset(7, "ForceRestart"); s.reset(8, "ForceRestart") },
		"it set the claim off":                       func(s *story) { s.claim(5, prod, "a", "", "Off"); s.reset(6, "ForceOff") },
		"it dropped the claim":                       func(s *story) { s.server(5, prod, "", "", ""); s.reset(6, "ForceOff") },
		"a foreign claim":                            func(s *story) { s.claim(5, user, "a", inCanary, "On"); s.reset(20, "ForceOff") },
		"the Server is gone":                         func(s *story) { s.remove(5, user, "Server/x"); s.server(6, prod, "", "", ""); s.armNetworkBoot(7) },
		"off in the past": func(s *story) {
			s.claim(5, user, "a", "", "Off")
			s.power(6, machine.Off)
			s.claim(7, user, "a", "", "On")
			s.power(8, machine.On)
			s.reset(9, "ForceOff")
		},
		"a discovery while it is off": func(s *story) {
			s.power(5, machine.Off)
			s.put(6, prod, "ServerBootConfiguration/x", "annotations: {metal.ironcore.dev/type: Internal}", "spec: {serverRef: {name: x}}")
			s.armNetworkBoot(7)
			s.reset(8, "On")
		},
	})
}

func TestAMaintenanceNeedsTheRightToATenantsHost(t *testing.T) {
	const approved = "labels: {metal.ironcore.dev/maintenance-approved: 'true'}"
	maintenance := func(by, metadata, policy string) func(*story) {
		return func(s *story) {
			s.put(6, by, "ServerMaintenance/m", "namespace: default, "+metadata, "spec: {policy: "+policy+"}")
			s.server(10, prod, "a", "", "serverMaintenanceRef: {namespace: default, name: m}")
			s.reset(20, "GracefulShutdown")
		}
	}
	child := func(policy string) func(*story) {
		return inTurn(func(s *story) { s.put(5, user, "BIOSSettings/b", "", "spec: {serverMaintenancePolicy: "+policy+"}") },
			maintenance(prod, "ownerReferences: [{kind: BIOSSettings, uid: BIOSSettings/b0}]", "Enforced"))
	}
	label := func(when float64, by, metadata string) func(*story) {
		return func(s *story) { s.claim(when, by, "a", metadata, "On") }
	}
	waiting := maintenance(user, "", "OwnerApproval")
	expectRule(t, check.Invariants, "tenant-undisturbed", serving, cases{
		"enforced":                maintenance(user, "", "Enforced"),
		"enforced by settings":    child("Enforced"),
		"approved":                inTurn(label(5, user, approved), waiting),
		"approval withdrawn late": inTurn(label(5, user, approved), waiting, label(12, user, "")),
	}, cases{
		"not approved":       waiting,
		"it approved":        inTurn(label(5, prod, approved), waiting),
		"approval withdrawn": inTurn(label(5, user, approved), label(6, user, ""), waiting),
		"it enforced":        child("OwnerApproval"),
		"a foreign one":      maintenance(user, inCanary, "Enforced"),
		"after its end":      inTurn(maintenance(user, "", "Enforced"), func(s *story) { s.server(15, prod, "a", "", "") }),
	})
}

// released has claim b waiting, while what ran for claim a still runs.
func released(s *story) {
	serving(s)
	s.remove(5, user, "ServerClaim/a")
	s.server(6, prod, "", "", "")
	s.claim(7, user, "b", "", "On")
}

func TestAHostIsOffBetweenTwoClaims(t *testing.T) {
	expectRule(t, check.Invariants, "tenant-undisturbed", released, cases{
		"off":                      func(s *story) { s.power(6, machine.Off); s.server(8, prod, "b", "", "") },
		"off, and then on by hand": func(s *story) { s.power(6, machine.Off); s.power(7, machine.On); s.server(8, prod, "b", "", "") },
		"bound by a user":          func(s *story) { s.server(8, user, "b", "", "") },
	}, cases{
		"still on": func(s *story) { s.server(8, prod, "b", "", "") },
		"shutting down": func(s *story) {
			s.power(6, machine.PoweringOff)
			s.server(8, prod, "b", "", "")
			s.power(9, machine.Off)
		},
	})
}

func TestOnlyABMCThatToldTheBinderOffExcusesAnEarlyHandover(t *testing.T) {
	for name, c := range map[string]struct {
		effect, reader string
		findings       int
	}{
		"Off":               {"merge: {PowerState: 'Off'}", prod, 0},
		"Off, in a body":    {`status: 200, body: '{"PowerState": "Off"}'`, prod, 0},
		"PoweringOff":       {"merge: {PowerState: PoweringOff}", prod, 1},
		"On, in a body":     {`status: 200, body: '{"PowerState": "On"}'`, prod, 1},
		"Off, to a standby": {"merge: {PowerState: 'Off'}", "prod/1", 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := loadScenario(t, "fault: {name: lie, request: {op: Read}, "+c.effect+"}}, {never: {request: {}}")
			h := tell(func(s *story) {
				released(s)
				s.request(7.5, c.reader, journal.Read).Fault = "lie"
				s.server(8, prod, "b", "", "")
			})
			NewWithT(t).Expect(check.Invariants(s, h)).To(HaveLen(c.findings))
		})
	}
}

func TestANamesakeIsNoTenantByItsForerunnersReference(t *testing.T) {
	namesake := func(s *story, status string) {
		s.remove(5, user, "ServerClaim/a")
		s.put(6, user, "ServerClaim/a", "", "spec: {serverRef: {name: x}, power: 'On'}, status: {"+status+"}")
		s.reset(7, "GracefulShutdown")
	}
	expectRule(t, check.Invariants, "tenant-undisturbed", serving,
		cases{"it waits": func(s *story) { namesake(s, "phase: Unbound") }},
		cases{"it is told that it is Bound": func(s *story) { namesake(s, "phase: Bound") }})
}
