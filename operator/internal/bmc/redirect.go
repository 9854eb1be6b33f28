package bmc

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// serves reports whether a URL has the target's scheme, host and port, in any spelling.
func (t Target) serves(other *url.URL) bool {
	return originOf(other) == originOf(&url.URL{Scheme: t.Scheme, Host: t.Host})
}

func originOf(address *url.URL) [3]string {
	host := strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		host = ip.Unmap().WithZone("").String()
	}
	return [3]string{address.Scheme, host, cmp.Or(address.Port(), defaultPorts[address.Scheme])}
}

// checkRedirect sends a redirected request again as it was. By itself, net/http turns a write into a GET,
// whose 200 would pass for success.
func (t Target) checkRedirect(next *http.Request, via []*http.Request) (err error) {
	first, status := via[0], next.Response.StatusCode
	// A 302 or a 303 may follow a write that was carried out.
	mayBeDone := status == http.StatusFound || status == http.StatusSeeOther
	switch {
	case len(via) > maxRedirects, first.Method != http.MethodGet && (mayBeDone || !t.serves(next.URL)):
		return http.ErrUseLastResponse
	case !t.serves(next.URL):
		return nil // the transport stops it, and says where it led
	}
	next.URL.Host, next.Method, next.Header = t.Host, first.Method, first.Header.Clone()
	if first.GetBody != nil {
		next.GetBody, next.ContentLength = first.GetBody, first.ContentLength
		next.Body, err = first.GetBody()
	}
	return err
}

// pathOf drops the scheme and host of an absolute link, since requests go to the BMC's own address only.
func pathOf(link string) string {
	if address, err := url.Parse(link); err == nil && address.Host != "" {
		return address.RequestURI()
	}
	return link
}
