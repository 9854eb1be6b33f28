package supervise_test

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

const patience = time.Minute

// start runs a script, and waits for it to print "ready".
func start(t *testing.T, script string) (*WithT, *supervise.Workspace, *supervise.Process, *supervise.Tail) {
	g, output := NewWithT(t), &supervise.Tail{}
	workspace, err := supervise.NewWorkspace()
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { workspace.Close() })
	p, err := workspace.Start(supervise.Command{Path: "/bin/sh", Args: []string{"-c", script}, Output: output})
	g.Expect(err).NotTo(HaveOccurred())
	g.Eventually(output.String, patience).Should(ContainSubstring("ready"))
	return g, workspace, p, output
}

func TestCloseEndsADaemonAndRemovesTheFolder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux keeps a daemon in the tree")
	}
	g, workspace, p, _ := start(t, `(setsid sh -c 'echo ready; exec sleep 600' &); exec sleep 600`)
	g.Eventually(p.Tree, patience).Should(HaveLen(2))
	tree := p.Tree()
	g.Expect(workspace.Close()).To(Succeed())
	for _, pid := range tree {
		g.Expect(syscall.Kill(pid, 0)).To(MatchError(syscall.ESRCH))
	}
	g.Expect(workspace.Dir).NotTo(BeADirectory())
}

func TestTerminateLetsAWrappersChildFinish(t *testing.T) {
	proceed := filepath.Join(t.TempDir(), "proceed")
	g, _, p, output := start(t, `sh -c 'trap "" TERM; echo ready; until [ -e "$0" ]; do sleep 0.05; done; echo goodbye' '`+proceed+`'; :`)
	wrapper := p.Tree()[0]
	p.Terminate()
	g.Eventually(func() error { return syscall.Kill(wrapper, 0) }, patience).Should(MatchError(syscall.ESRCH))
	g.Expect(os.WriteFile(proceed, nil, 0o600)).To(Succeed())
	g.Expect(p.ExitCode()).To(Equal(128 + int(syscall.SIGTERM)))
	g.Expect(output.String()).To(ContainSubstring("goodbye"))
}

func TestAnExitEndsTheRestOfTheTree(t *testing.T) {
	g, _, p, _ := start(t, `sleep 600 & echo ready; exit 7`)
	g.Eventually(p.Exited(), patience).Should(BeClosed())
	g.Expect(p.ExitCode()).To(Equal(7))
}

func TestPauseResumeAndKill(t *testing.T) {
	g, _, p, _ := start(t, `trap '' TERM; sleep 600 & echo ready; wait`)
	states := func() (all []string) {
		for _, pid := range p.Tree() {
			state, err := (&process.Process{Pid: int32(pid)}).Status()
			g.Expect(err).NotTo(HaveOccurred())
			all = append(all, state...)
		}
		return all
	}
	p.Pause()
	g.Eventually(states, patience).Should(HaveExactElements(process.Stop, process.Stop))
	p.Resume()
	g.Eventually(states, patience).Should(HaveExactElements(process.Sleep, process.Sleep))
	p.Kill()
	g.Expect(p.ExitCode()).To(Equal(128 + int(syscall.SIGKILL)))
}
