// Command kubectl-metal is the kubectl plugin for those who run the operator. It works across scopes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/operator/internal/move"
	"github.com/bmclab-dev/bmclab/operator/internal/version"
)

// The exit codes.
const (
	exitFindingOrRefusal = 1
	exitError            = 2
)

// errFindings ends a command with [exitFindingOrRefusal], after it has printed why.
var errFindings = errors.New("the command has findings")

func main() {
	log.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := run(ctx, argumentsOf(os.Args), os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// outlastBrokenPipes keeps a line of progress from killing a command halfway, once its reader has gone, as head does.
func outlastBrokenPipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// connect opens the cluster that the flags name.
type connect func() (client.Client, error)

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	files, overrides := clientcmd.NewDefaultClientConfigLoadingRules(), &clientcmd.ConfigOverrides{}
	cluster := func() (client.Client, error) {
		config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(files, overrides).ClientConfig()
		if err != nil {
			return nil, err
		}
		config.QPS, config.Burst = 50, 100
		return client.New(config, client.Options{}) //nolint:forbidigo // the plugin works across scopes
	}
	root := &cobra.Command{
		Use: "kubectl-metal", Short: "Inspect metal.ironcore.dev objects across instances, move servers, and work the gate of unmanaged hosts",
		Example:      "  kubectl metal audit\n  kubectl metal move server/node-system-0 --to az-b --dry-run",
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl metal"},
		Version:      version.String(),
		SilenceUsage: true, SilenceErrors: true,
	}
	root.PersistentFlags().StringVar(&files.ExplicitPath, "kubeconfig", "", "The kubeconfig file, in place of KUBECONFIG")
	root.PersistentFlags().StringVar(&overrides.CurrentContext, "context", "", "The kubeconfig context to use")
	root.PersistentFlags().StringP("namespace", "n", "", "No effect: the commands work on the whole cluster")
	root.AddCommand(statusCommand(cluster))
	root.AddCommand(auditCommand(cluster))
	root.AddCommand(moveCommand(cluster))
	root.AddCommand(gateCommand(cluster))
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	switch _, refused := errors.AsType[move.Refusal](err); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindingOrRefusal
	case refused:
		fmt.Fprintln(stderr, plaintext.Block(err.Error()))
		return exitFindingOrRefusal
	}
	fmt.Fprintln(stderr, "error:", plaintext.Block(err.Error()))
	return exitError
}
