package e2e

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Trial is one run of one scenario, whose lab is up until [Trial.Finish]. Its methods are for one goroutine.
type Trial struct {
	job      Job
	lab      *lab.Lab
	scenario *scenario.Scenario
	sequel   *scenario.Sequel
	options  Options
	result   report.Result
	// release hands the backend back.
	release func()

	begin history.Mark
	// latest is the newest history, which has the passwords that a step's line must not show.
	latest *history.History
	// offered are the BMCSecrets that the steps write, or try to.
	offered []*unstructured.Unstructured
	// starts are the marks of the named steps so far.
	starts map[string]history.Mark
	// saved are the values of the save steps so far.
	saved map[string]any
	// questions are the assertions so far, by the index of their step in the result.
	questions map[int]check.Question
	alarm     alarm
	// perturbation is set in a run of a sweep, and rested is its history from before the instances were stopped.
	perturbation *perturbation
	rested       *history.History
	// faults are those that the steps have set.
	faults []scenario.Fault
	// cutShort is why the steps did not all run, if so.
	cutShort error
	// printed is the output of the program that failed a step, if one did.
	printed string
	// wentWrong is the moment of what failed a step, if it has one.
	wentWrong time.Time
}

// Start builds a job's lab, starts its instances and takes its steps, up to the first that does not pass.
// An error means that the lab could not run. Otherwise, the caller must call [Trial.Finish].
func (r *Runner) Start(ctx context.Context, job Job) (*Trial, error) {
	s, err := r.fit(job.Scenario)
	if err != nil {
		return nil, err
	}
	t := &Trial{
		job: job, scenario: s, sequel: s.Sequel(), options: r.options.forJob(job), starts: map[string]history.Mark{}, questions: map[int]check.Question{},
		saved:  map[string]any{},
		result: report.Result{Name: s.Name, File: s.File, Seed: job.Seed, Scenario: job.Scenario},
	}
	if t.result.Point, t.result.Crash = job.points(); t.result.Point != nil {
		if t.perturbation, err = newPerturbation(s, *t.result.Point); err != nil {
			return nil, err
		}
		if instance := t.result.Point.Instance; instance != "" {
			s.Proxied = append(slices.Clip(s.Proxied), instance)
		}
	}
	backend, err := r.backends.borrow(ctx)
	if err != nil {
		return nil, err
	}
	t.result.Began = time.Now()
	if t.options.Parallel > 1 || t.options.Console.IsBrief() {
		t.options.Console = t.options.Console.Block()
	}
	t.release = func() {
		t.options.Console.Flush()
		r.backends.giveBack(backend)
	}
	t.options.Console.ScenarioStarted(t.result.Title(), s.File)
	t.options.Console.Waiting("starting the lab")
	if t.lab, err = lab.Open(ctx, backend, s, t.options.forLab(job)); err != nil {
		t.release()
		return nil, err
	}
	if err := t.absorb(t.open(ctx)); err != nil {
		return nil, errors.Join(err, t.close())
	}
	return t, nil
}

func (t *Trial) open(ctx context.Context) error {
	h, err := t.snapshot(ctx)
	if err != nil {
		return err
	}
	t.begin = h.End()
	t.sweepMoves()
	if err := t.perturbation.arm(ctx, t.lab, 0); err != nil {
		return err
	}
	t.options.Console.Waiting("starting the instances")
	if err := t.lab.StartInstances(ctx); err != nil {
		return err
	}
	return t.runSteps(ctx, t.scenario.File, t.scenario.Steps)
}

// absorb keeps an error that only ends the steps for the verdict, and returns any other.
func (t *Trial) absorb(err error) error {
	if errors.Is(err, lab.ErrIdle) || errors.Is(err, errBroken) || errors.Is(err, errUpdateLost) {
		t.cutShort, err = err, nil
	}
	return err
}

// Config returns an administrator's access to the lab's API server.
func (t *Trial) Config() *rest.Config { return t.lab.Config() }

