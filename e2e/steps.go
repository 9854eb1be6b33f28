package e2e

import (
	"context"
	"errors"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func (t *Trial) runSteps(ctx context.Context, file string, steps []scenario.Step) error {
	t.offered = append(t.offered, offeredSecrets(steps, t.lab.BMCs)...)
	for i := 0; i < len(steps) && t.Passing(); i++ {
		step := &steps[i]
		began := time.Now()
		verdict, message, err := t.runStep(ctx, step)
		if err := t.absorb(err); err != nil {
			return err
		}
		if t.cutShort != nil {
			verdict, message = check.Inconclusive, "cut short: "+t.cutShort.Error()
		}
		outcome := report.Step{
			File: file, Line: step.Line, Title: step.Title, Verdict: verdict, Message: message, Began: began, Seconds: time.Since(began).Seconds(),
		}
		t.result.Steps = append(t.result.Steps, outcome)
		redact := t.redactor(t.latest)
		outcome.Title, outcome.Message = redact(outcome.Title), redact(outcome.Message)
		t.options.Console.StepEnded(outcome)
	}
	return nil
}

func (t *Trial) runStep(ctx context.Context, step *scenario.Step) (check.Verdict, string, error) {
	h, err := t.snapshot(ctx)
	if err != nil {
		return "", "", err
	}
	t.options.Console.Waiting(t.redactor(h)(step.Title))
	t.starts[step.Name] = h.End()
	if step.Assertion() != nil {
		return t.assert(ctx, step, h.End())
	}
	if step.Fault != nil {
		t.faults = append(t.faults, *step.Fault)
	}
	err = t.lab.Do(ctx, step)
	if failure, ok := errors.AsType[*lab.StepError](err); ok {
		return check.Fail, failure.Message, nil
	}
	return check.Pass, "", err
}

func (t *Trial) assert(ctx context.Context, step *scenario.Step, start history.Mark) (check.Verdict, string, error) {
	assertion := step.Assertion()
	question := check.Question{
		Assertion: assertion, Scenario: t.scenario, Aliases: t.lab.Aliases, BMCs: t.lab.BMCs,
		Begin: t.begin, Start: start, SinceMark: t.starts[assertion.Since], Negated: step.Never != nil,
	}
	t.questions[len(t.result.Steps)] = question
	ask, duration, preface := question.Eventually, assertion.Within, "not true within "+assertion.Within.String()+": "
	if step.Holds != nil {
		ask, duration, preface = question.Holds, assertion.For, "did not hold: "
	} else if step.Never != nil {
		ask, duration, preface = question.Never, assertion.For, "it happened: "
	}

	var answer check.Answer
	err := t.observe(ctx, start.Time.Add(duration), func(h *history.History) bool {
		answer = ask(t.crash.asSeenBySteps(h))
		return answer.Settled
	})
	switch {
	case err != nil || answer.Verdict == check.Pass:
		return answer.Verdict, "", err
	case answer.Verdict == check.Inconclusive:
		preface = ""
	case step.Eventually != nil && answer.Settled:
		preface = "it can no longer become true: "
	}
	t.wentWrong = answer.At
	return answer.Verdict, preface + answer.Detail(), nil
}
