package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/shirou/gopsutil/v4/process"
)

const patience = 2 * time.Minute

// bin holds bmclab and metal-operator, built from this checkout.
var bin string

func TestMain(m *testing.M) {
	if os.Getenv(leakVariable) != "" {
		leak()
		return
	}
	if os.Getenv(watchVariable) != "" {
		watch()
		return
	}
	if os.Getenv(rogueVariable) != "" {
		misbehave()
		return
	}
	os.Exit(buildAndTest(m))
}

func buildAndTest(m *testing.M) int {
	var err error
	if bin, err = os.MkdirTemp("", "bmclab-bin"); err != nil {
		fmt.Println(err)
		return 1
	}
	defer os.RemoveAll(bin)
	build := exec.Command("go", "build", "-o", bin, "../...", "../../../operator/cmd/...", "../../../redfishsim/cmd/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // kind needs them static
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Printf("%s\n%s", err, output)
		return 1
	}
	return m.Run()
}

// invocation is a running bmclab, with a temporary folder of its own.
type invocation struct {
	*WithT
	command *exec.Cmd
	output  *gbytes.Buffer
	temp    string
	exited  chan struct{}
}

func start(t *testing.T, env []string, args ...string) *invocation {
	t.Helper()
	i := prepare(t, env, args...)
	i.start(t)
	return i
}

func prepare(t *testing.T, env []string, args ...string) *invocation {
	i := &invocation{WithT: NewWithT(t), output: gbytes.NewBuffer(), temp: t.TempDir(), exited: make(chan struct{})}
	i.command = exec.Command(filepath.Join(bin, "bmclab"), args...)
	i.command.Env = append(append(os.Environ(), env...), "TMPDIR="+i.temp)
	i.command.Stdout, i.command.Stderr = i.output, i.output
	// As a shell would, so that a test can signal the group as a terminal does.
	i.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return i
}

func (i *invocation) start(t *testing.T) {
	t.Helper()
	i.Expect(i.command.Start()).To(Succeed())
	go func() {
		defer close(i.exited)
		_ = i.command.Wait() // the tests read ProcessState
	}()
	t.Cleanup(func() {
		_ = i.command.Process.Kill() // it has usually exited
		<-i.exited
		if t.Failed() {
			t.Logf("bmclab printed:\n%s", i.output.Contents())
		}
	})
}

// expectExit waits for the status, checks that nothing is left behind, and returns the output.
func (i *invocation) expectExit(status int) string {
	i.Eventually(i.exited, patience).Should(BeClosed())
	i.Expect(i.command.ProcessState.ExitCode()).To(Equal(status))
	i.Expect(i.leftovers()).To(BeEmpty())
	return string(i.output.Contents())
}

// leftovers lists the files in the temporary folder, and the processes that were told of it.
func (i *invocation) leftovers() []string {
	found, err := filepath.Glob(filepath.Join(i.temp, "*"))
	i.Expect(err).NotTo(HaveOccurred())
	processes, err := process.Processes()
	i.Expect(err).NotTo(HaveOccurred())
	for _, p := range processes {
		environment, _ := p.Environ() // it may have exited, or be another user's
		if strings.Contains(strings.Join(environment, "\n"), "TMPDIR="+i.temp) {
			line, _ := p.Cmdline()
			found = append(found, "process "+line)
		}
	}
	return found
}

func run(t *testing.T, status int, args ...string) (*WithT, string) {
	t.Helper()
	i := start(t, nil, args...)
	return i.WithT, i.expectExit(status)
}

func write(t *testing.T, name string, mode os.FileMode, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	NewWithT(t).Expect(os.WriteFile(path, []byte(content), mode)).To(Succeed())
	return path
}

// wrapper writes a shell script, in which $operator is the real operator.
func wrapper(t *testing.T, script string) string {
	t.Helper()
	return write(t, "wrapper", 0o755, fmt.Sprintf("#!/bin/sh\noperator='%s'\n%s\n", filepath.Join(bin, "metal-operator"), script))
}

// scenarios writes a file with one scenario for each body, named s0, s1 and so on.
func scenarios(t *testing.T, bodies ...string) string {
	t.Helper()
	var file bytes.Buffer
	for n, body := range bodies {
		fmt.Fprintf(&file, "---\napiVersion: bmclab/v1\nkind: Scenario\nname: s%d\n%s\n", n, body)
	}
	return write(t, "my scenarios.yaml", 0o644, file.String())
}

const (
	oneServer = "instances: [{name: prod}]\nfleet: [{name: node, owner: prod}]\nsteps:\n"
	available = "  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}\n"
	passes    = oneServer + available
)

// withOperator gives the instance of oneServer another program.
func withOperator(body, program string) string {
	return strings.Replace(body, "{name: prod}", fmt.Sprintf("{name: prod, operator: %q}", program), 1)
}
