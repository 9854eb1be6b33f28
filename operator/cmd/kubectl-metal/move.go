package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/operator/internal/move"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

type mover struct {
	roots    roots
	selector string
	request  move.Request
	timeout  time.Duration

	dryRun, force, yes bool

	stdout, stderr io.Writer
	// terminal is where a person answers, or nil.
	terminal io.Reader
}

func moveCommand(cluster connect) *cobra.Command {
	var m mover
	command := &cobra.Command{
		Use: "move (KIND/NAME... | [KIND] -l SELECTOR) --to VALUE", Short: "Hand servers, with all that belongs to them, to another instance",
		Long: `Hand Servers, UnmanagedServers, BMCs or Endpoints to another instance, each together with its BMC, that BMC's other
hosts, and their secrets, accounts and settings. After an interruption, run the same command again.

With --allow-busy, claims, maintenances and settings in progress go along. The old owner first finishes
its requests, logs out and acknowledges.

It exits 1 if the move is refused or an owner does not acknowledge, and 2 on any other failure.`,
		Example: `  kubectl metal move server/node-system-0 --to az-b --dry-run
  kubectl metal move bmc -l rack=r7 --to canary --allow-busy --require-owner
  kubectl metal move bmc/node bmc/spare --to ""        # to the default instance
  kubectl metal move bmc/node --to shard1 --label sharding.fluxcd.io/shard
  kubectl metal move bmc/node --to test --annotation`,
		ValidArgsFunction: completeObject(cluster),
		RunE: func(command *cobra.Command, args []string) error {
			outlastBrokenPipes()
			m.stdout, m.stderr = command.OutOrStdout(), command.ErrOrStderr()
			if term.IsTerminal(int(os.Stdin.Fd())) {
				m.terminal = os.Stdin
			}
			if err := m.complete(args); err != nil {
				return err
			}
			api, err := cluster()
			if err != nil {
				return err
			}
			return m.run(command.Context(), api)
		},
	}
	flags, to := command.Flags(), &m.request.To
	flags.StringVar(&to.Value, "to", "", "The new value; empty removes the label or annotation")
	flags.StringVar(&to.Key, "label", v1alpha1.WatchFilterLabel, "The label that the instances select by")
	flags.BoolVar(&to.Annotation, "annotation", false, "Set the annotation "+v1alpha1.ScopeAnnotation+" in place of a label")
	flags.StringVarP(&m.selector, "selector", "l", "", "Move the objects with these labels, in place of named ones")
	flags.BoolVar(&m.request.AllowBusy, "allow-busy", false, "Also move what is claimed or in progress, once its owner has acknowledged")
	flags.DurationVar(&m.timeout, "timeout", 2*time.Minute, "With --allow-busy: how long each wait for the old owner may take")
	flags.BoolVar(&m.force, "force", false, "With --allow-busy: go on after the timeout. Only for an owner that is down, and stays down")
	flags.BoolVar(&m.request.RequireOwner, "require-owner", false, "Refuse a move after which no other running instance would own the objects")
	flags.BoolVarP(&m.yes, "yes", "y", false, "Go on after a warning without asking, as it does when there is no terminal")
	flags.BoolVar(&m.dryRun, "dry-run", false, "Only say what would move")
	cobra.CheckErr(command.MarkFlagRequired("to"))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("to", cobra.NoFileCompletions))
	command.MarkFlagsMutuallyExclusive("label", "annotation")
	return command
}

func (m *mover) complete(args []string) (err error) {
	if m.roots, err = parseRoots(args, m.selector); err != nil {
		return err
	}
	to := &m.request.To
	switch problems := append(validation.IsQualifiedName(to.Key), validation.IsValidLabelValue(to.Value)...); {
	case m.force && !m.request.AllowBusy:
		return errors.New("--force needs --allow-busy")
	case m.timeout <= 0:
		return fmt.Errorf("--timeout=%s must be above zero", m.timeout)
	case to.Annotation:
		to.Key = v1alpha1.ScopeAnnotation
	case len(problems) > 0:
		return fmt.Errorf("%q is not a label: %s", to.Key+"="+to.Value, strings.Join(problems, "; "))
	}
	return nil
}

func (m *mover) run(ctx context.Context, api client.Client) error {
	everything, err := objectgraph.Read(ctx, api)
	if err != nil {
		return err
	}
	if m.request.Roots, err = m.roots.in(everything, m.request.To); err != nil {
		return err
	}
	plan, err := move.NewPlan(everything, m.request)
	if err != nil {
		return err
	}
	say := func(sentence string) { fmt.Fprintf(m.stderr, "%s.\n", plaintext.Line(sentence)) }
	for _, warning := range plan.Warnings {
		say("Warning: " + warning)
	}
	pending, wasHeld := plan.Pending(), plan.IsHeld()
	switch {
	case m.dryRun:
		for _, object := range pending {
			fmt.Fprintf(m.stdout, "%s would move\n", object.ID)
		}
	case len(plan.Warnings) > 0 && len(pending) > 0 && !m.confirm(ctx, len(pending)):
		return move.Refusal{"it was not confirmed"}
	default:
		moved := func(id objectgraph.ID) { fmt.Fprintf(m.stdout, "%s moved\n", id) }
		err = (&move.Mover{Client: api, Timeout: m.timeout, Force: m.force, Moved: moved, Say: say}).Run(ctx, plan)
	}
	if err == nil && len(pending) == 0 {
		fmt.Fprintf(m.stdout, "The whole group has %s.\n", plaintext.Line(m.request.To.String()))
		if wasHeld && !m.dryRun {
			fmt.Fprintln(m.stdout, "An earlier move had left it out of work, and it is now released.")
		}
	}
	return err
}

// confirm asks the person at the terminal, if there is one. An interrupt is a no.
func (m *mover) confirm(ctx context.Context, objects int) bool {
	if m.terminal == nil || m.yes {
		return true
	}
	fmt.Fprintf(m.stderr, "Move %d objects anyway? [y/N] ", objects)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(m.terminal).ReadString('\n') // the end of the input is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return slices.Contains([]string{"y", "yes"}, line)
	case <-ctx.Done():
		return false
	}
}
