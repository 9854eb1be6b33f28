package mockup_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

const registry = "/registries/Bios.json"

// biosClient stages values on a captured BIOS.
type biosClient struct{ sim.Client }

func startBIOS(t *testing.T, values, entries string, dependencies ...string) biosClient {
	c, _ := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, files{
		"Systems/1/Bios": `{"AttributeRegistry": "Bios", "Attributes": {` + values + `},
			"@Redfish.Settings": {"SettingsObject": {"@odata.id": "/redfish/v1/Systems/1/Bios/Settings"}}}`,
		"Registries":      `{"Members": [{"@odata.id": "/redfish/v1/Registries/Bios"}]}`,
		"Registries/Bios": `{"Id": "Bios", "Location": [{"Uri": "` + registry + `"}]}`,
	}, files{
		registry: `{"RegistryEntries": {"Attributes": [` + entries + `], "Dependencies": [` + strings.Join(dependencies, ",") + `]}}`,
	})})
	return biosClient{c}
}

func (c biosClient) stage(values string) sim.Reply {
	return c.Patch(board+"/Bios/Settings", `{"Attributes": {`+values+`}}`)
}

func (c biosClient) firstEntry() document.Object {
	return document.Items[document.Object](c.Get(registry).Body, "RegistryEntries", "Attributes")[0]
}

func dependency(attribute, property, value string, terms ...string) string {
	return fmt.Sprintf(`{"Type": "Map", "Dependency": {"MapToAttribute": %q, "MapToProperty": %q, "MapToValue": %s, "MapFrom": [%s]}}`,
		attribute, property, value, strings.Join(terms, ","))
}

// term takes an attribute, a condition, a value and optionally AND or OR, with spaces between.
func term(text string) string {
	words := append(strings.Fields(text), "")
	joined := ""
	if words[3] != "" {
		joined = fmt.Sprintf(`, "MapTerms": %q`, words[3])
	}
	return fmt.Sprintf(`{"MapFromAttribute": %q, "MapFromProperty": "CurrentValue", "MapFromCondition": %q, "MapFromValue": %s%s}`,
		words[0], words[1], words[2], joined)
}

func TestALockFollowsItsParentAndShowsAsTheBMCShowedIt(t *testing.T) {
	for _, shown := range []bool{true, false} { // Dell shows it, and HPE does not.
		g := NewWithT(t)
		c := startBIOS(t, `"Profile": "Eco", "Turbo": "Off"`, fmt.Sprintf(`{"AttributeName": "Turbo", "ReadOnly": %t}`, shown),
			dependency("Turbo", "ReadOnly", "true", term(`Profile NEQ "Custom"`)),
			dependency("Turbo", "CurrentValue", `"Max"`, term(`Profile EQU "Fast"`)))

		g.Expect(c.stage(`"Turbo": "On"`)).To(sim.Answer(400, "PropertyNotWritable"))
		g.Expect(c.stage(`"Profile": "Custom", "Turbo": "On"`)).To(sim.Answer(200))
		g.Expect(c.firstEntry()).To(HaveKeyWithValue("ReadOnly", shown))
		g.Expect(c.Reboot(0)).To(Succeed())
		g.Expect(c.firstEntry()).To(HaveKeyWithValue("ReadOnly", false))

		g.Expect(c.stage(`"Profile": "Fast", "Turbo": "Off"`)).To(sim.Answer(400, "PropertyNotWritable"))
		g.Expect(c.stage(`"Turbo": "Off"`)).To(sim.Answer(200))
		g.Expect(c.stage(`"Profile": "Fast"`)).To(sim.Answer(200))
		g.Expect(c.Reboot(0)).To(Succeed())
		g.Expect(c.Host().BIOS).To(HaveKeyWithValue("Turbo", "Max"))
		g.Expect(c.firstEntry()).To(HaveKeyWithValue("ReadOnly", shown))
	}
}

