// Package table writes the plugin's tables. Every cell is made safe to show, since most come from the cluster.
package table

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// Table aligns the cells of adjacent rows. A row of one cell or none starts the alignment afresh.
type Table struct{ writer *tabwriter.Writer }

// New returns a table that is written to out when it is flushed.
func New(out io.Writer) Table { return Table{tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)} }

// Row adds a line.
func (t Table) Row(cells ...string) {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = plaintext.Line(cell)
	}
	fmt.Fprintln(t.writer, strings.Join(safe, "\t"))
}

// Flush writes what is left.
func (t Table) Flush() error { return t.writer.Flush() }
