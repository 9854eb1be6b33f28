package mockup_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	root  = document.Root
	board = root + "/Systems/1"
)

// files is a capture, by the folders of its resources below the service root or by the names of other files.
type files map[string]string

// bare is a machine with as little as a capture can have, like a GPU baseboard.
var bare = files{
	"": `{"@odata.id": "/redfish/v1", "Systems": {"@odata.id": "/redfish/v1/Systems"},
		"Managers": {"@odata.id": "/redfish/v1/Managers"}, "Registries": {"@odata.id": "/redfish/v1/Registries"}}`,
	"Systems":    `{"Members": [{"@odata.id": "/redfish/v1/Systems/1"}]}`,
	"Systems/1":  `{"@odata.type": "#ComputerSystem.v1_0_0.ComputerSystem", "Bios": {"@odata.id": "/redfish/v1/Systems/1/Bios"}}`,
	"Managers":   `{"Members": [{"@odata.id": "/redfish/v1/Managers/1"}]}`,
	"Managers/1": `{"@odata.id": "/redfish/v1/Managers/Other", "VirtualMedia": {"@odata.id": "/redfish/v1/Managers/1/Media"}}`,
}

// write stores bare with more on top of it, and other files by their names from the capture's top.
func write(t testing.TB, more, other files) string {
	folder, all := t.TempDir(), maps.Clone(bare)
	maps.Copy(all, more)
	for name, content := range all {
		sim.WriteFile(t, folder, "redfish/v1/"+name+"/index.json", content)
	}
	for name, content := range other {
		sim.WriteFile(t, folder, name, content)
	}
	return folder
}

func change(reason, how, uri, property string) redfishsim.Change {
	return redfishsim.Change{Reason: reason, How: how, URI: uri, Property: property}
}

func TestAnUntidyCaptureDiffersOnlyAsListed(t *testing.T) {
	_, changes := serveAndCompare(t, redfishsim.Spec{Mockup: writeFolder(t, "")})

	NewWithT(t).Expect(changes).To(ContainElements(
		change("power", "changed", system, "PowerState"),
		change("identity", "changed", system, "SerialNumber"),
		change("count", "changed", root+"/Systems", "Members@odata.count"),
		change("secret", "changed", system+"/bios", "Attributes/AdminPassword"),
		change("protocol", "changed", root+"/", "ProtocolFeaturesSupported/FilterQuery"),
		change("protocol", "added", root+"/$metadata", ""),
		change("sessions", "changed", root+"/", "SessionService/@odata.id"),
		change("accounts", "added", sim.Accounts+"/1", ""),
	))
}

func TestNothingIsInvented(t *testing.T) {
	g := NewWithT(t)
	c, changes := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, nil, nil), Power: machine.On})

	g.Expect(changes).To(HaveEach(And(HaveField("How", "added"), HaveField("Reason", BeElementOf("sessions", "accounts", "protocol")))))
	g.Expect(c.Patch(board, `{"Boot": {"BootSourceOverrideTarget": "Pxe"}}`)).To(sim.Answer(405))
	g.Expect(c.PowerOff(0)).To(Succeed())
	c.ResetManager()
	g.Expect(c.Get(board).Raw).To(MatchJSON(bare["Systems/1"]))
	g.Expect(c.Get(root + "/Managers/1").Raw).To(MatchJSON(bare["Managers/1"]))
	g.Expect(c.Get(root + "/EventService")).To(sim.Answer(404))
}

func TestPlaceholdersDoNotBecomeIdentities(t *testing.T) {
	const body = `{"UUID": "00000000-0000-0000-0000-000000000000", "SerialNumber": "Not Specified", "MACAddress": "N/A"}`
	c, _ := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, files{"Systems/1": body}, nil)})

	NewWithT(t).Expect(c.Get(board).Raw).To(MatchJSON(body))
}

