package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

func installFromConda(ctx context.Context, into, scratch string, progress io.Writer) error {
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		return errors.New("micromamba is not on PATH")
	}
	fmt.Fprintln(progress, "  fetching from conda-forge with micromamba")
	workspace, err := supervise.NewWorkspace()
	if err != nil {
		return err
	}
	defer workspace.Close()

	// A root of its own keeps the packages out of the user's conda folders.
	prefix := filepath.Join(scratch, "env")
	common := []string{"--yes", "--quiet", "--root-prefix", filepath.Join(scratch, "root"), "--prefix", prefix}
	run := func(args ...string) error {
		var output supervise.Tail
		process, err := workspace.Start(supervise.Command{
			Path: micromamba, Args: append(args, common...), Output: &output,
			Env: append(os.Environ(), "CONDA_PKGS_DIRS="+filepath.Join(scratch, "packages"), "TMPDIR="+workspace.Dir),
		})
		if err != nil {
			return err
		}
		defer context.AfterFunc(ctx, process.Kill)()
		if code := process.ExitCode(); code != 0 {
			return fmt.Errorf("micromamba exited with status %d:\n%s", code, supervise.Excerpt(output.String()))
		}
		return nil
	}
	if err := run("create", "kubernetes-server="+KubernetesVersion, "etcd", "--override-channels", "--channel=conda-forge"); err != nil {
		return err
	}
	// This only takes the environment off the user's list of them; its files go with the scratch folder.
	defer func() { _ = run("env", "remove") }()
	for _, program := range programs {
		if err := os.Rename(filepath.Join(prefix, "bin", program), filepath.Join(into, program)); err != nil {
			return err
		}
	}
	return nil
}
