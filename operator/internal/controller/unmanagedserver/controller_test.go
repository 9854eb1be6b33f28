package unmanagedserver

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// rig is a running host that has had its first contact.
type rig struct {
	*WithT
	*controllertest.Cluster
	hardware *controllertest.Hardware
	host     *v1alpha1.UnmanagedServer
}

func newRig(t *testing.T) rig {
	r := rig{WithT: NewWithT(t), Cluster: controllertest.New(t)}
	r.hardware = r.StartHardware(redfishsim.Spec{Name: "node", Power: "On", BIOSVersion: "2.1"})
	r.Expect((&Controller{Client: r.Client, Access: r.hardware.Resolver, Pace: r.Pace()}).AddTo(r.Manager())).To(Succeed())
	r.host = r.addHost("legacy")
	r.Pass(r.host)
	return r
}

func (r rig) addHost(name string) *v1alpha1.UnmanagedServer {
	host := &v1alpha1.UnmanagedServer{ObjectMeta: metav1.ObjectMeta{Name: name}}
	host.Spec.BMC = r.hardware.Access()
	r.Create(host)
	return host
}

func (r rig) uuid() string { return r.hardware.State().System(0).UUID }

func (r rig) accept() {
	r.Edit(r.host, func() {
		r.host.Annotations = map[string]string{v1alpha1.OperationAnnotation: v1alpha1.OperationAcceptReplacement}
	})
}

func TestTheStatusFollowsTheHostThatWasFirstMet(t *testing.T) {
	for name, c := range map[string]struct {
		change       func(rig)
		reason       string
		power        v1alpha1.PowerState
		isNewMachine bool
	}{
		"nothing changes": {change: func(rig) {}, reason: "Connected", power: "On"},
		"switched off":    {change: func(r rig) { r.Expect(r.hardware.PowerOff(0)).To(Succeed()) }, reason: "Connected", power: "Off"},
		"unplugged":       {change: func(r rig) { r.hardware.Unplug() }, reason: "ConnectionFailed", power: "On"},
		"secret deleted":  {change: func(r rig) { r.Delete(r.hardware.Secret) }, reason: "NotFound", power: "On"},
		"another machine": {change: func(r rig) { r.hardware.Replace() }, reason: "UnknownSystem", power: "On"},
		"accepted":        {change: func(r rig) { r.hardware.Replace(); r.accept() }, reason: "Connected", power: "On", isNewMachine: true},
		"accepted while it cannot be read": {
			change: func(r rig) { r.hardware.Unplug(); r.accept() }, reason: "ConnectionFailed", power: "On",
		},
		"a Server for the same system": {change: func(r rig) {
			spec := v1alpha1.ServerSpec{SystemUUID: r.uuid(), BMC: r.hardware.Access()}
			r.Create(&v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "managed"}, Spec: spec})
		}, reason: "Conflict", power: "On"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			pinned := r.uuid()
			c.change(r)
			r.Pass(r.host)
			if c.isNewMachine {
				pinned = r.uuid()
				r.Expect(r.host.Annotations).To(BeEmpty())
			}
			r.Expect(controllertest.Ready(r.host).Reason).To(Equal(c.reason))
			r.Expect(r.host.Status).To(And(
				HaveField("PowerState", c.power), HaveField("SystemUUID", pinned), HaveField("BIOSVersion", "2.1")))
			r.Expect(r.hardware.TakeWrites()).To(BeEmpty())
		})
	}
}

func TestASecondObjectForTheHostShowsConflict(t *testing.T) {
	r := newRig(t)
	second := r.addHost("a")
	r.Pass(second, r.host)
	r.Expect(controllertest.Ready(second).Reason).To(Equal("Conflict"))
	r.Expect(controllertest.Ready(r.host).Reason).To(Equal("Connected"))
}