func TestAnEntryCanAskForWhatACaptureLacks(t *testing.T) {
	g := NewWithT(t)
	c, changes := serveAndCompare(t, redfishsim.Spec{
		Mockup: write(t, files{"Systems/1/Bios": `{"Attributes": {"Mode": "Fast"}}`}, nil), BIOSVersion: "2.1", FirmwareVersion: "7",
		Add: []string{"uuid", "boot", "powerState", "settings", "events", "tasks"},
	})

	g.Expect(changes).To(ContainElements(
		change("identity", "added", board, "UUID"), change("boot", "added", board, "Boot"),
		change("power", "added", board, "PowerState"), change("entry", "added", board, "BiosVersion"),
		change("entry", "added", root+"/Managers/1", "FirmwareVersion"), change("settings", "added", board+"/Bios/Settings", ""),
		change("events", "added", root, "EventService"), change("tasks", "added", root, "Tasks"),
	))
	g.Expect(c.Get(board).Text("UUID")).To(Equal(c.Host().UUID))
	g.Expect(c.Patch(board, `{"Boot": {"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Pxe"}}`)).To(sim.Answer(200))
	g.Expect(c.Patch(board+"/Bios/Settings", `{"Attributes": {"Mode": "Safe"}}`).Text("Attributes/Mode")).To(Equal("Safe"))
	g.Expect(c.PowerOn(0)).To(Succeed())
	g.Expect(c.Host()).To(And(HaveField("Stage", machine.Network), HaveField("BIOS", HaveKeyWithValue("Mode", "Safe"))))
	g.Expect(c.Get(board).Text("PowerState")).To(Equal("On"))
}

func TestErrorsKeepAnErrorStatus(t *testing.T) {
	failure := func(id, text string) string {
		return `{"error": {"code": "Base.1.8.GeneralError", "@Message.ExtendedInfo": [{"MessageId": "` + id + `", "Message": "` + text + `"}]}}`
	}
	for body, status := range map[string]int{
		failure("Base.1.1.0.ResourceMissingAtURI", ""):                          404,
		failure("Acme.1.0.X12", "A licence is needed."):                         403,
		failure("iLO.2.25.ResourceTemporarilyUnavailable", ""):                  503,
		failure("iLO.2.14.UnsupportedOperation", ""):                            400,
		`{"Id": "1", "error": {"code": "Base.1.18.1.InternalError"}}`:           500,
		`{"error": "Not Found"}`:                                                404,
		`<html><title>502</title></html>`:                                       502,
		`<html>Gateway Timeout</html>`:                                          504,
		`{"@Message.ExtendedInfo": [{"MessageId": "Base.1.0.AccessDenied"}]}`:   403,
		`{"Id": "1", "@Message.ExtendedInfo": [{"MessageId": "A.1.NotFound"}]}`: 200,
		failure("Base.1.4.Success", ""):                                         200,
	} {
		c := sim.Start(t, redfishsim.Spec{Mockup: write(t, files{"Systems/1/Drive": body}, nil)})
		reply := c.Get(board + "/Drive")

		g := NewWithT(t)
		g.Expect(reply.Status).To(Equal(status), body)
		g.Expect(reply.Raw).To(Or(Equal(body), MatchJSON(body)))
		g.Expect(c.Anonymous().Get(board + "/Drive")).To(sim.Answer(401))
	}
}

func TestEveryKindOfFileIsServed(t *testing.T) {
	g := NewWithT(t)
	c, changes := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, files{"List": `[1]`, "Broken": `{"a": 1,}`}, files{
		"registries/Base.json/index.json": `{"Id": "Base"}`,
		"redfish/index.json":              `{"v1": "/redfish/v1"}`,
		"redfish/v1/$metadata/index.xml":  `<Edmx/>`,
		"schemas/Acme_v1.xml":             `<Acme/>`,
		"redfish/v1/Dead/error.txt":       "HTTP 410\r\nContent-Type: text/html\r\n\r\n<p>gone</p>",
		"redfish/v1/Locked/custom.json":   `{"status": 403, "body": "no"}`,
		"redfish/v1/List/error.txt":       "HTTP 500\n",
		"README":                          "How this was made",
	})})

	g.Expect(c.Get("/registries/Base.json").Raw).To(Equal(`{"Id":"Base"}`))
	g.Expect(c.Anonymous().Get(root + "/$metadata")).To(And(HaveField("Raw", "<Edmx/>"), HaveField("Header", HaveKeyWithValue("Content-Type", []string{"application/xml"}))))
	g.Expect(c.Get(root + "/Dead")).To(And(sim.Answer(410), HaveField("Raw", "<p>gone</p>")))
	g.Expect(c.Get(root + "/Locked")).To(And(sim.Answer(403), HaveField("Raw", "no")))
	g.Expect(c.Get("/README")).To(sim.Answer(404))
	g.Expect(changes).To(ContainElement(change("duplicate", "removed", "redfish/v1/List/error.txt", "")))
}

