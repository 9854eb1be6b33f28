package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
)

// KubernetesVersion is the minor version that is installed.
const KubernetesVersion = "1.34"

const etcdProgram, apiServerProgram = "etcd", "kube-apiserver"

var programs = []string{etcdProgram, apiServerProgram}

// installing queues this process's parallel scenarios, so that the file lock can be held only by another run.
var installing = semaphore.NewWeighted(1)

// source puts the programs into a folder. It may use scratch, which is on the same file system.
type source struct {
	name    string
	install func(ctx context.Context, into, scratch string, progress io.Writer) error
}

// Assets returns a folder with etcd and kube-apiserver: KUBEBUILDER_ASSETS if that is set, else
// the user's cache, which it first fills from conda-forge or from envtest's download.
func Assets(ctx context.Context, progress io.Writer) (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if err := hasPrograms(dir); err != nil {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS is set, but %w; correct it, or unset it to have the control plane installed", err)
		}
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder for the control plane: %w; or set KUBEBUILDER_ASSETS", err)
	}
	dir := filepath.Join(cache, "bmclab", fmt.Sprintf("kubernetes-%s-%s-%s", KubernetesVersion, runtime.GOOS, runtime.GOARCH))
	if hasPrograms(dir) == nil {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", fmt.Errorf("cannot create the cache folder: %w; or set KUBEBUILDER_ASSETS", err)
	}

	if err := installing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer installing.Release(1)
	lock := flock.New(dir + ".lock")
	defer lock.Close()
	if free, err := lock.TryLock(); err != nil {
		return "", fmt.Errorf("cannot lock the cache folder: %w; or set KUBEBUILDER_ASSETS", err)
	} else if !free {
		fmt.Fprintln(progress, "Waiting for another run to install the control plane")
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			return "", err
		}
	}
	if hasPrograms(dir) == nil {
		return dir, nil
	}
	return dir, provision(ctx, dir, progress)
}

func provision(ctx context.Context, dir string, progress io.Writer) error {
	fmt.Fprintf(progress, "Installing etcd and kube-apiserver %s, once, into %s\n", KubernetesVersion, dir)
	tried := []string{"KUBEBUILDER_ASSETS: not set", "the cache: " + hasPrograms(dir).Error()}
	for _, source := range []source{{"conda-forge", installFromConda}, {"envtest's download", installFromIndex}} {
		err := installAtomically(ctx, source, dir, progress)
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Fprintf(progress, "  not from %s: %s\n", source.name, firstLine(err.Error()))
		tried = append(tried, fmt.Sprintf("%s: %s", source.name, err))
	}
	return fmt.Errorf("no control plane could be found or installed. Tried:\n  - %s\n"+
		"Set KUBEBUILDER_ASSETS to a folder with etcd and kube-apiserver, or put micromamba on PATH, or set %s to a mirror of envtest's index",
		strings.Join(tried, "\n  - "), indexVariable)
}

// installAtomically never leaves a half-filled cache, which a later run would trust.
func installAtomically(ctx context.Context, source source, dir string, progress io.Writer) error {
	scratch := dir + ".partial"
	staged := filepath.Join(scratch, "programs")
	defer os.RemoveAll(scratch)
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(staged, 0o755)); err != nil {
		return err
	}
	if err := source.install(ctx, staged, scratch, progress); err != nil {
		return err
	}
	for _, program := range programs {
		if output, err := exec.CommandContext(ctx, filepath.Join(staged, program), "--version").CombinedOutput(); err != nil {
			return fmt.Errorf("its %s does not run: %w %s", program, err, firstLine(string(output)))
		}
	}
	return errors.Join(os.RemoveAll(dir), os.Rename(staged, dir))
}

func hasPrograms(dir string) error {
	for _, program := range programs {
		info, err := os.Stat(filepath.Join(dir, program))
		if err != nil || info.IsDir() || info.Mode()&0o111 == 0 {
			return fmt.Errorf("%s has no executable %s", dir, program)
		}
	}
	return nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
