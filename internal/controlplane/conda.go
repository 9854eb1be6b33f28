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

	prefix := filepath.Join(scratch, "env")
	var output supervise.Tail
	process, err := workspace.Start(supervise.Command{
		Path: micromamba,
		// A root of its own keeps the packages out of the user's conda folders.
		Args: []string{
			"create", "--yes", "--quiet", "--root-prefix", filepath.Join(scratch, "root"), "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", "kubernetes-server=" + KubernetesVersion, "etcd",
		},
		Env:    append(os.Environ(), "MAMBA_REGISTER_ENVS=false", "CONDA_PKGS_DIRS="+filepath.Join(scratch, "packages"), "TMPDIR="+workspace.Dir),
		Output: &output,
	})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	if code := process.ExitCode(); code != 0 {
		return fmt.Errorf("micromamba exited with status %d:\n%s", code, supervise.LastLines(output.String(), 5))
	}
	for _, program := range programs {
		if err := os.Rename(filepath.Join(prefix, "bin", program), filepath.Join(into, program)); err != nil {
			return err
		}
	}
	return nil
}
