package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// mostListed keeps a large fleet from pushing the rest off the screen.
const mostListed = 20

// tour tells the user of a running lab what is there.
type tour struct {
	scenario *scenario.Scenario
	bmcs     map[string]scenario.BMCValues
	dir      string
	// controls are the addresses of the control APIs, as in [lab.Fleet.Controls].
	controls map[string]string
	// metrics are the addresses that serve the replicas' metrics, by instance/replica.
	metrics map[string]string
	// view is the address of the live view.
	view string
}

func (t tour) kubeconfig() string  { return filepath.Join(t.dir, "kubeconfig") }
func (t tour) credentials() string { return filepath.Join(t.dir, "bmcs.json") }
func (t tour) certificate() string { return filepath.Join(t.dir, "bmc-ca.pem") }

func urlOf(bmc scenario.BMCValues) string {
	return fmt.Sprintf("%s://%s:%d", bmc.Scheme, bmc.IP, bmc.Port)
}

func logName(sender string) string { return strings.ReplaceAll(sender, "/", "-") + ".log" }

func (t tour) controlOf(entry scenario.FleetEntry) string {
	return cmp.Or(t.controls[entry.Network], t.controls[""])
}

func (t tour) print(out io.Writer) {
	fmt.Fprintf(out, "The lab %s is up. The instances' logs are in %s.\n\n", t.scenario.Name, t.dir)
	fmt.Fprintf(out, "Live view:        http://%s/\nBMC credentials:  %s\nBMC certificate:  %s\n\n", t.view, t.credentials(), t.certificate())
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "BMC\tOWNER\tNETWORK\tURL\tCONTROL")
	listed := 0
	for _, entry := range t.scenario.Fleet {
		for _, name := range entry.BMCNames() {
			if bmc := t.bmcs[name]; listed < mostListed {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
					name, cmp.Or(entry.Owner, "-"), plaintext.Line(entry.Network), urlOf(bmc), t.controlOf(entry))
				listed++
			}
		}
	}
	table.Flush()
	if more := len(t.bmcs) - listed; more > 0 {
		fmt.Fprintf(out, "... and %d more\n", more)
	}
	t.printMetrics(out)
	fmt.Fprintln(out, "\nTry:")
	for _, command := range t.commands() {
		fmt.Fprintln(out, " ", shellLine(command))
	}
}

func (t tour) printMetrics(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nMETRICS OF\tURL")
	for _, sender := range slices.Sorted(maps.Keys(t.metrics)) {
		fmt.Fprintf(table, "%s\thttp://%s/metrics\n", sender, t.metrics[sender])
	}
	for _, network := range slices.Sorted(maps.Keys(t.controls)) {
		name := "the simulator"
		if network != "" {
			name += " on " + plaintext.Line(network)
		}
		fmt.Fprintf(table, "%s\thttp://%s/metrics\n", name, t.controls[network])
	}
	table.Flush()
}

func (t tour) commands() [][]string {
	commands := [][]string{
		{"export", "KUBECONFIG=" + t.kubeconfig()},
		{"kubectl", "get", "servers"},
	}
	fleet := t.scenario.Fleet
	if i := slices.IndexFunc(fleet, func(entry scenario.FleetEntry) bool { return entry.Enroll == scenario.EnrollUnmanaged }); i >= 0 {
		commands = append(commands,
			[]string{"kubectl", "annotate", "unmanagedserver", fleet[i].BMCNames()[0], v1alpha1.MaintenanceReadyAnnotation + "=true"},
			[]string{"kubectl", "get", "biossettings"})
	}
	if len(fleet) > 0 {
		simulator, control := strings.TrimSuffix(os.Args[0], filepath.Base(os.Args[0]))+"redfishsim", "--control="+t.controlOf(fleet[0])
		commands = append(commands,
			[]string{simulator, "fault", "add", "{name: busy, request: {bmc: " + fleet[0].BMCNames()[0] + "}, status: 503, times: 5}", control},
			[]string{simulator, "journal", "--follow", control})
	}
	return append(commands, []string{os.Args[0], "down"})
}
