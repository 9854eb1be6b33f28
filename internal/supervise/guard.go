package supervise

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// killSignal asks a guard to kill its tree. SIGKILL would end the guard and leave the tree.
const killSignal = syscall.SIGUSR1

// present is a guard's sign of life. Only the kernel releases it, so that nobody takes a guard for gone before it is.
var present *flock.Flock

// The roles start in init so that any executable can play them, a user's test binary too.
func init() {
	var status int
	var err error
	switch dir, name := filepath.Split(os.Args[0]); {
	case name == janitorLink:
		err = runJanitor(dir)
	case strings.HasPrefix(name, guardPrefix):
		status, err = runGuard(dir)
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 127
	}
	// Not os.Exit, after which a race-enabled binary lingers for a second.
	syscall.Exit(status)
}

func runJanitor(workspace string) error {
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	if err := flock.New(filepath.Join(workspace, lifelineFile)).RLock(); err != nil {
		return err
	}
	guards := flock.New(filepath.Join(workspace, guardsFile))
	defer guards.Close()
	return errors.Join(guards.Lock(), os.RemoveAll(workspace))
}

// runGuard runs the program, and returns its exit status once its whole tree is gone.
func runGuard(dir string) (int, error) {
	workspace := filepath.Join(dir, "..")
	present = flock.New(filepath.Join(workspace, guardsFile))
	program, err := os.Readlink(filepath.Join(dir, programLink))
	if err = errors.Join(err, present.RLock(), adoptOrphans()); err != nil {
		return 0, err
	}

	orders := make(chan os.Signal, 4)
	signal.Notify(orders, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, killSignal)
	go func() {
		// An error means that the workspace is gone, which is as final as getting the lock.
		_ = flock.New(filepath.Join(workspace, lifelineFile)).RLock()
		orders <- killSignal
	}()

	pid, err := syscall.ForkExec(program, append([]string{program}, os.Args[1:]...),
		&syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: programAttributes()})
	if err != nil {
		return 0, fmt.Errorf("cannot run %s: %w", program, err)
	}
	return watchOver(pid, orders), nil
}

func watchOver(pid int, orders <-chan os.Signal) (status int) {
	exited, childless := make(chan int), make(chan struct{})
	go reap(pid, exited, childless)

	var stopping, killing, reaped bool
	var again <-chan time.Time
	for {
		select {
		case order := <-orders:
			stopping, killing = true, killing || order == killSignal
			if !killing {
				_ = syscall.Kill(-pid, syscall.SIGTERM)
			}
		case status = <-exited:
			// After a request to stop, the children of a wrapper get time to finish.
			killing = killing || !stopping
		case <-childless:
			reaped, childless = true, nil
		case <-again:
		}
		if killing {
			_ = syscall.Kill(-pid, syscall.SIGKILL)
			signalAll(Descendants(os.Getpid()), syscall.SIGKILL)
		}
		if reaped && syscall.Kill(-pid, 0) != nil {
			return status
		}
		// A process may fork between the listing and the signal.
		if killing || reaped {
			again = time.After(10 * time.Millisecond)
		}
	}
}

// reap collects every child, adopted ones too, and passes on the status of the first as a shell would.
func reap(first int, exited chan<- int, childless chan<- struct{}) {
	defer close(childless)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case pid == first && status.Signaled():
			exited <- 128 + int(status.Signal())
		case pid == first:
			exited <- status.ExitStatus()
		}
	}
}
