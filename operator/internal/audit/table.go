package audit

import (
	"fmt"
	"io"

	"github.com/bmclab-dev/bmclab/operator/internal/table"
)

// WriteTable writes the report for a person.
func (r Report) WriteTable(out io.Writer) error {
	t := table.New(out)
	row := t.Row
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
	return t.Flush()
}
