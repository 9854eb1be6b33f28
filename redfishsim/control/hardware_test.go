package control

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
)

func TestChangeHardware(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	c, api := start(t, redfishsim.Options{})
	change := func(change HardwareChange) (BMC, error) { return api.ChangeHardware(ctx, "node", change) }
	mac, uuid := c.MAC(), c.Host().UUID

	g.Expect(change(HardwareChange{Do: ReplaceBoard})).To(HaveField("MAC", mac))
	g.Expect(c.Host().UUID).NotTo(Equal(uuid))
	g.Expect(change(HardwareChange{Do: Replace})).To(HaveField("MAC", Not(Equal(mac))))
	for _, action := range []HardwareAction{Unplug, Plug} {
		g.Expect(change(HardwareChange{Do: action})).Error().To(Succeed())
		g.Expect(api.State(ctx, "node")).To(HaveField("Unplugged", action == Unplug))
	}
	c.Login()
	g.Expect(change(HardwareChange{Do: Restart})).Error().To(Succeed())
	g.Expect(c.State().Sessions).To(BeEmpty())
	g.Expect(change(HardwareChange{Password: "other-one"})).Error().To(Succeed())
	g.Expect(c.HasPassword("admin", "other-one")).To(BeTrue())
	g.Expect(change(HardwareChange{Network: "az-b"})).Error().To(Succeed())
	g.Expect(c.Network()).To(Equal("az-b"))

	for want, bad := range map[string]HardwareChange{
		"exactly one of":          {Do: Plug, Network: "az-a"},
		`did you mean "unplug"`:   {Do: "unplg"},
		"only with replaceBoard":  {Do: Replace, System: 1},
		"only with password":      {Do: Plug, User: "admin"},
		`has no account "nobody"`: {Password: "x", User: "nobody"},
	} {
		g.Expect(change(bad)).Error().To(refused(400, want))
	}
}
