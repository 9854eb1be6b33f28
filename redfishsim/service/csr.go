package service

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

const (
	csrAction = "CertificateService.GenerateCSR"
	// rsaBits is the only length offered, since a longer key would keep the BMC busy for seconds.
	rsaBits = 2048
)

var curves = map[string]elliptic.Curve{"TPM_ECC_NIST_P256": elliptic.P256(), "TPM_ECC_NIST_P384": elliptic.P384()}

// generateCSR signs a request with a new key, which it then forgets: the BMC will never serve with it.
func (s *certificateStore) generateCSR(c *call) *Response {
	var request x509.CertificateRequest
	var collection, email string
	var names []string
	algorithm, curve, bits := "TPM_ALG_ECDSA", "TPM_ECC_NIST_P256", rsaBits
	known := fields{
		"CertificateCollection": linkField(&collection).then(func() *flaw {
			r, _ := c.model().route(http.MethodGet, collection)
			if !slices.ContainsFunc(s.collections, func(o *openCollection) bool { return o.resource == r }) {
				return badFormat("it must be the URI of a collection of certificates")
			}
			return nil
		}),
		"CommonName": textField(&request.Subject.CommonName), "AlternativeNames": listField(&names), "Email": textField(&email),
		"KeyPairAlgorithm": choiceField(&algorithm, "TPM_ALG_ECDSA", "TPM_ALG_RSA"),
		"KeyCurveId":       choiceField(&curve, "TPM_ECC_NIST_P256", "TPM_ECC_NIST_P384"),
		"KeyBitLength":     intField(&bits, rsaBits, rsaBits),
	}
	for _, name := range []string{
		"ChallengePassword", "ContactPerson", "GivenName", "Initials", "KeyUsage", "Surname", "UnstructuredName",
	} {
		known[name] = ignoredField
	}
	for name, values := range nameParts(&request.Subject) {
		var text string
		known[name] = textField(&text).then(func() *flaw {
			*values = []string{text}
			return nil
		})
	}
	if problems := c.parameters(csrAction, known, "CertificateCollection", "CommonName"); len(problems) > 0 {
		return c.refuse(problems...)
	}
	addAlternativeNames(&request, names, email)
	der, err := signRequest(&request, algorithm, curves[curve])
	if err != nil {
		return c.refuse(badRequest("GeneralError", "The request cannot be signed.").because(err.Error()))
	}
	return &Response{Status: http.StatusOK, Body: encode(document.Object{
		"CSRString":             string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der})),
		"CertificateCollection": document.Link(collection),
	})}
}

func addAlternativeNames(request *x509.CertificateRequest, names []string, email string) {
	for _, name := range names {
		if ip := net.ParseIP(name); ip != nil {
			request.IPAddresses = append(request.IPAddresses, ip)
		} else {
			request.DNSNames = append(request.DNSNames, name)
		}
	}
	if email != "" {
		request.EmailAddresses = []string{email}
	}
}

func signRequest(request *x509.CertificateRequest, algorithm string, curve elliptic.Curve) (der []byte, err error) {
	var key crypto.Signer
	if algorithm == "TPM_ALG_RSA" {
		key, err = rsa.GenerateKey(rand.Reader, rsaBits)
	} else {
		key, err = ecdsa.GenerateKey(curve, rand.Reader)
	}
	if err != nil {
		return nil, err
	}
	return x509.CreateCertificateRequest(rand.Reader, request, key)
}