func TestTermsAreReadAsEachVendorWritesThem(t *testing.T) {
	for terms, locked := range map[string]bool{
		`A EQU 1; B EQU 9 AND`:             false,
		`A EQU 1; B EQU 9 OR`:              true,
		`A EQU 1; B EQU 9 OR; B LSS 2 AND`: false,
		`A EQU 9 OR; B EQU 2`:              true,
		`A EQU 1 AND; B EQU 9`:             false,
		`A EQU 9; A EQU 1`:                 true,
		`A NEQ 9; A NEQ 1`:                 false,
		`B GTR 1; B GEQ "2" AND`:           true,
		`B LEQ 1`:                          false,
		`Unlisted EQU 0`:                   true,
		`Missing NEQ 0`:                    false,
	} {
		var written []string
		for text := range strings.SplitSeq(terms, "; ") {
			written = append(written, term(text))
		}
		c := startBIOS(t, `"A": 1, "B": 2, "C": 3`, `{"AttributeName": "Unlisted", "CurrentValue": 0}`,
			dependency("C", "ReadOnly", `"true"`, written...))

		NewWithT(t).Expect(c.stage(`"C": 4`)).To(sim.Answer(map[bool]int{true: 400, false: 200}[locked]), terms)
	}
}

func TestDependenciesNarrowHideAndEnd(t *testing.T) {
	g := NewWithT(t)
	c := startBIOS(t, `"On": false, "Size": 1, "Pick": "a", "X": 0, "Y": 0`,
		`{"AttributeName": "Size", "Type": "Integer", "UpperBound": 9, "Hidden": false},
		{"AttributeName": "Pick", "Type": "Enumeration", "Value": [{"ValueName": "a"}, {"ValueName": "b"}]}`,
		dependency("Size", "UpperBound", "4", term("On EQU true")), dependency("Size", "Hidden", "true", term("On EQU true")),
		dependency("Pick", "Value", `[{"ValueName": "a"}]`, term("On EQU true")),
		dependency("X", "CurrentValue", "1", term("On EQU true"), term("Y EQU 0 AND")), dependency("Y", "CurrentValue", "1", term("X EQU 1")),
		dependency("X", "CurrentValue", "0", term("Y EQU 1")), dependency("Y", "CurrentValue", "0", term("X EQU 0")))

	g.Expect(c.SetBIOS(0, map[string]string{"On": "true"})).To(Succeed()) // X and Y chase each other.

	g.Expect(c.firstEntry()).To(And(HaveKeyWithValue("Hidden", true), HaveKeyWithValue("UpperBound", BeEquivalentTo("4"))))
	g.Expect(c.stage(`"Size": 5`)).To(sim.Answer(400, "PropertyValueOutOfRange"))
	g.Expect(c.stage(`"Pick": "b"`)).To(sim.Answer(400, "PropertyValueNotInList"))
	g.Expect(c.stage(`"Size": 4`)).To(sim.Answer(200))
}

func TestValuesAreReportedByDisplayNameIfTheyWere(t *testing.T) {
	const choices = `"Type": "Enumeration", "Value": [{"ValueName": "0", "ValueDisplayName": "Off"}, {"ValueName": "1", "ValueDisplayName": "On"}]`
	g := NewWithT(t)
	c := startBIOS(t, `"Dog": "Off", "Bark": "Off"`,
		`{"AttributeName": "Dog", "CurrentValue": "Off", `+choices+`}, {"AttributeName": "Bark", `+choices+`}`,
		dependency("Bark", "ReadOnly", "true", term(`Dog EQU "0"`)))

	g.Expect(c.stage(`"Bark": "On"`)).To(sim.Answer(400, "PropertyNotWritable"))
	g.Expect(c.stage(`"Dog": "Up"`).Raw).To(ContainSubstring("choose from Off, On"))
	g.Expect(c.stage(`"Dog": "On", "Bark": "1"`).At("Attributes")).To(Equal(document.Object{"Dog": "On", "Bark": "On"}))
	g.Expect(c.Reboot(0)).To(Succeed())
	g.Expect(c.firstEntry()).To(HaveKeyWithValue("CurrentValue", "On"))
}

func TestOddBoundsAreServedAsCaptured(t *testing.T) {
	g := NewWithT(t)
	c := startBIOS(t, `"Open": 7, "Outside": 0`, `{"AttributeName": "Open", "Type": "Integer", "LowerBound": 0, "UpperBound": -1},
		{"AttributeName": "Outside", "Type": "Integer", "LowerBound": 1, "UpperBound": 5}`)

	g.Expect(c.Get(board + "/Bios").At("Attributes/Outside")).To(Equal(0))
	g.Expect(c.stage(`"Open": 4000000000`)).To(sim.Answer(200))
	g.Expect(c.stage(`"Open": -1`)).To(sim.Answer(400, "PropertyValueOutOfRange"))
	g.Expect(c.stage(`"Outside": 6`)).To(sim.Answer(400, "PropertyValueOutOfRange"))
}
