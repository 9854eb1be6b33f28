// Command bmclab runs scenarios against bare-metal operators and simulated BMCs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// Exit statuses.
const (
	exitFailed       = 1
	exitUsage        = 2
	exitInconclusive = 3
)

// interruptions are the signals that end a command in order.
var interruptions = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// exitError carries an exit status. Any other error is one of usage.
type exitError struct {
	status int
	// cause is nil if all has been said already.
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

func main() {
	// What matters among the libraries' logs comes back as errors.
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())

	ctx, stop := signal.NotifyContext(context.Background(), interruptions...)
	// A second Ctrl-C ends the process at once, and leaves the cleaning up to the guards.
	context.AfterFunc(ctx, stop)
	command, err := newRoot().ExecuteContextC(ctx)
	if err == nil {
		return
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok {
		fmt.Fprintf(os.Stderr, "bmclab: %s\nSee '%s --help'\n", plaintext.Block(err.Error()), command.CommandPath())
		os.Exit(exitUsage)
	}
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, errorText(exit.cause))
	}
	os.Exit(exit.status)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "bmclab",
		Short: "Prove that no bare-metal operator touches hardware that is not its own",
		Long: `bmclab runs YAML scenarios against real operator processes, a real API server and
simulated BMCs, and judges them on recorded evidence.

Exit status: 0 all passed, 1 a scenario failed, 2 bad usage or an invalid scenario,
3 inconclusive or the lab could not run.`,
		Example: `  bmclab run --tag core
  bmclab new first && bmclab run first.yaml --out results`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(newRunCommand(), newExploreCommand(), newLintCommand(), newListCommand(), newNewCommand(), newSchemaCommand(), newUpCommand(), newDownCommand(), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(command *cobra.Command, _ []string) { fmt.Fprintln(command.OutOrStdout(), "bmclab", version()) },
	})
	root.AddCommand(newIronicCommand())
	offerCompletions(root)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(unknown)"
}
