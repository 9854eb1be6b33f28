package e2e

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/report"
)

// reportedLines is how many of the last lines of each process go into a report. The files in logs/ have more.
const reportedLines = 10_000

// judge settles the verdict on the whole history.
func (t *Trial) judge(h *history.History, stepsEnded time.Time) {
	result := &t.result
	result.Violations, result.Doubts = check.Invariants(t.scenario, h), check.Doubts(t.scenario, h)
	missed := t.perturbation.isMissed(h, t.lab)
	if t.Passing() && !missed {
		result.Violations = append(result.Violations, t.differences()...)
	}
	// Steps that ended early may have left no time to reach a BMC, so the fact stands but not the advice after it.
	for i, doubt := range result.Doubts {
		if doubt.Rule == "idle-instance" && !t.Passing() {
			result.Doubts[i].Message, _, _ = strings.Cut(doubt.Message, "; ")
		}
	}
	if t.cutShort != nil && len(result.Violations)+len(result.Doubts) == 0 {
		result.Doubts = []check.Finding{{Rule: "cut-short", Message: "the steps did not all run: " + t.cutShort.Error()}}
	}
	if result.Notes = append(t.noteSteps(h), check.Notes(t.scenario, h)...); t.options.Strict {
		result.Doubts = append(result.Doubts, result.Notes...)
	}
	if missed {
		result.Doubts = slices.DeleteFunc(result.Doubts, func(doubt check.Finding) bool { return strings.Contains(doubt.Message, t.perturbation.fault.Name) })
	}
	if result.Verdict = verdictOf(result); missed && result.Verdict == check.Pass {
		result.Verdict, result.SkipReason = check.Skipped, "this run did not come to that point"
	}
	if errors.Is(t.cutShort, errUpdateLost) && result.Verdict != check.Fail {
		result.Verdict, result.SkipReason, result.Doubts = check.Skipped, errUpdateLost.Error(), nil
	}

	result.Evidence = report.Evidence{BMCRequests: len(h.Fleet.Requests), APICalls: len(h.Calls), ObjectChanges: len(h.Changes)}
	result.Logs, result.Hosts = t.lab.Logs(), check.Hosts(t.scenario, h)
	withLogs := *h
	withLogs.Logs = t.lab.LogLines(reportedLines)
	result.Timeline = report.Timeline(&withLogs, result.Violations)
	if result.Verdict == check.Pass {
		result.Promises = check.Tested(t.scenario, h)
	}
	result.CrashPoints = t.asSwept(h, stepsEnded).CrashPoints()
	if t.job.record != nil && t.rested != nil {
		*t.job.record = t.asSwept(t.rested, stepsEnded).Record()
	}
	if result.Verdict != check.Pass {
		var firstBreach time.Time
		if len(result.Violations) > 0 {
			firstBreach = result.Violations[0].At
		}
		result.LastEvents = report.Around(result.NearFailure(), cmp.Or(firstBreach, t.wentWrong, stepsEnded), stepsEnded)
	}
	result.Redact(t.redactor(h))
	result.Seconds = time.Since(result.Began).Seconds()
	t.options.announce(*result)
}

// noteSteps gives the assertions that passed their caveats. It takes the whole history, since a name may turn up after its step.
func (t *Trial) noteSteps(h *history.History) (notes []check.Finding) {
	for i := range t.result.Steps {
		step := &t.result.Steps[i]
		question, isAssertion := t.questions[i]
		if !isAssertion || step.Verdict != check.Pass {
			continue
		}
		if step.Message = question.Caveat(h); step.Message != "" {
			notes = append(notes, check.Finding{Rule: "idle-assertion", Message: step.Place(t.scenario.File) + ": " + step.Message})
		}
	}
	return notes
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
