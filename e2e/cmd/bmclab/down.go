package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind"
)

const (
	// upPrefix, and then the backend, names a file in the folder of a lab from `up`. The lab ends when
	// the file is removed, so `down` needs no process id, and can stop nothing but a lab of its own user.
	upPrefix     = "up-on-"
	downInterval = 100 * time.Millisecond
	downTimeout  = 3 * time.Minute
)

// untilDown returns a context that `down` ends.
func untilDown(ctx context.Context, dir, backend string) (context.Context, error) {
	path := filepath.Join(dir, upPrefix+backend)
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_ = awaitRemoval(ctx, path) // it fails only when the context has ended anyway
	}()
	return ctx, nil
}

func awaitRemoval(ctx context.Context, path string) error {
	return wait.PollUntilContextCancel(ctx, downInterval, true, func(context.Context) (bool, error) {
		_, err := os.Stat(path)
		return errors.Is(err, os.ErrNotExist), nil
	})
}

func newDownCommand() *cobra.Command {
	var backend string
	command := &cobra.Command{
		Use:     "down",
		Short:   "Remove the labs from `up`, and what a killed run left on kind",
		Example: "  bmclab down\n  bmclab down --backend kind",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := checkBackend(cmp.Or(backend, localBackend)); err != nil {
				return err
			}
			if err := down(command.Context(), backend, command.OutOrStdout()); err != nil {
				return exitError{exitInconclusive, fmt.Errorf("bmclab: %w", err)}
			}
			return nil
		},
	}
	command.Flags().StringVar(&backend, "backend", "", "only the labs on this backend: local or kind (default: both)")
	return command
}

func down(ctx context.Context, backend string, out io.Writer) error {
	removed, err := stopLabs(ctx, backend, out)
	if err == nil && backend != localBackend {
		var orphans int
		// Where there is no engine, there is nothing of kind's either.
		if orphans, err = kind.Down(ctx, out); backend == "" && errors.Is(err, kind.ErrNoEngine) {
			err = nil
		}
		removed += orphans
	}
	if err == nil && removed == 0 {
		fmt.Fprintln(out, "Nothing to remove")
	}
	return err
}

func stopLabs(ctx context.Context, backend string, out io.Writer) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, downTimeout)
	defer cancel()
	marks, err := fs.Glob(os.DirFS(os.TempDir()), "bmclab-*/"+upPrefix+cmp.Or(backend, "*"))
	if err != nil {
		return 0, err
	}
	for _, mark := range marks {
		mark = filepath.Join(os.TempDir(), mark)
		dir := filepath.Dir(mark)
		if err := os.Remove(mark); err != nil {
			return 0, err
		}
		if err := awaitRemoval(ctx, dir); err != nil {
			return 0, fmt.Errorf("waiting for the lab in %s to stop: %w", dir, err)
		}
		fmt.Fprintln(out, "Stopped the lab in", dir)
	}
	return len(marks), nil
}
