package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/operator/internal/audit"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

func auditCommand(cluster connect) *cobra.Command {
	var format string
	command := &cobra.Command{
		Use: "audit", Short: "List the running instances, and what is wrong with their scopes", Args: cobra.NoArgs,
		Long: `List the running instances and their scopes, and find objects with no owner or with two, references
across scopes, and BMC addresses that are in two scopes. It only reads, and reads no secret's values.

It exits 1 on a finding, and 2 if it could not do its work.`,
		Example: "  kubectl metal audit\n  kubectl metal audit -o json",
		RunE: func(command *cobra.Command, _ []string) error {
			if format != "table" && format != "json" {
				return fmt.Errorf("--output=%s must be table or json", format)
			}
			api, err := cluster()
			if err != nil {
				return err
			}
			everything, err := objectgraph.Read(command.Context(), api)
			if err != nil {
				return err
			}
			report := audit.Of(everything)
			if format == "json" {
				err = plaintext.WriteJSON(command.OutOrStdout(), report, "  ")
			} else {
				err = report.WriteTable(command.OutOrStdout())
			}
			if err == nil && len(report.Findings) > 0 {
				return errFindings
			}
			return err
		},
	}
	command.Flags().StringVarP(&format, "output", "o", "table", "The format: table or json")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"table", "json"}, cobra.ShellCompDirectiveNoFileComp)))
	return command
}
