package mockup_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

// capturesVariable names a folder that holds a folder for each capture.
const capturesVariable = "REDFISHSIM_CAPTURES"

// serveAndCompare starts a capture, and checks that it differs from its files only as it says.
func serveAndCompare(t *testing.T, spec redfishsim.Spec) (sim.Client, []redfishsim.Change) {
	t.Helper()
	g := NewWithT(t)
	spec.Name = "node"
	changes, err := spec.Changes()
	g.Expect(err).NotTo(HaveOccurred())
	c := sim.StartWith(t, redfishsim.Options{PlainHTTP: true}, spec)

	result := c.Compare(spec.Mockup, changes)

	t.Logf("%d files, %d errors, %d identical, %d changes", result.Files, result.Errors, result.Identical, len(changes))
	g.Expect(result.Files).To(BeNumerically(">", 0))
	g.Expect(result.Problems).To(BeEmpty())
	for _, change := range changes {
		g.Expect(change.Reason).NotTo(Equal("other"), "%+v", change)
		if change.How == "added" && change.Property != "" && len(spec.Add) == 0 && spec.BIOSVersion == "" {
			g.Expect(change.Reason).To(BeElementOf("sessions", "accounts", "events", "tasks"), "%+v is invented", change)
		}
	}
	return c, changes
}

func TestAFolderOfCapturesIsServedAsCaptured(t *testing.T) {
	folder := os.Getenv(capturesVariable)
	if folder == "" {
		t.Skip("$" + capturesVariable + " names no folder of captures")
	}
	entries, err := os.ReadDir(folder)
	NewWithT(t).Expect(entries, err).NotTo(BeEmpty())
	for _, entry := range entries {
		if entry.IsDir() {
			t.Run(entry.Name(), func(t *testing.T) {
				serveAndCompare(t, redfishsim.Spec{Mockup: filepath.Join(folder, entry.Name())})
			})
		}
	}
}
