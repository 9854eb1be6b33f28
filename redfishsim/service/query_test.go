package service_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func members(reply sim.Reply) []document.Object {
	return document.Items[document.Object](reply.Body, "Members")
}

func TestExpandFollowsTheLinksThatItNames(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	bios, chassis := c.Get(sim.BIOS).Body, c.Get("/redfish/v1/Chassis/1").Body
	for kind, want := range map[string][2]document.Object{
		"*": {bios, chassis}, ".": {bios, document.Link(document.URI(chassis))}, "~": {document.Link(sim.BIOS), chassis},
	} {
		system := c.Get(sim.System + "?$expand=" + kind)
		g.Expect(system.At("Bios")).To(Equal(want[0]), kind)
		g.Expect(system.At("Links/Chassis")).To(ConsistOf(want[1]), kind)
	}

	twoLevels := members(c.Get("/redfish/v1/Systems?$expand=.($levels=2)"))
	g.Expect(twoLevels).To(ConsistOf(HaveKeyWithValue("Bios", bios)))
	paged := c.Get(sim.System + "/Memory?$skip=1&$top=1&$expand=.")
	g.Expect(members(paged)).To(ConsistOf(HaveKeyWithValue("Name", "DIMM 2")))
}

func TestExpandLeavesAResourceWithAFaultAsALink(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	const processors = sim.System + "/Processors"
	g.Expect(c.Fleet.Faults().AddAll(
		fault.Rule{Name: "dead", Request: journal.Filter{Paths: []string{"*/CPU1"}}, Effect: fault.Effect{Status: 404}},
		fault.Rule{Name: "writes", Request: journal.Filter{Paths: []string{"*/CPU2"}, Methods: []string{"PATCH"}}, Effect: fault.Effect{Status: 404}},
	)).To(Succeed())
	whole := HaveKey("Model")
	g.Expect(members(c.Get(processors + "?$expand=."))).To(HaveExactElements(document.Link(processors+"/CPU1"), whole))
	g.Expect(c.Fleet.Faults().Clear("dead")).To(Succeed())
	g.Expect(members(c.Get(processors + "?$expand=."))).To(HaveExactElements(whole, whole))
}

func TestAnExpandedReplyIsNeverStale(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	tag := c.Get("/redfish/v1/Systems").Header.Get("ETag")
	c.Power("On")

	reply := c.With("If-None-Match", tag).Get("/redfish/v1/Systems?$expand=.")

	g.Expect(members(reply)).To(ConsistOf(HaveKeyWithValue("PowerState", "On")))
	g.Expect(reply.Header.Get("ETag")).To(BeEmpty())
}

func TestExpandShowsOnlyWhatTheCallerMayRead(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	reader := asRole(g, c, "ReadOnly")

	g.Expect(members(reader.Get(sim.Accounts + "?$expand=."))).To(HaveExactElements(
		document.Link(sim.Accounts+"/1"), HaveKeyWithValue("UserName", "ReadOnly")))
	g.Expect(c.Anonymous().Get("/redfish/v1?$expand=*").At("Systems")).To(Equal(document.Link("/redfish/v1/Systems")))
	g.Expect(c.As("admin", "wrong").Get("/redfish/v1?$expand=*")).To(sim.Answer(401))
	g.Expect(reader.Get("/redfish/v1?$expand=*").At("Systems/Members")).To(HaveLen(1))
}

func TestExpandIsBounded(t *testing.T) {
	g := NewWithT(t)
	c := sim.StartWith(t, redfishsim.Options{}, redfishsim.Spec{Systems: 32}, redfishsim.Spec{Name: "dell", Profile: "dell"})

	g.Expect(c.Get("/redfish/v1/Systems?$expand=*($levels=3)")).To(sim.Answer(507, "InsufficientStorage"))
	g.Expect(c.Get("/redfish/v1/Systems?$expand=*($levels=4)")).To(sim.Answer(400, "QueryParameterOutOfRange"))
	g.Expect(c.To("dell").Get("/redfish/v1/Systems?$expand=*($levels=1)")).To(sim.Answer(200))
	g.Expect(c.To("dell").Get("/redfish/v1/Systems?$expand=*($levels=2)")).To(sim.Answer(400, "QueryParameterOutOfRange"))
}

func TestAQueryOnAHugeResourceIsRefused(t *testing.T) {
	g, folder := NewWithT(t), t.TempDir()
	sim.WriteFile(t, folder, "index.json", `{"@odata.id": "/redfish/v1", "Huge": {"@odata.id": "/redfish/v1/Huge"},
		"ProtocolFeaturesSupported": {"SelectQuery": true, "ExpandQuery": {"NoLinks": true}}}`)
	sim.WriteFile(t, folder, "Huge/index.json", `{"Id": "Huge", "Text": "`+strings.Repeat("x", 8<<20)+`"}`)
	c := sim.Start(t, redfishsim.Spec{Mockup: folder})

	g.Expect(c.Get("/redfish/v1/Huge?$select=Id").Status).To(Equal(507))
	g.Expect(c.Get("/redfish/v1?$expand=.").Status).To(Equal(507))
	g.Expect(c.Get("/redfish/v1?$expand=*").Status).To(Equal(501))
}

func TestABadQueryIsRefused(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	for _, query := range []string{"$expand=", "$expand=Bios", "$expand=.($levels=x)", "$select=", "$select=Id,,Name",
		"$select=Boot/"} {
		g.Expect(c.Get(sim.System+"?"+query)).To(sim.Answer(400, "QueryParameterValueFormatError"), query)
	}
	g.Expect(c.Patch(sim.System+"?$select=Id", `{"AssetTag": "a"}`)).To(sim.Answer(400, "QueryNotSupportedOnOperation"))

	plain := sim.Start(t, redfishsim.Spec{
		Profile: "plain.yaml", ProfileText: "{name: plain, resources: {/: {ProtocolFeaturesSupported: {SelectQuery: false, ExpandQuery: null}}}}",
	})
	g.Expect(plain.Get(sim.System + "?$select=Id")).To(sim.Answer(501))
	g.Expect(plain.Get(sim.System + "?$expand=.")).To(sim.Answer(501))
}

func TestSelectKeepsWhatItNames(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	whole := c.Get(sim.System)

	g.Expect(c.Get(sim.System + "?$select=PowerState,Boot/BootSourceOverrideEnabled,Status,Status/State,Nothing").Body).To(Equal(document.Object{
		"@odata.id": sim.System, "@odata.type": whole.At("@odata.type"), "@odata.etag": whole.At("@odata.etag"),
		"PowerState": "Off", "Status": whole.At("Status"),
		"Boot": document.Object{
			"BootSourceOverrideEnabled":                         "Disabled",
			"BootSourceOverrideEnabled@Redfish.AllowableValues": []any{"Disabled", "Once", "Continuous"},
		},
	}))
	processors := c.Get(sim.System + "/Processors?$expand=.&$select=Members/Socket")
	g.Expect(members(processors)).To(HaveEach(And(HaveKey("Socket"), Not(HaveKey("Model")))))
	g.Expect(processors.At("Members@odata.count")).To(Equal(2))
}

func TestTheNextPageKeepsTheQuery(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Quirks: []string{"paged-collections"}})

	next := c.Get(sim.System + "/Memory?$expand=.").Text("Members@odata.nextLink")

	g.Expect(members(c.Get(next))).To(And(HaveLen(14), HaveEach(HaveKey("CapacityMiB"))))
}
