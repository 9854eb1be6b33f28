package live

import (
	"net/http"
	"net/netip"
	"net/url"
)

// ServeHTTP serves the page to a browser that has opened it on loopback.
// A foreign Host is a name that someone has pointed at this machine, and a foreign Origin is another site's script.
func (m *Monitor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := (&url.URL{Host: r.Host}).Hostname()
	ip, _ := netip.ParseAddr(host) // a name gives the zero address, which is not on loopback
	if origin := r.Header.Get("Origin"); host != "localhost" && !ip.IsLoopback() || origin != "" && origin != "http://"+r.Host {
		http.Error(w, "the live view serves only its own page, on loopback", http.StatusForbidden)
		return
	}
	m.page.ServeHTTP(w, r)
}
