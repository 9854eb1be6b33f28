package redfishsim_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

func TestCredentialsAreKeptOnceAndOnlyOnRequest(t *testing.T) {
	g := NewWithT(t)
	use := func(options redfishsim.Options) ([]redfishsim.Credential, string) {
		c := sim.StartWith(t, options, redfishsim.Spec{Password: "hush-hush"})
		c.Get(sim.System)
		login := c.Login()
		c = c.InSession(login)
		c.Post(sim.Accounts, `{"UserName": "robot", "Password": "for-the-robot", "RoleId": "Operator"}`)
		c.Patch(sim.Manager, `{"LDAP": {"Password": "for-the-directory"}}`)
		return c.Fleet.Credentials(), login.Header.Get("X-Auth-Token")
	}
	kept := func(use redfishsim.CredentialUse, secret string) types.GomegaMatcher {
		return And(HaveField("BMC", "node"), HaveField("Use", use), HaveField("Secret", secret))
	}
	credentials, token := use(redfishsim.Options{KeepCredentials: true})
	g.Expect(credentials).To(HaveExactElements(
		kept(redfishsim.Presented, "hush-hush"), kept(redfishsim.TokenIssued, token), kept(redfishsim.Presented, token),
		kept(redfishsim.Presented, "for-the-robot"), kept(redfishsim.Configured, "for-the-directory")))

	credentials, _ = use(redfishsim.Options{})
	g.Expect(credentials).To(BeEmpty())
}

func TestAFaultCanSetHeaders(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	headers := map[string]string{"etag": "mine", "Retry-After": "2"}
	for status, effect := range map[int]fault.Effect{200: {Headers: headers}, 503: {Status: 503, Headers: headers}} {
		g.Expect(c.Fleet.Faults().Add(fault.Rule{Name: "f", Effect: effect})).To(Succeed())
		reply := c.Get(sim.System)
		g.Expect(reply.Status).To(Equal(status))
		g.Expect(reply.Header).To(And(HaveKeyWithValue("Etag", []string{"mine"}), HaveKeyWithValue("Retry-After", []string{"2"})))
		g.Expect(c.Fleet.Faults().Clear("f")).To(Succeed())
	}
}
