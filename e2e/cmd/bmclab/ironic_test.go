package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/internal/ironic"
)

func TestAScenarioWithNoIronicToRunIsSkippedUnlessThatIsForbidden(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	// Under another name and with no PATH, the program cannot run Ironic even where that is installed.
	renamed, file := filepath.Join(t.TempDir(), "renamed"), scenarios(t, "requires: ironic\n"+passes)
	g.Expect(os.Link(filepath.Join(bin, "bmclab"), renamed)).To(Succeed())
	for required, want := range map[string]string{"": "SKIPPED s0: it requires Ironic, but", "1": ironic.RequireVariable + " is set, but"} {
		command := exec.CommandContext(t.Context(), renamed, "run", "--operator", filepath.Join(bin, "metal-operator"), file)
		command.Env = append(os.Environ(), "PATH=", ironic.RequireVariable+"="+required)
		output, err := command.CombinedOutput()
		g.Expect(string(output)).To(ContainSubstring(want))
		g.Expect(err).To(MatchError("exit status 3"))
	}
}

func TestTheIronicCommandsTakeOnlyALabsAddress(t *testing.T) {
	for endpoint, valid := range map[string]bool{
		"http://127.0.0.1:6385": true, "": false, "http://192.0.2.1:6385": false, "https://127.0.0.1:6385": false,
		"http://127.0.0.1": false, "http://127.0.0.1:1@ironic.example": false,
	} {
		t.Setenv(endpointVariable, endpoint)
		_, err := ironicPort()
		NewWithT(t).Expect(err == nil).To(Equal(valid), endpoint)
	}
}
