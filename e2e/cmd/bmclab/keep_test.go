package main

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func TestKeepLeavesALabRunningUntilDown(t *testing.T) {
	t.Parallel()
	const passes, fails = oneServer + available, oneServer + available + "  - never: {request: {op: Power}}"
	for name, c := range map[string]struct {
		bodies []string
		status int
		want   string
	}{
		"the first that fails": {[]string{passes, fails, passes}, exitFailed, "1 passed, 1 failed, 1 not run\nThe lab s1 is up"},
		"or else the last":     {[]string{passes}, 0, "1 passed, 0 failed\nThe lab s0 is up"},
	} {
		t.Run(name, func(t *testing.T) {
			out := t.TempDir()
			i := start(t, nil, "run", "--keep", "--out", out, scenarios(t, c.bodies...))
			t.Cleanup(func() {
				i.Expect(i.down(localBackend)).To(ContainSubstring("Stopped the lab"))
				i.Eventually(i.leftovers, patience).Should(BeEmpty())
			})
			i.Eventually(i.exited, patience).Should(BeClosed())
			i.Expect(i.command.ProcessState.ExitCode()).To(Equal(c.status))
			i.Expect(string(i.output.Contents())).To(ContainSubstring(c.want))
			i.Expect(filepath.Join(out, "report.html")).To(BeAnExistingFile())
			i.Expect(i.leftovers()).To(ContainElement(ContainSubstring("metal-operator")))

			config, err := clientcmd.BuildConfigFromFlags("", i.kubeconfig())
			i.Expect(err).NotTo(HaveOccurred())
			servers := dynamic.NewForConfigOrDie(config).Resource(v1alpha1.GroupVersion.WithResource("servers"))
			i.Expect(servers.Get(t.Context(), "node-system-0", metav1.GetOptions{})).Error().NotTo(HaveOccurred())
		})
	}
}
