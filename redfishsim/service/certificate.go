package service

import (
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// listenerLabel stands in a profile for what only a request can tell: the certificate and the
// address that the client found the BMC with.
const listenerLabel = "listener"

// maxCertificateBytes bounds a certificate with its chain and key, as PEM.
const maxCertificateBytes = 32 << 10

// certificateStore keeps certificates for clients to read back. TLS goes on with the fleet's own.
type certificateStore struct {
	collections []*openCollection
}

func (m *Model) bindCertificates() {
	m.secrets["CertificateString"] = true // It may hold a private key.
	store := &certificateStore{}
	for _, collection := range m.ofType("CertificateCollection") {
		if collection.system < 0 {
			collection.op = journal.WriteManager
		}
		o := m.bindOpenCollection(collection, document.Object{
			"@odata.type": "#Certificate.v1_8_0.Certificate", "Name": "Certificate",
		})
		collection.post = func(c *call) *Response { return installCertificate(c, o) }
		for _, r := range o.original {
			r.addView(showCertificate)
		}
		store.collections = append(store.collections, o)
	}
	service := m.linked("CertificateService", m.root(), "CertificateService")
	if service == nil {
		return
	}
	if locations := m.linked("CertificateLocations", service.body, "CertificateLocations"); locations != nil {
		locations.addView(store.showLocations)
	}
	m.bindAction(service, replaceAction, journal.WriteManager, store.replace)
	m.bindAction(service, csrAction, journal.WriteManager, store.generateCSR)
}

// showCertificate is for one that the model came with.
func showCertificate(c *call, body document.Object) {
	replacement := c.state.Properties(c.resource.uri)
	if replacement == nil && body["CertificateString"] == listenerLabel && !c.model().isCapture() {
		body["CertificateString"], body["CertificateType"] = nil, nil
		if c.Certificate != nil {
			replacement = describeCertificates([]*x509.Certificate{c.Certificate})
		}
	}
	if replacement != nil {
		delete(body, "KeyUsage") // It was true of the old one.
		maps.Copy(body, document.Merge(nil, replacement))
	}
}

func (s *certificateStore) showLocations(c *call, body document.Object) {
	var added []string
	for _, o := range s.collections {
		added = append(added, o.created(c)...)
	}
	if links := document.Get[document.Object](body, "Links"); links != nil {
		c.updateLinks(links, "Certificates", added)
	}
}

func certificateFields(chain *[]*x509.Certificate) fields {
	var kind string
	return fields{"CertificateString": chainField(chain), "CertificateType": choiceField(&kind, "PEM", "PEMchain")}
}

func installCertificate(c *call, o *openCollection) *Response {
	var chain []*x509.Certificate
	if problems := c.properties(certificateFields(&chain), "CertificateString", "CertificateType"); len(problems) > 0 {
		return c.refuse(problems...)
	}
	return o.create(c, describeCertificates(chain))
}

const replaceAction = "CertificateService.ReplaceCertificate"

func (s *certificateStore) replace(c *call) *Response {
	var chain []*x509.Certificate
	var uri string
	var old *call
	known := certificateFields(&chain)
	known["CertificateUri"] = linkField(&uri).then(func() *flaw {
		old = c.at(c.model().route(http.MethodGet, uri))
		holds := func(o *openCollection) bool {
			return o.member == old.resource || slices.Contains(o.original, old.resource)
		}
		if !old.exists() || !slices.ContainsFunc(s.collections, holds) {
			return badFormat("it must be the URI of a certificate")
		}
		return nil
	})
	problems := c.parameters(replaceAction, known, "CertificateString", "CertificateType", "CertificateUri")
	if len(problems) > 0 {
		return c.refuse(problems...)
	}
	if old.resource.ids == nil {
		c.state.SetProperties(old.resource.uri, describeCertificates(chain))
	} else {
		c.state.Collections.Replace(old.resource.uri, old.id, describeCertificates(chain))
	}
	c.state.Logs.Record(old.resource.system, machine.ResourceReplaced, old.uri())
	reply := old.replyWithNotes(http.StatusOK)
	reply.location = old.uri()
	return reply
}

// chainField takes the certificates from PEM text, and drops the private key that may be with them.
func chainField(into *[]*x509.Certificate) field {
	return func(value any) *flaw {
		text, _ := value.(string)
		if len(text) > maxCertificateBytes {
			return badFormat(fmt.Sprintf("it is longer than %d bytes", maxCertificateBytes))
		}
		for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
			if block.Type != "CERTIFICATE" {
				continue
			}
			certificate, err := x509.ParseCertificate(block.Bytes)
			if err != nil {
				return badFormat(err.Error())
			}
			*into = append(*into, certificate)
		}
		if len(*into) == 0 {
			return badFormat("it must hold an X.509 certificate as PEM")
		}
		return nil
	}
}

// describeCertificates returns the properties of the first certificate of a chain.
func describeCertificates(chain []*x509.Certificate) document.Object {
	var text []byte
	for _, certificate := range chain {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	kind, leaf := "PEM", chain[0]
	if len(chain) > 1 {
		kind = "PEMchain"
	}
	fingerprint := sha256.Sum256(leaf.Raw)
	serial := leaf.SerialNumber.Bytes()
	if len(serial) == 0 {
		serial = []byte{0}
	}
	return document.Object{
		"CertificateString": string(text), "CertificateType": kind,
		"Subject": describeName(leaf.Subject), "Issuer": describeName(leaf.Issuer),
		"ValidNotBefore": timestamp(leaf.NotBefore), "ValidNotAfter": timestamp(leaf.NotAfter),
		"SerialNumber": hexPairs(serial), "SignatureAlgorithm": leaf.SignatureAlgorithm.String(),
		"Fingerprint": hexPairs(fingerprint[:]), "FingerprintHashAlgorithm": "TPM_ALG_SHA256",
	}
}

func hexPairs(data []byte) string { return strings.ReplaceAll(fmt.Sprintf("% X", data), " ", ":") }

func describeName(name pkix.Name) document.Object {
	described := document.Object{"CommonName": name.CommonName}
	for property, values := range nameParts(&name) {
		if len(*values) > 0 {
			described[property] = (*values)[0]
		}
	}
	return described
}

// nameParts maps Redfish's words for the parts of a name to where name keeps them.
func nameParts(name *pkix.Name) map[string]*[]string {
	return map[string]*[]string{
		"Organization": &name.Organization, "OrganizationalUnit": &name.OrganizationalUnit,
		"City": &name.Locality, "State": &name.Province, "Country": &name.Country,
	}
}
