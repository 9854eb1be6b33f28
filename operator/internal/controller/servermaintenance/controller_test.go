package servermaintenance

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
)

type spec = v1alpha1.ServerMaintenanceSpec

const (
	enforced = v1alpha1.MaintenanceEnforced
	approval = v1alpha1.MaintenanceOwnerApproval
)

// rig is one Available Server, and a claim that does not hold it yet.
type rig struct {
	*WithT
	*controllertest.Cluster
	server *v1alpha1.Server
	claim  *v1alpha1.ServerClaim
}

func newRig(t *testing.T) rig {
	r := rig{
		WithT:  NewWithT(t),
		server: &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "a"}},
		claim:  &v1alpha1.ServerClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"}},
	}
	r.server.Status.State = v1alpha1.ServerStateAvailable
	r.Cluster = controllertest.New(t, r.server, r.claim)
	r.Add((&Controller{Client: r.Client, Pace: r.Pace()}).AddTo)
	return r
}

// want creates a maintenance, by default for the rig's Server. Each is older than the next.
func (r rig) want(name string, s spec) *v1alpha1.ServerMaintenance {
	if s.ServerRef.Name == "" {
		s.ServerRef.Name = r.server.Name
	}
	maintenance := &v1alpha1.ServerMaintenance{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Spec: s}
	r.Create(maintenance)
	r.Clock.Step(time.Minute)
	return maintenance
}

func (r rig) reserve() {
	r.Edit(r.server, func() { r.server.Spec.ServerClaimRef = v1alpha1.ReferenceTo(r.claim) })
}

func (r rig) approve() {
	r.Edit(r.claim, func() { r.claim.Labels = map[string]string{v1alpha1.MaintenanceApprovedLabel: "true"} })
}

func (r rig) holder() string {
	if r.Read(r.server); r.server.Spec.ServerMaintenanceRef == nil {
		return ""
	}
	return r.server.Spec.ServerMaintenanceRef.Name
}

func TestWhenAMaintenanceMayTakeAServer(t *testing.T) {
	approved := func(r rig) { r.reserve(); r.approve() }
	for name, c := range map[string]struct {
		spec           spec
		change         func(rig)
		holder, reason string
	}{
		"unclaimed":           {spec{}, func(rig) {}, "repair", "WaitingForServer"},
		"enforced":            {spec{Policy: enforced}, rig.reserve, "repair", "WaitingForServer"},
		"not approved":        {spec{Policy: approval}, rig.reserve, "", "WaitingForApproval"},
		"approved":            {spec{Policy: approval}, approved, "repair", "WaitingForServer"},
		"approved, no policy": {spec{}, approved, "", "WaitingForApproval"},
		"claim not found":     {spec{Policy: approval}, func(r rig) { approved(r); r.Delete(r.claim) }, "", "WaitingForApproval"},
		"bad policy":          {spec{Policy: "enforced"}, func(rig) {}, "", "InvalidSpec"},
		"bad power":           {spec{ServerPower: "off"}, func(rig) {}, "", "InvalidSpec"},
		"missing Server":      {spec{ServerRef: v1alpha1.Reference{Name: "b"}}, func(rig) {}, "", "NotFound"},
		"parked": {spec{Policy: enforced}, func(r rig) {
			r.Edit(r.server, func() { r.server.Annotations = map[string]string{v1alpha1.ParkedAnnotation: "true"} })
		}, "", "Parked"},
		"an approval that only the cache still shows": {spec{Policy: approval}, func(r rig) {
			approved(r)
			r.Edit(r.claim, func() { r.claim.Labels[v1alpha1.MaintenanceNeededLabel] = "true" })
			r.FreezeCache()
			r.Edit(r.claim, func() { r.claim.Labels = nil })
		}, "", "WaitingForApproval"},
		"a rival that the cache does not show": {spec{}, func(r rig) {
			r.FreezeCache()
			r.want("urgent", spec{Priority: 1})
		}, "", "Queued"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			maintenance := r.want("repair", c.spec)
			c.change(r)
			r.Pass(maintenance)
			r.Expect(r.holder()).To(Equal(c.holder))
			r.Expect(controllertest.Ready(maintenance).Reason).To(Equal(c.reason))
		})
	}
}

func TestTheOrderOfTheQueue(t *testing.T) {
	for name, c := range map[string]struct {
		older, newer spec
		holder       string
	}{
		"age":                     {holder: "older"},
		"Enforced before age":     {newer: spec{Policy: enforced}, holder: "newer"},
		"priority before policy":  {older: spec{Policy: enforced}, newer: spec{Priority: 1}, holder: "newer"},
		"an invalid one has none": {older: spec{Policy: "never", Priority: 1}, holder: "newer"},
		"nor another Server's":    {older: spec{ServerRef: v1alpha1.Reference{Name: "b"}, Priority: 1}, holder: "newer"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			older, newer := r.want("older", c.older), r.want("newer", c.newer)
			r.Pass(newer, older)
			r.Expect(r.holder()).To(Equal(c.holder))
		})
	}
}

func TestAServerGoesFromOneMaintenanceToTheNextAndThenBackToItsClaim(t *testing.T) {
	r := newRig(t)
	r.reserve()
	r.approve()
	template := &v1alpha1.ServerBootConfigurationTemplate{Spec: v1alpha1.ServerBootConfigurationSpec{Image: "rescue"}}
	first := r.want("first", spec{Policy: approval, LocatorLED: "Lit", ServerBootConfigurationTemplate: template})
	second := r.want("second", spec{Policy: approval})
	r.Pass(first, second)
	r.Edit(r.server, func() { r.server.Status.State = v1alpha1.ServerStateMaintenance })
	r.Pass(first)
	r.Expect(first.Status.State).To(Equal(v1alpha1.MaintenanceInMaintenance))
	r.Expect(controllertest.Ready(second).Reason).To(Equal("Queued"))
	r.Expect(r.server.Spec.IndicatorLED).To(BeEquivalentTo("Lit"))

	configuration := &v1alpha1.ServerBootConfiguration{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "first"}}
	r.Edit(configuration, func() { configuration.Status.State = v1alpha1.BootConfigurationError })
	r.Pass(first)
	r.Expect(first.Status.State).To(Equal(v1alpha1.MaintenanceFailed))

	r.Delete(first)
	r.Pass(first)
	r.Expect(r.holder()).To(Equal("second"))
	r.Expect(r.server.Spec.IndicatorLED).To(BeEquivalentTo("Off"))
	r.Expect(r.Read(configuration)).To(BeFalse())
	r.Read(r.claim)
	r.Expect(r.claim.Labels).To(HaveKey(v1alpha1.MaintenanceNeededLabel))

	r.Delete(second)
	r.Pass(second)
	r.Expect(r.holder()).To(BeEmpty())
	r.Read(r.claim)
	r.Expect(r.claim.Labels).To(BeEmpty(), "the approval is spent")
}
