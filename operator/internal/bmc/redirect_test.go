package bmc

import (
	"net/url"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnAddressIsTheSameInAnySpelling(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct {
		host, link string
		same       bool
	}{
		{"192.0.2.1:443", "https://192.0.2.1/redfish", true},
		{"bmc.example:443", "HTTPS://BMC.example./", true},
		{"[2001:db8::1]:443", "https://[2001:DB8:0::1]/", true},
		{"192.0.2.1:8443", "https://192.0.2.1/", false},
		{"192.0.2.1:443", "http://192.0.2.1:443/", false},
		{"192.0.2.1:443", "https://192.0.2.1:443@192.0.2.2/", false},
	} {
		link, err := url.Parse(c.link)
		g.Expect(Target{Scheme: "https", Host: c.host}.serves(link), err).To(Equal(c.same), c.link)
	}
}
