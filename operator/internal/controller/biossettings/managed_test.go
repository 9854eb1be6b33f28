package biossettings_test

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/biossettings"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const timeout = time.Hour

// world is settings for a running Server, which a maintenance holds already.
type world struct {
	*WithT
	*controllertest.Cluster
	node        *controllertest.Hardware
	settings    *v1alpha1.BIOSSettings
	maintenance *v1alpha1.ServerMaintenance
}

func newWorld(t *testing.T) world {
	w := world{WithT: NewWithT(t), Cluster: controllertest.New(t)}
	w.node = w.StartHardware(redfishsim.Spec{Name: "node", BIOSVersion: "1", Power: machine.On})
	w.node.Enroll()
	server := w.node.NewServer(v1alpha1.ServerStateMaintenance)
	w.maintenance = &v1alpha1.ServerMaintenance{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "yours"},
		Spec:       v1alpha1.ServerMaintenanceSpec{ServerRef: v1alpha1.Reference{Name: server.Name}, ServerPower: v1alpha1.PowerOn},
		Status:     v1alpha1.ServerMaintenanceStatus{State: v1alpha1.MaintenanceInMaintenance},
	}
	server.Spec.ServerMaintenanceRef = v1alpha1.ReferenceTo(w.maintenance)
	w.settings = &v1alpha1.BIOSSettings{ObjectMeta: metav1.ObjectMeta{Name: "tune"}, Spec: v1alpha1.BIOSSettingsSpec{
		ServerRef: &w.maintenance.Spec.ServerRef, ServerMaintenanceRef: server.Spec.ServerMaintenanceRef,
		BIOSSettingsTemplate: v1alpha1.BIOSSettingsTemplate{Version: "1", SettingsFlow: []v1alpha1.SettingsFlowItem{
			{Name: "cpu", Priority: 1, Settings: map[string]string{"ProcTurboMode": "Disabled", "PxeRetryCount": "7"}},
		}},
	}}
	w.Create(server, w.maintenance, w.settings)
	w.Expect(lifecycle.AddIndex(t.Context(), w.Manager().GetFieldIndexer())).To(Succeed())
	options := biossettings.Options{Namespace: "default", Timeout: timeout}
	w.Add((&biossettings.Controller{Client: w.Client, Access: w.node.Resolver, Pace: w.Pace(), Options: options}).AddTo)
	return w
}

func (w world) drop(attributes ...string) {
	w.Edit(w.settings, func() {
		for _, attribute := range attributes {
			delete(w.settings.Spec.SettingsFlow[0].Settings, attribute)
		}
	})
}

func TestWhatFollowsStagedValues(t *testing.T) {
	both := []string{"ProcTurboMode", "PxeRetryCount"}
	for name, test := range map[string]struct {
		then    func(world)
		reason  string
		pending []string
		power   v1alpha1.Power
	}{
		"nothing yet":          {func(w world) { w.Clock.Step(timeout) }, v1alpha1.ReasonRebooting, both, v1alpha1.PowerOff},
		"the time runs out":    {func(w world) { w.Clock.Step(timeout + time.Second) }, v1alpha1.ReasonSettingsTimedOut, both, v1alpha1.PowerOn},
		"the host boots":       {func(w world) { w.Expect(w.node.Reboot(0)).To(Succeed()) }, v1alpha1.ReasonApplied, nil, v1alpha1.PowerOn},
		"one value is dropped": {func(w world) { w.drop("PxeRetryCount") }, v1alpha1.ReasonRebooting, both[:1], v1alpha1.PowerOff},
		"both are dropped":     {func(w world) { w.drop(both...) }, v1alpha1.ReasonApplied, nil, v1alpha1.PowerOn},
		"one is dropped, and the BMC keeps it": {func(w world) {
			w.node.Answer(journal.WriteBIOS, http.StatusBadRequest)
			w.drop("PxeRetryCount")
		}, v1alpha1.ReasonRebooting, both, v1alpha1.PowerOff},
		"both are dropped, and the BMC keeps them": {func(w world) {
			w.node.Answer(journal.WriteBIOS, http.StatusBadRequest)
			w.drop(both...)
		}, v1alpha1.ReasonSettingsRefused, both, v1alpha1.PowerOn},
		"the version changes": {func(w world) {
			w.Edit(w.settings, func() { w.settings.Spec.Version = "2" })
		}, v1alpha1.ReasonVersionUpdatePending, nil, v1alpha1.PowerOn},
		"one is dropped, and the status is lost": {func(w world) {
			w.drop("PxeRetryCount")
			w.Edit(w.settings, func() { w.settings.Status = v1alpha1.BIOSSettingsStatus{} })
		}, v1alpha1.ReasonPendingSettingsCheck, both, v1alpha1.PowerOn},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Pass(w.settings)
			test.then(w)
			w.Pass(w.settings)
			w.Read(w.maintenance)
			w.Expect(controllertest.Ready(w.settings).Reason).To(Equal(test.reason))
			w.Expect(slices.Sorted(maps.Keys(w.node.State().System(0).PendingBIOS))).To(Equal(test.pending))
			w.Expect(w.maintenance.Spec.ServerPower).To(Equal(test.power))
			w.Expect(w.node.TakeWrites()).To(HaveEach("WriteBIOS"), "only the Server's controller switches a host")
		})
	}
}

func TestNothingIsStagedThatTheStatusCouldNotRecord(t *testing.T) {
	w := newWorld(t)
	w.BeforeWrite = func(write string) error {
		if write == "status BIOSSettings/tune" {
			return errors.New("the API server is away")
		}
		return nil
	}
	w.Expect(w.Reconcile(w.settings)).Error().To(MatchError(ContainSubstring("away")))
	w.Expect(w.node.TakeWrites()).To(BeEmpty())
}
