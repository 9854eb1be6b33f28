// Command kubectl-metal is a kubectl plugin that audits the sharding of a cluster, and moves servers between scopes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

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

func main() {
	log.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, argumentsOf(os.Args), os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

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
		Use: "kubectl-metal", Short: "Audit the sharding of metal.ironcore.dev objects, and move servers between scopes",
		Example:      "  kubectl metal audit\n  kubectl metal move server/node-system-0 --to az-b --dry-run",
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl metal"},
		Version:      version.String(),
		SilenceUsage: true, SilenceErrors: true,
	}
	root.PersistentFlags().StringVar(&files.ExplicitPath, "kubeconfig", "", "The kubeconfig file, in place of KUBECONFIG")
	root.PersistentFlags().StringVar(&overrides.CurrentContext, "context", "", "The kubeconfig context to use")
	root.PersistentFlags().StringP("namespace", "n", "", "No effect: both commands work on the whole cluster")
	root.AddCommand(auditCommand(cluster), moveCommand(cluster))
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
