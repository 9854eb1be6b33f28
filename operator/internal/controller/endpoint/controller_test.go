package endpoint

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/macdb"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const database = `macPrefixes:
  - macPrefix: b07b25
    type: bmc
    protocol: Redfish
    port: %d
    defaultCredentials: [{username: admin, password: password}]
    console: {type: ssh, port: 22}`

type rig struct {
	*WithT
	*controllertest.Cluster
	hardware *controllertest.Hardware
	endpoint *v1alpha1.Endpoint
}

func newRig(t *testing.T) rig {
	r := rig{WithT: NewWithT(t), Cluster: controllertest.New(t)}
	r.hardware = r.StartHardware(redfishsim.Spec{Name: "node"})
	var devices macdb.Database
	r.Expect(yaml.Unmarshal(fmt.Appendf(nil, database, r.hardware.Addr().Port()), &devices)).To(Succeed())
	r.Add((&Controller{Client: r.Client, Access: r.hardware.Resolver, Pace: r.Pace(), Devices: devices}).AddTo)
	r.endpoint = r.addEndpoint("rack", "b0:7b:25:00:00:01")
	return r
}

func (r rig) addEndpoint(name, mac string) *v1alpha1.Endpoint {
	spec := v1alpha1.EndpointSpec{MACAddress: mac, IP: r.hardware.Access().Address}
	endpoint := &v1alpha1.Endpoint{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
	r.Create(endpoint)
	return endpoint
}

func TestWhichEndpointsGetABMC(t *testing.T) {
	rack := metav1.ObjectMeta{Name: "rack"}
	for name, c := range map[string]struct {
		change func(rig)
		reason string
		hasBMC bool
	}{
		"known device": {func(rig) {}, "Enrolled", true},
		"unknown device": {func(r rig) {
			r.Edit(r.endpoint, func() { r.endpoint.Spec.MACAddress = "00:00:00:00:00:01" })
		}, "UnknownDevice", false},
		"a twin that sorts first": {func(r rig) { r.addEndpoint("a", "B0-7B-25-00-00-01") }, "Conflict", false},
		"a younger twin": {func(r rig) {
			r.Clock.Step(time.Minute)
			r.addEndpoint("a", "b07b25000001")
		}, "Enrolled", true},
		"a twin that has a BMC": {func(r rig) {
			r.addEndpoint("z", "b07b25000001")
			spec := v1alpha1.BMCSpec{EndpointRef: &v1alpha1.Reference{Name: "z"}}
			r.Create(&v1alpha1.BMC{ObjectMeta: metav1.ObjectMeta{Name: "z"}, Spec: spec})
		}, "Conflict", false},
		"someone else's secret": {func(r rig) { r.Create(&v1alpha1.BMCSecret{ObjectMeta: rack}) }, "Conflict", false},
		"another password": {func(r rig) {
			r.Expect(r.hardware.SetPassword("", "another-One1")).To(Succeed())
		}, "AuthenticationFailed", false},
		"broken BMC": {func(r rig) { r.hardware.Answer(journal.Read, http.StatusInternalServerError) }, "InternalServerError", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			c.change(r)
			r.Pass(r.endpoint)
			r.Expect(controllertest.Ready(r.endpoint).Reason).To(Equal(c.reason))
			r.Expect(r.Read(&v1alpha1.BMC{ObjectMeta: rack})).To(Equal(c.hasBMC))
			r.Expect(r.hardware.TakeWrites()).To(BeEmpty())
		})
	}
}

func TestChildrenComeFromTheDatabaseAndAreWrittenOnce(t *testing.T) {
	r := newRig(t)
	r.Pass(r.endpoint)
	rack := metav1.ObjectMeta{Name: "rack"}
	object, secret := &v1alpha1.BMC{ObjectMeta: rack}, &v1alpha1.BMCSecret{ObjectMeta: rack}
	r.Read(object)
	r.Expect(metav1.IsControlledBy(object, r.endpoint)).To(BeTrue())
	r.Expect(object.Spec.Protocol).To(Equal(r.hardware.Access().Protocol))
	r.Expect(object.Spec.ConsoleProtocol).To(Equal(&v1alpha1.ConsoleProtocol{Name: "SSH", Port: 22}))

	r.Expect(r.hardware.SetPassword("", "another-One1")).To(Succeed())
	r.Edit(secret, func() { secret.Data[v1alpha1.PasswordKey] = []byte("another-One1") })
	r.Delete(object)
	r.TakeWrites()
	r.Pass(r.endpoint, r.endpoint)
	r.Expect(r.TakeWrites()).To(HaveExactElements("create BMC/rack"))
}