// BMCs returns how to reach each BMC. A request that does not come from an instance makes the verdict inconclusive.
func (t *Trial) BMCs() map[string]scenario.BMCValues { return t.lab.BMCs }

// Passing reports whether every step so far has run and passed. Only [Trial.Finish] judges the invariants in full.
func (t *Trial) Passing() bool {
	return t.cutShort == nil && !slices.ContainsFunc(t.result.Steps, func(step report.Step) bool { return step.Verdict != check.Pass })
}

// Do takes more steps, written in YAML as under a scenario's `steps`, while the trial is [Trial.Passing].
// Messages call the text name. An error means that the steps are invalid, or that the lab broke.
func (t *Trial) Do(ctx context.Context, name, text string) error {
	steps, err := t.sequel.Parse(name, []byte(text))
	if err != nil {
		return err
	}
	// The invariants look up faults in the scenario's steps. Other runs share the scenario, so it is copied.
	extended := *t.scenario
	extended.Steps = slices.Concat(extended.Steps, steps)
	t.scenario = &extended
	return t.runSteps(ctx, name, steps)
}

// Try is [Trial.Do] for a step that need not pass, such as the deletion of an object that may be gone.
// One that fails is forgotten, and the trial goes on.
func (t *Trial) Try(ctx context.Context, name, text string) (passed bool, err error) {
	if !t.Passing() {
		return false, nil
	}
	before := len(t.result.Steps)
	if err := t.Do(ctx, name, text); err != nil || t.Passing() || t.cutShort != nil {
		return err == nil && t.Passing(), err
	}
	maps.DeleteFunc(t.questions, func(step int, _ check.Question) bool { return step >= before })
	t.result.Steps, t.printed, t.wentWrong = t.result.Steps[:before], "", time.Time{}
	return false, nil
}

// Await shows the growing history to done, until that says so or the time is up.
// A broken invariant ends the wait, even before the first look, and the trial is then no longer [Trial.Passing].
func (t *Trial) Await(ctx context.Context, within time.Duration, done func(*history.History) bool) error {
	return t.absorb(t.wait(ctx, time.Now().Add(within), done))
}

// Unsettled returns what the subject `settled` would find in a history of this trial.
func (t *Trial) Unsettled(h *history.History, quiet time.Duration) []check.Finding {
	findings := check.Question{Scenario: t.scenario, BMCs: t.lab.BMCs}.Unsettled(h, quiet)
	if len(findings) > 0 {
		redact := t.redactor(h)
		for i := range findings {
			findings[i].Message = redact(findings[i].Message)
		}
	}
	return findings
}

// Finish stops the instances, judges the whole history, and takes the lab down. Call it once.
// If only the last of these fails, the result comes with the error.
func (t *Trial) Finish(ctx context.Context) (report.Result, error) {
	if err := t.conclude(ctx); err != nil {
		return report.Result{}, errors.Join(err, t.close())
	}
	return t.result, t.close()
}

func (t *Trial) close() error {
	defer t.release()
	return t.lab.Close()
}

func (t *Trial) conclude(ctx context.Context) error {
	stepsEnded := time.Now()
	if t.Passing() {
		// A short scenario can end before a healthy instance has got to its BMCs, or to the write that it is to die at.
		err := t.wait(ctx, time.Now().Add(t.options.StartTimeout), func(h *history.History) bool {
			return !slices.ContainsFunc(check.Unreaching(t.scenario, h), t.lab.IsRunning) && !t.perturbation.isPending()
		})
		if err == nil && !t.perturbation.isPending() {
			err = t.rest(ctx)
		}
		if err := t.absorb(err); err != nil {
			return err
		}
	}
	t.options.Console.Waiting("stopping the instances")
	h, err := t.lab.Finish(ctx)
	if err == nil {
		t.judge(h, stepsEnded)
	}
	return err
}
