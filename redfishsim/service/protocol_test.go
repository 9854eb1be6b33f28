package service_test

import (
	"encoding/xml"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

func TestEntryPointsNeedNoCredentials(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{}).Anonymous()

	g.Expect(c.Get("/redfish").Raw).To(MatchJSON(`{"v1": "/redfish/v1/"}`))
	root := c.Get("/redfish/v1/")
	g.Expect(root.Text("Links/Sessions/@odata.id")).To(Equal(sim.Sessions))
	g.Expect(c.Get("/redfish/v1").Raw).To(Equal(root.Raw))

	services := c.Get("/redfish/v1/odata")
	g.Expect(services.Text("@odata.context")).To(Equal("/redfish/v1/$metadata"))
	g.Expect(services.At("value")).To(ContainElements(HaveKeyWithValue("url", "/redfish/v1/"), HaveKeyWithValue("url", "/redfish/v1/Systems")))

	metadata := c.With("Accept", "application/xml").Get("/redfish/v1/$metadata")
	g.Expect(metadata.Header.Get("Content-Type")).To(Equal("application/xml"))
	var parsed struct {
		Includes []struct {
			Namespace string `xml:",attr"`
		} `xml:"Reference>Include"`
		Container struct {
			Extends string `xml:",attr"`
		} `xml:"DataServices>Schema>EntityContainer"`
	}
	g.Expect(xml.Unmarshal([]byte(metadata.Raw), &parsed)).To(Succeed())
	g.Expect(parsed.Container.Extends).To(Equal("ServiceRoot.v1_17_0.ServiceContainer"))
	g.Expect(parsed.Includes).To(ContainElements(HaveField("Namespace", "ComputerSystem.v1_22_0"), HaveField("Namespace", "Session.v1_7_0")))
}

func TestHeadersOfARead(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	get, head := c.Get(sim.System), c.Do(http.MethodHead, sim.System, "")
	for _, reply := range []sim.Reply{get, head} {
		g.Expect(reply.Header.Get("OData-Version")).To(Equal("4.0"))
		g.Expect(reply.Header.Get("Content-Type")).To(Equal("application/json"))
		g.Expect(reply.Header.Get("Cache-Control")).To(Equal("no-store"))
		g.Expect(reply.Header.Get("Allow")).To(Equal("GET, HEAD, PATCH"))
		g.Expect(reply.Header.Get("Link")).To(HaveSuffix("/ComputerSystem.v1_22_0.json>; rel=describedby"))
		g.Expect(reply.Header.Get("ETag")).To(Equal(get.Text("@odata.etag")))
	}
	g.Expect(head.Raw).To(BeEmpty())
	g.Expect(c.Do(http.MethodGet, sim.System, "ignored").Raw).To(Equal(get.Raw))
	g.Expect(c.With("If-None-Match", get.Header.Get("ETag")).Get(sim.System)).To(sim.Answer(304))
	for _, accept := range []string{"application/json", "application/*", "*/*"} {
		g.Expect(c.With("Accept", accept).Get(sim.System)).To(sim.Answer(200))
		g.Expect(c.With("Accept", accept+";charset=utf-8").Get(sim.System).Header.Get("Content-Type")).To(Equal("application/json;charset=utf-8"))
	}
	g.Expect(c.Anonymous().Get(sim.System).Header.Get("WWW-Authenticate")).To(HavePrefix("Basic"))
	g.Expect(c.Delete(sim.System).Header.Get("Allow")).To(Equal("GET, HEAD, PATCH"))
}

