package service_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestABIOSPasswordChangesAtTheNextBoot(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	change := func(name, old, wanted string) sim.Reply {
		body := `{"PasswordName": "` + name + `", "OldPassword": "` + old + `", "NewPassword": "` + wanted + `"}`
		return c.Post(sim.BIOS+"/Actions/Bios.ChangePassword", body)
	}
	g.Expect(change("AdminPhone", "", "hush")).To(sim.Answer(400, "ActionParameterValueNotInList"))
	g.Expect(change("SetupPassword", "", strings.Repeat("hush", 9))).To(And(
		sim.Answer(400, "ActionParameterValueFormatError"), HaveField("Raw", Not(ContainSubstring("hush")))))

	g.Expect(change("SetupPassword", "", "hush")).To(sim.Answer(204))
	g.Expect(change("SetupPassword", "hush", "")).To(sim.Answer(400, "ActionParameterValueError"))
	c.Power("On")

	g.Expect(change("SetupPassword", "", "other")).To(sim.Answer(400, "ActionParameterValueError"))
	g.Expect(change("SetupPassword", "hush", "")).To(sim.Answer(204))
	g.Expect(c.Entries(journal.WriteBIOS)).To(And(HaveLen(6), HaveEach(HaveField("Body", Not(ContainSubstring("hush"))))))
}
