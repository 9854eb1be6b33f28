package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// detachedVariable marks the copy of bmclab that keeps a lab running after `up` or `run --keep` has returned.
const detachedVariable = "BMCLAB_DETACHED"

// highestMark bounds the last byte that the copy prints before it lets go of its output. That byte is an exit status.
const highestMark = exitInconclusive

func isDetached() bool { return os.Getenv(detachedVariable) != "" }

// detach runs the same command in a session of its own, and passes its output on until the lab is ready.
func detach(ctx context.Context, out io.Writer) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	keeper := exec.Command(self, os.Args[1:]...)
	keeper.Env, keeper.SysProcAttr = append(os.Environ(), detachedVariable+"=1"), &syscall.SysProcAttr{Setsid: true}
	printed, err := keeper.StdoutPipe()
	if err != nil {
		return err
	}
	keeper.Stderr = keeper.Stdout
	if err := keeper.Start(); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = keeper.Process.Signal(syscall.SIGTERM) }) // it may have exited
	status, ready := relayUntilReady(out, printed)
	if !ready || !stop() {
		// It has said why.
		_ = keeper.Wait()
		if status = keeper.ProcessState.ExitCode(); status < 0 || ctx.Err() != nil {
			status = exitInconclusive
		}
	}
	if status == 0 {
		return nil
	}
	return exitError{status: status}
}

func relayUntilReady(out io.Writer, printed io.Reader) (status int, ready bool) {
	buffer := make([]byte, 4096)
	for {
		n, err := printed.Read(buffer)
		if ready = n > 0 && buffer[n-1] <= highestMark; ready {
			n--
			status = int(buffer[n])
		}
		_, _ = out.Write(buffer[:n]) // a closed pipe ends the context
		if ready || err != nil {
			return status, ready
		}
	}
}

// letGo lets the command exit with a status, if this is its copy.
func letGo(status int) error {
	if !isDetached() {
		return nil
	}
	nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer nowhere.Close()
	// If `up` has been killed, the write fails, and the lab is removed in order.
	_, err = os.Stdout.Write([]byte{byte(status)})
	return errors.Join(err, unix.Dup2(int(nowhere.Fd()), syscall.Stdout), unix.Dup2(int(nowhere.Fd()), syscall.Stderr))
}
