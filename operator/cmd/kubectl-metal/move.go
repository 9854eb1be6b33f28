package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/operator/internal/move"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// movableKinds has the kinds that can name a group, by what kubectl calls them.
var movableKinds = map[string]string{
	"server": "Server", "srv": "Server", "unmanagedserver": "UnmanagedServer", "bmc": "BMC", "endpoint": "Endpoint", "mep": "Endpoint",
}

// movableKind also takes a plural, and a group after a dot. It returns "" for any other kind.
func movableKind(typed string) string {
	kind, _, _ := strings.Cut(strings.ToLower(typed), ".")
	return movableKinds[strings.TrimSuffix(kind, "s")]
}

type mover struct {
	root   objectgraph.ID
	to     move.Destination
	dryRun bool

	stdout, stderr io.Writer
}

func moveCommand(cluster connect) *cobra.Command {
	var m mover
	command := &cobra.Command{
		Use: "move KIND/NAME --to VALUE", Short: "Hand a server, with all that belongs to it, to another instance", Args: cobra.RangeArgs(1, 2),
		Long: `Hand a Server, UnmanagedServer, BMC or Endpoint to another instance, together with its BMC, that BMC's other
hosts, and their secrets, accounts and settings. After an interruption, run the same command again.

It exits 1 if the group is busy or shares a secret with something that stays, and 2 on any other failure.`,
		Example: `  kubectl metal move server/node-system-0 --to az-b --dry-run
  kubectl metal move bmc/node --to ""        # to the default instance
  kubectl metal move bmc/node --to shard1 --label sharding.fluxcd.io/shard
  kubectl metal move bmc/node --to test --annotation`,
		ValidArgsFunction: completeObject(cluster),
		RunE: func(command *cobra.Command, args []string) error {
			m.stdout, m.stderr = command.OutOrStdout(), command.ErrOrStderr()
			if err := m.complete(strings.Join(args, "/")); err != nil {
				return err
			}
			api, err := cluster()
			if err != nil {
				return err
			}
			return m.run(command.Context(), api)
		},
	}
	flags := command.Flags()
	flags.StringVar(&m.to.Value, "to", "", "The new value; empty removes the label or annotation")
	flags.StringVar(&m.to.Key, "label", v1alpha1.WatchFilterLabel, "The label that the instances select by")
	flags.BoolVar(&m.to.Annotation, "annotation", false, "Set the annotation "+v1alpha1.ScopeAnnotation+" in place of a label")
	flags.BoolVar(&m.dryRun, "dry-run", false, "Only say what would move")
	cobra.CheckErr(command.MarkFlagRequired("to"))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("to", cobra.NoFileCompletions))
	command.MarkFlagsMutuallyExclusive("label", "annotation")
	return command
}

func (m *mover) complete(object string) error {
	kind, name, _ := strings.Cut(object, "/")
	m.root = objectgraph.ID{Kind: movableKind(kind), Name: name}
	if m.root.Kind == "" || name == "" {
		return fmt.Errorf("%q must be server/NAME, unmanagedserver/NAME, bmc/NAME or endpoint/NAME", object)
	}
	if m.to.Annotation {
		m.to.Key = v1alpha1.ScopeAnnotation
	} else if problems := append(validation.IsQualifiedName(m.to.Key), validation.IsValidLabelValue(m.to.Value)...); len(problems) > 0 {
		return fmt.Errorf("%q is not a label: %s", m.to.Key+"="+m.to.Value, strings.Join(problems, "; "))
	}
	return nil
}

// isOutdated reports whether an object of a plan has changed or gone since it was read.
func isOutdated(err error) bool { return apierrors.IsConflict(err) || apierrors.IsNotFound(err) }

// run plans anew when its plan is outdated, since the change may have made the group busy.
func (m *mover) run(ctx context.Context, api client.Client) error {
	var plan *move.Plan
	var begun bool
	err := retry.OnError(wait.Backoff{Steps: 20, Duration: 50 * time.Millisecond}, isOutdated, func() error {
		everything, err := objectgraph.Read(ctx, api)
		if err != nil {
			return err
		}
		if plan, err = move.NewPlan(everything, m.root, m.to); err != nil {
			return err
		}
		if m.dryRun {
			for _, object := range plan.Pending() {
				fmt.Fprintf(m.stdout, "%s would move\n", object.ID)
			}
			return nil
		}
		begun = true
		return plan.Apply(ctx, api, func(id objectgraph.ID) { fmt.Fprintf(m.stdout, "%s moved\n", id) })
	})
	if err != nil && begun {
		return errors.Join(err, errors.New("the move is unfinished; run it again, or move the group back"))
	} else if err != nil {
		return err
	}
	if len(plan.Pending()) == 0 {
		fmt.Fprintf(m.stdout, "The whole group has %s.\n", plaintext.Line(m.to.String()))
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintf(m.stderr, "Warning: %s.\n", plaintext.Line(warning))
	}
	return nil
}
