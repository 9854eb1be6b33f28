package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// rig is a new Server whose host is off. Its methods are the steps of a test.
type rig struct {
	*WithT
	*controllertest.Cluster
	hardware   *controllertest.Hardware
	controller *Controller
	registry   http.Handler
	server     *v1alpha1.Server
	claim      *v1alpha1.ServerClaim
}

func newRig(t *testing.T) *rig {
	r := &rig{WithT: NewWithT(t), Cluster: controllertest.New(t)}
	r.hardware = r.StartHardware(redfishsim.Spec{Name: "node"})
	ignition, err := ReadIgnition(DefaultIgnitionPath)
	r.Expect(err).NotTo(HaveOccurred())
	r.controller = &Controller{Client: r.Client, Access: r.hardware.Resolver, Pace: r.Pace(), Passed: func(error) {}}
	r.controller.Options = Options{
		Namespace: "default", Ignition: ignition,
		DiscoveryTimeout: time.Hour, ReportMaxAge: time.Minute, PowerTimeout: time.Minute,
	}
	r.registry, err = r.controller.AddTo(t.Context(), r.Manager())
	r.Expect(err).NotTo(HaveOccurred())
	r.server = &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	r.server.Spec = v1alpha1.ServerSpec{SystemUUID: r.hardware.State().System(0).UUID, BMC: r.hardware.Access()}
	r.claim = &v1alpha1.ServerClaim{ObjectMeta: named("web")}
	r.claim.Spec = v1alpha1.ServerClaimSpec{ServerRef: &v1alpha1.Reference{Name: "a"}, Power: v1alpha1.PowerOn}
	r.Create(r.server)
	return r
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

type step = func(*rig)

// pass forgets what the pass sent, since it only sets the scene.
func pass(r *rig) {
	r.Pass(r.server)
	r.hardware.TakeWrites()
}

func edit(change func(*v1alpha1.Server)) step {
	return func(r *rig) { r.Edit(r.server, func() { change(r.server) }) }
}

func in(state v1alpha1.ServerState) step {
	return edit(func(s *v1alpha1.Server) { s.Status.State = state })
}

func annotated(key, value string) step {
	return edit(func(s *v1alpha1.Server) { metav1.SetMetaDataAnnotation(&s.ObjectMeta, key, value) })
}

func operation(value string) step { return annotated(v1alpha1.OperationAnnotation, value) }
func after(d time.Duration) step  { return func(r *rig) { r.Clock.Step(d) } }
func running(r *rig)              { r.Expect(r.hardware.PowerOn(0)).To(Succeed()) }

// deaf has the BMC accept power requests, and do nothing.
func deaf(r *rig) {
	rule := fault.Rule{Name: "deaf", Request: journal.Filter{Ops: []journal.Op{journal.Power}}}
	rule.Effect.Status = http.StatusNoContent
	r.Expect(r.hardware.Fleet.Faults().Add(rule)).To(Succeed())
}

func discoveryPrepared(r *rig) {
	configuration := &v1alpha1.ServerBootConfiguration{ObjectMeta: named("a")}
	r.Edit(configuration, func() { configuration.Status.State = v1alpha1.BootConfigurationReady })
}

func reported(r *rig) {
	body := fmt.Sprintf(`{"systemUUID": %q, "data": {"timestamp": %q}}`, r.server.Spec.SystemUUID, r.Clock.Now().Format(time.RFC3339))
	reply := httptest.NewRecorder()
	r.registry.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/register", strings.NewReader(body)))
	r.Expect(reply.Code).To(Equal(http.StatusCreated))
}

func claimed(r *rig) {
	r.Create(r.claim)
	r.Edit(r.server, func() {
		r.server.Spec.ServerClaimRef, r.server.Status.State = v1alpha1.ReferenceTo(r.claim), v1alpha1.ServerStateReserved
	})
}

func claimPrepared(r *rig) {
	configuration := &v1alpha1.ServerBootConfiguration{ObjectMeta: named("web")}
	owner := metav1.NewControllerRef(r.claim, v1alpha1.GroupVersion.WithKind("ServerClaim"))
	configuration.OwnerReferences = []metav1.OwnerReference{*owner}
	configuration.Spec.ServerRef.Name, configuration.Status.State = "a", v1alpha1.BootConfigurationReady
	r.Create(configuration)
}

// serving is a tenant at work.
func serving(r *rig) { claimed(r); claimPrepared(r); running(r) }

func claimPower(power v1alpha1.Power) step {
	return func(r *rig) { r.Edit(r.claim, func() { r.claim.Spec.Power = power }) }
}

func maintained(power v1alpha1.Power) step {
	return func(r *rig) {
		maintenance := &v1alpha1.ServerMaintenance{ObjectMeta: named("repair")}
		maintenance.Spec.ServerPower = power
		r.Create(maintenance)
		r.Edit(r.server, func() { r.server.Spec.ServerMaintenanceRef = v1alpha1.ReferenceTo(maintenance) })
	}
}

var (
	available    = in(v1alpha1.ServerStateAvailable)
	claimDeleted = annotated(v1alpha1.ClaimDeletedAnnotation, "default/web")
	retained     = edit(func(s *v1alpha1.Server) { s.Spec.ReclaimPolicy = v1alpha1.ReclaimRetain })
	unclaimed    = edit(func(s *v1alpha1.Server) { s.Spec.ServerClaimRef = nil })
	handedBack   = edit(func(s *v1alpha1.Server) { s.Spec.ServerMaintenanceRef = nil })
)

func enforceFirstBoot(r *rig) { r.controller.Options.EnforceFirstBoot = true }
func enforcePowerOff(r *rig)  { r.controller.Options.EnforcePowerOff = true }
func claimNotFound(r *rig)    { r.Delete(r.claim) }
func freezeCache(r *rig)      { r.FreezeCache() }
func replaced(r *rig)         { r.Expect(r.hardware.ReplaceBoard(0)).To(Succeed()) }

func TestStates(t *testing.T) {
	const shutdown, boot = "Power GracefulShutdown", "SetBoot, Power On"
	for _, c := range []struct {
		name string
		// After the steps, one more pass gives the state with the reason of Ready, and sends the writes.
		steps        []step
		want, writes string
	}{
		{"new", nil, "Discovery WaitingForBootConfiguration", "SetBoot"},
		{"new and running", []step{running}, "Discovery WaitingForBootConfiguration", "SetBoot"},
		{"first boot enforced", []step{running, enforceFirstBoot}, "Discovery WaitingForBootConfiguration", shutdown + ", SetBoot"},
		{"discovery boots as it was armed", []step{pass, discoveryPrepared}, "Discovery WaitingForRegistration", "Power On"},
		{"discovery restarts no host", []step{running, pass, discoveryPrepared}, "Discovery WaitingForRegistration", ""},
		{"reported", []step{pass, discoveryPrepared, pass, reported}, "Available Available", shutdown},
		{"old report", []step{pass, discoveryPrepared, pass, reported, after(time.Minute)}, "Discovery WaitingForRegistration", ""},
		{"discovery within its time", []step{pass, after(time.Hour)}, "Discovery WaitingForBootConfiguration", ""},
		{"discovery times out", []step{pass, after(time.Hour + time.Second)}, "Initial WaitingForRegistration", ""},

		{"available", []step{available}, "Available Available", ""},
		{"available is kept off", []step{available, running}, "Available Available", shutdown},
		{"a shutdown has its time", []step{available, running, deaf, pass}, "Available WaitingForPowerOff", ""},
		{"and is then repeated", []step{available, running, deaf, pass, after(time.Minute)}, "Available WaitingForPowerOff", shutdown},
		{
			"or enforced", []step{available, running, deaf, enforcePowerOff, pass, after(time.Minute)},
			"Available WaitingForPowerOff", "Power ForceOff",
		},

		{"claimed", []step{claimed}, "Reserved WaitingForBootConfiguration", ""},
		{"claim boots", []step{claimed, claimPrepared}, "Reserved Reserved", boot},
		{"claim switches off", []step{serving, claimPower(v1alpha1.PowerOff)}, "Reserved Reserved", shutdown},
		{
			"but not from a stale cache", []step{serving, pass, claimPower(v1alpha1.PowerOff), freezeCache, claimPower(v1alpha1.PowerOn)},
			"Reserved Reserved", "",
		},
		{"claim not found", []step{serving, claimNotFound}, "Reserved NotFound", ""},
		{"status lost", []step{serving, in("")}, "Reserved Reserved", ""},
		{"created again", []step{serving, unclaimed, in("")}, "Initial WaitingForRegistration", ""},
		{"and back with its claim", []step{serving, unclaimed, in(""), pass, after(returnDelay)}, "Reserved Reserved", ""},
		{"claim deleted", []step{serving, claimNotFound, claimDeleted}, "Available Available", shutdown},
		{"released only once off", []step{serving, deaf, claimNotFound, claimDeleted}, "Reserved WaitingForPowerOff", shutdown},
		{"retained", []step{serving, retained, claimNotFound, claimDeleted}, "Released Released", shutdown},
		{"and freed", []step{serving, retained, claimNotFound, claimDeleted, pass, unclaimed}, "Available Available", ""},

		{"maintenance has the power", []step{serving, maintained(v1alpha1.PowerOff)}, "Maintenance InMaintenance", shutdown},
		{"and boots from disk", []step{available, maintained(v1alpha1.PowerOn)}, "Maintenance InMaintenance", "Power On"},
		{"or leaves the power alone", []step{serving, maintained("")}, "Maintenance InMaintenance", ""},
		{"back to the claim", []step{serving, maintained(v1alpha1.PowerOn), pass, handedBack}, "Reserved Reserved", ""},
		{
			"back to discovery", []step{available, maintained(v1alpha1.PowerOn), pass, handedBack},
			"Discovery WaitingForBootConfiguration", shutdown + ", SetBoot",
		},

		{"park", []step{serving, operation("park")}, "Parked Parked", shutdown},
		{"park in discovery", []step{pass, operation("park")}, "Parked Parked", ""},
		{"unpark resumes discovery", []step{pass, operation("park"), pass, operation("park"), pass, operation("unpark")},
			"Discovery WaitingForBootConfiguration", ""},
		{"parked is left alone", []step{available, operation("park"), pass, running}, "Parked Parked", ""},
		{"unpark", []step{serving, operation("park"), pass, operation("unpark")}, "Reserved Reserved", boot},
		{"unknown state", []step{running, in("Tainted")}, "Tainted UnknownError", ""},

		{"another machine", []step{available, pass, running, replaced}, "Available UnknownSystem", ""},
		{
			"a free one is accepted", []step{available, pass, replaced, operation(v1alpha1.OperationAcceptReplacement)},
			"Discovery WaitingForBootConfiguration", "SetBoot",
		},
		{
			"a tenant's is accepted", []step{serving, pass, replaced, operation(v1alpha1.OperationAcceptReplacement)},
			"Reserved Reserved", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			for _, step := range c.steps {
				step(r)
			}
			r.Pass(r.server)
			ready := controllertest.Ready(r.server)
			r.Expect(fmt.Sprint(r.server.Status.State, " ", ready.Reason)).To(Equal(c.want), ready.Message)
			r.Expect(strings.Join(r.hardware.TakeWrites(), ", ")).To(Equal(c.writes))
		})
	}
}

func TestAResetIsSentAtMostOnce(t *testing.T) {
	for want, effect := range map[string]fault.Effect{
		v1alpha1.ReasonAccepted:       {Headers: map[string]string{"X-Test": "none"}},
		v1alpha1.ReasonRefused:        {Status: http.StatusConflict},
		v1alpha1.ReasonOutcomeUnknown: {LoseReply: true},
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t)
			serving(r)
			rule := fault.Rule{Name: "reset", Request: journal.Filter{Ops: []journal.Op{journal.Power}}, Effect: effect}
			r.Expect(r.hardware.Fleet.Faults().Add(rule)).To(Succeed())
			operation(v1alpha1.OperationHardRestartServer)(r)
			r.Pass(r.server, r.server)
			r.Expect(r.hardware.TakeWrites()).To(HaveExactElements("Power ForceRestart"))
			r.Expect(meta.FindStatusCondition(r.server.Status.Conditions, v1alpha1.ConditionOperationDone)).To(HaveField("Reason", want))
		})
	}
}
