package redfishsim

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhereEventsMayGo(t *testing.T) {
	g := NewWithT(t)
	byDefault, widened := loopbackAnd(nil), loopbackAnd([]netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")})
	for host, want := range map[string][2]bool{
		"127.0.0.9": {true, true}, "::1": {true, true}, "localhost": {true, true},
		"192.0.2.7": {false, true}, "::ffff:192.0.2.7": {false, true}, "listener.example": {false, true},
		"198.51.100.7": {false, false}, "0.0.0.0": {false, false},
	} {
		g.Expect([2]bool{byDefault.allow(host), widened.allow(host)}).To(Equal(want), host)
	}
}

func TestTheEventClientChecksWhatANameResolvesTo(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()

	for _, url := range []string{server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)} {
		reply, err := destinations{}.client().Get(url)
		if err == nil {
			reply.Body.Close()
		}
		NewWithT(t).Expect(err).To(MatchError(errDestinationNotAllowed))
	}
}
