package supervise

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptOrphans keeps a process in the guard's tree when its parent exits.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// programAttributes also covers the death of the guard. The signal is tied to the
// starting thread, which during init is the main thread and lives to the end.
func programAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