func TestARefusedRequestChangesNothing(t *testing.T) {
	c := sim.Start(t, redfishsim.Spec{})
	const tag, on = `{"AssetTag": "new"}`, `{"ResetType": "On"}`
	tests := []struct {
		name               string
		client             sim.Client
		method, path, body string
		status             int
		message            string
	}{
		{"no credentials", c.Anonymous(), "POST", sim.Reset, on, 401, "NoValidSession"},
		{"wrong password", c.As("admin", "wrong"), "POST", sim.Reset, on, 401, "NoValidSession"},
		{"wrong token", c.With("X-Auth-Token", "wrong"), "POST", sim.Reset, on, 401, "NoValidSession"},
		{"credentials come first", c.Anonymous().With("OData-Version", "4.1"), "GET", "/redfish/v1/Nothing", "", 401, "NoValidSession"},
		{"no such resource", c, "GET", "/redfish/v1/Nothing", "", 404, "ResourceMissingAtURI"},
		{"no such member", c, "DELETE", sim.Sessions + "/7", "", 404, "ResourceMissingAtURI"},
		{"unknown method", c, "FROB", sim.System, tag, 405, "OperationNotAllowed"},
		{"read of an action", c, "GET", sim.Reset, "", 405, "OperationNotAllowed"},
		{"edit of a role", c, "PATCH", "/redfish/v1/AccountService/Roles/ReadOnly", `{"AssignedPrivileges": []}`, 405, "OperationNotAllowed"},
		{"OData version", c.With("OData-Version", "4.1"), "PATCH", sim.System, tag, 412, "HeaderInvalid"},
		{"Accept", c.With("Accept", "text/html"), "GET", sim.System, "", 406, "HeaderInvalid"},
		{"Content-Type", c.With("Content-Type", "text/plain"), "PATCH", sim.System, tag, 415, "HeaderInvalid"},
		{"stale tag", c.With("If-Match", `"stale"`), "PATCH", sim.System, tag, 412, "PreconditionFailed"},
		{"unknown $ query", c, "GET", sim.System + "?$frob=1", "", 501, "QueryParameterUnsupported"},
		{"bad query value", c, "GET", sim.Accounts + "?$top=-1", "", 400, "QueryParameterValueFormatError"},
		{"paging a singleton", c, "GET", sim.System + "?$top=1", "", 400, "QueryNotSupportedOnResource"},
		{"broken JSON", c, "PATCH", sim.System, `{"AssetTag": `, 400, "MalformedJSON"},
		{"two JSON values", c, "PATCH", sim.System, tag + tag, 400, "MalformedJSON"},
		{"deep JSON", c, "PATCH", sim.System, `{"AssetTag": "new", "a":` + strings.Repeat("[", 32) + strings.Repeat("]", 32) + `}`, 400, "MalformedJSON"},
		{"large body", c, "PATCH", sim.System, tag + strings.Repeat(" ", service.MaxBodyBytes), 413, "PayloadTooLarge"},
		{"long URI", c, "PATCH", sim.System + "?" + strings.Repeat("a", service.MaxURILength), tag, 414, "GeneralError"},
		{"only annotations", c, "PATCH", sim.System, `{"@odata.id": "/"}`, 400, "NoOperation"},
		{"only read-only", c, "PATCH", sim.System, `{"Model": "new"}`, 400, "PropertyNotWritable"},
		{"only unknown", c, "PATCH", sim.System, `{"Frob": 1}`, 400, "PropertyUnknown"},
		{"one bad value", c, "PATCH", sim.System, `{"AssetTag": "new", "Boot": {"BootSourceOverrideTarget": "Moon"}}`, 400, "PropertyValueNotInList"},
		{"wrong type", c, "PATCH", sim.System, `{"AssetTag": "new", "Boot": "Pxe"}`, 400, "PropertyValueTypeError"},
		{"long text", c, "PATCH", sim.System, `{"AssetTag": "` + strings.Repeat("a", 1025) + `"}`, 400, "PropertyValueFormatError"},
		{"unknown boot option", c, "PATCH", sim.System, `{"Boot": {"BootOrder": ["Boot0009"]}}`, 400, "PropertyValueNotInList"},
		{"repeated boot option", c, "PATCH", sim.System, `{"Boot": {"BootOrder": ["Boot0001", "Boot0001"]}}`, 400, "PropertyValueFormatError"},
		{"no reset type", c, "POST", sim.Reset, `{}`, 400, "ActionParameterMissing"},
		{"unknown reset type", c, "POST", sim.Reset, `{"ResetType": "Kick"}`, 400, "ActionParameterValueNotInList"},
		{"unknown parameter", c, "POST", sim.Reset, `{"ResetType": "On", "Frob": 1}`, 400, "ActionParameterUnknown"},
		{"unknown attribute", c, "PATCH", sim.PendingBIOS, `{"Attributes": {"AdminPhone": "1", "Frob": 1}}`, 400, "PropertyUnknown"},
		{"read-only attribute", c, "PATCH", sim.PendingBIOS, `{"Attributes": {"AdminPhone": "1", "SystemModelName": "x"}}`, 400, "PropertyNotWritable"},
		{"attribute out of range", c, "PATCH", sim.PendingBIOS, `{"Attributes": {"PxeRetryCount": 11}}`, 400, "PropertyValueOutOfRange"},
		{"attribute of the wrong type", c, "PATCH", sim.PendingBIOS, `{"Attributes": {"PxeRetryCount": "1"}}`, 400, "PropertyValueTypeError"},
		{"attribute not in the list", c, "PATCH", sim.PendingBIOS, `{"Attributes": {"ProcTurboMode": "On"}}`, 400, "PropertyValueNotInList"},
		{"unknown apply time", c, "PATCH", sim.PendingBIOS, `{"Attributes": {"SriovEnabled": true}, "@Redfish.SettingsApplyTime": {"ApplyTime": "Never"}}`, 400, "PropertyValueNotInList"},
		{"no attributes", c, "PATCH", sim.PendingBIOS, `{"Attributes": {}}`, 400, "NoOperation"},
		{"attributes in a list", c, "PATCH", sim.PendingBIOS, `{"Attributes": []}`, 400, "PropertyValueTypeError"},
		{"a path for a name", c, "PATCH", sim.System, `{"Boot/BootSourceOverrideTarget": "Pxe"}`, 400, "PropertyUnknown"},
		{"inserting no image", c, "PATCH", sim.System + "/VirtualMedia/CD1", `{"Inserted": true}`, 400, "PropertyMissing"},
		{"current BIOS", c, "PATCH", sim.BIOS, `{"Attributes": {"SriovEnabled": true}}`, 405, "OperationNotAllowed"},
		{"short password", c, "POST", sim.Accounts, `{"UserName": "u", "Password": "short", "RoleId": "Operator"}`, 400, "PropertyValueFormatError"},
		{"name unfit for a URI", c, "POST", sim.Accounts, `{"UserName": "a/b", "Password": "long enough", "RoleId": "Operator"}`, 400, "PropertyValueFormatError"},
		{"no role", c, "POST", sim.Accounts, `{"UserName": "u", "Password": "long enough"}`, 400, "PropertyMissing"},
		{"name taken", c, "POST", sim.Accounts, `{"UserName": "admin", "Password": "long enough", "RoleId": "Operator"}`, 409, "ResourceAlreadyExists"},
		{"deleting the last administrator", c, "DELETE", sim.Accounts + "/1", "", 409, "ResourceInUse"},
		{"demoting the last administrator", c, "PATCH", sim.Accounts + "/1", `{"RoleId": "Operator"}`, 409, "ResourceInUse"},
		{"bad login", c.Anonymous(), "POST", sim.Sessions, `{"UserName": "admin", "Password": "wrong"}`, 401, "NoValidSession"},
		{"FTP subscription", c, "POST", sim.Subscriptions, `{"Destination": "http://127.0.0.1/", "Protocol": "FTP"}`, 400, "PropertyValueNotInList"},
		{"file subscription", c, "POST", sim.Subscriptions, `{"Destination": "file:///events"}`, 400, "PropertyValueFormatError"},
		{"header with a line break", c, "POST", sim.Subscriptions, `{"Destination": "http://127.0.0.1/", "HttpHeaders": [{"A": "b\r\nC: d"}]}`, 400, "PropertyValueFormatError"},
		{"unknown update target", c, "POST", sim.SimpleUpdate, `{"ImageURI": "http://127.0.0.1/f", "Targets": ["/x"]}`, 400, "ActionParameterValueFormatError"},
	}
	before := bodies(c.Crawl())
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g, reply := NewWithT(t), test.client.Do(test.method, test.path, test.body)
			g.Expect(reply).To(sim.Answer(test.status, test.message))
			g.Expect(reply.Text("error/code")).To(Equal("Base.1.16." + test.message))
			g.Expect(reply.Text("error/message")).NotTo(BeEmpty())
		})
	}
	NewWithT(t).Expect(bodies(c.Crawl())).To(Equal(before))
}

