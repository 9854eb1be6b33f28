package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// completionTimeout keeps a fleet that does not answer from freezing the shell.
const completionTimeout = 2 * time.Second

// offerCompletions gives values to the flags and arguments of the subcommands.
func (r *remote) offerCompletions(root *cobra.Command) {
	var ops []string
	for _, op := range journal.Ops() {
		ops = append(ops, string(op))
	}
	byFlag := map[string]cobra.CompletionFunc{
		"profile": cobra.FixedCompletions(profile.Names(), cobra.ShellCompDirectiveDefault),
		"quirk":   completeQuirk,
		"add":     oneOf(service.Additions()...),
		"power":   oneOf("On", "Off"),
		"op":      oneOf(ops...),
		"bmc":     r.completeBMC,
	}
	for _, child := range root.Commands() {
		for flag, complete := range byFlag {
			if child.Flags().Lookup(flag) != nil {
				cobra.CheckErr(child.RegisterFlagCompletionFunc(flag, complete))
			}
		}
		if strings.Contains(child.Use, " BMC") {
			child.ValidArgsFunction = r.completeArguments
		}
	}
}

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

func completeQuirk(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	quirks, _ := profile.Quirks() // a shell cannot show an error
	for _, quirk := range quirks {
		names = append(names, cobra.CompletionWithDesc(quirk.Name, quirk.Symptom))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (r *remote) completeArguments(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	switch {
	case len(args) == 0:
		return r.completeBMC(cmd, args, typed)
	case len(args) == 1 && cmd.Name() == "host":
		return []string{string(control.PowerOn), string(control.PowerOff), string(control.Reboot)}, cobra.ShellCompDirectiveNoFileComp
	case len(args) == 1 && cmd.Name() == "hardware":
		_, actions, _ := strings.Cut(strings.TrimSuffix(cmd.Use, "]"), "[")
		return strings.Split(actions, "|"), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func (r *remote) completeBMC(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	bmcs, _ := r.client().BMCs(ctx) // with no fleet there is nothing to offer
	for _, bmc := range bmcs {
		names = append(names, bmc.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
