// Command redfishsim serves a fleet of simulated Redfish BMCs, and scripts one
// that is running.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// The exit statuses, beside 0.
const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// failure is an error for which the command line and its files are not to blame.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if problems, ok := errors.AsType[yamlfile.Problems](err); ok {
		for _, problem := range problems {
			fmt.Fprintln(stderr, plaintext.Line(problem.Error())) // It begins with its file, for editors.
		}
	} else {
		fmt.Fprintln(stderr, "redfishsim:", plaintext.Block(err.Error()))
	}
	if _, ok := errors.AsType[failure](err); ok {
		return exitFailed
	}
	return exitUsage
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "redfishsim",
		Short: "A scriptable fleet of simulated Redfish BMCs",
		Example: `  redfishsim serve --count 3 --profile dell
  curl -k -u admin:password https://127.0.0.1:8000/redfish/v1/Systems
  redfishsim journal --follow`,
		Version:       "unknown",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddGroup(&cobra.Group{ID: "local", Title: "Run a fleet:"}, &cobra.Group{ID: "remote", Title: "Script a running fleet:"})
	for _, cmd := range []*cobra.Command{
		newServeCommand(), newCheckCommand(), newCaptureCommand(), newProfilesCommand(), newQuirksCommand(),
	} {
		cmd.GroupID = "local"
		root.AddCommand(cmd)
	}
	r := &remote{}
	for _, cmd := range []*cobra.Command{
		r.listCommand(), r.addCommand(), r.removeCommand(), r.stateCommand(), r.hostCommand(), r.restartCommand(),
		r.hardwareCommand(), r.faultCommand(), r.journalCommand(), r.resetCommand(),
	} {
		cmd.GroupID = "remote"
		r.bind(cmd.PersistentFlags())
		root.AddCommand(cmd)
	}
	r.offerCompletions(root)
	return root
}