func bodies(replies map[string]sim.Reply) map[string]string {
	texts := map[string]string{}
	for uri, reply := range replies {
		texts[uri] = reply.Raw
	}
	return texts
}

func TestPatchWritesWhatItCanAndSaysWhatItSkipped(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	reply := c.Patch(sim.System, `{"AssetTag": "<rack & 7>", "IndicatorLED": "Lit", "Frob": 1, "Model": "new"}`)

	g.Expect(reply).To(sim.Answer(200, "PropertyUnknown", "PropertyNotWritable"))
	for _, system := range []sim.Reply{reply, c.Get(sim.System)} {
		g.Expect(system.Body).To(And(HaveKeyWithValue("AssetTag", "<rack & 7>"), HaveKeyWithValue("IndicatorLED", "Lit"), HaveKeyWithValue("Model", "Simulated Server")))
	}
}

func TestPatchOfAnArray(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	patch := func(list string) any {
		return c.Patch(sim.Manager+"/NetworkProtocol", `{"NTP": {"NTPServers": `+list+`}}`).At("NTP/NTPServers")
	}

	g.Expect(patch(`["a", "b", "c", "d"]`)).To(HaveExactElements("a", "b", "c", "d"))
	g.Expect(patch(`[{}, null, "x", {}, "y"]`)).To(HaveExactElements("a", "x", "d", "y"))
	g.Expect(patch(`[{}, {}]`)).To(HaveExactElements("a", "x"))
	g.Expect(patch(`[]`)).To(Equal([]any{}))
}

