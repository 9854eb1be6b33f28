package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/operator/internal/status"
)

// statusOptions are the flags of `status`.
type statusOptions struct {
	format    string
	all       bool
	olderThan time.Duration
}

func statusCommand(cluster connect) *cobra.Command {
	var o statusOptions
	command := &cobra.Command{
		Use: "status", Short: "List the running instances, and what needs attention", Args: cobra.NoArgs,
		Long: `List each running instance with its version, leader and counts. Then list shards with no running owner,
objects that are not Ready, stuck deleting or being moved, open gates, and BMCs that are failing or slow.
It only reads, and reads no secret's values.

It exits 1 if no instance runs or anything needs attention, and 2 if it could not do its work.`,
		Example: "  kubectl metal status\n  kubectl metal status --older-than 10m -o json",
		RunE:    func(command *cobra.Command, _ []string) error { return o.run(command, cluster) },
	}
	flags := command.Flags()
	flags.StringVarP(&o.format, "output", "o", "table", "The format: table or json")
	flags.BoolVar(&o.all, "all", false, "List every object and whole messages in the table, as JSON always does")
	flags.DurationVar(&o.olderThan, "older-than", 0, "Leave out what began less than this long ago")
	formats := cobra.FixedCompletions([]string{"table", "json"}, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(command.RegisterFlagCompletionFunc("output", formats))
	return command
}

func (o statusOptions) run(command *cobra.Command, cluster connect) error {
	if o.format != "table" && o.format != "json" {
		return fmt.Errorf("--output=%s must be table or json", o.format)
	}
	if o.olderThan < 0 {
		return fmt.Errorf("--older-than=%s must not be negative", o.olderThan)
	}
	api, err := cluster()
	if err != nil {
		return err
	}
	report, err := status.Read(command.Context(), api)
	if err != nil {
		return err
	}
	report.DropYoungerThan(o.olderThan)
	if o.format == "json" {
		err = plaintext.WriteJSON(command.OutOrStdout(), report, "  ")
	} else {
		err = report.WriteTable(command.OutOrStdout(), o.all)
	}
	if err == nil && report.NeedsAttention() {
		return errFindings
	}
	return err
}
