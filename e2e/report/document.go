package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
)

// Document is the content of result.json.
type Document struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Progress
	// Abridged says that a full disk left room only for each verdict and its first reasons.
	Abridged  bool     `json:"abridged,omitempty"`
	Summary   Tally    `json:"summary"`
	Scenarios []Result `json:"scenarios"`
}

// abridged keeps of each result the verdict, the step that did not pass, and the first violation and doubt.
func (d Document) abridged() Document {
	d.Abridged, d.Scenarios = true, slices.Clone(d.Scenarios)
	for i := range d.Scenarios {
		r := &d.Scenarios[i]
		r.Steps = slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool { return step.Verdict == check.Pass })
		r.Violations, r.Doubts, r.LastEvents = r.Violations[:min(len(r.Violations), 1)], r.Doubts[:min(len(r.Doubts), 1)], nil
	}
	return d
}

// Progress says how far a run has got. The zero value is a run that has finished.
type Progress struct {
	// Unfinished says why the run has not ended as planned, such as "it was interrupted".
	Unfinished string `json:"unfinished,omitempty"`
	// NotRun is how many of the planned scenarios have no verdict.
	NotRun int `json:"notRun,omitempty"`
}

// UnfinishedName is the name of one more result, an inconclusive one, that the files of an
// unfinished run end with. So a reader that knows only verdicts cannot take the run for a pass.
const UnfinishedName = "(unfinished run)"

func (p Progress) result() Result {
	message := p.Unfinished
	if p.NotRun > 0 {
		message += fmt.Sprintf("; %d scenario(s) have no verdict", p.NotRun)
	}
	return Result{
		Name: UnfinishedName, File: "bmclab", Verdict: check.Inconclusive, Began: time.Now(), Steps: []Step{},
		Doubts: []check.Finding{{Rule: "unfinished", Message: message}},
	}
}
