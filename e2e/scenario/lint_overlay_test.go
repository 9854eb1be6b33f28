package scenario

import (
	"io/fs"
	"testing"

	"github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator"
)

func TestTheKnownOverlaysAreShipped(t *testing.T) {
	g := gomega.NewWithT(t)
	for folder, filter := range overlayFilters {
		kustomization, err := fs.ReadFile(operator.Manifests, folder+"/kustomization.yaml")
		g.Expect(err).NotTo(gomega.HaveOccurred())
		if filter != "" {
			g.Expect(string(kustomization)).To(gomega.ContainSubstring("--watch-filter=%s\n", filter))
		}
	}
}