func TestAShortCaptureServesItsRegistriesWhereTheyAreSaidToBe(t *testing.T) {
	c, _ := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, files{
		"Registries":     `{"Members": [{"@odata.id": "/redfish/v1/Registries/A"}]}`,
		"Registries/A":   `{"Location": [{"Uri": "/store/A.json"}]}`,
		"store/A.json":   `{"Id": "A"}`,
		"store/Unlinked": `{}`,
	}, nil) + root})

	g := NewWithT(t)
	g.Expect(c.Get("/store/A.json").Raw).To(Equal(`{"Id":"A"}`))
	g.Expect(c.Get("/store/Unlinked")).To(sim.Answer(404))
}

func TestPagesAreServedAsCaptured(t *testing.T) {
	g := NewWithT(t)
	c, changes := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, files{
		"Systems": `{"Members": [{"@odata.id": "/redfish/v1/Systems/1"}], "Members@odata.count": 2,
			"Members@odata.nextLink": "/redfish/v1/Systems?$skiptoken=a"}`,
		"Systems?$skiptoken=a": `{"Members": [{"@odata.id": "/redfish/v1/Systems/2"}], "Members@odata.count": 2}`,
		"Systems/2":            `{}`,
		"Cut":                  `{"Members": [], "Members@odata.nextLink": "/redfish/v1/Cut?$skip=50"}`,
	}, nil)})

	g.Expect(c.State().Systems).To(HaveLen(2))
	g.Expect(c.Get(root + "/Systems?$skip=1").Members()).To(ConsistOf(root + "/Systems/2"))
	g.Expect(changes).To(ContainElement(change("count", "removed", root+"/Cut", "Members@odata.nextLink")))
}

func TestAServiceIsAddedIfItIsLinkedButNotInPlaceOfAnError(t *testing.T) {
	g := NewWithT(t)
	c, _ := serveAndCompare(t, redfishsim.Spec{Profile: "dell", Mockup: write(t, files{
		"": `{"@odata.id": "/redfish/v1", "EventService": {"@odata.id": "/redfish/v1/EventService"},
			"Tasks": {"@odata.id": "/redfish/v1/TaskService"}}`,
		"TaskService": `{"error": {"code": "Base.1.0.InternalError"}}`,
	}, nil)})

	g.Expect(c.Post(sim.Subscriptions, `{"Destination": "http://127.0.0.1:9"}`)).To(sim.Answer(201))
	g.Expect(c.Get(root + "/TaskService")).To(sim.Answer(500))
}

func TestACaptureNeedsNoSystem(t *testing.T) {
	c, _ := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, files{"Systems": `{"error": {"code": "A.1.InsufficientPrivilege"}}`}, nil)})

	g := NewWithT(t)
	g.Expect(c.InSession(c.Login()).Get(root + "/Systems")).To(sim.Answer(403))
	g.Expect(c.State().Systems).To(BeEmpty())
}

func TestStateStartsAsCaptured(t *testing.T) {
	const drive = root + "/Managers/1/Media/CD"
	g := NewWithT(t)
	c, changes := serveAndCompare(t, redfishsim.Spec{Power: machine.On, Mockup: write(t, files{
		"Systems/1": `{"@odata.etag": "W/\"7\"", "PowerState": "On", "BootProgress": {"LastState": "OEM"},
			"Boot": {"BootSourceOverrideEnabled": "Once", "BootSourceOverrideTarget": "Pxe"}}`,
		"Managers/1/Media":    `{"Members": [{"@odata.id": "` + drive + `"}]}`,
		"Managers/1/Media/CD": `{"Image": "http://a/b.iso", "Inserted": true, "Actions": {"#VirtualMedia.EjectMedia": {"target": "` + drive + `/Eject"}}}`,
	}, nil)})
	g.Expect(changes).NotTo(ContainElement(HaveField("How", Not(Equal("added")))))

	tagged := c.With("If-Match", `W/"7"`)
	g.Expect(c.Patch(board, `{"Boot": {"BootSourceOverrideMode": "UEFI"}}`)).To(sim.Answer(400, "PropertyUnknown"))
	g.Expect(tagged.Patch(board, `{"Boot": {"BootSourceOverrideEnabled": "Continuous"}}`)).To(sim.Answer(200))
	g.Expect(tagged.Patch(board, `{"Boot": {"BootSourceOverrideEnabled": "Once"}}`)).To(sim.Answer(412))
	g.Expect(c.Get(board).Text("@odata.etag")).To(Equal(c.Get(board).Header.Get("ETag")))
	c.Fleet.Reset()
	g.Expect(c.Reboot(0)).To(Succeed())
	g.Expect(c.Host().Stage).To(Equal(machine.Network))
	g.Expect(c.Get(board).Text("Boot/BootSourceOverrideEnabled")).To(Equal("Disabled"))
	g.Expect(c.Post(drive+"/Eject", `{}`)).To(sim.Answer(204))
	g.Expect(c.Get(drive).Body).To(And(HaveKeyWithValue("Inserted", false), Not(HaveKey("ConnectedVia"))))
}

