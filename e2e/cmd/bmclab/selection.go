package main

import (
	"errors"
	"fmt"
	"io"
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
	// onCompanion is [scenario.Loader.OnCompanion].
	onCompanion func(path string)
}

func (s *selection) bindFlags(command *cobra.Command) {
	bindCRDs(command, &s.crds)
	command.Flags().StringSliceVar(&s.tags, "tag", nil, "only scenarios with this tag; repeat it for any of several")
	command.Flags().StringVar(&s.pattern, "run", "", "only scenarios whose name matches this regular expression")
}

// load fails if nothing is chosen, since a run of nothing would pass. It warns of problems in the scenarios that it leaves out.
func (s *selection) load(paths []string, warnings io.Writer) ([]*scenario.Scenario, error) {
	pattern, err := regexp.Compile(s.pattern)
	if err != nil {
		return nil, fmt.Errorf("--run: %w", err)
	}
	var leftOut int
	var problems []error
	chosen, err := e2e.LoadWith(scenario.Loader{
		Choose: func(name string, tags []string) bool {
			tagged := len(s.tags) == 0 || slices.ContainsFunc(s.tags, func(tag string) bool { return slices.Contains(tags, tag) })
			return tagged && pattern.MatchString(name)
		},
		OnCompanion: s.onCompanion,
		LeftOut: func(err error) {
			if leftOut++; err != nil {
				problems = append(problems, err)
			}
		},
	}, s.crds, paths...)
	switch {
	case err != nil:
		return nil, exitError{exitUsage, err}
	case len(chosen) == 0:
		// The scenario that was meant may be among those with problems.
		none := fmt.Errorf("bmclab: none of the %d scenarios fits --tag and --run; 'bmclab list' shows them", leftOut)
		return nil, exitError{exitUsage, errors.Join(append(problems, none)...)}
	case len(problems) > 0:
		first, _, _ := strings.Cut(problems[0].Error(), "\n")
		fmt.Fprintf(warnings, "warning: %d scenario(s) that --tag and --run leave out have problems, such as %s\n", len(problems), plaintext.Line(first))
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
			scenarios, err := choice.load(paths, command.ErrOrStderr())
			if err != nil {
				return err
			}
			for _, s := range scenarios {
				if s.Lacks != "" {
					fmt.Fprintf(command.OutOrStdout(), "%s would be skipped: %s\n", s.Name, plaintext.Line(s.Lacks))
				}
			}
			fmt.Fprintf(command.OutOrStdout(), "No problems in %d scenario(s)\n", len(scenarios))
			return nil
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
			scenarios, err := choice.load(paths, command.ErrOrStderr())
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
