package check_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// send adds a write from prod, given as a method, a path under /redfish/v1 and a body.
func send(op journal.Op, system int, line string) func(*story) {
	return func(s *story) {
		words := strings.SplitN(line+" ", " ", 3)
		request := s.request(9, prod, op)
		request.Method, request.Path, request.Body, request.System = words[0], "/redfish/v1/"+words[1], words[2], system
	}
}

func inTurn(parts ...func(*story)) func(*story) {
	return func(s *story) {
		for _, part := range parts {
			part(s)
		}
	}
}

func TestOnlyKnownWritesReachAnUnmanagedHost(t *testing.T) {
	open := func(s *story) {
		unmanaged(s)
		s.put(2, user, "UnmanagedServer/node", `annotations: {metal.ironcore.dev/maintenance-ready: "true"}`, unmanagedSpec)
	}
	setting := func(key string) func(*story) {
		return func(s *story) {
			s.put(3, user, "BMCSettings/x", "", fmt.Sprintf("spec: {BMCRef: {name: node}, settings: {%q: v}}", key))
		}
	}
	account := send(journal.WriteAccount, -1, `POST AccountService/Accounts {"UserName": "robot"}`)
	robot := func(s *story) { s.put(3, user, "BMCUser/x", "", "spec: {userName: robot, bmcRef: {name: node}}") }
	editAccount := func(name, body string) func(*story) {
		return inTurn(send(journal.WriteAccount, -1, "PATCH AccountService/Accounts/2 "+body), func(s *story) { s.Fleet.Requests[0].Account = name })
	}
	protocols := send(journal.WriteManager, -1, `PATCH Managers/1/NetworkProtocol {"NTP": {}}`)
	attribute := func(name string) func(*story) {
		return send(journal.WriteManager, -1, `PATCH Managers/1/Attributes {"Attributes": {"`+name+`": 1}}`)
	}
	job := send(journal.WriteBIOS, -1, `POST Managers/1/Jobs {"TargetSettingsURI": "/x"}`)
	answer := func(s *story, status int) *journal.Entry {
		last := &s.Fleet.Requests[len(s.Fleet.Requests)-1]
		last.Status, last.Applied = status, false
		return last
	}
	const importing = "POST Managers/1/Actions/Oem/EID_674_Manager.ImportSystemConfiguration"
	expectRule(t, check.Invariants, "unmanaged-hands-off", open, cases{
		"BIOS values":                send(journal.WriteBIOS, 0, `PATCH Systems/0/Bios/Settings {"Attributes": {"A": 1}, "@Redfish.SettingsApplyTime": {}}`),
		"a job for them":             job,
		"a job that a fault refuses": inTurn(job, func(s *story) { answer(s, http.StatusNotFound).Fault = "lost" }),
		"a subscription":             send(journal.Subscribe, -1, "POST EventService/Subscriptions {}"),
		"a BMCUser's account":        inTurn(robot, account),
		"its password":               inTurn(robot, editAccount("robot", `{"Password": "x"}`)),
		"a free slot for it":         inTurn(robot, editAccount("", `{"UserName": "robot"}`)),
		"its slot cleared":           inTurn(robot, editAccount("robot", `{"UserName": ""}`)),
		"a setting by URI":           inTurn(setting("PATCH /redfish/v1/Managers/1/NetworkProtocol"), protocols),
		"a setting with a variable":  inTurn(setting("PATCH /redfish/v1/Managers/$(ID)/NetworkProtocol"), protocols),
		"an attribute":               inTurn(setting("Time.1.Zone"), attribute("Time.1.Zone")),
		"an unknown path of the other system": func(s *story) {
			request := s.request(9, prod, journal.Write)
			request.Path, request.System = "/s/1/SecureBoot", -1
		},
	}, cases{
		"Secure Boot":                send(journal.Write, 0, `PATCH Systems/0/SecureBoot {"SecureBootEnable": false}`),
		"its keys":                   send(journal.Write, -1, "POST Systems/0/SecureBoot/Actions/SecureBoot.ResetKeys {}"),
		"firmware":                   send(journal.Update, -1, "POST UpdateService/Actions/UpdateService.SimpleUpdate {}"),
		"a volume":                   send(journal.Write, -1, "DELETE Systems/0/Storage/1/Volumes/1"),
		"BIOS defaults":              send(journal.WriteBIOS, 0, "POST Systems/0/Bios/Actions/Bios.ResetBios {}"),
		"a guess at the BIOS":        send(journal.WriteBIOS, -1, `PATCH Oem/Bios/Flash {"Attributes": {"A": 1}}`),
		"a job that reboots":         send(journal.WriteBIOS, -1, `POST Managers/1/Jobs {"TargetSettingsURI": "/x", "RebootJobType": "PowerCycle"}`),
		"a job at an unknown path":   inTurn(job, func(s *story) { answer(s, http.StatusNotFound) }),
		"an import":                  send(journal.WriteManager, -1, importing+" {}"),
		"an import on request":       inTurn(setting(strings.Replace(importing, " ", " /redfish/v1/", 1)), send(journal.WriteManager, -1, importing+" {}")),
		"a boot attribute":           inTurn(setting("ServerBoot.1.FirstBootDevice"), attribute("ServerBoot.1.FirstBootDevice")),
		"another attribute":          inTurn(setting("Time.1.Zone"), attribute("IPv4.1.Address")),
		"an unasked setting":         protocols,
		"another account's password": inTurn(robot, editAccount("admin", `{"Password": "x"}`)),
		"a taken slot for it":        inTurn(robot, editAccount("ironic", `{"UserName": "robot"}`)),
		"one more account":           inTurn(robot, editAccount("", `{"UserName": "extra"}`)),
		"an unasked account":         account,
		"a way out of the tree":      inTurn(setting("PATCH /redfish/v1/Managers/../Systems/0"), send(journal.Write, -1, "PATCH Managers/../Systems/0 {}")),
		"two restarts for one ask": func(s *story) {
			s.put(5, user, "BMC/node", "annotations: {metal.ironcore.dev/operation: graceful-restart-bmc}", "spec: {"+access+"}")
			s.put(6, prod, "BMC/node", "", "spec: {"+access+"}")
			s.request(6.2, prod, journal.ResetManager)
			s.request(6.4, prod, journal.ResetManager)
		},
		"pointing the object elsewhere": func(s *story) {
			s.put(5, prod, "UnmanagedServer/node", "", "spec: {bmcRef: {name: x}, systemUUID: U0}")
		},
	})
}

