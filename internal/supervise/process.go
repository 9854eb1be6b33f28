package supervise

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Command is a program to run.
type Command struct {
	Path string
	Args []string
	// Env is the whole environment; nil means this process's.
	Env []string
	// Dir is the folder to run in; empty means this process's.
	Dir string
	// Output takes both standard output and standard error.
	Output io.Writer
}

// Process is a running program with everything that it has started.
type Process struct {
	guard  *exec.Cmd
	exited chan struct{}
}

// Start runs a program under a guard, out of reach of the terminal's Ctrl-C.
func (w *Workspace) Start(command Command) (*Process, error) {
	path, err := w.Guarded(command.Path)
	if err != nil {
		return nil, err
	}
	guard := exec.Command(path, command.Args...)
	guard.Env, guard.Stdout, guard.Stderr = command.Env, command.Output, command.Output
	guard.Dir, guard.SysProcAttr = command.Dir, &syscall.SysProcAttr{Setpgid: true}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	p := &Process{guard: guard, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = guard.Wait() // ExitCode has the result
	}()
	return p, nil
}

// Exited is closed when the whole tree is gone.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// ExitCode waits for the tree, and returns the program's status: 128 plus the number of a fatal signal.
func (p *Process) ExitCode() int {
	<-p.exited
	return p.guard.ProcessState.ExitCode()
}

// Terminate asks the program to stop, and does not wait.
func (p *Process) Terminate() { p.order(syscall.SIGTERM) }

// Kill kills the tree, and waits for that.
func (p *Process) Kill() {
	// A guard that is still starting would miss the order.
	for {
		p.order(killSignal)
		select {
		case <-p.exited:
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Pause freezes the tree.
func (p *Process) Pause() { signalAll(p.Tree(), syscall.SIGSTOP) }

// Resume thaws the tree.
func (p *Process) Resume() { signalAll(p.Tree(), syscall.SIGCONT) }

// Tree returns the ids of the program and its descendants.
func (p *Process) Tree() []int {
	if p.HasExited() {
		return nil
	}
	return Descendants(p.guard.Process.Pid)
}

// HasExited reports whether the whole tree is gone.
func (p *Process) HasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// order cannot fail unless the guard has exited, and then there is nothing to order.
func (p *Process) order(signal os.Signal) { _ = p.guard.Process.Signal(signal) }

// Descendants returns the ids of the processes below root, parents first.
func Descendants(root int) []int {
	pids, _ := process.Pids()
	children := map[int][]int{}
	for _, pid := range pids {
		if parent, err := (&process.Process{Pid: pid}).Ppid(); err == nil {
			children[int(parent)] = append(children[int(parent)], int(pid))
		}
	}
	found := children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

func signalAll(pids []int, signal syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal) // it may have exited since it was listed
	}
}
