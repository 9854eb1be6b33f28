package kind

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
)

// reaching is an agent whose probe reaches these addresses.
type reaching []netip.Addr

func (r reaching) RoundTrip(*http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	err := json.NewEncoder(reply).Encode(r)
	return reply.Result(), err
}

func TestTheProbeRefusesANodeThatReachesTooMuchOrTooLittle(t *testing.T) {
	own, foreign := &network{name: "own", addressing: networkIn(DefaultSubnet, 1)}, &network{name: "foreign", addressing: networkIn(DefaultSubnet, 2)}
	probe := func(reached ...netip.Addr) error {
		w := &worker{name: "worker", attached: []*network{own}, agent: &session{client: &http.Client{Transport: reaching(reached)}}}
		return w.probe(t.Context(), []*network{own, foreign})
	}
	g := NewWithT(t)
	g.Expect(probe(own.simulator())).To(Succeed())
	g.Expect(probe()).To(MatchError(ContainSubstring("cannot reach the network own")))
	g.Expect(probe(own.simulator(), foreign.simulator())).To(MatchError(ContainSubstring("reaches the network foreign")))
}