func TestETagsFollowTheResourceAlone(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	holding := func(uri string) sim.Client { return c.With("If-Match", c.Get(uri).Header.Get("ETag")) }

	system := holding(sim.System)
	c.Login()
	g.Expect(system.Patch(sim.System, `{"AssetTag": "1"}`)).To(sim.Answer(200))
	g.Expect(system.Patch(sim.System, `{"AssetTag": "2"}`)).To(sim.Answer(412))
	g.Expect(system.Power("On")).To(sim.Answer(204), "an action takes any tag of its parent")

	manager := holding(sim.Manager)
	c.Clock.Advance(time.Minute)
	g.Expect(manager.Patch(sim.Manager, `{"ServiceIdentification": "x"}`).Text("DateTime")).To(Equal("2030-01-01T00:01:00+00:00"))

	account := holding(sim.Accounts + "/1")
	g.Expect(account.Patch(sim.Accounts+"/1", `{"Password": "password"}`)).To(sim.Answer(200))
	g.Expect(account.Patch(sim.Accounts+"/1", `{"Password": "password"}`)).To(sim.Answer(412), "a password is hidden, but counts")
}

func TestQueries(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	const memory = sim.System + "/Memory"

	page := c.Get(memory + "?$skip=1&$top=2&frob=ignored")
	g.Expect(page.Members()).To(HaveExactElements(memory+"/DIMM2", memory+"/DIMM3"))
	g.Expect(page.At("Members@odata.count")).To(Equal(4))
	g.Expect(c.Get(memory + "?$skip=9").At("Members")).To(Equal([]any{}))
	g.Expect(c.Get("/redfish/v1/Systems?only").Raw).To(Equal(c.Get(sim.System).Raw))
	g.Expect(c.Get(memory + "?only").Members()).To(HaveLen(4))
}
