package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/internal/sweep"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// offerCompletions gives values to the flags of the subcommands.
func offerCompletions(root *cobra.Command) {
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	byFlag := map[string]cobra.CompletionFunc{
		"backend":          cobra.FixedCompletions([]string{localBackend, kindBackend}, cobra.ShellCompDirectiveNoFileComp),
		"sweep":            cobra.FixedCompletions(append([]string{"all"}, sweep.Names...), cobra.ShellCompDirectiveNoFileComp),
		"tag":              fromScenarios(func(s *scenario.Scenario) []string { return s.Tags }),
		"run":              fromScenarios(func(s *scenario.Scenario) []string { return []string{s.Name} }),
		"crds":             folders,
		"operator-profile": cobra.FixedCompletions(operatorprofile.Names(), cobra.ShellCompDirectiveDefault),
		"out":              folders,
	}
	for _, command := range root.Commands() {
		for flag, complete := range byFlag {
			if command.Flags().Lookup(flag) != nil {
				cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
			}
		}
	}
}

// fromScenarios draws on the paths that are typed so far, or else on the bundled scenarios.
func fromScenarios(words func(*scenario.Scenario) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, paths []string, _ string) (offered []string, _ cobra.ShellCompDirective) {
		scenarios, _ := e2e.Load(command.Flag("crds").Value.String(), paths...) // a shell cannot show an error
		for _, s := range scenarios {
			offered = append(offered, words(s)...)
		}
		// A word that cannot be shown as it is could not be typed either.
		offered = slices.DeleteFunc(offered, func(word string) bool { return plaintext.Line(word) != word })
		slices.Sort(offered)
		return slices.Compact(offered), cobra.ShellCompDirectiveNoFileComp
	}
}
