package check

import (
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Verdict is the judgement of a step or a scenario.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
	// Skipped is for a whole scenario that its backend cannot run.
	Skipped Verdict = "skipped"
)

// Question is an assertion, placed in a run.
type Question struct {
	*scenario.Assertion
	Scenario *scenario.Scenario
	Aliases  scenario.Aliases
	BMCs     map[string]scenario.BMCValues
	// Begin is the start of the scenario, and Start that of the assertion's step.
	Begin, Start history.Mark
	// SinceMark is the start of the step that Since names, if it names one.
	SinceMark history.Mark
	// Negated means that the assertion is a never. Only [Question.Caveat] needs to be told.
	Negated bool
}

// Answer is the verdict on an assertion, if its time were up at the end of the history.
type Answer struct {
	Verdict Verdict
	// Settled means that no more waiting can change the verdict.
	Settled bool
	// Detail says what was found, unless the verdict is a pass.
	Detail func() string
	// At is when a holds or a never was broken, if a change broke it.
	At time.Time
	// Caveat says why a pass may prove less than its author meant.
	Caveat string
}

// Eventually asks whether the subject was true at any moment from the start of the step.
func (q Question) Eventually(h *history.History) Answer {
	samples := q.timeline(h, q.Start)
	if slices.ContainsFunc(samples, func(s sample) bool { return s.holds }) {
		return Answer{Verdict: Pass, Settled: true, Caveat: q.Caveat(h)}
	}
	last := samples[len(samples)-1]
	if last.vacuous {
		return vacuous(last)
	}
	return Answer{Verdict: Fail, Settled: last.final, Detail: last.detail}
}

// Holds asks whether the subject was true at every moment from the start of the step.
func (q Question) Holds(h *history.History) Answer {
	samples := q.timeline(h, q.Start)
	if i := slices.IndexFunc(samples, func(s sample) bool { return !s.holds && !s.vacuous }); i >= 0 {
		return Answer{Verdict: Fail, Settled: true, Detail: samples[i].detail, At: samples[i].at}
	}
	if i := slices.IndexFunc(samples, func(s sample) bool { return s.vacuous }); i >= 0 {
		return vacuous(samples[i])
	}
	return Answer{Verdict: Pass, Caveat: q.Caveat(h)}
}

// Never asks whether the subject was false at every moment from the start of the scenario.
func (q Question) Never(h *history.History) Answer {
	samples := q.timeline(h, q.since())
	if i := slices.IndexFunc(samples, func(s sample) bool { return s.holds }); i >= 0 {
		return Answer{Verdict: Fail, Settled: true, Detail: samples[i].detail, At: samples[i].at}
	}
	if !slices.ContainsFunc(samples, func(s sample) bool { return !s.vacuous }) {
		return vacuous(samples[0])
	}
	q.Negated = true
	return Answer{Verdict: Pass, Caveat: q.Caveat(h)}
}

func vacuous(s sample) Answer {
	return Answer{Verdict: Inconclusive, Detail: func() string { return s.detail() + ", and `all` over nothing proves nothing" }}
}

func (q Question) since() history.Mark {
	if q.Since != "" {
		return q.SinceMark
	}
	return q.Begin
}

// timeline samples the subject from a mark on. For requests, calls and lines, `since` says
// where counting starts; for a state, it moves the mark itself.
func (q Question) timeline(h *history.History, from history.Mark) timeline {
	switch {
	case q.Request != nil:
		return q.requests(h).timeline(*q.Count, q.since(), from)
	case q.API != nil:
		return q.calls(h).timeline(*q.Count, q.since(), from)
	case q.Log != nil:
		return q.logLines(h).timeline(*q.Count, q.since(), from)
	case q.Sequence != nil:
		return q.sequenceTimeline(h, from)
	case q.Settled > 0:
		return q.settledTimeline(h)
	case q.Since != "":
		from = q.SinceMark
	}
	switch {
	case q.Object != nil:
		return q.objectTimeline(h, from)
	case q.Objects != nil:
		return q.objectsTimeline(h, from)
	default:
		return q.bmcTimeline(h, from)
	}
}
