// Package report presents the results of scenarios, on the terminal and in files.
package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// Result is the verdict on one run of a scenario, with its reasons. It holds no credentials of the fleet.
type Result struct {
	Name string `json:"name"`
	File string `json:"file"`
	Seed int64  `json:"seed"`
	// Crash is where the run had an instance killed, if it is part of a sweep.
	Crash *scenario.CrashPoint `json:"crash,omitempty"`
	// Point is where the run was perturbed, in any sweep.
	Point   *scenario.SweepPoint `json:"point,omitempty"`
	Verdict check.Verdict        `json:"verdict"`
	Began   time.Time            `json:"began"`
	Seconds float64              `json:"seconds"`
	// SkipReason is why a skipped scenario could not apply.
	SkipReason string `json:"skipReason,omitempty"`
	// Steps are those that ran; the first that does not pass is the last.
	Steps []Step `json:"steps"`
	// Violations are the broken invariants.
	Violations []check.Finding `json:"violations,omitempty"`
	// Doubts are the reasons why the evidence could not give a pass.
	Doubts []check.Finding `json:"doubts,omitempty"`
	// Notes say where a pass may prove less than it seems to. In a strict run, they are among the doubts too.
	Notes    []check.Finding `json:"notes,omitempty"`
	Evidence Evidence        `json:"evidence"`
	// Promises are those that a run which passed has shown.
	Promises []check.Promise `json:"promises,omitempty"`
	// Rerun is the command that runs it again, if a command ran it.
	Rerun string `json:"rerun,omitempty"`
	// LastEvents are the notable events around what went wrong.
	LastEvents []string `json:"lastEvents,omitempty"`

	Scenario *scenario.Scenario `json:"-"`
	Timeline []Event            `json:"-"`
	Hosts    []check.Host       `json:"-"`
	// Background says how the run came about, where no file says so, as for a finding.
	Background string `json:"-"`
	// CrashPoints are those that a sweep of this run would try.
	CrashPoints []scenario.CrashPoint `json:"-"`
	// SweepPoints are those that a sweep has chosen for this clean run. It is empty, and not nil, if that chose none.
	SweepPoints []scenario.SweepPoint `json:"-"`
	// Logs is the output of each instance/replica.
	Logs map[string]string `json:"-"`
}

// Step is the verdict on one step.
type Step struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Origin has the values of each, and the includes, that led to the step.
	Origin  string        `json:"origin,omitempty"`
	Title   string        `json:"title"`
	Verdict check.Verdict `json:"verdict"`
	Began   time.Time     `json:"began"`
	Seconds float64       `json:"seconds"`
	Message string        `json:"message,omitempty"`
	// At is when a step that did not pass went wrong, if that has a moment.
	At time.Time `json:"at,omitzero"`
	// Output is what the program of a run step that failed had printed. The actor's log has it too.
	Output string `json:"-"`
}

// Place says where the step stands, and how it was reached. A step of the given file needs only its line.
func (s Step) Place(file string) string {
	place := fmt.Sprintf("%s:%d", s.File, s.Line)
	if s.File == file {
		place = fmt.Sprintf("line %d", s.Line)
	}
	if s.Origin != "" {
		place += " (" + s.Origin + ")"
	}
	return place
}

// Evidence says how much a verdict rests on.
type Evidence struct {
	BMCRequests   int `json:"bmcRequests"`
	APICalls      int `json:"apiCalls"`
	ObjectChanges int `json:"objectChanges"`
}

// Title is the scenario's name, with the point of a sweep if there is one.
func (r Result) Title() string {
	switch {
	case r.Point != nil:
		return r.Name + "@" + r.Point.String()
	case r.Crash != nil:
		return r.Name + "@" + r.Crash.String()
	}
	return r.Name
}

// Redact passes every text that could hold a credential through redact.
func (r *Result) Redact(redact func(string) string) {
	apply := func(texts ...*string) {
		for _, text := range texts {
			*text = redact(*text)
		}
	}
	for i := range r.Steps {
		apply(&r.Steps[i].Title, &r.Steps[i].Origin, &r.Steps[i].Message, &r.Steps[i].Output)
	}
	for _, findings := range [][]check.Finding{r.Violations, r.Doubts, r.Notes} {
		for i := range findings {
			apply(&findings[i].Message)
		}
	}
	for i := range r.LastEvents {
		apply(&r.LastEvents[i])
	}
	for i := range r.Timeline {
		event := &r.Timeline[i]
		apply(&event.Target, &event.Op, &event.Detail, &event.Body, &event.object.message)
	}
	for i := range r.Hosts {
		apply(&r.Hosts[i].Object, &r.Hosts[i].State, &r.Hosts[i].Reason)
	}
	for sender, output := range r.Logs {
		r.Logs[sender] = redact(output)
	}
}

// Explain lists why the scenario did not pass, the weightiest first. It shows at most perRule findings of each rule.
// The text is safe to print on a terminal.
func (r Result) Explain(perRule int) string {
	var text strings.Builder
	writeFindings(&text, r.File, "broken invariant", r.Violations, perRule)
	for _, step := range r.Steps {
		if step.Verdict != check.Pass {
			fmt.Fprintf(&text, "%s:%d: %s\n", plaintext.Line(step.File), step.Line, plaintext.Line(step.Title))
			if step.Origin != "" {
				fmt.Fprintf(&text, "    at: %s\n", plaintext.Line(step.Origin))
			}
			fmt.Fprintf(&text, "    %s\n", plaintext.Line(step.Message))
			if step.Output != "" {
				fmt.Fprintln(&text, plaintext.Block(supervise.Excerpt(step.Output)))
			}
		}
	}
	writeFindings(&text, r.File, "inconclusive,", r.Doubts, perRule)
	if len(r.LastEvents) > 0 {
		text.WriteString("The events around it:\n")
	}
	for _, event := range r.LastEvents {
		fmt.Fprintf(&text, "    %s\n", plaintext.Line(event))
	}
	return text.String()
}

func writeFindings(text *strings.Builder, file, heading string, findings []check.Finding, perRule int) {
	counts := map[string]int{}
	for i, finding := range findings {
		counts[finding.Rule]++
		count := counts[finding.Rule]
		if count <= perRule {
			fmt.Fprintf(text, "%s: %s %s: %s\n", plaintext.Line(file), heading, finding.Rule, plaintext.Block(finding.Message))
		}
		if last := i == len(findings)-1 || findings[i+1].Rule != finding.Rule; last && count > perRule {
			fmt.Fprintf(text, "    and %d more of %s\n", count-perRule, finding.Rule)
		}
	}
}

// Tally counts results by verdict.
type Tally struct {
	Passed       int `json:"passed"`
	Failed       int `json:"failed"`
	Inconclusive int `json:"inconclusive"`
	Skipped      int `json:"skipped,omitempty"`
}

func (t Tally) String() string {
	text := fmt.Sprintf("%d passed, %d failed", t.Passed, t.Failed)
	if t.Inconclusive > 0 {
		text += fmt.Sprintf(", %d inconclusive", t.Inconclusive)
	}
	if t.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", t.Skipped)
	}
	return text
}

// Count tallies results.
func Count(results []Result) Tally {
	var tally Tally
	for _, result := range results {
		switch result.Verdict {
		case check.Pass:
			tally.Passed++
		case check.Fail:
			tally.Failed++
		case check.Skipped:
			tally.Skipped++
		default:
			tally.Inconclusive++
		}
	}
	return tally
}
