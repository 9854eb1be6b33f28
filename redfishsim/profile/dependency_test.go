package profile_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

const dependentAttributes = `
  attributes:
    Port: {type: Enumeration, values: ["0", "1"], displayNames: {"0": Closed, "1": Open}, byDisplayName: true, default: "0"}
    Protocol:
      type: Enumeration
      values: [IPv4, IPv6]
      default: IPv4
      dependencies:
        - when: {attribute: Port, value: Closed}
          set: {ReadOnly: true, CurrentValue: IPv4}
`

func startProfile(t *testing.T, text string, bios map[string]string) sim.Client {
	return sim.Start(t, redfishsim.Spec{Profile: "own.yaml", ProfileText: text, BIOS: bios})
}

func registryEntry(c sim.Client, id string) document.Object {
	registry := c.Get(document.Root + "/Registries/" + id + "/Registry").Body
	for _, entry := range document.Items[document.Object](registry, "RegistryEntries", "Attributes") {
		if entry["AttributeName"] == "Protocol" {
			return entry
		}
	}
	return nil
}

func TestAProfileDeclaresDependenciesAndDisplayNames(t *testing.T) {
	const id, child = "BiosAttributeRegistry.v1_0_0", `{"Attributes": {"Protocol": "IPv6"}}`
	g, c := NewWithT(t), startProfile(t, "bios:"+dependentAttributes, nil)

	g.Expect(c.Get(sim.BIOS).Text("Attributes/Port")).To(Equal("Closed"))
	g.Expect(registryEntry(c, id)).To(HaveKeyWithValue("ReadOnly", true))
	g.Expect(c.Patch(sim.PendingBIOS, child)).To(sim.Answer(400, "PropertyNotWritable"))

	g.Expect(c.SetBIOS(0, map[string]string{"Port": "1"})).To(Succeed())
	g.Expect(registryEntry(c, id)).To(HaveKeyWithValue("ReadOnly", false))
	g.Expect(c.Patch(sim.PendingBIOS, child)).To(sim.Answer(200))
	g.Expect(c.Reboot(0)).To(Succeed())
	g.Expect(c.Host().BIOS).To(And(HaveKeyWithValue("Port", "Open"), HaveKeyWithValue("Protocol", "IPv6")))

	g.Expect(c.SetBIOS(0, map[string]string{"Port": "Closed"})).To(Succeed())
	g.Expect(c.Host().BIOS).To(HaveKeyWithValue("Protocol", "IPv4"))

	static := startProfile(t, "bios:\n  staticRegistry: true"+dependentAttributes, map[string]string{"Protocol": "IPv6"})
	g.Expect(registryEntry(static, id)).To(HaveKeyWithValue("ReadOnly", false))
	g.Expect(static.Host().BIOS).To(HaveKeyWithValue("Protocol", "IPv6"), "an entry's own value is not forced")
}

func TestAManagersAttributesHaveDependenciesToo(t *testing.T) {
	const attributes = sim.Manager + "/Attributes"
	g, c := NewWithT(t), startProfile(t, "manager:\n  readOnlyKey: Readonly"+dependentAttributes, nil)

	g.Expect(registryEntry(c, "ManagerAttributeRegistry")).To(And(HaveKeyWithValue("Readonly", true), Not(HaveKey("ReadOnly"))))
	g.Expect(c.Patch(attributes, `{"Attributes": {"Protocol": "IPv6"}}`)).To(sim.Answer(400, "PropertyNotWritable"))
	g.Expect(c.Patch(attributes, `{"Attributes": {"Port": "Open", "Protocol": "IPv6"}}`)).To(sim.Answer(200))
	g.Expect(registryEntry(c, "ManagerAttributeRegistry")).To(HaveKeyWithValue("Readonly", false))
}

func TestABadDependencyIsRefusedAtItsLine(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"attribute: Port", "attribute: Prot"}:           `own.yaml:9: bios.attributes.Protocol.dependencies: unknown attribute "Prot"`,
		{"value: Closed", "value: Shut"}:                 `"Shut" is not an allowed value: choose from Closed, Open`,
		{"value: Closed", "condition: NE"}:               `unknown condition "NE"; did you mean "NEQ"?`,
		{"value: Closed", "condition: GTR, value: many"}: "GTR: wrong type",
		{"ReadOnly: true", "Locked: true"}:               `unknown property "Locked"`,
		{"ReadOnly: true", "ReadOnly: 1"}:                "ReadOnly: wrong type",
		{"ReadOnly: true", "Value: [IPv5]"}:              `Value: "IPv5" is not an allowed value`,
		{"{attribute: Port, value: Closed}", "[]"}:       "each needs when and set",
		{`"1": Open`, `"2": Open`}:                       `displayNames: "2" is not one of its values`,
	} {
		text := "bios:" + strings.Replace(dependentAttributes, change[0], change[1], 1)

		NewWithT(t).Expect(redfishsim.Spec{Name: "a", Profile: "own.yaml", ProfileText: text}.Validate()).
			To(MatchError(ContainSubstring(want)))
	}
}

func TestAProfileCanLackWhatACaptureCan(t *testing.T) {
	g := NewWithT(t)
	c := startProfile(t, "bios: {pending: ''}\nresources: {/Systems/<system>: {UUID: null, Boot: null}}", nil)

	g.Expect(c.Get(sim.System).Body).NotTo(Or(HaveKey("UUID"), HaveKey("Boot")))
	g.Expect(c.Patch(sim.BIOS, `{"Attributes": {"PxeRetryCount": 7}}`).At("Attributes/PxeRetryCount")).To(Equal(7))
}
