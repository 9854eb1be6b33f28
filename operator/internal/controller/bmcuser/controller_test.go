package bmcuser

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// rig is a new BMCUser of a BMC that is Enabled.
type rig struct {
	*WithT
	*controllertest.Cluster
	hardware *controllertest.Hardware
	bmc      *v1alpha1.BMC
	user     *v1alpha1.BMCUser
}

func newUser(name string) *v1alpha1.BMCUser {
	spec := v1alpha1.BMCUserSpec{
		BMCRef: &v1alpha1.Reference{Name: "node"}, UserName: "robot", RoleID: "ReadOnly", RotationPeriod: "24h",
	}
	return &v1alpha1.BMCUser{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
}

func newRig(t *testing.T) rig {
	r := rig{WithT: NewWithT(t), Cluster: controllertest.New(t), user: newUser("robot")}
	r.hardware = r.StartHardware(redfishsim.Spec{Name: "node"})
	r.bmc = r.hardware.NewBMC("node")
	r.bmc.Status.State = v1alpha1.BMCStateEnabled
	r.bmc.Status.Machine = &v1alpha1.MachineIdentity{SystemUUIDs: []string{r.hardware.State().System(0).UUID}}
	r.Create(r.bmc, r.user)
	r.Add((&Controller{Client: r.Client, Access: r.hardware.Resolver, Pace: r.Pace()}).AddTo)
	return r
}

// password returns the one in the secret that a reference names.
func (r rig) password(ref *v1alpha1.Reference) string {
	secret := &v1alpha1.BMCSecret{ObjectMeta: metav1.ObjectMeta{Name: ref.Name}}
	r.Expect(r.Read(secret)).To(BeTrue())
	return string(secret.Data[v1alpha1.PasswordKey])
}

type step = func(rig)

// pass forgets what the pass sent, since it only sets the scene.
func pass(r rig) {
	r.Pass(r.user)
	r.hardware.TakeWrites()
}

func edit(change func(*v1alpha1.BMCUser)) step {
	return func(r rig) { r.Edit(r.user, func() { change(r.user) }) }
}

func after(d time.Duration) step { return func(r rig) { r.Clock.Step(d) } }
func refusing(r rig)             { r.hardware.Answer(journal.WriteAccount, http.StatusForbidden) }
func replaced(r rig)             { r.hardware.Replace() }
func rival(r rig)                { r.Create(newUser("a")) }
func bmcPending(r rig)           { r.Edit(r.bmc, func() { r.bmc.Status.State = v1alpha1.BMCStatePending }) }

func bmcMoving(r rig) {
	r.Edit(r.bmc, func() { r.bmc.Annotations = map[string]string{v1alpha1.MovingAnnotation: "b"} })
}

func ownPassword(password string) step {
	return func(r rig) {
		secret := &v1alpha1.BMCSecret{ObjectMeta: metav1.ObjectMeta{Name: "own"}}
		if !r.Read(secret) {
			r.Create(secret)
		}
		r.Edit(secret, func() { secret.Data = map[string][]byte{v1alpha1.PasswordKey: []byte(password)} })
		r.Edit(r.user, func() { r.user.Spec.BMCSecretRef = &v1alpha1.Reference{Name: "own"} })
	}
}

func TestWhenAnAccountIsWritten(t *testing.T) {
	promote := edit(func(u *v1alpha1.BMCUser) { u.Spec.RoleID = "Operator" })
	rotate := edit(func(u *v1alpha1.BMCUser) {
		u.Annotations = map[string]string{v1alpha1.OperationAnnotation: v1alpha1.OperationRotateCredentials}
	})
	for _, c := range []struct {
		name   string
		steps  []step
		reason string
		writes int
	}{
		{"new", nil, "LoginVerified", 1},
		{"settled", []step{pass, after(24 * time.Hour)}, "LoginVerified", 0},
		{"rotation is due", []step{pass, after(24*time.Hour + time.Second)}, "LoginVerified", 1},
		{"rotation on request", []step{pass, rotate}, "LoginVerified", 1},
		{"only once", []step{pass, rotate, pass}, "LoginVerified", 0},
		{"new role", []step{pass, promote}, "LoginVerified", 1},
		{"own password", []step{ownPassword("first-Word1")}, "LoginVerified", 1},
		{"edited password", []step{ownPassword("first-Word1"), pass, ownPassword("second-Word2")}, "LoginVerified", 1},
		{"empty password", []step{ownPassword("")}, "InvalidSpec", 0},
		{"bad period", []step{edit(func(u *v1alpha1.BMCUser) { u.Spec.RotationPeriod = "30d" })}, "InvalidSpec", 0},
		{"the operator's own", []step{edit(func(u *v1alpha1.BMCUser) { u.Spec.UserName = "admin" })}, "Conflict", 0},
		{"a rival that sorts first", []step{rival}, "Conflict", 0},
		{"a rival that came late", []step{pass, rival}, "LoginVerified", 0},
		{"refused", []step{pass, refusing, promote}, "Refused", 1},
		{"BMC not Enabled", []step{bmcPending}, "WaitingForBMC", 0},
		{"BMC being moved", []step{bmcMoving}, "Moving", 0},
		{"another machine", []step{replaced}, "UnknownSystem", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			for _, step := range c.steps {
				step(r)
			}
			r.Pass(r.user)
			ready := controllertest.Ready(r.user)
			r.Expect(ready.Reason).To(Equal(c.reason), ready.Message)
			r.Expect(r.hardware.TakeWrites()).To(HaveLen(c.writes))
			if ready.Status == metav1.ConditionTrue {
				r.Expect(r.hardware.HasPassword("robot", r.password(r.user.Status.EffectiveBMCSecretRef))).To(BeTrue())
				r.Expect(r.hardware.State().Accounts["robot"].Role).To(Equal(r.user.Spec.RoleID))
			}
		})
	}
}

func TestNoFailedWriteLeavesAPasswordThatNothingHolds(t *testing.T) {
	for _, failing := range []string{"create BMCSecret", "patch BMCUser", "status BMCUser"} {
		t.Run(failing, func(t *testing.T) {
			r := newRig(t)
			pass(r)
			r.Clock.Step(48 * time.Hour)
			r.BeforeWrite = func(write string) error {
				if strings.HasPrefix(write, failing) {
					return errors.New("refused")
				}
				return nil
			}
			r.Expect(r.Reconcile(r.user)).Error().To(MatchError("refused"))
			r.Expect(r.hardware.HasPassword("robot", r.password(r.user.Spec.BMCSecretRef))).To(BeTrue())
		})
	}
}

func TestADeletionRemovesTheAccountOrWarns(t *testing.T) {
	for name, c := range map[string]struct {
		change                          step
		userStays, accountStays, warned bool
	}{
		"the BMC answers":   {change: func(rig) {}},
		"the BMC is silent": {change: func(r rig) { r.hardware.Unplug() }, userStays: true, accountStays: true},
		"the BMC is gone":   {change: func(r rig) { r.Delete(r.bmc) }, accountStays: true, warned: true},
		"its secret is gone": {
			change: func(r rig) { r.Delete(r.hardware.Secret) }, accountStays: true, warned: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			pass(r)
			c.change(r)
			r.Delete(r.user)
			pass(r)
			r.Expect(r.Read(r.user)).To(Equal(c.userStays))
			r.Expect(r.hardware.State().Accounts["robot"].Enabled).To(Equal(c.accountStays))
			warned := slices.ContainsFunc(r.Events.Take(), func(e controllertest.Event) bool { return e.Reason == "LeftBehind" })
			r.Expect(warned).To(Equal(c.warned))
		})
	}
}
