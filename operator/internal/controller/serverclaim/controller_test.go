package serverclaim

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/server"
)

// rig is a claim, and the free Servers a and b.
type rig struct {
	*WithT
	*controllertest.Cluster
	claim *v1alpha1.ServerClaim
	a, b  *v1alpha1.Server
}

func freeServer(name string) *v1alpha1.Server {
	return &v1alpha1.Server{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"name": name}},
		Status: v1alpha1.ServerStatus{
			State: v1alpha1.ServerStateAvailable, PowerState: v1alpha1.PowerStateOff,
			Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue}},
		},
	}
}

func newClaim(name string) *v1alpha1.ServerClaim {
	spec := v1alpha1.ServerClaimSpec{Image: "os:1", Power: v1alpha1.PowerOn}
	return &v1alpha1.ServerClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Spec: spec}
}

func newRig(t *testing.T) rig {
	r := rig{WithT: NewWithT(t), claim: newClaim("web"), a: freeServer("a"), b: freeServer("b")}
	r.Cluster = controllertest.New(t, r.claim, r.a, r.b)
	r.Expect(server.AddIndexes(t.Context(), r.Manager().GetFieldIndexer())).To(Succeed())
	r.Add((&Controller{Client: r.Client, Pace: r.Pace()}).AddTo)
	return r
}

// heldBy returns the names of the Servers that name a claim, run together.
func (r rig) heldBy(claim *v1alpha1.ServerClaim) (names string) {
	for _, s := range []*v1alpha1.Server{r.a, r.b} {
		if r.Read(s) && s.Spec.ServerClaimRef.Names(claim) {
			names += s.Name
		}
	}
	return names
}

func (r rig) editSpec(change func(*v1alpha1.ServerClaimSpec)) {
	r.Edit(r.claim, func() { change(&r.claim.Spec) })
}

func (r rig) bind() {
	r.Pass(r.claim)
	r.Edit(r.a, func() { r.a.Status.State = v1alpha1.ServerStateReserved })
	r.Pass(r.claim)
}

func TestWhichServerAClaimTakes(t *testing.T) {
	type spec = v1alpha1.ServerClaimSpec
	naming := func(name string) func(*spec) { return func(s *spec) { s.ServerRef = &v1alpha1.Reference{Name: name} } }
	selecting := func(name string) func(*spec) {
		return func(s *spec) { s.ServerSelector = &metav1.LabelSelector{MatchLabels: map[string]string{"name": name}} }
	}
	wanted := &v1alpha1.ServerMaintenance{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "repair"},
		Spec:       v1alpha1.ServerMaintenanceSpec{ServerRef: v1alpha1.Reference{Name: "a"}},
	}
	for name, c := range map[string]struct {
		spec          func(*spec)
		beside        []client.Object
		held, message string
	}{
		"any":            {spec: func(*spec) {}, held: "a", message: "not Reserved yet"},
		"by name":        {spec: naming("b"), held: "b", message: "not Reserved yet"},
		"by label":       {spec: selecting("b"), held: "b", message: "not Reserved yet"},
		"none fits":      {spec: selecting("c"), message: "no free Server"},
		"missing":        {spec: naming("c"), message: `Server "c" not found`},
		"bad selector":   {spec: selecting("not a value"), message: "serverSelector"},
		"bad power":      {spec: func(s *spec) { s.Power = "on" }, message: "must be On or Off"},
		"missing secret": {spec: func(s *spec) { s.UserDataRef = &v1alpha1.Reference{Name: "x"} }, message: `Secret "x"`},
		"another, if one is wanted for maintenance": {
			spec: func(*spec) {}, beside: []client.Object{wanted.DeepCopy()}, held: "b", message: "not Reserved yet",
		},
		"the named one is wanted for maintenance": {
			spec: naming("a"), beside: []client.Object{wanted.DeepCopy()}, message: "wanted for maintenance",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.editSpec(c.spec)
			r.Create(c.beside...)
			r.Pass(r.claim)
			r.Expect(r.heldBy(r.claim)).To(Equal(c.held))
			r.Expect(controllertest.Ready(r.claim).Message).To(ContainSubstring(c.message))
			r.Expect(r.claim.Status.Phase).To(Equal(v1alpha1.PhaseUnbound))
		})
	}
}

func TestABoundClaimStaysBound(t *testing.T) {
	for name, c := range map[string]struct {
		change        func(rig)
		reason, image string
	}{
		"nothing changes": {func(rig) {}, "Bound", "os:1"},
		"new image":       {func(r rig) { r.editSpec(func(s *v1alpha1.ServerClaimSpec) { s.Image = "os:2" }) }, "Bound", "os:2"},
		"bad power":       {func(r rig) { r.editSpec(func(s *v1alpha1.ServerClaimSpec) { s.Power = "" }) }, "InvalidSpec", "os:1"},
		"maintenance": {func(r rig) {
			r.Edit(r.a, func() { r.a.Status.State = v1alpha1.ServerStateMaintenance })
		}, "Bound", "os:1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.bind()
			c.change(r)
			r.Pass(r.claim)
			r.Expect(r.claim.Status.Phase).To(Equal(v1alpha1.PhaseBound))
			r.Expect(controllertest.Ready(r.claim).Reason).To(Equal(c.reason))
			configuration := &v1alpha1.ServerBootConfiguration{ObjectMeta: newClaim("web").ObjectMeta}
			r.Read(configuration)
			r.Expect(configuration.Spec).To(Equal(
				v1alpha1.ServerBootConfigurationSpec{ServerRef: v1alpha1.Reference{Name: "a"}, Image: c.image}))
		})
	}
}

func TestAStaleCacheGivesEachClaimOneServer(t *testing.T) {
	r, second, third := newRig(t), newClaim("second"), newClaim("third")
	r.Create(second, third)
	r.FreezeCache()
	r.BeforeWrite = func(write string) error {
		if r.heldBy(r.claim) != "" && write == "patch ServerClaim/web" {
			return errors.New("refused")
		}
		return nil
	}
	r.Expect(r.Reconcile(r.claim)).Error().To(MatchError("refused"))
	r.BeforeWrite = nil
	r.Pass(r.claim, second, third)
	r.Expect([]string{r.heldBy(r.claim), r.heldBy(second), r.heldBy(third)}).To(HaveExactElements("a", "b", ""))
}

func TestADeletedClaimTellsItsServerFirst(t *testing.T) {
	r := newRig(t)
	r.bind()
	r.Delete(r.claim)
	r.TakeWrites()
	r.Pass(r.claim)
	r.Expect(r.TakeWrites()).To(HaveExactElements("patch Server/a", "delete ServerBootConfiguration/web", "patch ServerClaim/web"))
	r.Expect(r.Read(r.claim)).To(BeFalse())

	again := newClaim("web")
	r.Create(again)
	r.Pass(again)
	r.Expect(again.Spec.ServerRef.Name).To(Equal("b"), "a new claim of the same name does not inherit the host")
}
