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

// runTool runs another project's client, and skips the test if it is not installed.
func runTool(t *testing.T, installed []string, command ...string) string {
	t.Helper()
	if exec.CommandContext(t.Context(), installed[0], installed[1:]...).Run() != nil {
		t.Skipf("%q fails: install Debian's python3-sushy and redfishtool", installed)
	}
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	// With a clean environment, no proxy or CA bundle comes between.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

func TestSushyProvisionsEveryProfile(t *testing.T) {
	const python = "/usr/bin/python3" // The one that Debian's packages are for.
	for _, name := range profile.Names() {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{Profile: name})
			ca := sim.WriteFile(t, t.TempDir(), "ca.pem", string(c.Fleet.CertificatePEM()))

			output := runTool(t, []string{python, "-c", "import sushy"}, python, "testdata/sushy_client.py", c.URL(), ca)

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
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	redfishtool := func(args ...string) string {
		login := []string{"redfishtool", "-r", c.Addr().String(), "-S", "Always", "-A", "Session", "-u", "admin", "-p", "password"}
		return runTool(t, []string{"redfishtool", "--version"}, append(login, args...)...)
	}

	g.Expect(redfishtool("Systems", "-1")).To(ContainSubstring(c.Host().UUID))
	redfishtool("Systems", "-1", "setBootOverride", "Once", "Pxe")
	redfishtool("Systems", "-1", "reset", "On")
	redfishtool("AccountService", "adduser", "ops", "long enough", "Operator")

	g.Expect(c.Host().Stage).To(Equal(machine.Network))
	g.Expect(c.As("ops", "long enough").Get(sim.System)).To(sim.Answer(200))
	g.Expect(c.State().Sessions).To(BeEmpty())
}
