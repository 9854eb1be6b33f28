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

const fails = passes + "  - never: {request: {op: Power}}"

func TestKeepLeavesALabRunningUntilDown(t *testing.T) {
	t.Parallel()

	for name, c := range map[string]struct {
		bodies []string
		status int
		want   string
	}{
		"the first that fails": {[]string{passes, fails, passes}, exitFailed, "1 passed, 1 failed, 1 not run\nThe lab s1 is up"},
		"or else the last":     {[]string{passes}, 0, "1 passed, 0 failed\nThe lab s0 is up"},
	} {
		t.Run(name, func(t *testing.T) {
			i := keep(t, localBackend, c.status, scenarios(t, c.bodies...))
			i.Expect(string(i.output.Contents())).To(ContainSubstring(c.want))
			i.Expect(i.leftovers()).To(ContainElement(ContainSubstring("metal-operator")))
		})
	}
}

// keep runs scenarios of oneServer with --keep, checks the results and the lab, and takes it down when the test ends.
func keep(t *testing.T, backend string, status int, args ...string) *invocation {
	out := t.TempDir()
	i := start(t, nil, append([]string{"run", "--keep", "--backend", backend, "--out", out}, args...)...)
	t.Cleanup(func() {
		i.Expect(i.down(backend)).To(ContainSubstring("Stopped the lab"))
		i.Eventually(i.leftovers, patience).Should(BeEmpty())
	})
	i.Eventually(i.exited, 3*patience).Should(BeClosed())
	i.Expect(i.command.ProcessState.ExitCode()).To(Equal(status))
	i.Expect(filepath.Join(out, "report.html")).To(BeAnExistingFile())
	i.Expect(readResults(i.WithT, out).Unfinished).To(BeEmpty())
	// The lab that stays does not keep the folder from the next run.
	_, output := run(t, exitUsage, "run", "--out", out, "--tag", "nonesuch")
	i.Expect(output).To(ContainSubstring("fits --tag and --run"))

	config, err := clientcmd.BuildConfigFromFlags("", i.kubeconfig())
	i.Expect(err).NotTo(HaveOccurred())
	servers := dynamic.NewForConfigOrDie(config).Resource(v1alpha1.GroupVersion.WithResource("servers"))
	i.Expect(servers.Get(t.Context(), "node-system-0", metav1.GetOptions{})).Error().NotTo(HaveOccurred())
	return i
}
