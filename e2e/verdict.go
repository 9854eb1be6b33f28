package e2e

import (
	"cmp"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

// judge settles the verdict on the whole history.
func (t *Trial) judge(h *history.History, stepsEnded time.Time) {
	result := &t.result
	result.Violations, result.Doubts = check.Invariants(t.scenario, h), check.Doubts(t.scenario, h)
	if t.cutShort != nil && len(result.Violations)+len(result.Doubts) == 0 {
		result.Doubts = []check.Finding{{Rule: "cut-short", Message: "the steps did not all run: " + t.cutShort.Error()}}
	}
	result.Verdict = verdictOf(result)

	result.Evidence = report.Evidence{BMCRequests: len(h.Fleet.Requests), APICalls: len(h.Calls), ObjectChanges: len(h.Changes)}
	result.Logs, result.Timeline = t.lab.Logs(), report.Timeline(h, result.Violations)
	result.CrashPoints = crashPoints(h, slices.Concat(t.scenario.Faults, t.faults), stepsEnded)
	if result.Verdict != check.Pass {
		var firstBreach time.Time
		if len(result.Violations) > 0 {
			firstBreach = result.Violations[0].At
		}
		result.LastEvents = report.Around(result.Timeline, cmp.Or(firstBreach, t.wentWrong, stepsEnded), stepsEnded)
	}
	result.Redact(t.redactor(h))
	result.Seconds = time.Since(result.Began).Seconds()
	t.options.announce(*result)
}

func verdictOf(result *report.Result) check.Verdict {
	ended := func(verdict check.Verdict) bool {
		return slices.ContainsFunc(result.Steps, func(step report.Step) bool { return step.Verdict == verdict })
	}
	switch {
	case len(result.Violations) > 0 || ended(check.Fail):
		return check.Fail
	case len(result.Doubts) > 0 || ended(check.Inconclusive):
		return check.Inconclusive
	default:
		return check.Pass
	}
}
