package controllertest

import (
	"crypto/tls"
	"crypto/x509"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Machine is a simulated BMC, with the objects that lead to it.
type Machine struct {
	*redfishsim.BMC
	Fleet *redfishsim.Fleet
	// Access is the resolver for the cluster's controllers.
	Access *access.Resolver
	// Object is Enabled and pinned, as its controller leaves it.
	Object *v1alpha1.BMC
	Secret *v1alpha1.BMCSecret
}

// StartMachine starts a BMC in this process, and creates a BMC and a BMCSecret of its name. A cluster can have one.
// The caller registers [access.Index].
func (c *Cluster) StartMachine(spec redfishsim.Spec) *Machine {
	c.t.Helper()
	fleet, err := redfishsim.Start(redfishsim.Options{}, spec)
	c.must(err)
	c.t.Cleanup(func() { fleet.Close() })
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(fleet.CertificatePEM())
	pool := bmc.NewPool(bmc.Options{TLS: &tls.Config{RootCAs: roots}, RequestTimeout: time.Minute})
	c.t.Cleanup(pool.Close)

	m := &Machine{BMC: fleet.BMC(spec.Name), Fleet: fleet, Access: access.NewResolver(c.Client, pool, "https")}
	name := metav1.ObjectMeta{Name: spec.Name}
	m.Secret = &v1alpha1.BMCSecret{ObjectMeta: name, Data: map[string][]byte{
		v1alpha1.UsernameKey: []byte(m.Username()), v1alpha1.PasswordKey: []byte(m.Password()),
	}}
	m.Object = &v1alpha1.BMC{
		ObjectMeta: name,
		Spec: v1alpha1.BMCSpec{
			Access:       &v1alpha1.InlineEndpoint{IP: m.Addr().Addr().String()},
			Protocol:     v1alpha1.Protocol{Name: v1alpha1.ProtocolRedfishWithRegistryPatch, Port: int32(m.Addr().Port())},
			BMCSecretRef: v1alpha1.Reference{Name: spec.Name},
		},
		Status: v1alpha1.BMCStatus{
			State:      v1alpha1.BMCStateEnabled,
			Machine:    &v1alpha1.MachineIdentity{SystemUUIDs: []string{m.State().System(0).UUID}},
			Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonConnected}},
		},
	}
	c.Create(m.Secret, m.Object)
	return m
}

// Server returns a Server for the first system, which is not created yet.
func (m *Machine) Server(state v1alpha1.ServerState) *v1alpha1.Server {
	system := m.State().System(0)
	return &v1alpha1.Server{
		ObjectMeta: metav1.ObjectMeta{Name: access.DerivedName(m.Name(), 0)},
		Spec:       v1alpha1.ServerSpec{SystemUUID: system.UUID, SystemURI: system.URI, BMCRef: &v1alpha1.Reference{Name: m.Name()}},
		Status:     v1alpha1.ServerStatus{State: state},
	}
}

// Count returns how many requests of a sort the BMC has received.
func (m *Machine) Count(op journal.Op) int {
	return len(slices.DeleteFunc(m.Fleet.Journal().Entries(), func(entry journal.Entry) bool { return !entry.Op.Is(op) }))
}

// Fail makes the BMC answer every request of a sort with a status.
func (m *Machine) Fail(op journal.Op, status int) error {
	return m.Fleet.Faults().Add(fault.Rule{Name: string(op), Request: journal.Filter{Ops: []journal.Op{op}}, Effect: fault.Effect{Status: status}})
}
