package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/redfishsim"
)

// checkResult is what check prints as JSON.
type checkResult struct {
	BMCs     int                        `json:"bmcs"`
	Faults   int                        `json:"faults"`
	Captures []redfishsim.CaptureReport `json:"captures"`
}

func newCheckCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Check a fleet file or a capture, and list what the simulator changes in captures",
		Example: `  redfishsim check fleet.yaml
  redfishsim check capture.tar.gz`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := check(args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), result)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s, %s\n", plural(result.BMCs, "BMC"), plural(result.Faults, "fault"))
			for _, report := range result.Captures {
				printChanges(cmd.OutOrStdout(), report)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func check(path string) (checkResult, error) {
	var checker redfishsim.Checker
	file := &redfishsim.File{Specs: []redfishsim.Spec{{Name: "bmc", Mockup: path}}}
	if !isCapture(path) {
		var err error
		if file, err = checker.ReadFile(path); err != nil {
			return checkResult{}, err
		}
	}
	reports, err := checker.Captures(file.Specs...)
	return checkResult{len(file.Specs), len(file.Faults), append([]redfishsim.CaptureReport{}, reports...)}, err
}

func isCapture(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || strings.HasSuffix(path, ".tar.gz") || strings.HasSuffix(path, ".tgz"))
}

// printChanges gives one line to the properties of a resource that change for one reason.
func printChanges(out io.Writer, report redfishsim.CaptureReport) {
	names := report.BMCs[0]
	if more := len(report.BMCs) - 1; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	fmt.Fprintf(out, "\n%s: %s is served as captured, but for %s:\n",
		names, printable(report.Mockup), plural(len(report.Changes), "change"))
	table := newTable(out, "REASON", "CHANGE", "RESOURCE AND PROPERTIES")
	var properties []string
	for i, change := range report.Changes {
		properties = append(properties, change.Property)
		if i+1 == len(report.Changes) || !sameLine(change, report.Changes[i+1]) {
			table.row(change.Reason, change.How, strings.TrimSpace(change.URI+" "+strings.Join(properties, ", ")))
			properties = nil
		}
	}
	table.flush()
	for _, problem := range report.Malformed {
		fmt.Fprintln(out, "Served as it is, with no state:", printable(problem))
	}
	if len(report.Lacking) > 0 {
		fmt.Fprintf(out, "What it lacks is not added unless the entry asks: add: [%s]\n", strings.Join(report.Lacking, ", "))
	}
}

func sameLine(a, b redfishsim.Change) bool {
	return a.Reason == b.Reason && a.How == b.How && a.URI == b.URI
}
