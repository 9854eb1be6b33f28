package e2e

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// trial is one run of one scenario.
type trial struct {
	lab      *lab.Lab
	scenario *scenario.Scenario
	options  Options
	result   report.Result

	begin history.Mark
	// starts are the marks of the named steps so far.
	starts map[string]history.Mark
	alarm  alarm
}

func (t *trial) run(ctx context.Context) error {
	h, err := t.lab.Snapshot(ctx)
	if err != nil {
		return err
	}
	t.begin, t.starts = h.End(), map[string]history.Mark{}

	t.options.Console.Waiting("starting the instances")
	if err = t.lab.StartInstances(ctx); err == nil {
		err = t.runSteps(ctx)
	}
	if err != nil && !errors.Is(err, lab.ErrIdle) && !errors.Is(err, errBroken) {
		return err
	}
	cutShort := err

	t.options.Console.Waiting("stopping the instances")
	if h, err = t.lab.Finish(ctx); err != nil {
		return err
	}
	t.judge(h, cutShort)
	return nil
}

func (t *trial) runSteps(ctx context.Context) error {
	for i := range t.scenario.Steps {
		step := &t.scenario.Steps[i]
		t.options.Console.Waiting(step.Title)
		began := time.Now()
		verdict, message, err := t.runStep(ctx, step)
		if err != nil {
			return err
		}
		outcome := report.Step{Line: step.Line, Title: step.Title, Verdict: verdict, Seconds: time.Since(began).Seconds(), Message: message}
		t.result.Steps = append(t.result.Steps, outcome)
		t.options.Console.StepEnded(outcome)
		if verdict != check.Pass {
			return nil
		}
	}
	// A short scenario can end before a healthy instance has got to its BMCs.
	return t.observe(ctx, time.Now().Add(t.options.StartTimeout), func(h *history.History) bool {
		return !slices.ContainsFunc(check.Unreaching(t.scenario, h), t.lab.IsRunning)
	})
}

func (t *trial) runStep(ctx context.Context, step *scenario.Step) (check.Verdict, string, error) {
	h, err := t.lab.Snapshot(ctx)
	if err != nil {
		return "", "", err
	}
	t.starts[step.Name] = h.End()
	if step.Assertion() != nil {
		return t.assert(ctx, step, h.End())
	}
	err = t.lab.Do(ctx, step)
	if failure, ok := errors.AsType[*lab.StepError](err); ok {
		return check.Fail, failure.Message, nil
	}
	return check.Pass, "", err
}

func (t *trial) assert(ctx context.Context, step *scenario.Step, start history.Mark) (check.Verdict, string, error) {
	assertion := step.Assertion()
	question := check.Question{
		Assertion: assertion, Scenario: t.scenario, Aliases: t.lab.Aliases, BMCs: t.lab.BMCs,
		Begin: t.begin, Start: start, SinceMark: t.starts[assertion.Since],
	}
	ask, duration, preface := question.Eventually, assertion.Within, "not true within "+assertion.Within.String()+": "
	if step.Holds != nil {
		ask, duration, preface = question.Holds, assertion.For, "did not hold: "
	} else if step.Never != nil {
		ask, duration, preface = question.Never, assertion.For, "it happened: "
	}

	var answer check.Answer
	err := t.observe(ctx, start.Time.Add(duration), func(h *history.History) bool {
		answer = ask(h)
		return answer.Settled
	})
	switch {
	case err != nil || answer.Verdict == check.Pass:
		return answer.Verdict, answer.Caveat, err
	case answer.Verdict == check.Inconclusive:
		preface = ""
	case step.Eventually != nil && answer.Settled:
		preface = "it can no longer become true: "
	}
	return answer.Verdict, preface + answer.Detail(), nil
}

// judge settles the verdict on the whole history. cutShort is why the steps did not all run, if so.
func (t *trial) judge(h *history.History, cutShort error) {
	result := &t.result
	result.Violations = check.Invariants(t.scenario, h)
	result.Evidence = report.Evidence{BMCRequests: len(h.Fleet.Requests), APICalls: len(h.Calls), ObjectChanges: len(h.Changes)}
	result.Logs = t.lab.Logs()
	ended := func(verdict check.Verdict) bool {
		return slices.ContainsFunc(result.Steps, func(step report.Step) bool { return step.Verdict == verdict })
	}
	result.Doubts = check.Doubts(t.scenario, h)
	if cutShort != nil && len(result.Violations)+len(result.Doubts) == 0 {
		result.Doubts = []check.Finding{{Rule: "cut-short", Message: "the steps did not all run: " + cutShort.Error()}}
	}

	switch {
	case len(result.Violations) > 0 || ended(check.Fail):
		result.Verdict = check.Fail
	case len(result.Doubts) > 0 || ended(check.Inconclusive):
		result.Verdict = check.Inconclusive
	default:
		result.Verdict = check.Pass
	}
	redact(result, t.lab.BMCs)
}
