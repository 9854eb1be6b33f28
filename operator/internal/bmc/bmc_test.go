package bmc_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

var allow = bmc.Guard{Allow: func(context.Context) error { return nil }}

// rig is a pool and one simulated BMC.
type rig struct {
	*WithT
	fleet  *redfishsim.Fleet
	pool   *bmc.Pool
	target bmc.Target
}

func newRig(t *testing.T, profile string) rig {
	r := rig{WithT: NewWithT(t)}
	var err error
	r.fleet, err = redfishsim.Start(redfishsim.Options{}, redfishsim.Spec{Name: "node", Profile: profile, Password: "s3cret-Word"})
	r.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { r.fleet.Close() })
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(r.fleet.CertificatePEM())
	r.pool = bmc.NewPool(bmc.Options{TLS: &tls.Config{RootCAs: roots}, RequestTimeout: time.Minute})
	t.Cleanup(r.pool.Close)
	node := r.fleet.BMC("node")
	r.target = bmc.Target{Scheme: "https", Host: node.Addr().String(), Username: node.Username(), Password: node.Password()}
	return r
}

func (r rig) count(op journal.Op) int {
	return len(slices.DeleteFunc(r.fleet.Journal().Entries(), func(entry journal.Entry) bool { return !entry.Op.Is(op) }))
}

func (r rig) fail(op journal.Op, times int, effect fault.Effect) {
	r.Expect(r.fleet.Faults().Add(fault.Rule{Name: string(op), Request: journal.Filter{Ops: []journal.Op{op}}, Effect: effect, Times: times})).To(Succeed())
}

func (r rig) sessions() int { return len(r.fleet.BMC("node").State().Sessions) }

func (r rig) connect(t *testing.T) (*bmc.Conn, bmc.System) {
	conn := r.pool.Acquire("a", r.target)
	systems, err := conn.Reader().Systems(t.Context())
	r.Expect(err).NotTo(HaveOccurred())
	return conn, systems[0]
}

func TestHoldersShareOneConnectionAndSessionUntilTheLastGoes(t *testing.T) {
	r := newRig(t, "generic")
	var readers sync.WaitGroup
	for _, holder := range []string{"a", "b", "a", "b"} {
		readers.Go(func() { r.Expect(r.pool.Acquire(holder, r.target).Reader().Systems(t.Context())).To(HaveLen(1)) })
	}
	readers.Wait()
	r.pool.Release("b")
	conn, _ := r.connect(t)
	r.Expect([]int{r.count(journal.Connect), r.count(journal.Login), r.sessions()}).To(Equal([]int{1, 1, 1}))

	r.pool.Release("a")
	r.Expect(conn.Reader().Systems(t.Context())).Error().To(MatchError(bmc.ErrClosed))
	r.Eventually(r.sessions, time.Minute).Should(BeZero())
}

func TestARefusedTokenIsReplacedWithoutALeak(t *testing.T) {
	r := newRig(t, "generic")
	r.connect(t)
	r.fail(journal.Read, 1, fault.Effect{Status: http.StatusUnauthorized})
	r.connect(t)
	r.Expect([]int{r.count(journal.Login), r.sessions()}).To(Equal([]int{2, 1}))
}

func TestBasicAuthenticationWhereSessionsAreRefused(t *testing.T) {
	r := newRig(t, "generic")
	r.fail(journal.Login, 0, fault.Effect{Status: http.StatusServiceUnavailable})
	r.connect(t)
	r.Expect(r.sessions()).To(BeZero())
}

func TestAnErrorDoesNotEchoThePassword(t *testing.T) {
	r := newRig(t, "generic")
	r.fail(journal.Login, 0, fault.Effect{Status: http.StatusUnauthorized, Body: "bad password " + r.target.Password})
	r.Expect(r.pool.Acquire("a", r.target).Reader().Systems(t.Context())).Error().To(MatchError("the BMC answered 401: bad password ***"))
}

