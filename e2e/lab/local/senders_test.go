package local

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// callers starts processes that connect to one listener.
type callers struct {
	*WithT
	*senders
	t         *testing.T
	listener  *net.TCPListener
	workspace *supervise.Workspace
}

func newCallers(t *testing.T, newTable func() (socketTable, error)) *callers {
	c := &callers{WithT: NewWithT(t), t: t}
	sockets, err := newTable()
	c.Expect(err).NotTo(HaveOccurred())
	c.senders = &senders{sockets: sockets}
	c.listener, err = net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { c.listener.Close() })
	c.workspace, err = supervise.NewWorkspace()
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { c.workspace.Close() })
	return c
}

// call starts a replica whose child connects.
func (c *callers) call(sender string) (*supervise.Process, connection) {
	script := fmt.Sprintf("(exec 3<>/dev/tcp/127.0.0.1/%d; read -r <&3) & wait", c.listener.Addr().(*net.TCPAddr).Port)
	process, err := c.start(sender, func() (*supervise.Process, error) {
		return c.workspace.Start(supervise.Command{Path: "/bin/bash", Args: []string{"-c", script}})
	})
	c.Expect(err).NotTo(HaveOccurred())
	return process, c.accept()
}

// callAsStranger connects from the test's own process.
func (c *callers) callAsStranger() connection {
	stranger, err := net.Dial("tcp4", c.listener.Addr().String())
	c.Expect(err).NotTo(HaveOccurred())
	c.t.Cleanup(func() { stranger.Close() })
	return c.accept()
}

func (c *callers) accept() connection {
	conn, err := c.listener.AcceptTCP()
	c.Expect(err).NotTo(HaveOccurred())
	c.t.Cleanup(func() { conn.Close() })
	return connection{conn.RemoteAddr().(*net.TCPAddr).AddrPort(), conn.LocalAddr().(*net.TCPAddr).AddrPort(), time.Now()}
}

func realLsof(t *testing.T) string {
	program, err := exec.LookPath("lsof")
	if err != nil {
		t.Skip("install lsof")
	}
	return program
}

// replaceLsof puts a script in the place of lsof.
func replaceLsof(t *testing.T, script string) {
	dir := t.TempDir()
	NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, "lsof"), []byte("#!/bin/sh\n"+script), 0o755)).To(Succeed())
	t.Setenv("PATH", dir)
}

func TestAConnectionIsNamedByTheTreeThatOwnsIt(t *testing.T) {
	for name, newTable := range map[string]func() (socketTable, error){"this system's way": newSocketTable, "lsof": newLsofTable} {
		t.Run(name, func(t *testing.T) {
			if name == "lsof" {
				realLsof(t)
			}
			c := newCallers(t, newTable)
			for _, name := range []string{"a/0", "b/0"} {
				_, conn := c.call(name)
				c.Expect(c.identify(conn.server, conn.client)).To(Equal(name))
			}
			conn := c.callAsStranger()
			c.Expect(c.identify(conn.server, conn.client)).To(BeEmpty())
			c.Expect(c.err()).To(Succeed())
		})
	}
}

func TestOneRunOfLsofServesEveryConnectionThatWasWaiting(t *testing.T) {
	runs := filepath.Join(t.TempDir(), "runs")
	replaceLsof(t, fmt.Sprintf(`printf x >>'%s'; exec '%s' "$@"`, runs, realLsof(t)))
	c := newCallers(t, newLsofTable)
	waiting := map[string]connection{}
	for replica := range 5 {
		sender := lab.SenderOf("prod", replica)
		_, waiting[sender] = c.call(sender)
	}
	for sender, conn := range waiting {
		c.Expect(c.senderOf(conn)).To(Equal(sender))
	}
	c.Expect(os.ReadFile(runs)).To(HaveLen(1))

	// A later connection between the same ports may be anyone's.
	again := waiting["prod/0"]
	again.accepted = time.Now()
	c.Expect(c.senderOf(again)).To(Equal("prod/0"))
	c.Expect(os.ReadFile(runs)).To(HaveLen(2))
}

func TestAMissingLsofIsAnError(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	NewWithT(t).Expect(newLsofTable()).Error().To(MatchError(ContainSubstring("the lab needs lsof")))
}

func TestAFailingLsofStopsTheLab(t *testing.T) {
	replaceLsof(t, "echo 'the cause' >&2; exit 1")
	c := newCallers(t, newLsofTable)
	f, err := startFleet(lab.Plan{Scenario: &scenario.Scenario{}}, c.senders)
	c.Expect(err).NotTo(HaveOccurred())
	defer f.simulator.Close()
	_, conn := c.call("a/0")
	c.Expect(c.senderOf(conn)).To(BeEmpty())
	_, _, err = f.Observe(t.Context(), false)
	c.Expect(err).To(MatchError(MatchRegexp("looking up the sender of a connection: .*lsof: exit status 1: the cause")))
}
