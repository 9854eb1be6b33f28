package biossettings

import (
	"io/fs"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/operator/config"
)

// Without the field in the CRD everything still works, so only a benchmark would show the loss.
func TestTheCRDLetsRivalsBeSelected(t *testing.T) {
	g := NewWithT(t)
	text, err := fs.ReadFile(config.CRDs, "metal.ironcore.dev_biossettings.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var crd apiextensionsv1.CustomResourceDefinition
	g.Expect(yaml.Unmarshal(text, &crd)).To(Succeed())
	g.Expect(crd.Spec.Versions[0].SelectableFields).To(ContainElement(HaveField("JSONPath", "."+unmanagedHostField.Path)))
}
