package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// bindSpec adds the flags that say what kind of BMC to start.
func bindSpec(flags *pflag.FlagSet, spec *redfishsim.Spec) {
	flags.StringVar(&spec.Profile, "profile", profile.Default, "vendor: one that 'redfishsim profiles' lists, or a YAML file")
	flags.StringVar(&spec.Mockup, "mockup", "", "capture of a real machine to serve live: a `folder` or a .tar.gz")
	flags.StringSliceVar(&spec.Add, "add", nil,
		"`what` to add to the capture if it lacks it: "+strings.Join(service.Additions(), ", "))
	flags.IntVar(&spec.Systems, "systems", 1, "hosts behind each BMC")
	flags.StringVar((*string)(&spec.Power), "power", "Off", "initial power: On or Off")
	flags.StringSliceVar(&spec.Quirks, "quirk", nil, "`name` of a firmware bug that 'redfishsim quirks' lists")
}

func newProfilesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "profiles",
		Short: "List the built-in vendor profiles",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := newTable(cmd.OutOrStdout(), "NAME", "DESCRIPTION")
			defer table.flush()
			for _, name := range profile.Names() {
				p, err := profile.Load(name)
				if err != nil {
					return failed(err)
				}
				table.row(name, p.Description)
			}
			return nil
		},
	}
}

func newQuirksCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "quirks",
		Short: "List the firmware bugs that can be switched on, with their sources",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			quirks, err := profile.Quirks()
			for _, quirk := range quirks {
				fmt.Fprintf(cmd.OutOrStdout(), "%s (%s)\n    %s\n", quirk.Name, quirk.Vendor, quirk.Symptom)
				for _, source := range quirk.Sources {
					fmt.Fprintf(cmd.OutOrStdout(), "    %s\n", source)
				}
			}
			return failed(err)
		},
	}
}
