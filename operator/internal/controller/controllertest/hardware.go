package controllertest

import (
	"encoding/json"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Hardware is one simulated BMC in the test's process, and the controllers' way to it.
type Hardware struct {
	*redfishsim.BMC
	Fleet    *redfishsim.Fleet
	Resolver *access.Resolver
	// Secret has the administrator's login, and the BMC's name. It is in the cluster.
	Secret *v1alpha1.BMCSecret

	cluster *Cluster
	taken   int // how many entries of the journal TakeWrites has seen
}

// StartHardware starts a BMC on loopback, and registers the resolver's index.
func (c *Cluster) StartHardware(spec redfishsim.Spec) *Hardware {
	c.t.Helper()
	fleet, err := redfishsim.Start(redfishsim.Options{PlainHTTP: true}, spec)
	c.must(err)
	pool := bmc.NewPool(bmc.Options{RequestTimeout: time.Minute})
	c.t.Cleanup(func() {
		pool.Close()
		fleet.Close()
	})
	c.must(access.AddIndex(c.t.Context(), c.Manager().GetFieldIndexer()))
	h := &Hardware{BMC: fleet.BMC(spec.Name), Fleet: fleet, Resolver: access.NewResolver(c.Client, pool, "http"), cluster: c}
	h.Secret = &v1alpha1.BMCSecret{
		ObjectMeta: metav1.ObjectMeta{Name: spec.Name},
		Data:       map[string][]byte{v1alpha1.UsernameKey: []byte(h.Username()), v1alpha1.PasswordKey: []byte(h.Password())},
	}
	c.Create(h.Secret)
	return h
}

// Access is the way to the BMC, for a host that names no BMC object.
func (h *Hardware) Access() *v1alpha1.BMCAccess {
	return &v1alpha1.BMCAccess{
		Protocol:     v1alpha1.Protocol{Name: v1alpha1.ProtocolRedfish, Port: int32(h.Addr().Port())},
		Address:      h.Addr().Addr().String(),
		BMCSecretRef: v1alpha1.Reference{Name: h.Secret.Name},
	}
}

// NewBMC returns a BMC object for the hardware, which is not in the cluster yet.
func (h *Hardware) NewBMC(name string) *v1alpha1.BMC {
	way := h.Access()
	return &v1alpha1.BMC{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.BMCSpec{
		Access: &v1alpha1.InlineEndpoint{IP: way.Address}, Protocol: way.Protocol, BMCSecretRef: way.BMCSecretRef,
	}}
}

// Enroll creates a BMC object of the hardware's name, Ready and pinned, as its controller leaves it.
func (h *Hardware) Enroll() *v1alpha1.BMC {
	h.cluster.t.Helper()
	object := h.NewBMC(h.Name())
	object.Status = v1alpha1.BMCStatus{
		State:      v1alpha1.BMCStateEnabled,
		Machine:    &v1alpha1.MachineIdentity{SystemUUIDs: []string{h.State().System(0).UUID}},
		Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonConnected}},
	}
	h.cluster.Create(object)
	return object
}

// NewServer returns the Server that the enrolled BMC would derive, which is not in the cluster yet.
func (h *Hardware) NewServer(state v1alpha1.ServerState) *v1alpha1.Server {
	system := h.State().System(0)
	return &v1alpha1.Server{
		ObjectMeta: metav1.ObjectMeta{Name: access.DerivedName(h.Name(), 0)},
		Spec:       v1alpha1.ServerSpec{SystemUUID: system.UUID, SystemURI: system.URI, BMCRef: &v1alpha1.Reference{Name: h.Name()}},
		Status:     v1alpha1.ServerStatus{State: state},
	}
}

// Answer has the BMC give a status to the requests of one operation, and not carry them out, until stop is called.
func (h *Hardware) Answer(op journal.Op, status int) (stop func()) {
	h.cluster.t.Helper()
	rule := fault.Rule{Name: string(op), Request: journal.Filter{Ops: []journal.Op{op}}, Effect: fault.Effect{Status: status}}
	h.cluster.must(h.Fleet.Faults().Add(rule))
	return func() { h.cluster.must(h.Fleet.Faults().Clear(rule.Name)) }
}

// TakeWrites returns the operations of the writes since the last call. A reset has its type, as in "Power On".
func (h *Hardware) TakeWrites() (writes []string) {
	entries := h.Fleet.Journal().Entries()
	for _, entry := range entries[h.taken:] {
		if entry.Op.Is(journal.Write) {
			var body struct{ ResetType string }
			if entry.Op == journal.Power {
				h.cluster.must(json.Unmarshal([]byte(entry.Body), &body))
			}
			writes = append(writes, strings.TrimSpace(string(entry.Op)+" "+body.ResetType))
		}
	}
	h.taken = len(entries)
	return writes
}
