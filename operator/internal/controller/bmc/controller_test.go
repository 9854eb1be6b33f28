package bmc

import (
	"fmt"
	"net/http"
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

// rig is a new BMC with two systems.
type rig struct {
	*WithT
	*controllertest.Cluster
	hardware *controllertest.Hardware
	object   *v1alpha1.BMC
}

const failureResetDelay = 10 * time.Minute

func newRig(t *testing.T) rig {
	r := rig{WithT: NewWithT(t), Cluster: controllertest.New(t)}
	r.hardware = r.StartHardware(redfishsim.Spec{Name: "node", Systems: 2})
	options := Options{FailureResetDelay: failureResetDelay, ResetWait: time.Minute}
	r.Add((&Controller{Client: r.Client, Access: r.hardware.Resolver, Pace: r.Pace(), Options: options}).AddTo)
	r.object = r.hardware.NewBMC("node")
	r.Create(r.object)
	return r
}

type step = func(rig)

func pass(r rig)                 { r.Pass(r.object) }
func after(d time.Duration) step { return func(r rig) { r.Clock.Step(d) } }
func unplugged(r rig)            { r.hardware.Unplug() }
func replaced(r rig)             { r.hardware.Replace() }
func broken(r rig)               { r.hardware.Answer(journal.Read, http.StatusInternalServerError) }
func noSecret(r rig)             { r.Delete(r.hardware.Secret) }

func external(r rig) {
	r.Edit(r.object, func() { r.object.Spec.ServerLifecycle = v1alpha1.ServerLifecycleExternal })
}

func operation(value string) step {
	return func(r rig) {
		r.Edit(r.object, func() { metav1.SetMetaDataAnnotation(&r.object.ObjectMeta, v1alpha1.OperationAnnotation, value) })
	}
}

func twinFirst(r rig) {
	twin := r.hardware.NewBMC("twin")
	r.Create(twin)
	r.Pass(twin)
}

func unmanagedHost() *v1alpha1.UnmanagedServer {
	return &v1alpha1.UnmanagedServer{ObjectMeta: metav1.ObjectMeta{Name: "legacy"}}
}

func firstIsUnmanaged(r rig) {
	host := unmanagedHost()
	host.Spec.BMCRef, host.Spec.SystemURI = &v1alpha1.Reference{Name: "node"}, r.hardware.State().System(0).URI
	r.Create(host)
}

func unmanagedIsDeleted(r rig) { r.Delete(unmanagedHost()) }

func firstHasAServer(r rig) {
	spec := v1alpha1.ServerSpec{BMCRef: &v1alpha1.Reference{Name: "node"}, SystemUUID: r.hardware.State().System(0).UUID}
	r.Create(&v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "own"}, Spec: spec})
}

func thatIsDeleted(r rig) { r.Delete(&v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "own"}}) }

// run takes the steps and one more pass, and returns the state with the reason of Ready.
func (r rig) run(steps []step) string {
	for _, step := range steps {
		step(r)
	}
	pass(r)
	return fmt.Sprint(r.object.Status.State, " ", controllertest.Ready(r.object).Reason)
}

func TestStateAndServers(t *testing.T) {
	const both = "node-system-0 node-system-1"
	for _, c := range []struct {
		name          string
		steps         []step
		want, servers string
	}{
		{"new", nil, "Enabled Connected", both},
		{"external", []step{external}, "Enabled Connected", ""},
		{"no secret", []step{noSecret}, "Pending NotFound", ""},
		{"unplugged", []step{unplugged}, "Error ConnectionFailed", ""},
		{"unplugged later", []step{pass, unplugged}, "Error ConnectionFailed", both},
		{"a twin was first", []step{twinFirst}, "Pending Conflict", "twin-system-0 twin-system-1"},
		{"another machine", []step{pass, replaced}, "Enabled UnknownSystem", both},
		{"an unmanaged host", []step{firstIsUnmanaged}, "Enabled Connected", "node-system-1"},
		{"stays unmanaged", []step{firstIsUnmanaged, pass, unmanagedIsDeleted}, "Enabled Connected", "node-system-1"},
		{"a user's Server", []step{firstHasAServer}, "Enabled Connected", "node-system-1 own"},
		{"keeps its name", []step{firstHasAServer, pass, thatIsDeleted}, "Enabled Connected", "node-system-1 own"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			r.Expect(r.run(c.steps)).To(Equal(c.want))
			var servers v1alpha1.ServerList
			r.Expect(r.API.List(t.Context(), &servers)).To(Succeed())
			var names []string
			for _, server := range servers.Items {
				names = append(names, server.Name)
			}
			r.Expect(names).To(ConsistOf(strings.Fields(c.servers)))
			r.Expect(r.hardware.TakeWrites()).To(BeEmpty())
		})
	}
}

func TestWhenABMCIsRestarted(t *testing.T) {
	restart := operation(v1alpha1.OperationGracefulRestartBMC)
	outage := []step{pass, broken, pass}
	for _, c := range []struct {
		name     string
		steps    []step
		recorded bool
		requests int
	}{
		{"on request", []step{pass, restart}, true, 1},
		{"only once", []step{pass, restart, pass, pass}, true, 1},
		{"not while it is silent", []step{pass, unplugged, restart}, false, 0},
		{"not another machine", []step{pass, replaced, restart}, false, 0},
		{"not early in an outage", append(outage, after(failureResetDelay-time.Second)), false, 0},
		// A BMC that cannot be read cannot be asked over Redfish, and this one has no SSH.
		{"late in an outage", append(outage, after(failureResetDelay)), true, 0},
		{"not under an unmanaged host", append(outage, firstIsUnmanaged, after(failureResetDelay)), false, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			r.run(c.steps)
			r.Expect(r.object.Status.LastResetTime != nil).To(Equal(c.recorded))
			r.Expect(r.hardware.TakeWrites()).To(HaveLen(c.requests))
		})
	}
}
