package test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/redfishsim"
)

// The BMCs are up to date, so that the set's own calls weigh most. hack/bench measures a rollout that flashes.
func TestARolloutCostsTheSameForEachBMC(t *testing.T) {
	callsForEach := func(size int) float64 {
		r := newRig(t)
		var calls atomic.Int32
		r.api = rest.CopyConfig(r.api)
		r.api.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return roundTripper(func(request *http.Request) (*http.Response, error) {
				if !strings.Contains(request.URL.Path, "/leases") {
					calls.Add(1)
				}
				return next.RoundTrip(request)
			})
		})
		running := r.start()
		defer running.stop()
		for i := range size {
			r.enrol(redfishsim.Spec{Name: fmt.Sprint(r.id, "-", i)}, "serverLifecycle: External")
		}
		for i := range size {
			r.await("BMC", fmt.Sprint(r.id, "-", i), "Connected")
		}
		before := calls.Load()
		r.create("BMCVersionSet", r.id,
			`spec: {bmcSelector: {}, rollout: {maxInProgress: 2, maxFailed: 0}, bmcVersionTemplate: {version: "1", image: {URI: a}}}`)
		r.Eventually(r.condition("BMCVersionSet", r.id, "Ready")).Should(HavePrefix("Completed: all %d ", size))
		return float64(calls.Load()-before) / float64(size)
	}
	few, many := callsForEach(10), callsForEach(50)
	t.Logf("%.1f API calls for each of 10 BMCs, and %.1f for each of 50", few, many)
	NewWithT(t).Expect(many).To(BeNumerically("<=", 1.5*few))
}
