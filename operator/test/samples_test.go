package test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// The samples stay a dry run, because their addresses are not those of any simulated BMC.
func TestThereIsAValidSampleOfEachKind(t *testing.T) {
	g := NewWithT(t)
	paths, err := filepath.Glob("../config/samples/*.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var kinds []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		var sample unstructured.Unstructured
		g.Expect(yaml.UnmarshalStrict(text, &sample)).To(Succeed(), path)
		g.Expect(admin.Create(t.Context(), &sample, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed(), path)
		kinds = append(kinds, sample.GetKind())
	}
	g.Expect(kinds).To(ConsistOf(v1alpha1.Kinds()))
}