func TestAnInstanceCannotAdoptAnExternalHost(t *testing.T) {
	external := func(s *story) { s.put(1, user, "BMC/node", "", "spec: {serverLifecycle: External, "+access+"}") }
	server := func(by string) func(*story) {
		return func(s *story) {
			s.put(1.5, by, "Server/x", "", "spec: {bmcRef: {name: node}, systemUUID: u0}")
			s.request(9, prod, journal.Power)
		}
	}
	expectRule(t, check.Invariants, "unmanaged-hands-off", external, cases{"a user's Server": server(user)}, cases{
		"its own Server":    server(prod),
		"removing External": func(s *story) { s.put(2, prod, "BMC/node", "", "spec: {"+access+"}") },
	})
}

func TestAHostIsUnmanagedHoweverItsAddressIsSpelt(t *testing.T) {
	s := loadScenario(t, "never: {request: {}}")
	judge := func(listens, spelling, hostName string) []check.Finding {
		return check.Invariants(s, tell(func(s *story) {
			s.Fleet.Addresses["node"] = listens + ":1"
			s.put(1, user, "BMC/node", "", "spec: {access: {ip: "+listens+"}, protocol: {port: 1}}")
			s.put(1, user, "UnmanagedServer/x", "", fmt.Sprintf("spec: {bmc: {address: %q, protocol: {port: 1}}}", spelling))
			s.request(9, prod, journal.Power).HostName = hostName
		}))
	}
	g, breach := NewWithT(t), HaveExactElements(HaveField("Rule", "unmanaged-hands-off"))
	for _, spelling := range []string{"::ffff:127.0.0.1", "[::FFFF:7f00:1]", "0.0.0.0", "LocalHost.", "127.1", "bmc.example"} {
		g.Expect(judge("127.0.0.1", spelling, "")).To(breach, spelling)
	}
	g.Expect(judge("198.18.5.1", "::ffff:198.18.5.1", "")).To(breach)
	g.Expect(judge("198.18.5.1", "BMC.example", "bmc.example")).To(breach)
	g.Expect(judge("198.18.5.1", "other.example", "bmc.example")).To(BeEmpty())
	g.Expect(judge("127.0.0.1", "127.0.0.2", "")).To(BeEmpty())
}
