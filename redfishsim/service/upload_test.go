package service_test

import (
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

const (
	uploadURI = "/redfish/v1/UpdateService/upload"
	formType  = "multipart/form-data; boundary=cut"
	formEnd   = "--cut--\r\n"
)

func partHeader(disposition string) string {
	return "--cut\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n"
}

func parametersPart(json string) string { return partHeader(`name="UpdateParameters"`) + json + "\r\n" }

func imagePart(name, content string) string {
	return partHeader(`name="UpdateFile"; filename="`+name+`"`) + content + "\r\n"
}

func TestAnUploadIsInstalledAndNotKept(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	parameters := parametersPart(`{"Targets": ["` + sim.BIOS + `"], "Oem": {"Password": "hush"}}`)

	reply := c.With("Content-Type", formType).Post(uploadURI,
		imagePart("fw-4.2.bin", strings.Repeat("x", 3<<20))+parameters+formEnd)

	g.Expect(reply).To(sim.Answer(202))
	g.Expect(c.Get(reply.Location()).Text("TaskState")).To(Equal("Completed"))
	c.Power("On")
	g.Expect(c.Host().BIOSVersion).To(Equal("4.2"))
	g.Expect(c.Entries(journal.Update)).To(ConsistOf(HaveField("Body", MatchJSON(`{
		"Targets": ["`+sim.BIOS+`"], "Oem": {"Password": "[redacted]"}, "UpdateFile": {"Name": "fw-4.2.bin",
			"Bytes": 3145728}}`))))
}

func TestEachVendorTakesUploadsWhereItSays(t *testing.T) {
	for _, name := range []string{"dell", "lenovo", "supermicro"} {
		g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: name})
		uri := c.Get("/redfish/v1/UpdateService").Text("MultipartHttpPushUri")
		g.Expect(c.With("Content-Type", formType).Post(uri, imagePart("bmc-9.9.bin", "x")+formEnd)).To(sim.Answer(202), name)
		g.Expect(c.State().FirmwareVersion).To(Equal("9.9"), name)
	}
}

func TestABadUploadIsRefused(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	image, form := imagePart("bmc-2.0.bin", "x"), c.With("Content-Type", formType)
	for body, want := range map[string]string{
		parametersPart("{}") + formEnd:                          "ActionParameterMissing",
		imagePart("bmc-2.0.bin", "") + formEnd:                  "ActionParameterMissing",
		parametersPart("[") + image + formEnd:                   "MalformedJSON",
		parametersPart(`{"Targets": ["/x"]}`) + image + formEnd: "ActionParameterValueFormatError",
		parametersPart(`{"Frob": 1}`) + image + formEnd:         "ActionParameterUnknown",
		image:                               "UnrecognizedRequestBody",
		strings.Repeat(image, 17) + formEnd: "UnrecognizedRequestBody",
		imagePart(strings.Repeat("1", 1025), "x") + formEnd: "UnrecognizedRequestBody",
	} {
		g.Expect(form.Post(uploadURI, body)).To(sim.Answer(400, want), body)
	}
	g.Expect(c.Post(uploadURI, `{"UpdateFile": {"Name": "bmc-2.0.bin"}}`)).To(sim.Answer(415))
	g.Expect(asRole(g, c, "ReadOnly").With("Content-Type", formType).Post(uploadURI, image+formEnd)).To(sim.Answer(403))
	g.Expect(c.State().FirmwareVersion).To(Equal("1.0.0"))
}

func TestAnEndlessUploadIsCutOffAndTakesNoMemory(t *testing.T) {
	g := NewWithT(t)
	p, err := profile.Load("generic")
	g.Expect(err).NotTo(HaveOccurred())
	model, err := service.NewModel(p, p.Tree(1))
	g.Expect(err).NotTo(HaveOccurred())
	s := newService(g, model)
	endless := io.MultiReader(strings.NewReader(imagePart("bmc-2.0.bin", "")), rand.NewChaCha8([32]byte{}))
	r := httptest.NewRequest(http.MethodPost, uploadURI, endless)
	r.Header.Set("Content-Type", formType)
	r.SetBasicAuth("admin", "password")
	var before, after runtime.MemStats

	runtime.ReadMemStats(&before)
	request := s.Read(r, "test")
	runtime.ReadMemStats(&after)

	g.Expect(s.Authenticate(request)).To(BeNil())
	g.Expect(s.Serve(request)).To(And(HaveField("Status", 413), HaveField("Body", ContainSubstring("536870912 bytes"))))
	g.Expect(after.TotalAlloc - before.TotalAlloc).To(BeNumerically("<", 16<<20))
}
