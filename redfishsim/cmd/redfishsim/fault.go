package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

func (r *remote) faultCommand() *cobra.Command {
	add := r.command("add RULE|FILE", "Put faults in place, written as in a fleet file", cobra.ExactArgs(1), addFaults)
	add.Example = `  redfishsim fault add '{name: busy, request: {bmc: bmc-0, op: Power}, status: 503, times: 2}'
  redfishsim fault add faults.yaml`
	remove := r.command("clear NAME", "Take a fault away; what it holds goes on", cobra.ExactArgs(1),
		func(cmd *cobra.Command, client *control.Client, args []string) error {
			return client.ClearFault(cmd.Context(), args[0])
		})
	list := r.command("list", "List the faults and how often each has fired", cobra.NoArgs, r.listFaults)
	cmd := &cobra.Command{
		Use: "fault", Short: "Add, list and clear faults", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(add, r.bindJSON(list), remove)
	return cmd
}

func addFaults(cmd *cobra.Command, client *control.Client, args []string) error {
	specs, err := readFaults(args[0])
	if err != nil {
		return usageError{err}
	}
	return client.AddFaults(cmd.Context(), specs)
}

// readFaults takes one rule or a list of them, as YAML or as the path of a file.
func readFaults(argument string) (specs []fault.Spec, err error) {
	var file *yamlfile.File
	if strings.Contains(argument, ":") {
		file, err = yamlfile.Parse("rule", []byte(argument))
	} else {
		file, err = yamlfile.Read(argument)
	}
	if err != nil {
		return nil, err
	}
	for _, node := range file.Documents {
		var more []fault.Spec
		file.Decode(node, &more)
		specs = append(specs, more...)
	}
	if file.Err() == nil {
		fault.CheckSpecs(file, specs)
	}
	if len(specs) == 0 {
		file.Problemf(1, "there is no fault in it")
	}
	return specs, file.Err()
}

func (r *remote) listFaults(cmd *cobra.Command, client *control.Client, _ []string) error {
	faults, err := client.Faults(cmd.Context())
	if err != nil {
		return err
	}
	if r.json {
		return printJSON(cmd.OutOrStdout(), faults)
	}
	table := newTable(cmd.OutOrStdout(), "NAME", "ACTIVE", "FIRED", "RULE")
	for _, f := range faults {
		table.row(f.Name, f.Active, f.Fired, string(f.Rule))
	}
	table.flush()
	return nil
}