func TestCapturedPoliciesAreEnforced(t *testing.T) {
	folder := write(t, files{
		"": `{"@odata.id": "/redfish/v1", "AccountService": {"@odata.id": "/redfish/v1/AccountService"},
			"SessionService": {"@odata.id": "/redfish/v1/SessionService"}, "Links": {"Sessions": {"@odata.id": "/redfish/v1/Sessions"}}}`,
		"AccountService": `{"MinPasswordLength": 13, "AccountLockoutThreshold": 0, "Accounts": {"@odata.id": "` + sim.Accounts + `"}}`,
		"SessionService": `{"SessionTimeout": 60, "Sessions": {"@odata.id": "` + sim.Sessions + `"}}`,
	}, nil)
	g := NewWithT(t)
	c, _ := serveAndCompare(t, redfishsim.Spec{Mockup: folder})

	g.Expect(c.Post(sim.Accounts, `{"UserName": "u", "Password": "twelve chars", "RoleId": "ReadOnly"}`)).To(sim.Answer(400))
	g.Expect(c.Anonymous().Post(root+"/Sessions", `{"UserName": "admin", "Password": "password"}`)).To(sim.Answer(201))
	c.Clock.Advance(61 * time.Second)
	g.Expect(c.State().Sessions).To(BeEmpty())

	_, changes := serveAndCompare(t, redfishsim.Spec{Mockup: folder, Quirks: []string{"sliding-lockout"}})
	g.Expect(changes).To(ContainElement(change("accounts", "changed", root+"/AccountService", "AccountLockoutThreshold")))
}

func TestABIOSValueIsNeverAcceptedAndHidden(t *testing.T) {
	const bios, patch = board + "/Bios", `{"Attributes": {"Mode": "Safe"}}`
	start := func(more files) sim.Client {
		c, _ := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, more, nil)})
		return c
	}
	const elsewhere = `{"Attributes": {"Mode": "Fast", "A": 1, "B": 1}, "@Redfish.Settings": {}}`
	g := NewWithT(t)

	direct := start(files{"Systems/1/Bios": `{"Attributes": {"Mode": "Fast"}}`})
	g.Expect(direct.Patch(bios, patch)).To(sim.Answer(200))
	g.Expect(direct.Get(bios).Text("Attributes/Mode")).To(Equal("Safe"))

	g.Expect(start(files{"Systems/1/Bios": elsewhere}).Patch(bios, patch)).To(sim.Answer(405))

	unlinked := start(files{"Systems/1/Bios": elsewhere, "Systems/1/Bios/SD": `{"Attributes": {"A": 2}}`})
	g.Expect(unlinked.Patch(bios+"/SD", patch).At("Attributes")).To(HaveLen(2))
	g.Expect(unlinked.PowerOn(0)).To(Succeed())
	g.Expect(unlinked.Host().BIOS).To(Equal(map[string]any{"Mode": "Safe", "A": int64(2), "B": int64(1)}))
	g.Expect(unlinked.Get(bios + "/SD").At("Attributes")).To(BeEmpty())
}

func TestAnAttributeThatDescribesItselfKeepsItsShape(t *testing.T) {
	g := NewWithT(t)
	const turbo = `{"AllowableValues": ["Off", "On"], "current_value": "%s", "default_value": "On"}`
	c, _ := serveAndCompare(t, redfishsim.Spec{Mockup: write(t, files{
		"Systems/1/Bios": `{"Attributes": {"Core Boost": ` + fmt.Sprintf(turbo, "On") + `}, "Oem": {"Board Serial Number": "JG8N0142"}}`,
	}, nil)})

	g.Expect(c.Patch(board+"/Bios", `{"Attributes": {"Core Boost": "banana"}}`).Status).To(Equal(400))
	g.Expect(c.Patch(board+"/Bios", `{"Attributes": {"Core Boost": "Off"}}`).Status).To(BeNumerically("<", 300))
	bios := c.Get(board + "/Bios")
	g.Expect(json.Marshal(bios.At("Attributes/Core Boost"))).To(MatchJSON(fmt.Sprintf(turbo, "Off")))
	g.Expect(bios.Text("Oem/Board Serial Number")).To(And(Not(BeEmpty()), Not(Equal("JG8N0142"))))
}
