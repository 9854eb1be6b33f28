package gate

import (
	"cmp"
	"io"
	"strconv"
	"time"

	"github.com/bmclab-dev/bmclab/operator/internal/table"
)

// Outcome says how the work on a host ended.
type Outcome string

// The outcomes.
const (
	Applied   Outcome = "Applied"
	Unchanged Outcome = "Unchanged"
	// Staged is the end of a run that may not reboot.
	Staged Outcome = "Staged"
	// WouldChange is the end of a dry run.
	WouldChange Outcome = "WouldChange"
	Failed      Outcome = "Failed"
	Interrupted Outcome = "Interrupted"
	NotStarted  Outcome = "NotStarted"
	// Unfinished is the end of a host that has had some of its changes, while a rollout held another back.
	Unfinished Outcome = "Unfinished"
)

// Succeeded reports whether the host got what the run was asked to do.
func (o Outcome) Succeeded() bool {
	return o == Applied || o == Unchanged || o == Staged || o == WouldChange
}

// Result is what became of one host.
type Result struct {
	Host    string
	Outcome Outcome
	Boots   int
	Took    time.Duration
	// Detail says why, and what is left to do.
	Detail string
}

// WriteTable writes a row for each result.
func WriteTable(out io.Writer, results []Result) error {
	t := table.New(out)
	t.Row("HOST", "RESULT", "BOOTS", "TIME", "DETAIL")
	for _, r := range results {
		t.Row(r.Host, string(r.Outcome), strconv.Itoa(r.Boots), r.Took.Round(time.Second).String(), cmp.Or(r.Detail, "-"))
	}
	return t.Flush()
}
