// Package report presents the results of scenarios, on the terminal and in files.
package report

import (
	"fmt"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/check"
)

// Result is the verdict on one run of a scenario, with its reasons. It holds no credentials of the fleet.
type Result struct {
	Name    string        `json:"name"`
	File    string        `json:"file"`
	Seed    int64         `json:"seed"`
	Verdict check.Verdict `json:"verdict"`
	Seconds float64       `json:"seconds"`
	// Steps are those that ran; the first that does not pass is the last.
	Steps []Step `json:"steps"`
	// Violations are the broken invariants.
	Violations []check.Finding `json:"violations,omitempty"`
	// Doubts are the reasons why the evidence could not give a pass.
	Doubts   []check.Finding `json:"doubts,omitempty"`
	Evidence Evidence        `json:"evidence"`
	// Logs is the output of each instance/replica.
	Logs map[string]string `json:"-"`
}

// Step is the verdict on one step.
type Step struct {
	Line    int           `json:"line"`
	Title   string        `json:"title"`
	Verdict check.Verdict `json:"verdict"`
	Seconds float64       `json:"seconds"`
	Message string        `json:"message,omitempty"`
}

// Evidence says how much a verdict rests on.
type Evidence struct {
	BMCRequests   int `json:"bmcRequests"`
	APICalls      int `json:"apiCalls"`
	ObjectChanges int `json:"objectChanges"`
}

// Explain lists why the scenario did not pass, the weightiest first. It shows at most perRule findings of each rule.
func (r Result) Explain(perRule int) string {
	var text strings.Builder
	writeFindings(&text, r.File, "broken invariant", r.Violations, perRule)
	for _, step := range r.Steps {
		if step.Verdict != check.Pass {
			fmt.Fprintf(&text, "%s:%d: %s\n    %s\n", r.File, step.Line, step.Title, step.Message)
		}
	}
	writeFindings(&text, r.File, "inconclusive,", r.Doubts, perRule)
	return text.String()
}

func writeFindings(text *strings.Builder, file, heading string, findings []check.Finding, perRule int) {
	counts := map[string]int{}
	for i, finding := range findings {
		counts[finding.Rule]++
		count := counts[finding.Rule]
		if count <= perRule {
			fmt.Fprintf(text, "%s: %s %s: %s\n", file, heading, finding.Rule, finding.Message)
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
		default:
			tally.Inconclusive++
		}
	}
	return tally
}
