package bmcsettings_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/bmcsettings"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestAPass(t *testing.T) {
	const manager = "PATCH /redfish/v1/Managers/BMC"
	for name, test := range map[string]struct {
		version, key, value string
		// status is the BMC's answer to a write, if it is no success.
		status int
		state  v1alpha1.SettingsState
		reason string
		writes int
	}{
		"a value is written once": {"1", manager, `{"ServiceIdentification": "a"}`, 0, v1alpha1.SettingsApplied, v1alpha1.ReasonApplied, 1},
		"a refusal stands":        {"1", manager, `{"ServiceIdentification": "a"}`, 400, v1alpha1.SettingsFailed, v1alpha1.ReasonSettingsRefused, 1},
		"a write that is not kept": {
			"1", manager, `{"FirmwareVersion": "2"}`, 204, v1alpha1.SettingsFailed, v1alpha1.ReasonSettingsRefused, 1,
		},
		"another firmware":    {"2", manager, `{"ServiceIdentification": "a"}`, 0, v1alpha1.SettingsPending, v1alpha1.ReasonVersionUpdatePending, 0},
		"a mistyped variable": {"1", manager, `{"ServiceIdentification": "$(A)"}`, 0, v1alpha1.SettingsFailed, v1alpha1.ReasonSettingsValidationFailed, 0},
		"a host's resource":   {"1", "PATCH /redfish/v1/Systems/1", `{}`, 0, v1alpha1.SettingsFailed, v1alpha1.ReasonSettingsValidationFailed, 0},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			settings := &v1alpha1.BMCSettings{ObjectMeta: metav1.ObjectMeta{Name: "tag"}}
			settings.Spec.BMCRef.Name, settings.Spec.Version, settings.Spec.Settings = "node", test.version, map[string]string{test.key: test.value}
			cluster := controllertest.New(t, settings)
			node := cluster.StartHardware(redfishsim.Spec{Name: "node", FirmwareVersion: "1"})
			node.Enroll()
			if test.status != 0 {
				node.Answer(journal.WriteManager, test.status)
			}
			g.Expect(lifecycle.AddIndex(t.Context(), cluster.Manager().GetFieldIndexer())).To(Succeed())
			cluster.Add((&bmcsettings.Controller{Client: cluster.Client, Access: node.Resolver, Pace: cluster.Pace()}).AddTo)

			cluster.Pass(settings, settings)
			g.Expect(controllertest.Ready(settings).Reason).To(Equal(test.reason))
			g.Expect(settings.Status.State).To(Equal(test.state))
			g.Expect(node.TakeWrites()).To(HaveLen(test.writes))
		})
	}
}
