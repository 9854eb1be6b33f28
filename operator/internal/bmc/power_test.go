package bmc_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestASwitchTakesWhatIsOfferedAndTheButtonOnlyTheRightWay(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		power, offered string
		asked          bmc.Reset
		sent           string
	}{
		{"Off", "PushPowerButton ForceOn On", bmc.On, "On"},
		{"Off", "PushPowerButton ForceOn", bmc.On, "ForceOn"},
		{"Off", "PushPowerButton", bmc.On, "PushPowerButton"},
		{"On", "PushPowerButton", bmc.On, refused},
		{"PoweringOn", "PushPowerButton", bmc.On, refused},
		{"On", "PushPowerButton Off", bmc.GracefulShutdown, "Off"},
		{"On", "PushPowerButton ForceOff", bmc.GracefulShutdown, "PushPowerButton"},
		{"Off", "PushPowerButton", bmc.GracefulShutdown, refused},
		{"PoweringOff", "PushPowerButton", bmc.GracefulShutdown, refused},
		{"On", "PushPowerButton", bmc.ForceOff, refused},
	} {
		t.Run(string(c.asked)+" while "+c.power+" with "+c.offered, func(t *testing.T) {
			r := newRig(t, "generic")
			conn, system := r.connect(t)
			r.fail(journal.Read, 0, fault.Effect{Merge: map[string]any{"PowerState": c.power, "Actions": map[string]any{
				"#ComputerSystem.Reset": map[string]any{"ResetType@Redfish.AllowableValues": strings.Fields(c.offered)},
			}}})
			r.fail(journal.Power, 0, fault.Effect{Status: http.StatusNoContent})

			err := conn.Power(system.URI, allow).Switch(t.Context(), c.asked)
			if c.sent == refused {
				r.Expect(err).To(MatchError("the BMC does not offer " + string(c.asked)))
				r.Expect(r.count(journal.Power)).To(BeZero())
				return
			}
			r.Expect(err).NotTo(HaveOccurred())
			r.Expect(r.count(journal.Power)).To(Equal(1))
			r.Expect(r.fleet.Journal().Entries()).To(ContainElement(HaveField("Body", MatchJSON(`{"ResetType": "`+c.sent+`"}`))))
		})
	}
}
