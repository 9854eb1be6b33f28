package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/control"
)

// workflow is the system that owns the playground's unmanaged host, with the simulator in place of Ironic.
type workflow struct {
	t         *testing.T
	env       []string
	simulator *control.Client
}

const rebooted = "openstack baremetal node reboot legacy"

func newWorkflow(t *testing.T) workflow {
	lab := up(t, localBackend)
	simulator := lab.simulator()
	openstack := write(t, "openstack", 0o755, fmt.Sprintf("#!/bin/sh\necho openstack \"$@\"\nexec '%s' host legacy reboot --control=%s\n",
		filepath.Join(bin, "redfishsim"), simulator.URL))
	return workflow{t: t, simulator: simulator, env: []string{
		"KUBECONFIG=" + lab.kubeconfig(), "HOME=" + t.TempDir(), "PATH=" + filepath.Dir(openstack) + ":" + os.Getenv("PATH"),
	}}
}

func (w workflow) run(script string) (string, error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, "bash", "-c", script)
	command.Env, command.WaitDelay = w.env, time.Second
	output, err := command.CombinedOutput()
	return string(output), err
}

// want changes the flow of the settings. As a workflow would, it does not wait for the operator to notice.
func (w workflow) want(g *WithT, flow string) {
	patch := write(w.t, "patch.yaml", 0o644, "spec: {settingsFlow: "+flow+"}")
	output, err := w.run(shellLine([]string{"kubectl", "patch", "biossettings", "no-turbo", "--type=merge", "--patch-file", patch}))
	g.Expect(err).NotTo(HaveOccurred(), output)
}

func TestTheHandShakeRunsAsWritten(t *testing.T) {
	if _, err := exec.LookPath("kubectl"); err != nil {
		t.Skip("kubectl is not on PATH")
	}
	t.Parallel()
	handShake := codeBlocks(t, "bash", "docs/unmanaged-servers.md")[0]
	w := newWorkflow(t)

	// Each case starts from what the one before it left.
	for _, c := range []struct {
		name, flow string
		fails      bool
		reboots    int
		turbo      string
	}{
		{name: "one step", flow: `[{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]`, reboots: 1, turbo: "Disabled"},
		{name: "nothing to change", flow: `[{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]`, turbo: "Disabled"},
		{name: "an invalid value", flow: `[{name: cpu, priority: 1, settings: {ProcTurboMode: Sideways}}]`, fails: true, turbo: "Disabled"},
		{name: "two steps", reboots: 2, turbo: "Enabled",
			flow: `[{name: boot, priority: 1, settings: {PxeRetryCount: "5"}}, {name: cpu, priority: 2, settings: {ProcTurboMode: Enabled}}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := NewWithT(t)
			w.want(g, c.flow)
			output, err := w.run(handShake)
			if c.fails {
				g.Expect(err).To(MatchError("exit status 1"), output)
			} else {
				g.Expect(err).NotTo(HaveOccurred(), output)
			}
			g.Expect(strings.Count(output, rebooted)).To(Equal(c.reboots), output)
			g.Expect(w.simulator.State(t.Context(), "legacy")).To(HaveField("Systems", HaveExactElements(
				And(HaveField("BIOS", HaveKeyWithValue("ProcTurboMode", c.turbo)), HaveField("PendingBIOS", BeEmpty())))))
		})
	}
}
