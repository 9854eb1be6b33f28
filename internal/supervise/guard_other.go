//go:build !linux

package supervise

import "syscall"

// adoptOrphans has no counterpart here: an orphan is found only while it stays in the program's process group.
func adoptOrphans() error { return nil }

func programAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
