package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

func writeFile(_ context.Context, file File) (Nothing, error) {
	if err := os.MkdirAll(filepath.Dir(file.Path), 0o755); err != nil {
		return Nothing{}, err
	}
	return Nothing{}, os.WriteFile(file.Path, file.Content, 0o644)
}

// AwaitFile returns once a file exists. As an init container, it holds a pod back until the lab has named it.
func AwaitFile(path string) error {
	for {
		if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// signal finds a container's processes by their cgroup, whose name holds its id.
func signal(_ context.Context, s Signalling) (Nothing, error) {
	number, known := signals[s.Order]
	if !known || s.ContainerID == "" {
		return Nothing{}, fmt.Errorf("cannot %s container %q", s.Order, s.ContainerID)
	}
	processes, err := os.ReadDir("/proc")
	if err != nil {
		return Nothing{}, err
	}
	for _, process := range processes {
		pid, err := strconv.Atoi(process.Name())
		if err != nil {
			continue
		}
		cgroups, _ := os.ReadFile(filepath.Join("/proc", process.Name(), "cgroup")) // it may have exited
		if !bytes.Contains(cgroups, []byte(s.ContainerID)) {
			continue
		}
		if err := syscall.Kill(pid, number); err != nil && !errors.Is(err, syscall.ESRCH) {
			return Nothing{}, err
		}
	}
	return Nothing{}, nil
}
