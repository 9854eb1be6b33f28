package compat_test

import (
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/labtest"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

const crdDir = "operator/config/crd"

// cluster is a lab whose CRDs can be replaced. That ends the lab's watches, so it is not judged, and is read through a client.
type cluster struct {
	*WithT
	t     *testing.T
	lab   *lab.Lab
	steps *scenario.Sequel
	api   client.Client
	// kinds are those of the first CRDs, and Secret.
	kinds []schema.GroupVersionKind
}

func withCluster(t *testing.T, file, operator, crds string, use func(*cluster)) {
	g, runner := NewWithT(t), labtest.NewRunner(t, e2e.Options{Operator: operator, CRDDir: crds})
	g.SetDefaultEventuallyTimeout(patience)
	g.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	text, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())
	s, err := runner.Parse(file, string(text))
	g.Expect(err).NotTo(HaveOccurred())

	c := &cluster{WithT: g, t: t, steps: s.Sequel(), kinds: []schema.GroupVersionKind{{Version: "v1", Kind: "Secret"}}}
	for _, crd := range c.readCRDs(crds) {
		c.kinds = append(c.kinds, v1alpha1.GroupVersion.WithKind(crd.Spec.Names.Kind))
	}
	g.Expect(runner.Up(t.Context(), e2e.Job{Scenario: s}, func(world *lab.Lab) (err error) {
		c.lab = world
		if c.api, err = client.New(world.Config(), client.Options{FieldValidation: "Strict"}); err == nil {
			use(c)
		}
		return err
	})).To(Succeed())
}

func (c *cluster) readCRDs(dir string) []*apiextensionsv1.CustomResourceDefinition {
	crds, err := controlplane.ReadCRDs(os.DirFS(dir))
	c.Expect(err).NotTo(HaveOccurred())
	return crds
}

// do takes steps that are no assertions.
func (c *cluster) do(text string) {
	c.t.Helper()
	steps, err := c.steps.Parse("step", []byte(text))
	c.Expect(err).NotTo(HaveOccurred())
	for _, step := range steps {
		c.Expect(c.lab.Do(c.t.Context(), &step)).To(Succeed())
	}
}

func (c *cluster) requests() []journal.Entry {
	h, err := c.lab.Snapshot(c.t.Context())
	c.Expect(err).NotTo(HaveOccurred())
	return h.Fleet.Requests
}

func (c *cluster) list() (objects []unstructured.Unstructured) {
	for _, kind := range c.kinds {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind)
		c.Expect(c.api.List(c.t.Context(), &list)).To(Succeed())
		objects = append(objects, list.Items...)
	}
	return objects
}

// objects returns all that is stored, by Kind/name.
func (c *cluster) objects() map[string]tree {
	objects := map[string]tree{}
	for _, object := range c.list() {
		object.SetManagedFields(nil)
		objects[object.GetKind()+"/"+object.GetName()] = object.Object
	}
	return objects
}

func (c *cluster) get(ref string) (*unstructured.Unstructured, error) {
	kind, name, _ := strings.Cut(ref, "/")
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	return object, c.api.Get(c.t.Context(), client.ObjectKey{Name: name}, object)
}

func (c *cluster) awaitReady(ref, reason string) {
	c.t.Helper()
	ready := And(HaveKeyWithValue("type", "Ready"), HaveKeyWithValue("reason", reason))
	c.Eventually(c.get).WithArguments(ref).
		Should(HaveField("Object", HaveKeyWithValue("status", HaveKeyWithValue("conditions", ContainElement(ready)))), ref)
}

func (c *cluster) awaitAnnotations(ref string, matcher OmegaMatcher) {
	c.t.Helper()
	c.Eventually(c.get).WithArguments(ref).Should(HaveField("GetAnnotations()", matcher), ref)
}

// upgradeCRDs replaces the CRDs, and waits until the new ones accept every stored object.
// Each gains a marker field. That shows when it is served, and makes it a real change even if the release's is the same.
func (c *cluster) upgradeCRDs(dir string) {
	const marker = "upgradeMarker"
	crds := c.readCRDs(dir)
	for _, crd := range crds {
		for _, served := range crd.Spec.Versions {
			served.Schema.OpenAPIV3Schema.Properties[marker] = apiextensionsv1.JSONSchemaProps{Type: "boolean"}
		}
	}
	c.Expect(controlplane.Prepare(c.t.Context(), c.lab.Config(), crds)).To(Succeed())
	for _, object := range c.list() {
		if object.GroupVersionKind().Group == v1alpha1.Group {
			object.Object[marker] = true
			c.Eventually(func() error { return c.api.Update(c.t.Context(), object.DeepCopy(), client.DryRunAll) }).Should(Succeed())
		}
	}
}
