package overlays_test

import (
	"io"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/config"
)

// patience is how long the API server may take to load a policy or a role, and the operator to start.
const patience = time.Minute

// apiServer is a control plane as one user sees it.
type apiServer struct {
	client.Client
	t      *testing.T
	config *rest.Config
}

// deploy starts a control plane, and applies rendered folders to it.
func deploy(t *testing.T, folders ...string) apiServer {
	g := NewWithT(t)
	crds, err := controlplane.ReadCRDs(config.CRDs)
	g.Expect(err).NotTo(HaveOccurred())
	plane, err := controlplane.Start(t.Context(), controlplane.Options{CRDs: crds, Progress: io.Discard})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(plane.Stop()).To(Succeed()) })

	admin := apiServer{t: t, config: plane.Admin}.as("")
	for _, folder := range folders {
		for _, object := range render(g, folder) {
			g.Expect(admin.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test"))).To(Succeed())
		}
	}
	return admin
}

func (s apiServer) as(user string, groups ...string) apiServer {
	s.config = rest.CopyConfig(s.config)
	s.config.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: groups}
	var err error
	s.Client, err = client.New(s.config, client.Options{FieldValidation: "Strict"})
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred())
	return s
}

// specs are the least that makes each kind valid.
var specs = map[string]string{
	"Server":            `{systemUUID: "1", bmcRef: {name: bmc}}`,
	"ServerClaim":       `{image: "os:1", power: "On"}`,
	"ServerMaintenance": `{serverRef: {name: server}}`,
	"BIOSSettings":      `{version: "1", serverRef: {name: server}, retryPolicy: {maxAttempts: 1}}`,
	"BIOSVersion":       `{version: "1", image: {URI: a}, serverRef: {name: server}, retryPolicy: {maxAttempts: 1}}`,
	"BMCVersion":        `{version: "1", image: {URI: a}, bmcRef: {name: bmc}, retryPolicy: {maxAttempts: 1}}`,
	"UnmanagedServer":   `{bmcRef: {name: bmc}}`,
	"BMC":               `{access: {ip: 192.0.2.1}, protocol: {name: Redfish, port: 443}, bmcSecretRef: {name: login}}`,
	"BMCSettings":       `{version: "1", BMCRef: {name: bmc}, retryPolicy: {maxAttempts: 1}}`,
}

// draft returns an object that is not stored yet.
func (s apiServer) draft(kind string, labels map[string]string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": kind}}
	if text, ours := specs[kind]; ours {
		var spec map[string]any
		NewWithT(s.t).Expect(yaml.Unmarshal([]byte(text), &spec)).To(Succeed())
		object.Object["apiVersion"], object.Object["spec"] = v1alpha1.GroupVersion.String(), spec
	}
	object.SetGenerateName("test-")
	object.SetNamespace("default")
	object.SetLabels(labels)
	return object
}

// create stores an object, and merges a patch into both it and its status.
func (s apiServer) create(kind string, labels map[string]string, patch string) *unstructured.Unstructured {
	g, object := NewWithT(s.t), s.draft(kind, labels)
	g.Expect(s.Create(s.t.Context(), object)).To(Succeed())
	if patch != "" {
		g.Expect(s.Patch(s.t.Context(), object, merge(patch), client.FieldValidation("Ignore"))).To(Succeed())
		g.Expect(s.Status().Patch(s.t.Context(), object, merge(patch))).To(Succeed())
	}
	return object
}

// tryPatch and tryDelete go through admission, and change nothing.
func (s apiServer) tryPatch(object *unstructured.Unstructured, patch string) error {
	return s.Patch(s.t.Context(), object.DeepCopy(), merge(patch), client.DryRunAll)
}

func (s apiServer) tryDelete(object *unstructured.Unstructured) error {
	return s.Delete(s.t.Context(), object.DeepCopy(), client.DryRunAll)
}

func merge(patchYAML string) client.Patch {
	patch, err := yaml.YAMLToJSON([]byte(patchYAML))
	if err != nil {
		panic(err)
	}
	return client.RawPatch(types.MergePatchType, patch)
}

func filtered(value string) map[string]string {
	return map[string]string{v1alpha1.WatchFilterLabel: value}
}

func relabel(valueYAML string) string {
	return "metadata: {labels: {" + v1alpha1.WatchFilterLabel + ": " + valueYAML + "}}"
}
