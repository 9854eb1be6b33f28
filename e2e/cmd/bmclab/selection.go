package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// selection is the flags that choose scenarios.
type selection struct {
	crds    string
	tags    []string
	pattern string
}

func (s *selection) bindFlags(command *cobra.Command) {
	command.Flags().StringVar(&s.crds, "crds", "", "a folder of CRDs to use in place of the operator's own")
	command.Flags().StringSliceVar(&s.tags, "tag", nil, "only scenarios with this tag; repeat it for any of several")
	command.Flags().StringVar(&s.pattern, "run", "", "only scenarios whose name matches this regular expression")
}

// load fails if nothing is chosen, since a run of nothing would pass.
func (s *selection) load(paths []string) ([]*scenario.Scenario, error) {
	pattern, err := regexp.Compile(s.pattern)
	if err != nil {
		return nil, fmt.Errorf("--run: %w", err)
	}
	all, err := e2e.Load(s.crds, paths...)
	if err != nil {
		return nil, exitError{exitUsage, err}
	}
	total := len(all)
	chosen := slices.DeleteFunc(all, func(candidate *scenario.Scenario) bool {
		tagged := len(s.tags) == 0 || slices.ContainsFunc(s.tags, func(tag string) bool { return slices.Contains(candidate.Tags, tag) })
		return !tagged || !pattern.MatchString(candidate.Name)
	})
	if len(chosen) == 0 {
		return nil, exitError{exitUsage, fmt.Errorf("bmclab: none of the %d scenarios fits --tag and --run; 'bmclab list' shows them", total)}
	}
	return chosen, nil
}

func newLintCommand() *cobra.Command {
	var choice selection
	command := &cobra.Command{
		Use:     "lint PATH...",
		Short:   "Check scenario files, without a cluster",
		Example: "  bmclab lint scenarios/",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			scenarios, err := choice.load(paths)
			if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "No problems in %d scenario(s)\n", len(scenarios))
			}
			return err
		},
	}
	choice.bindFlags(command)
	return command
}

func newListCommand() *cobra.Command {
	var choice selection
	command := &cobra.Command{
		Use:     "list [PATH...]",
		Short:   "List scenarios; with no path, the bundled ones",
		Example: "  bmclab list --tag core",
		RunE: func(command *cobra.Command, paths []string) error {
			scenarios, err := choice.load(paths)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tTAGS\tDESCRIPTION")
			for _, s := range scenarios {
				description := strings.Join(strings.Fields(s.Description), " ")
				fmt.Fprintf(table, "%s\t%s\t%s\n", s.Name, plaintext.Line(strings.Join(s.Tags, ",")), plaintext.Line(description))
			}
			return table.Flush()
		},
	}
	choice.bindFlags(command)
	return command
}
