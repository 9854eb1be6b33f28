package mockup_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/mockup"
)

// capture is untidy in the ways that real ones are, and has no session or
// account service.
var capture = map[string]string{
	"index.json": "\ufeff" + `{"@odata.id": "/redfish/v1/", "UUID": "AAAA", "Systems": {"@odata.id": "/redfish/v1/Systems/"},
		"Managers": {"@odata.id": "/redfish/v1/managers"}, "SessionService": {"@odata.id": "/redfish/v1/Gone"},
		"Registries": {"@odata.id": "/redfish/v1/Registries"}, "ProtocolFeaturesSupported": {"SelectQuery": true, "FilterQuery": true}}`,
	"Systems/index.json": `{"Members": [{"@odata.id": "/redfish/v1/Systems/Dead"}, {"@odata.id": "/redfish/v1/systems/a%3A1/"}], "Members@odata.count": 9}`,
	"Systems/A:1/index.json": `{"@odata.type": "#ComputerSystem.v1_0_0.ComputerSystem", "UUID": "BBBB", "SerialNumber": "S1", "PowerState": "On",
		"Boot": {"BootOrder": ["Disk", "NIC.PxeDevice"]}, "Bios": {"@odata.id": "/redfish/v1/systems/a:1/bios/"}, "Oem": {"Big": 12345678901234567890},
		"Actions": {"#ComputerSystem.Reset": {"target": "/redfish/v1/Systems/A:1/Actions/ComputerSystem.Reset/"},
			"#Acme.Frob": {"target": "/redfish/v1/Systems/A:1/Actions/Acme.Frob"}}}`,
	"Systems/A:1/headers.json": `not a resource`,
	"Systems/A:1/bios/index.json": `{"AttributeRegistry": "Acme.v1_0_3", "Attributes": {"Mode": "Fast", "Retries": 1, "AdminPassword": "hush"},
		"@Redfish.Settings": {"SettingsObject": {"@odata.id": "/redfish/v1/Systems/A:1/Bios/SD"}}}`,
	"Systems/A:1/bios/sd/index.json": `{"Attributes": {}}`,
	"Registries/index.json":          `{"Members": [{"@odata.id": "/redfish/v1/Registries/Acme"}]}`,
	"Registries/Acme/index.json":     `{"Id": "Acme.v1_0_0", "Location": [{"Uri": "/redfish/v1/Registries/Acme.json"}]}`,
	"Registries/Acme.json": `{"RegistryEntries": {"Attributes": [
		{"AttributeName": "Mode", "Type": "Enumeration", "Value": [{"ValueName": "Fast"}, {"ValueName": "Safe"}]}]}}`,
	"Managers/index.json":   `{"Members": [{"@odata.id": "/redfish/v1/Managers/1"}]}`,
	"Managers/1/index.json": `{"ServiceEntryPointUUID": "aaaa", "FirmwareVersion": "4.2"}`,
	"Chassis/index.json":    `<html>Gateway Timeout</html>`,
}

const system = "/redfish/v1/Systems/A:1"

func writeFolder(t *testing.T, prefix string) string {
	folder := t.TempDir()
	for name, content := range capture {
		sim.WriteFile(t, folder, prefix+name, content)
	}
	return folder
}

func writeArchive(t *testing.T, prefix string, more ...tar.Header) string {
	g := NewWithT(t)
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for name, content := range capture {
		g.Expect(archive.WriteHeader(&tar.Header{Name: prefix + name, Size: int64(len(content))})).To(Succeed())
		g.Expect(io.WriteString(archive, content)).To(Equal(len(content)))
	}
	for _, header := range more {
		g.Expect(archive.WriteHeader(&header)).To(Succeed())
	}
	_ = archive.Close() // It objects to a header that promises more than was written, as one test's does.
	g.Expect(zipped.Close()).To(Succeed())
	return sim.WriteFile(t, t.TempDir(), "capture.tar.gz", packed.String())
}

func TestEveryLayoutGivesTheSameTree(t *testing.T) {
	g := NewWithT(t)
	want, err := mockup.Load(writeFolder(t, ""))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(want.Tree).To(HaveLen(len(capture) - 2))
	g.Expect(want.Skipped).To(ConsistOf(MatchError(HavePrefix("Chassis/index.json: not JSON"))))

	for _, path := range []string{writeFolder(t, "redfish/v1/"), writeArchive(t, "./"), writeArchive(t, "acme/redfish/v1/")} {
		g.Expect(mockup.Load(path)).To(HaveField("Tree", want.Tree), path)
	}
}

