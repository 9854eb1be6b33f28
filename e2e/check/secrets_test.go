package check_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const password, otherPassword, token = "Pw-0123456789", "Pw-abcdefabcd", "TOKEN234567TOKEN234567"

func (s *story) credential(bmc string, use redfishsim.CredentialUse, secret string) {
	s.Fleet.Credentials = append(s.Fleet.Credentials, redfishsim.Credential{BMC: bmc, Sender: prod, Use: use, Secret: secret})
}

func loggedIn(s *story) {
	enrolled(s)
	s.Fleet.Passwords = map[string]string{"node": password, "other": otherPassword}
	s.credential("node", redfishsim.Presented, password)
	s.credential("node", redfishsim.TokenIssued, token)
	s.credential("node", redfishsim.Presented, token)
}

func logs(text string) func(*story) {
	return func(s *story) {
		s.Processes = []history.Process{{Sender: prod, Output: "started\nlogin " + text + "\n"}}
	}
}

func secret(by, value string) func(*story) {
	return func(s *story) {
		s.put(2, by, "BMCSecret/s", "", "stringData: {username: some-robot, password: "+value+"}")
	}
}

func TestSecretsStayOutOfLogsEventsAndObjects(t *testing.T) {
	status := func(s *story) {
		s.put(3, prod, "Server/x", "", "status: {conditions: [{message: 'refused "+password+"'}]}")
	}
	expectRule(t, check.Invariants, "secrets-kept", loggedIn, cases{
		"a clean log":             logs("ok"),
		"a secret that it stores": secret(prod, password),
		"a plain word":            inTurn(secret(user, "password"), logs("with a wrong password")),
		"the user name":           inTurn(secret(user, "some-robot"), logs("as some-robot")),
		"what a user wrote there": func(s *story) {
			s.put(2, user, "Server/x", "annotations: {a: "+password+"}", "")
			s.put(3, prod, "Server/x", "annotations: {a: "+password+"}", "status: {state: Initial}")
		},
	}, cases{
		"a password":            logs(password),
		"a token":               logs(token),
		"a Basic header":        logs(base64.StdEncoding.EncodeToString([]byte(redfishsim.DefaultUsername + ":" + password))),
		"a secret's bytes":      logs(fmt.Sprintf("%d", []byte(password))),
		"a generated password":  inTurn(secret(prod, "aZ7-ABCDEFG"), logs("aZ7-ABCDEFG")),
		"an escaped password":   inTurn(secret(user, `'a"b\c-123'`), logs(`a\"b\\c-123`)),
		"a setting's password":  inTurn(func(s *story) { s.credential("node", redfishsim.Configured, "ldap-pw-1") }, logs("ldap-pw-1")),
		"a status":              status,
		"a secret's annotation": func(s *story) { s.put(3, prod, "BMCSecret/s", "annotations: {last: "+password+"}", "") },
		"an event": func(s *story) {
			s.Calls = append(s.Calls, history.Call{
				From: prod, Verb: "create", Resource: schema.GroupVersionResource{Group: "events.k8s.io", Resource: "events"},
				Written: []history.Written{{Kind: "Event", Name: "e", Text: "Failed " + token}},
			})
		},
	})

	findings := check.Invariants(loadScenario(t, "never: {request: {}}"), tell(inTurn(loggedIn, logs(password))))
	NewWithT(t).Expect(findings).To(ConsistOf(HaveField("Message", "instance prod wrote the password of BMC node to its log, on line 2: login [redacted]")))
}

func TestCredentialsGoOnlyToTheirBMC(t *testing.T) {
	present := func(bmc, secret string) func(*story) {
		return func(s *story) { s.credential(bmc, redfishsim.Presented, secret) }
	}
	refers := func(by string) func(*story) {
		return func(s *story) { s.put(3, by, "BMC/node", "", "spec: {bmcSecretRef: {name: s}, "+access+"}") }
	}
	tag := func(secret string) func(*story) {
		return func(s *story) { s.request(5, prod, journal.Write).Body = `{"AssetTag": "rack ` + secret + `"}` }
	}
	expectRule(t, check.Invariants, "secrets-kept", loggedIn, cases{
		"a body with its own password": tag(password),
		"a body that a user asked for": inTurn(func(s *story) { s.put(3, user, "Secret/v", "", "stringData: {tag: "+otherPassword+"}") }, tag(otherPassword)),
		"a wrong password":             present("node", "not-this-one"),
		"a user's mix-up":              inTurn(secret(user, otherPassword), refers(user), present("node", otherPassword)),
		"one setting for two BMCs": func(s *story) {
			s.credential("node", redfishsim.Configured, "ldap-1")
			s.credential("other", redfishsim.Configured, "ldap-1")
		},
	}, cases{
		"a password":              present("other", password),
		"a token":                 present("other", token),
		"a password in a body":    tag(otherPassword),
		"a token in a body":       inTurn(func(s *story) { s.credential("other", redfishsim.TokenIssued, "OTHER234567") }, tag("OTHER234567")),
		"a password as a setting": func(s *story) { s.credential("other", redfishsim.Configured, password) },
		"a generated password":    inTurn(present("node", "aZ7-ABCDEFG"), present("other", "aZ7-ABCDEFG")),
		"by its own reference":    inTurn(secret(user, otherPassword), refers(prod), present("node", otherPassword)),
		"by its own reference, and a user's later edit": inTurn(secret(user, otherPassword), refers(prod), func(s *story) {
			s.put(4, user, "BMC/node", "annotations: {a: b}", "spec: {bmcSecretRef: {name: s}, "+access+"}")
		}, present("node", otherPassword)),
	})
}
