package redfishsim_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

// runTool runs another project's client.
func runTool(t *testing.T, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	// With a clean environment, no proxy or CA bundle comes between.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

func TestSushyProvisionsEveryProfile(t *testing.T) {
	const python = "/usr/bin/python3" // The one that Debian's packages are for.
	if exec.CommandContext(t.Context(), python, "-c", "import sushy").Run() != nil {
		t.Skip("install Debian's python3-sushy")
	}
	for _, name := range profile.Names() {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: name})
			ca := sim.WriteFile(t, t.TempDir(), "ca.pem", string(c.Fleet.CertificatePEM()))

			output := runTool(t, python, "testdata/sushy_client.py", c.URL(), ca)

			g.Expect(strings.Split(output, "\n")).To(ContainElements("cpus 128", "nics 2", "volume 960197124096", "power On"))
			g.Expect(c.Host().Stage).To(Equal(machine.Network))
			g.Expect(c.Entries(journal.Logout)).To(ConsistOf(HaveField("Applied", true)))
			if name != "openbmc" {
				g.Expect(output).To(ContainSubstring("media os.iso"))
				g.Expect(c.Host().BIOS).To(HaveKeyWithValue("ProcTurboMode", "Disabled"))
			}
		})
	}
}

func TestRedfishtool(t *testing.T) {
	if _, err := exec.LookPath("redfishtool"); err != nil {
		t.Skip("install Debian's redfishtool")
	}
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	redfishtool := func(args ...string) string {
		login := []string{"redfishtool", "-r", c.Addr().String(), "-S", "Always", "-A", "Session", "-u", "admin", "-p", "password"}
		return runTool(t, append(login, args...)...)
	}

	g.Expect(redfishtool("Systems", "-1")).To(ContainSubstring(c.Host().UUID))
	redfishtool("Systems", "-1", "setBootOverride", "Once", "Pxe")
	redfishtool("Systems", "-1", "reset", "On")
	redfishtool("AccountService", "adduser", "ops", "long enough", "Operator")

	g.Expect(c.Host().Stage).To(Equal(machine.Network))
	g.Expect(c.As("ops", "long enough").Get(sim.System)).To(sim.Answer(200))
	g.Expect(c.State().Sessions).To(BeEmpty())
}