func TestACaptureIsLive(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Mockup: writeFolder(t, "")})
	c = c.InSession(c.Login())

	g.Expect(c.Get(system).Raw).To(And(ContainSubstring(`"PowerState":"Off"`), ContainSubstring("12345678901234567890")))
	g.Expect(c.Get("/redfish/v1/Systems").At("Members@odata.count")).To(Equal(2))
	g.Expect(c.Get(document.Root).At("ProtocolFeaturesSupported")).To(Equal(document.Object{"SelectQuery": true, "FilterQuery": false}))
	g.Expect(c.Get(system + "/Bios").Raw).To(And(ContainSubstring("Fast"), Not(ContainSubstring("hush"))))
	g.Expect(c.Post(system+"/Actions/Acme.Frob", `{}`)).To(sim.Answer(400, "ActionNotSupported"))

	g.Expect(c.Patch(system+"/Bios/SD", `{"Attributes": {"Mode": "Slow"}}`)).To(sim.Answer(400, "PropertyValueNotInList"))
	g.Expect(c.Patch(system+"/Bios/SD", `{"Attributes": {"Retries": "2"}}`)).To(sim.Answer(400, "PropertyValueTypeError"))
	g.Expect(c.Patch(system+"/Bios/SD", `{"Attributes": {"Mode": "Safe", "Retries": 2}}`)).To(sim.Answer(200))
	g.Expect(c.Patch(system, `{"Boot": {"BootOrder": ["NIC.PxeDevice", "Disk"]}}`)).To(sim.Answer(200))
	g.Expect(c.Power("On")).To(sim.Answer(204))
	g.Expect(c.Host()).To(And(HaveField("Stage", machine.Network), HaveField("BIOS", map[string]any{"Mode": "Safe", "Retries": int64(2)})))

	g.Expect(c.Post(sim.Accounts, `{"UserName": "user", "Password": "long enough", "RoleId": "ReadOnly"}`)).To(sim.Answer(201))
	g.Expect(c.Get("/redfish/v1/Managers/1").Text("FirmwareVersion")).To(Equal("4.2"))
}

func TestABIOSWorksThoughItsSettingsObjectWasNotCaptured(t *testing.T) {
	folder := writeFolder(t, "")
	NewWithT(t).Expect(os.RemoveAll(filepath.Join(folder, "Systems/A:1/bios/sd"))).To(Succeed())
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Mockup: folder})

	g.Expect(c.Patch(system+"/Bios/SD", `{"Attributes": {"Mode": "Safe"}}`)).To(sim.Answer(200))
	g.Expect(c.Get(system + "/Bios/SD").At("Attributes")).To(Equal(document.Object{"Mode": "Safe"}))
	c.Power("On")

	g.Expect(c.Host().BIOS).To(HaveKeyWithValue("Mode", "Safe"))
}

func TestCapturedAccountsAreReplaced(t *testing.T) {
	folder := writeFolder(t, "")
	sim.WriteFile(t, folder, "AccountService/Accounts/index.json", `{"Members": [{"@odata.id": "/redfish/v1/AccountService/Accounts/7"}]}`)
	sim.WriteFile(t, folder, "AccountService/Accounts/7/index.json", `{"UserName": "somebody"}`)
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Mockup: folder})

	g.Expect(c.Get(sim.Accounts).Members()).To(ConsistOf(sim.Accounts + "/1"))
	g.Expect(c.Get(sim.Accounts + "/7")).To(sim.Answer(404))
}

func TestEachCopyHasItsOwnIdentityAndState(t *testing.T) {
	folder := writeFolder(t, "")
	g, a := NewWithT(t), sim.StartWith(t, redfishsim.Options{}, redfishsim.Spec{Name: "a", Mockup: folder}, redfishsim.Spec{Name: "b", Mockup: folder})
	b := a.To("b")

	a.Power("On")

	for _, property := range []string{"UUID", "SerialNumber", "PowerState"} {
		g.Expect(a.Get(system).Text(property)).NotTo(Equal(b.Get(system).Text(property)))
	}
	g.Expect(a.MAC()).NotTo(Equal(b.MAC()))
	g.Expect(a.Get("/redfish/v1/Managers/1").Text("ServiceEntryPointUUID")).To(And(HaveLen(36), Equal(a.Get(document.Root).Text("UUID"))))
}

