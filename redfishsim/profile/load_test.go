package profile_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

func TestAProfileFromAFile(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: "testdata/acme.yaml", Systems: 2})
	const node = "/redfish/v1/Systems/Node2"

	system := c.Get(node)
	g.Expect(system.Body).To(And(HaveKeyWithValue("Manufacturer", "Acme"), HaveKeyWithValue("Model", "PowerEdge R750"), Not(HaveKey("SimpleStorage"))))
	g.Expect(c.Get(system.Text("Oem/Acme/Fans/@odata.id")).Text("Name")).To(Equal("Fans of Node2"))
	g.Expect(c.Get(node + "/SimpleStorage/1")).To(sim.Answer(404))
	g.Expect(c.Get(node + "/Storage/1").At("Drives")).To(And(HaveLen(8), HaveEach(HaveKeyWithValue("@odata.id", HavePrefix(node)))))
	g.Expect(c.Get(node + "/VirtualMedia/1").Body).To(And(HaveKey("Image"), Not(HaveKey("Actions"))))
	g.Expect(c.Host().BIOS).To(And(HaveKeyWithValue("FanMode", "Quiet"), HaveKey("ProcTurboMode"), Not(HaveKey("LogicalProc"))))

	g.Expect(c.Power("Nmi")).To(sim.Answer(204))
	c.Patch(c.Host().URI, `{"Boot": {"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "BiosSetup"}}`)
	c.Power("On")
	g.Expect(c.Power("Nmi")).To(sim.Answer(409))

	dell := sim.Start(t, redfishsim.Spec{Profile: "dell"})
	g.Expect(dell.Host().BIOS).To(And(HaveKey("LogicalProc"), Not(HaveKey("FanMode"))), "the extended profile is untouched")
}

func TestProblemsInAProfileHaveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                         `:1: expected one profile, found 0`,
		"name: a\nextends: del":                    `:2: unknown built-in profile "del"; did you mean "dell"?`,
		"name: a\nmaker: b":                        `:2: unknown key "maker"`,
		"ids:\n  manager: a/b":                     `:2: ids.manager: "a/b" must be`,
		"ids:\n  manager: a<n>":                    `:2: ids.manager: "a<n>" must be`,
		"inventory:\n  dimms: 9999":                `:2: inventory.dimms: must be from 1 to 256`,
		"power:\n  resetTypes: [Kick]":             `:2: power.resetTypes: unknown reset type "Kick"`,
		"bios:\n  pending: /Bios":                  `:2: bios.pending: must be a path below its system`,
		"accounts:\n  slots: 2\n  firstID: 3":      `:3: accounts.firstID:`,
		"sessions:\n  limit: 0":                    `:2: sessions.limit: must be at least 1`,
		"bios:\n attributes:\n  A: {type: Float}":  `:3: bios.attributes.A: unknown type "Float"`,
		"bios:\n attributes:\n  A: {type: String}": `:3: bios.attributes.A: default: wrong type`,
		"resources:\n  /Systems/<host>: {}":        `:2: resources: "/Systems/<host>" must be a path`,
		"resources:\n  /redfish/v1/Systems: {}":    `:2: resources: "/redfish/v1/Systems" must be a path`,
		"resources:\n  /<dimm>/<nic>/<cpu>: {}\ninventory: {dimms: 256, nics: 256}": `:2: resources: "/<dimm>/<nic>/<cpu>" stands for more than`,
		"rules:\n  - {name: a}":       `:2: fault "a": no effect`,
		"resources: {/Systems: null}": `: the service root leads to no system`,
	} {
		path := sim.WriteFile(t, t.TempDir(), "own.yaml", text)
		NewWithT(t).Expect(redfishsim.Spec{Name: "node", Profile: path}.Validate()).To(MatchError(ContainSubstring(path+want)), text)
	}
}
