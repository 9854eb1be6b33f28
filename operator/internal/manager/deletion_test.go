package manager

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/metrics"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

var deletionSeeds = flag.Uint64("deletion-seeds", 24, "How many orders of deletion to try.")

// site is every controller, and one machine with an object of each kind, in the middle of a BIOS change.
type site struct {
	*WithT
	*controllertest.Cluster
	random *rand.Rand
	node   *controllertest.Hardware
	// made has the objects that a user made, and may delete.
	made []client.Object
}

func newSite(t *testing.T, seed uint64) *site {
	s := &site{WithT: NewWithT(t), Cluster: controllertest.New(t), random: rand.New(rand.NewPCG(seed, 0))}
	s.node = s.StartHardware(redfishsim.Spec{Name: "node", BIOSVersion: "1", FirmwareVersion: "1"})
	options := parse(t, "--probe-image=p", "--probe-os-image=o", "--registry-url=http://127.0.0.1:1", "--event-url=http://127.0.0.1:1", "--manager-namespace=default")
	s.Expect(options.complete()).To(Succeed())
	options.clock = s.Clock
	s.Expect(addControllers(t.Context(), s.Manager(), s.Client, s.node.Resolver, metrics.New("test"), options)).To(Succeed())

	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }
	object := s.node.NewBMC("node")
	object.Spec.Protocol.Name = v1alpha1.ProtocolRedfishWithRegistryPatch // so that a new Server waits for no report
	server := s.node.NewServer(v1alpha1.ServerStateAvailable)
	claim := &v1alpha1.ServerClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"}, Spec: v1alpha1.ServerClaimSpec{Power: v1alpha1.PowerOn}}
	user := &v1alpha1.BMCUser{ObjectMeta: named("robot"), Spec: v1alpha1.BMCUserSpec{UserName: "robot", RoleID: "Operator", BMCRef: server.Spec.BMCRef}}
	s.Create(object, server, claim, user)
	s.runUntil(func() bool { return s.Read(server) && controllertest.Ready(server).Reason == v1alpha1.ReasonReserved })
	s.Expect(s.node.State().Accounts).To(HaveKey("robot"))
	s.Expect(s.subscriptions()).NotTo(BeZero())

	bios := &v1alpha1.BIOSSettings{ObjectMeta: named("tune"), Spec: v1alpha1.BIOSSettingsSpec{ServerRef: &v1alpha1.Reference{Name: server.Name}}}
	bios.Spec.Version, bios.Spec.ServerMaintenancePolicy = "1", v1alpha1.MaintenanceEnforced
	bios.Spec.SettingsFlow = []v1alpha1.SettingsFlowItem{{Name: "cpu", Priority: 1, Settings: map[string]string{"ProcTurboMode": "Disabled"}}}
	tag := &v1alpha1.BMCSettings{ObjectMeta: named("tag"), Spec: v1alpha1.BMCSettingsSpec{BMCRef: *server.Spec.BMCRef}}
	tag.Spec.Version, tag.Spec.ServerMaintenancePolicy = "1", v1alpha1.MaintenanceEnforced
	tag.Spec.Settings = map[string]string{"PATCH /redfish/v1/Managers/BMC": `{"ServiceIdentification": "a"}`}
	yours := &v1alpha1.ServerMaintenance{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "yours"}}
	yours.Spec.ServerRef, yours.Spec.Policy = *bios.Spec.ServerRef, v1alpha1.MaintenanceOwnerApproval
	s.Create(bios, tag, yours)
	s.run(s.random.IntN(8))

	s.made = []client.Object{s.node.Secret, object, server, claim, user, bios, tag, yours}
	s.random.Shuffle(len(s.made), func(i, j int) { s.made[i], s.made[j] = s.made[j], s.made[i] })
	return s
}

// run also plays the boot service.
func (s *site) run(rounds int) {
	for range rounds {
		s.Round(s.random)
		for _, object := range s.Objects() {
			if boot, ok := object.(*v1alpha1.ServerBootConfiguration); ok && boot.Status.State != v1alpha1.BootConfigurationReady {
				s.Edit(boot, func() { boot.Status.State = v1alpha1.BootConfigurationReady })
			}
		}
	}
}

func (s *site) runUntil(done func() bool) {
	const longest = 60
	for round := 0; !done(); round++ {
		s.Expect(round).To(BeNumerically("<", longest), "it does not end, with these left: %v", s.left())
		s.run(1)
		s.Clock.Step(time.Second)
	}
}

func (s *site) left() (names []string) {
	for _, object := range s.Objects() {
		names = append(names, fmt.Sprint(scope.KindOf(object), "/", object.GetName(), object.GetFinalizers()))
	}
	return names
}

func (s *site) subscriptions() int {
	return s.countOf(http.MethodPost) - s.countOf(http.MethodDelete)
}

func (s *site) countOf(method string) int {
	return len(slices.DeleteFunc(s.node.Fleet.Journal().Entries(), func(entry journal.Entry) bool {
		return entry.Op != journal.Subscribe || entry.Method != method || !entry.Applied
	}))
}

func (s *site) deleteInOrder(together bool) {
	for _, object := range s.made {
		uid := object.GetUID()
		if s.Read(object) {
			s.Delete(object)
		}
		// A Server waits for its maintenance, which may be deleted later.
		if _, isServer := object.(*v1alpha1.Server); together || isServer {
			s.run(s.random.IntN(2))
		} else {
			s.runUntil(func() bool { return !s.Read(object) || object.GetUID() != uid })
		}
	}
}

func TestEveryOrderOfDeletionEndsAndCleansUpOrWarns(t *testing.T) {
	for seed := range *deletionSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := newSite(t, seed)
			// Every other order is deleted together, as by kubectl delete -f. In the rest, each deletion is awaited.
			together := seed%2 == 0
			s.deleteInOrder(together)
			s.runUntil(func() bool { return len(s.Objects()) == 0 })

			var warned []string
			for _, event := range s.Events.Take() {
				if event.Reason == v1alpha1.ReasonLeftBehind && event.Type == "Warning" {
					warned = append(warned, event.Object)
				}
			}
			state := s.node.State()
			_, hasAccount := state.Accounts["robot"]
			s.Expect(hasAccount).To(Equal(slices.Contains(warned, "BMCUser/robot")), "an account is left if, and only if, a warning says so")
			s.Expect(hasAccount && together).To(BeFalse(), "an account that could be removed is left")
			if s.subscriptions() > 0 {
				s.Expect(warned).To(ContainElement("BMC/node"))
			}
			if len(state.System(0).PendingBIOS) > 0 {
				s.Expect(warned).To(ContainElement("BIOSSettings/tune"))
			}
		})
	}
}
