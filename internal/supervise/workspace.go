// Package supervise runs programs so that none of them, their children or
// their temporary files outlive this process, even if it is killed.
//
// This process holds a file lock, the lifeline, which the kernel drops when it
// dies. Each program runs under a guard, a copy of this executable that waits
// for the lifeline and then kills the program's tree. A janitor waits for the
// guards and removes the folder. Importing the package makes an executable able
// to play both parts.
package supervise

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/gofrs/flock"
)

// Names within a workspace.
const (
	lifelineFile = "lifeline.lock"
	guardsFile   = "guards.lock"
	janitorLink  = "lab-janitor"
	guardPrefix  = "lab-guard-"
	programLink  = "program"
)

// Workspace is a private temporary folder, and the programs that were started in it.
type Workspace struct {
	Dir string

	executable string
	close      func() error
}

// NewWorkspace creates a workspace.
func NewWorkspace() (*Workspace, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "bmclab-")
	if err != nil {
		return nil, fmt.Errorf("creating a temporary folder: %w", err)
	}
	lifeline := flock.New(filepath.Join(dir, lifelineFile))
	janitor := exec.Command(filepath.Join(dir, janitorLink))
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err = errors.Join(lifeline.Lock(), os.Symlink(executable, janitor.Path)); err == nil {
		err = janitor.Start()
	}
	if err != nil {
		return nil, errors.Join(err, lifeline.Unlock(), os.RemoveAll(dir))
	}
	// Closing takes the same path as dying does.
	closeOnce := sync.OnceValue(func() error { return errors.Join(lifeline.Unlock(), janitor.Wait(), os.RemoveAll(dir)) })
	return &Workspace{Dir: dir, executable: executable, close: closeOnce}, nil
}

// Close kills whatever still runs, and removes the folder. It may be called more than once.
func (w *Workspace) Close() error { return w.close() }

// Guarded returns a path that runs program under a guard, for code that starts processes itself.
func (w *Workspace) Guarded(program string) (string, error) {
	program, err := filepath.Abs(program)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(w.Dir, "guard-")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, guardPrefix+filepath.Base(program))
	return path, errors.Join(os.Symlink(program, filepath.Join(dir, programLink)), os.Symlink(w.executable, path))
}
