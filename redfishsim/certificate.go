package redfishsim

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"
)

// leaf returns the certificate that every BMC shows, or nil for plain HTTP.
func (f *Fleet) leaf() *x509.Certificate {
	if f.tls == nil {
		return nil
	}
	return f.tls.Certificates[0].Leaf
}

// CertificatePEM returns the certificate to trust in order to verify every BMC.
// It is nil for a fleet that speaks plain HTTP.
func (f *Fleet) CertificatePEM() []byte {
	if f.tls == nil {
		return nil
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.tls.Certificates[0].Certificate[0]})
}

// setUpTLS returns the BMCs' side, which is nil for plain HTTP, and a client
// that trusts it.
func setUpTLS(opts Options, specs []Spec) (*tls.Config, *http.Client, error) {
	transport := &http.Transport{}
	client := &http.Client{Transport: transport}
	if opts.PlainHTTP {
		return nil, client, nil
	}
	certificate := opts.Certificate
	if certificate == nil {
		var err error
		if certificate, err = selfSigned(certificateHosts(opts, specs)); err != nil {
			return nil, nil, fmt.Errorf("generating a certificate: %w", err)
		}
	}
	if len(certificate.Certificate) == 0 {
		return nil, nil, errors.New("the certificate is empty")
	}
	leaf, err := x509.ParseCertificate(certificate.Certificate[0])
	if err != nil {
		return nil, nil, fmt.Errorf("reading the certificate: %w", err)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
	transport.TLSClientConfig.RootCAs.AddCert(leaf)
	served := *certificate
	served.Leaf = leaf
	return &tls.Config{Certificates: []tls.Certificate{served}, MinVersion: tls.VersionTLS12}, client, nil
}

func certificateHosts(opts Options, specs []Spec) []string {
	hosts := append([]string{"localhost", "127.0.0.1", "::1"}, opts.Hosts...)
	for _, spec := range specs {
		if addr, err := ParseAddr(cmp.Or(spec.Addr, DefaultAddr)); err == nil && !addr.Addr().IsUnspecified() {
			hosts = append(hosts, addr.Addr().String())
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func selfSigned(hosts []string) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "redfishsim"},
		NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IsCA:        true, BasicConstraintsValid: true,
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
}
