package test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// countWrites counts every write but those to Leases, by the instances that start from now on.
func (r *rig) countWrites() *atomic.Int32 {
	var writes atomic.Int32
	r.api = rest.CopyConfig(r.api)
	r.api.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method != http.MethodGet && !strings.Contains(request.URL.Path, "/leases") {
				writes.Add(1)
			}
			return next.RoundTrip(request)
		})
	})
	return &writes
}

var anyRequest = []journal.Op{journal.Read, journal.Write, journal.Login, journal.Logout}

func TestWhatOneServerCosts(t *testing.T) {
	for _, c := range []struct {
		profile string
		quiet   bool
	}{{"generic", false}, {"generic", true}, {"dell", false}, {"hpe", false}, {"lenovo", false}, {"supermicro", false}, {"openbmc", false}} {
		t.Run(fmt.Sprint(c.profile, ", quiet ", c.quiet), func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			writes, server := r.countWrites(), r.id+"-system-0"
			running := r.start(fmt.Sprint("--quiet-enrolment=", c.quiet))
			hardware := r.enrol(redfishsim.Spec{Name: r.id, Profile: c.profile})
			r.await("Server", server, "WaitingForBootConfiguration")
			t.Logf("%d requests to Discovery", len(r.requests(r.id, anyRequest...)))
			r.Expect(len(r.requests(r.id, anyRequest...))).To(BeNumerically("<=", 15))
			r.Expect(r.requests(r.id, journal.Connect)).To(HaveLen(1))

			r.playBootService()
			r.await("Server", server, "WaitingForRegistration")
			report := fmt.Sprintf(`{"systemUUID": %q, "data": {"timestamp": %q}}`, hardware.State().Systems[0].UUID, time.Now().Format(time.RFC3339))
			r.Expect(fetch("POST", running.registry+"/register", "", report)).To(HavePrefix("201"))
			r.await("Server", server, "Available")
			running.stop()
			t.Logf("%d API writes to Available", writes.Load())
			// A busy machine can add the status of a wait that has lasted, and a write that meets a conflict.
			const slack = 2
			r.Expect(writes.Load()).To(BeNumerically("<=", map[bool]int{false: 15, true: 12}[c.quiet]+slack))
		})
	}
}

func TestAnIdleServerCostsOneReadOfItsManagerAndOneOfItsSystem(t *testing.T) {
	r := newRig(t)
	writes := r.countWrites()
	const resync = 200 * time.Millisecond
	r.start("--server-resync-interval=" + resync.String())
	r.playBootService()
	r.enrol(redfishsim.Spec{Name: r.id})
	r.patch("BMC", r.id, `{"spec": {"protocol": {"name": "RedfishWithRegistryPatch"}}}`)
	r.await("Server", r.id+"-system-0", "Available")
	requests := func() []journal.Entry { return r.requests(r.id, anyRequest...) }
	after := func(more int) int {
		goal := len(requests()) + more
		r.Eventually(func() int { return len(requests()) }).Should(BeNumerically(">=", goal))
		return goal
	}
	settled, written := after(6), writes.Load()
	after(20)

	idle := requests()[settled:]
	resyncs := int(time.Since(idle[0].Time)/resync) + 1
	r.Expect(idle).To(HaveEach(And(HaveField("Method", "GET"), HaveField("Path", BeElementOf("/redfish/v1/Managers/BMC", "/redfish/v1/Systems/1")))))
	r.Expect(len(idle)).To(BeNumerically("<=", 2*resyncs))
	r.Expect(writes.Load()).To(Equal(written))
}
