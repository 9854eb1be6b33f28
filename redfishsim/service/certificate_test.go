package service_test

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const (
	certificates       = sim.Manager + "/NetworkProtocol/HTTPS/Certificates"
	certificateActions = "/redfish/v1/CertificateService/Actions/CertificateService."
	licenses           = "/redfish/v1/LicenseService/Licenses"
)

func certificateBody(g *WithT, text, uri string) string {
	body, err := json.Marshal(document.Object{"CertificateString": text, "CertificateType": "PEM",
		"CertificateUri": document.Link(uri)})
	g.Expect(err).NotTo(HaveOccurred())
	return string(body)
}

func TestCertificatesAreStoredWithoutTheirKeys(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	own, other := string(c.Fleet.CertificatePEM()), string(sim.Start(t, redfishsim.Spec{}).Fleet.CertificatePEM())
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("hush")}))
	g.Expect(c.Get(certificates + "/1").Text("CertificateString")).To(Equal(own))

	g.Expect(c.Post(certificates, certificateBody(g, key+own, "")).Location()).To(Equal(certificates + "/2"))
	for _, uri := range []string{certificates + "/1", certificates + "/2"} {
		g.Expect(c.Post(certificateActions+"ReplaceCertificate", certificateBody(g, other+key, uri))).To(sim.Answer(200))
		g.Expect(c.Get(uri).Body).To(And(
			HaveKeyWithValue("CertificateString", other),
			HaveKeyWithValue("Subject", HaveKeyWithValue("CommonName", "redfishsim")),
		))
	}
	g.Expect(c.Delete(certificates + "/1")).To(sim.Answer(204))

	locations := c.Get("/redfish/v1/CertificateService/CertificateLocations")
	g.Expect(locations.At("Links/Certificates")).To(ConsistOf(document.Link(certificates + "/2")))
	g.Expect(c.Entries(journal.WriteManager)).To(And(HaveLen(4), HaveEach(HaveField("Body", Not(ContainSubstring("BEGIN"))))))
	for _, body := range []string{
		certificateBody(g, key, certificates+"/2"), certificateBody(g, other, certificates+"/1"),
		certificateBody(g, other, sim.System),
	} {
		reply := c.Post(certificateActions+"ReplaceCertificate", body)
		g.Expect(reply).To(And(sim.Answer(400, "ActionParameterValueFormatError"),
			HaveField("Raw", Not(ContainSubstring("BEGIN")))))
	}
}

func TestASigningRequestIsValid(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	for name, want := range map[string]x509.PublicKeyAlgorithm{"TPM_ALG_ECDSA": x509.ECDSA, "TPM_ALG_RSA": x509.RSA} {
		reply := c.Post(certificateActions+"GenerateCSR", `{
			"CertificateCollection": {"@odata.id": "`+certificates+`"}, "KeyPairAlgorithm": "`+name+`",
			"CommonName": "bmc.test", "City": "Bonn", "Country": "DE", "AlternativeNames": ["192.0.2.1", "b.test"]}`)

		block, _ := pem.Decode([]byte(reply.Text("CSRString")))
		g.Expect(block).NotTo(BeNil(), reply.Raw)
		request, err := x509.ParseCertificateRequest(block.Bytes)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(request.CheckSignature()).To(Succeed())
		g.Expect(request).To(And(
			HaveField("Subject.String()", "CN=bmc.test,L=Bonn,C=DE"), HaveField("PublicKeyAlgorithm", want),
			HaveField("DNSNames", ConsistOf("b.test")), HaveField("IPAddresses", HaveLen(1)),
		))
	}
	g.Expect(c.Post(certificateActions+"GenerateCSR",
		`{"CommonName": "a", "CertificateCollection": {"@odata.id": "`+licenses+`"}}`)).To(
		sim.Answer(400, "ActionParameterValueFormatError"))
}

func TestLicensesAreInstalledAndDeleted(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	g.Expect(c.Post(licenses, `{"LicenseString": "not Base64"}`)).To(sim.Answer(400, "PropertyValueFormatError"))

	g.Expect(c.Post(licenses, `{"LicenseString": "aHVzaA=="}`)).To(sim.Answer(201))
	fetched := c.Post("/redfish/v1/LicenseService/Actions/LicenseService.Install",
		`{"LicenseFileURI": "http://127.0.0.1:1/gold.xml?hush"}`)
	g.Expect(c.Delete(licenses + "/1")).To(sim.Answer(204))

	g.Expect(c.Get(licenses).Members()).To(ConsistOf(fetched.Location()))
	g.Expect(fetched.Text("Name")).To(Equal("gold.xml"))
	g.Expect(c.Entries(journal.WriteManager)).To(
		And(HaveLen(4), HaveEach(HaveField("Body", Not(MatchRegexp("aHVzaA|hush"))))))
}
