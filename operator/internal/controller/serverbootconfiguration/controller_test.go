package serverbootconfiguration

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
)

func TestReadySaysWhatAConfigurationWaitsFor(t *testing.T) {
	for name, c := range map[string]struct {
		server, ignition, kind string
		state                  v1alpha1.BootConfigurationState
		age                    time.Duration
		quiet                  bool
		want                   string
	}{
		"pending":          {server: "a", ignition: "ignition", state: "Pending", want: "False WaitingForBootService"},
		"prepared":         {server: "a", ignition: "ignition", state: "Ready", want: "True Prepared"},
		"failed":           {server: "a", state: "Error", want: "False BootConfigurationFailed"},
		"missing Server":   {server: "b", state: "Ready", want: "False NotFound"},
		"missing ignition": {server: "a", ignition: "other", state: "Ready", want: "False NotFound"},
		"discovery's ignition comes later": {
			server: "a", ignition: "other", kind: "Internal", state: "Pending", want: "False WaitingForBootService", age: time.Minute,
		},
		"discovery has only begun to wait": {server: "a", kind: "Internal", state: "Pending", want: " "},
		"discovery is prepared":            {server: "a", kind: "Internal", state: "Ready", want: "True Prepared"},
		"quietly, discovery is prepared":   {server: "a", kind: "Internal", state: "Ready", quiet: true, age: time.Minute, want: " "},
		"quietly, discovery has failed":    {server: "a", kind: "Internal", state: "Error", quiet: true, want: "False BootConfigurationFailed"},
		"quietly, a claim is prepared":     {server: "a", state: "Ready", quiet: true, want: "True Prepared"},
	} {
		t.Run(name, func(t *testing.T) {
			configuration := &v1alpha1.ServerBootConfiguration{
				ObjectMeta: metav1.ObjectMeta{Namespace: "web", Name: "boot"},
				Spec:       v1alpha1.ServerBootConfigurationSpec{ServerRef: v1alpha1.Reference{Name: c.server}},
				Status:     v1alpha1.ServerBootConfigurationStatus{State: c.state},
			}
			metav1.SetMetaDataAnnotation(&configuration.ObjectMeta, v1alpha1.TypeAnnotation, c.kind)
			if c.ignition != "" {
				configuration.Spec.IgnitionSecretRef = &v1alpha1.Reference{Name: c.ignition}
			}
			cluster := controllertest.New(t, configuration,
				&v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "a"}},
				&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "web", Name: "ignition"}},
				&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "elsewhere", Name: "other"}})
			pace := cluster.Pace()
			pace.Quiet = c.quiet
			cluster.Add((&Controller{Client: cluster.Client, Pace: pace}).AddTo)
			cluster.Clock.Step(c.age)
			cluster.Pass(configuration)

			g, ready := NewWithT(t), controllertest.Ready(configuration)
			g.Expect(string(ready.Status) + " " + ready.Reason).To(Equal(c.want))
			g.Expect(configuration.Status.State).To(Equal(c.state), "the state is the boot service's")
		})
	}
}
