package audit

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// WriteTable writes the report for a person.
func (r Report) WriteTable(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = plaintext.Line(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	if len(r.Instances) == 0 {
		row("No instance is running.")
	} else {
		row("SCOPE", "HOST", "OBJECTS")
	}
	for _, instance := range r.Instances {
		row(instance.Scope, instance.Host, fmt.Sprint(instance.Objects))
	}
	row()
	if len(r.Findings) == 0 {
		row("No findings.")
	} else {
		row("FINDING", "OBJECT", "DETAIL")
	}
	for _, finding := range r.Findings {
		row(finding.Type, finding.Object, finding.Detail)
	}
	for _, kind := range r.Unread {
		row("Not checked: you may not list the kind " + kind + ".")
	}
	return table.Flush()
}