func TestAnUntrustedCertificateIsRefused(t *testing.T) {
	r := newRig(t, "generic")
	pool := bmc.NewPool(bmc.Options{TLS: &tls.Config{RootCAs: x509.NewCertPool()}, RequestTimeout: time.Minute})
	defer pool.Close()
	r.Expect(pool.Acquire("a", r.target).Reader().Systems(t.Context())).Error().To(MatchError(ContainSubstring("unknown authority")))
}

func TestTheGuardStopsEveryWrite(t *testing.T) {
	r, lost := newRig(t, "generic"), errors.New("no longer ours")
	conn, system := r.connect(t)
	refuse := bmc.Guard{Allow: func(context.Context) error { return lost }}
	power := conn.Power(system.URI, refuse)
	r.Expect([]error{
		power.Reset(t.Context(), bmc.On), power.BootFromNetworkOnce(t.Context()),
		power.SetBootOrder(t.Context(), []string{"a"}), power.SetIndicatorLED(t.Context(), "Lit"),
	}).To(HaveEach(MatchError(lost)))
	r.Expect(conn.BIOS(system, refuse).Write(t.Context(), bmc.Values{"ProcTurboMode": "Disabled"})).To(MatchError(lost))
	r.Expect(r.count(journal.Write)).To(BeZero())
}

func TestARedirectLeadsNowhereElse(t *testing.T) {
	var visits atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer elsewhere.Close()
	redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer redirecting.Close()

	g, pool := NewWithT(t), bmc.NewPool(bmc.Options{RequestTimeout: time.Minute})
	defer pool.Close()
	conn := pool.Acquire("a", bmc.Target{Scheme: "http", Host: redirecting.Listener.Addr().String(), Username: "u", Password: "secret"})
	g.Expect(conn.Reader().Systems(t.Context())).Error().To(MatchError(ContainSubstring("leads away from the BMC")))
	g.Expect(visits.Load()).To(BeZero())
}

func TestPendingHoldsOnlyDifferencesOnEveryVendor(t *testing.T) {
	for _, profile := range []string{"generic", "dell", "hpe", "lenovo", "supermicro"} {
		t.Run(profile, func(t *testing.T) {
			r, change := newRig(t, profile), bmc.Values{"ProcTurboMode": "Disabled"}
			conn, system := r.connect(t)
			bios := conn.BIOS(system, allow)
			r.Expect(bios.Read(t.Context())).To(HaveField("Pending", BeEmpty()))
			r.Expect(bios.Write(t.Context(), change)).To(Succeed())
			r.Expect(bios.Read(t.Context())).To(HaveField("Pending", change))
			r.Expect(r.fleet.BMC("node").Reboot(0)).To(Succeed())
			r.Expect(bios.Read(t.Context())).To(And(HaveField("Pending", BeEmpty()), HaveField("Current", HaveKeyWithValue("ProcTurboMode", "Disabled"))))
		})
	}
}

func TestValuesAreConvertedByTheRegistry(t *testing.T) {
	r := newRig(t, "generic")
	conn, system := r.connect(t)
	state, err := conn.BIOS(system, allow).Read(t.Context())
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(state.Registry.Convert("PxeRetryCount", "07")).To(Equal(json.Number("7")))
	r.Expect(state.Registry.Convert("SriovEnabled", "True")).To(BeTrue())
	r.Expect(state.Registry.Writable("SystemModelName")).To(BeFalse())
	for _, c := range [][3]string{
		{"PxeRetryCount", "11", "must be at most 10"}, {"PxeRetryCount", "1.5", "whole number"}, {"SriovEnabled", "Enabled", "true or false"},
		{"ProcTurboMode", "enabled", "one of Enabled, Disabled"}, {"Nonesuch", "x", "no such attribute"},
	} {
		_, err := state.Registry.Convert(c[0], c[1])
		r.Expect(err).To(MatchError(ContainSubstring(c[2])))
	}
}
