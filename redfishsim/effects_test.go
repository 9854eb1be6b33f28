package redfishsim_test

import (
	"io"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const pxeOnce = `{"Boot": {"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Pxe"}}`

func TestAnAppliedRequestIsCarriedOutAndThenRefused(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{})
	c.AddFault("lying", journal.Power, fault.Effect{Status: 500, Applied: true})

	g.Expect(c.As("admin", "wrong").Power("On").Status).To(Equal(500))
	g.Expect(c.Host().Power).To(Equal(machine.Off))
	g.Expect(c.Power("On").Status).To(Equal(500))
	g.Expect(c.Host().Power).To(Equal(machine.On))
	g.Expect(c.Entries(journal.Power)).To(HaveExactElements(HaveField("Applied", false), HaveField("Applied", true)))
}

func TestATruncatedReplyFallsShortOfItsLength(t *testing.T) {
	for status, effect := range map[int]fault.Effect{
		200: {Truncate: true},
		401: {Truncate: true, Status: 401, Headers: map[string]string{"Retry-After": "2"}},
	} {
		g := NewWithT(t)
		c := sim.Start(t, redfishsim.Spec{})
		c.AddFault("cut", journal.Read, effect)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL()+"/redfish/v1", nil)
		g.Expect(err).NotTo(HaveOccurred())
		response, err := c.Fleet.Client().Do(request)
		g.Expect(response, err).To(HaveField("StatusCode", status))

		body, err := io.ReadAll(response.Body)
		g.Expect(response.Body.Close()).To(Succeed())
		g.Expect(err).To(MatchError(io.ErrUnexpectedEOF))
		g.Expect(body).To(HaveLen(int(response.ContentLength / 2)))
	}
}

func TestARuleCanAcceptARequestAndDropIt(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{})
	c.AddFault("forgetful", journal.SetBoot, fault.Effect{Then: &fault.Change{Boot: fault.BootChange{Override: machine.Disabled}}})
	c.AddFault("lossy", journal.WriteBIOS, fault.Effect{Then: &fault.Change{DiscardBIOS: true}})

	g.Expect(c.Patch(sim.System, pxeOnce).Text("Boot/BootSourceOverrideEnabled")).To(Equal("Once"))
	g.Expect(c.Get(sim.System).Body["Boot"]).To(And(
		HaveKeyWithValue("BootSourceOverrideEnabled", "Disabled"), HaveKeyWithValue("BootSourceOverrideTarget", "Pxe")))
	g.Expect(c.Patch(sim.PendingBIOS, `{"Attributes": {"PxeRetryCount": 7}}`).Status).To(BeNumerically("<", 300))
	g.Expect(c.Host().PendingBIOS).To(BeEmpty())
}

func TestAChangeOfStateFollowsOnlyAnAcceptedRequestOrTheRulesOwnAnswer(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{})
	c.Login()
	c.AddFault("switching", journal.SetBoot, fault.Effect{Then: &fault.Change{Reset: machine.ResetOn}})
	c.AddFault("crashing", journal.Power, fault.Effect{Status: 500, Then: &fault.Change{EndSessions: true}})

	g.Expect(c.Patch(sim.System, `{"Boot": {"BootSourceOverrideTarget": "Tape"}}`).Status).To(Equal(400))
	g.Expect(c.Power("On").Status).To(Equal(500))
	g.Expect(c.Host().Power).To(Equal(machine.Off))
	g.Expect(c.State().Sessions).To(BeEmpty())

	// A rule that only changes the state leaves the request to a younger one too.
	c.AddFault("lost", journal.SetBoot, fault.Effect{LoseReply: true})
	g.Expect(c.Patch(sim.System, pxeOnce)).To(sim.Dropped())
	g.Expect(c.Host().Stage).To(Equal(machine.Network))
}

func TestSupermicroDropsAnOverrideThatDoesNotNameUEFI(t *testing.T) {
	g := NewWithT(t)
	c := sim.Start(t, redfishsim.Spec{Profile: "supermicro"})
	bootAfter := func(patch string) machine.Stage {
		g.Expect(c.Patch(sim.System, patch).Status).To(BeNumerically("<", 300))
		g.Expect(c.Reboot(0)).To(Succeed())
		return c.Host().Stage
	}
	g.Expect(bootAfter(`{"Boot": {"BootSourceOverrideTarget": "Pxe", "BootSourceOverrideMode": "UEFI"}}`)).To(Equal(machine.Network))
	g.Expect(bootAfter(pxeOnce)).To(Equal(machine.Disk))
}

func TestEffectsThatDoNotGoTogether(t *testing.T) {
	for want, effect := range map[string]fault.Effect{
		"applied needs a status":                {Applied: true},
		"more than one effect (drop, truncate)": {Drop: true, Truncate: true},
		"then changes nothing":                  {Then: &fault.Change{}},
		`unknown reset "Off"`:                   {Then: &fault.Change{Reset: "Off"}},
	} {
		NewWithT(t).Expect(effect.Validate()).To(MatchError(ContainSubstring(want)))
	}
}