func TestIdentitiesUnderAVendorsOwnNamesAreEachCopysToo(t *testing.T) {
	folder := writeFolder(t, "")
	sim.WriteFile(t, folder, "Systems/A:1/bios/index.json", `{"Attributes": {"SerialNumber": "S1", "Nic1_MACAddress": "AA:BB:CC:00:00:01"}}`)
	sim.WriteFile(t, folder, "Systems/A:1/nic/index.json", `{"MACAddress": "aa:bb:cc:00:00:01"}`)
	sim.WriteFile(t, folder, "Systems/A:1/oem/index.json", `{"PCASerialNumber": "P2", "SystemServiceTag": "T3", "MacAddr": "AA:BB:CC:00:00:01",
		"BoardUUID": "11111111-2222-3333-4444-555555555555", "DurableName": "5002:5389:A210:105E",
		"Same": {"VirtMacAddr": "00:00:00:00:00:00", "ShowSerialNumber": "Enabled", "SwitchPort": "AA:BB:CC:00:00:02"}}`)
	g, a := NewWithT(t), sim.StartWith(t, redfishsim.Options{}, redfishsim.Spec{Name: "a", Mockup: folder}, redfishsim.Spec{Name: "b", Mockup: folder})
	ours, theirs, mac := a.Get(system+"/oem"), a.To("b").Get(system+"/oem"), a.Get(system+"/nic").Text("MACAddress")

	for _, property := range []string{"PCASerialNumber", "SystemServiceTag", "MacAddr", "BoardUUID", "DurableName"} {
		g.Expect(ours.Text(property)).NotTo(Equal(theirs.Text(property)), property)
	}
	g.Expect(ours.Text("DurableName")).To(MatchRegexp(`^5[0-9A-F]{3}(:[0-9A-F]{4}){3}$`))
	g.Expect(ours.Text("MacAddr")).To(Equal(mac))
	g.Expect(ours.At("Same")).To(Equal(theirs.At("Same")))
	g.Expect(a.Get(system + "/bios").At("Attributes")).To(Equal(document.Object{
		"SerialNumber": a.Get(system).Text("SerialNumber"), "Nic1_MACAddress": mac,
	}))
	g.Expect(a.Patch(system+"/bios", `{"Attributes": {"SerialNumber": "mine"}}`)).To(sim.Answer(200))
	a.Power("On")
	g.Expect(a.Get(system + "/bios").At("Attributes/SerialNumber")).To(Equal("mine"))
}

func TestLinksCannotLeadOutOfACapture(t *testing.T) {
	g, folder := NewWithT(t), writeFolder(t, "")
	outside := sim.WriteFile(t, t.TempDir(), "private.json", `{"Private": true}`)
	g.Expect(os.Symlink(outside, filepath.Join(folder, "linked.json"))).To(Succeed())

	for _, path := range []string{folder, writeArchive(t, "", tar.Header{Name: "linked.json", Typeflag: tar.TypeSymlink, Linkname: outside})} {
		g.Expect(mockup.Load(path)).To(HaveField("Tree", Not(HaveKey("/redfish/v1/linked.json"))))
	}
}

func TestWhatIsNotACaptureIsRefused(t *testing.T) {
	several := writeFolder(t, "a/")
	sim.WriteFile(t, several, "b/index.json", capture["index.json"])
	for path, want := range map[string]string{
		writeArchive(t, "", tar.Header{Name: "a/../../evil.json"}):                `entry "a/../../evil.json" points outside it`,
		writeArchive(t, "", tar.Header{Name: "/evil.json"}):                       `entry "/evil.json" points outside it`,
		writeArchive(t, "", tar.Header{Name: "huge.json", Size: mockup.MaxBytes}): "over the limit",
		sim.WriteFile(t, t.TempDir(), "capture.zip", "PK"):                        "neither a folder nor a .tar.gz",
		filepath.Join(t.TempDir(), "missing"):                                     "no such file",
		t.TempDir():                                                               "no index.json in it is a Redfish service root",
		several:                                                                   "several captures, such as a/ and b/",
	} {
		NewWithT(t).Expect(mockup.Load(path)).Error().To(MatchError(And(ContainSubstring(path), ContainSubstring(want))))
	}
}
