package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
		began := time.Now()
		if err := t.perturbation.arm(ctx, t.lab, len(t.result.Steps)+1); err != nil {
			return err
		}
		step, invalid := t.resolve(&steps[i])
		verdict, message, err := check.Fail, invalid, error(nil)
		if invalid == "" {
			verdict, message, err = t.runStep(ctx, step)
		}
		if err := t.absorb(err); err != nil {
			return err
		}
		if t.cutShort != nil {
			verdict, message = check.Inconclusive, "cut short: "+t.cutShort.Error()
		}
		outcome := report.Step{
			File: cmp.Or(step.File, file), Line: step.Line, Origin: step.Origin, Title: step.Title,
			Verdict: verdict, Message: message, Output: t.printed, Began: began, Seconds: time.Since(began).Seconds(),
			At: t.wentWrong,
		}
		t.result.Steps = append(t.result.Steps, outcome)
		redact := t.redactor(t.latest)
		outcome.Title, outcome.Origin, outcome.Message = redact(outcome.Title), redact(outcome.Origin), redact(outcome.Message)
		t.options.Console.StepEnded(outcome)
	}
	return nil
}

// resolve fills a step's saved values in, or returns it as it is and says why they do not fit.
func (t *Trial) resolve(written *scenario.Step) (step *scenario.Step, invalid string) {
	step, err := written.Resolve(t.saved)
	if err != nil {
		return written, "with the saved values, the step is not valid: " + err.Error()
	}
	if step != written {
		t.offered = append(t.offered, offeredSecrets([]scenario.Step{*step}, t.lab.BMCs)...)
	}
	return step, ""
}

func (t *Trial) runStep(ctx context.Context, step *scenario.Step) (check.Verdict, string, error) {
	h, err := t.snapshot(ctx)
	if err == nil {
		err = t.advanceSweep(ctx, h)
	}
	if err != nil {
		return "", "", err
	}
	t.options.Console.Waiting(t.redactor(h)(step.Title))
	t.starts[step.Name] = h.End()
	if step.Assertion() != nil {
		return t.assert(ctx, step, h.End())
	}
	if step.Save != nil {
		return t.save(ctx, step.Save, h.End())
	}
	if step.Fault != nil {
		t.faults = append(t.faults, *step.Fault)
	}
	err = t.lab.Do(ctx, step)
	if failure, ok := errors.AsType[*lab.StepError](err); ok {
		// A program that waits for an update fails for that, as an assertion would.
		if h, err := t.snapshot(ctx); err == nil && t.perturbation.lostAnUpdate(t.scenario, h) {
			return check.Pass, "", errUpdateLost
		}
		t.printed = failure.Output
		return check.Fail, failure.Message, nil
	}
	return check.Pass, "", err
}

// save waits until its expression has a value.
func (t *Trial) save(ctx context.Context, save *scenario.Save, start history.Mark) (check.Verdict, string, error) {
	var missing string
	err := t.wait(ctx, start.Time.Add(save.Within), func(h *history.History) bool {
		t.saved[save.As], missing = check.Value(save, h)
		return missing == ""
	})
	if err == nil && missing != "" {
		return check.Fail, fmt.Sprintf("no value within %s: %s", save.Within, missing), nil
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
	err := t.wait(ctx, start.Time.Add(duration), func(h *history.History) bool {
		answer = ask(t.perturbation.asSeenBySteps(h))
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
