package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/invariant"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Finding is one bug, as a scenario file.
type Finding struct {
	// Rule is the invariant or the check that is broken, and Message says how.
	Rule, Message string
	// File is the scenario, and Evidence the folder with the report and the logs of a run that failed.
	File, Evidence string
	Seed           int64
	Steps          int
	// Reproduced counts those of Tries runs of the file that failed for the same reason.
	Reproduced, Tries int
	// Runs counts the explored runs that showed it.
	Runs int
	// Deferred means that it is shrunk at the end, and OutOfTime that its shrinking was cut short.
	Deferred, OutOfTime bool

	name string
	// result is that of the run in Evidence.
	result report.Result
	// signatures are those of the failures that it stands for, and actions the kinds of move that it takes.
	signatures, actions []string
}

// standsFor reports whether a failure is the same bug. An operator that does not share an optional invariant breaks it in many ways, which count as one.
func (f *Finding) standsFor(failed failure) bool {
	return slices.Contains(f.signatures, failed.signature) || slices.Contains(invariant.Optional, f.Rule) && f.Rule == failed.rule
}

func header(name string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nname: %s\n", scenario.APIVersion, scenario.DocumentKind, name)
}

func settleStep(w world) string {
	return fmt.Sprintf("eventually: {settled: %s, within: %s}", quiet, w.patience())
}

// text is the move's step, with a name if another step counts from it.
func (m move) text(named bool) string {
	if named {
		return "name: " + m.name() + "\n" + m.step
	}
	return m.step
}

// lasting matches the tests that an object mostly goes on passing until the next move.
var lasting = regexp.MustCompile(`Available, powerState: Off|Reserved, powerState: On|Enabled|: Bound|Applied|InMaintenance|effective|null`)

// waitSteps returns the steps that wait before a move. While one waits, a brief state that the next is after may pass, so that one looks back.
func (o outcome) waitSteps(i int) (steps []string) {
	for _, w := range o.moves[i].waits {
		switch {
		case len(steps) == 0 || w.fault != nil || lasting.MatchString(w.test):
			steps = append(steps, w.step())
		case i > 0:
			w.test += ", since: " + o.moves[i-1].name()
			steps = append(steps, w.step())
		default:
			steps = list(w.step()) // there is no step to look back to
		}
	}
	return steps
}

// steps returns all the steps of a scenario that does the same.
func (o outcome) steps() (steps []string) {
	all := strings.Join(o.ending, "\n")
	for i := range o.moves {
		all += strings.Join(o.waitSteps(i), "\n")
	}
	for i, m := range o.moves {
		named := strings.Contains(all, "since: "+m.name()+",") || strings.Contains(all, "since: "+m.name()+"}")
		steps = append(append(steps, o.waitSteps(i)...), m.text(named))
	}
	// The wait for a fault needs no repeating.
	for _, step := range o.ending {
		if !slices.Contains(steps, step) || !strings.HasPrefix(step, "eventually") {
			steps = append(steps, step)
		}
	}
	return steps
}

// file writes an outcome as a scenario. Of the optional invariants, that asks only for the one that is broken.
func (o outcome) file(name string, f failure) (string, error) {
	optional := o.world.Invariants
	if o.world.Invariants = nil; slices.Contains(optional, f.rule) {
		o.world.Invariants = list(f.rule)
	}
	head, err := o.world.yaml()
	text := header(name) + "description: " + strconv.Quote("Found by bmclab explore. "+strings.TrimSuffix(f.signature, ",")) + "\n\n" + head + "\nsteps:\n"
	for _, step := range o.steps() {
		text += "  - " + strings.ReplaceAll(step, "\n", "\n    ") + "\n"
	}
	return text, err
}

// newFinding takes the first name that is free, so the findings of earlier runs stay.
func newFinding(dir string, f failure) (*Finding, error) {
	if err := os.MkdirAll(filepath.Join(dir, "findings"), 0o755); err != nil {
		return nil, err
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s-%d", f.rule, n)
		path := filepath.Join(dir, "findings", name+".yaml")
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		found := &Finding{Rule: f.rule, File: path, Evidence: filepath.Join(dir, "evidence", name), Runs: 1, name: name, signatures: []string{f.signature}}
		return found, file.Close()
	}
}

// save makes an outcome the finding's file and evidence.
func (f *Finding) save(o outcome) error {
	failed, _ := find(o.failures, f.signatures[0])
	text, err := o.file(f.name, failed)
	if err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(f.File), "."+f.name)
	if err := os.WriteFile(draft, []byte(text), 0o644); err != nil {
		return err
	}
	if err := os.Rename(draft, f.File); err != nil {
		return err
	}
	f.Message, f.Seed, f.Steps, f.actions = failed.message, o.seed, len(o.steps()), nil
	for _, m := range o.moves {
		f.actions = append(f.actions, m.action)
	}
	slices.Sort(f.actions)
	f.actions = slices.Compact(f.actions)

	result := o.result
	result.Name, result.File, result.Verdict = f.name, f.File, check.Fail
	if _, shown := find(failuresOf(result), failed.signature); !shown {
		result.Violations = append(slices.Clip(result.Violations), check.Finding{Rule: failed.rule, Message: failed.message})
	}
	return f.saveEvidence(result)
}

func (f *Finding) saveEvidence(result report.Result) error {
	f.result = result
	folder, err := report.OpenFolder(f.Evidence)
	if err != nil {
		return err
	}
	return errors.Join(folder.Save([]report.Result{result}, report.Progress{}), folder.Close())
}

// Result returns the run that its evidence is from.
func (f *Finding) Result() report.Result { return f.result }

func (f *Finding) remove() error { return errors.Join(os.Remove(f.File), os.RemoveAll(f.Evidence)) }

// confirmations is how often a finding's file is run.
const confirmations = 4

// confirm runs the file as `bmclab run` does, and counts the runs that fail for the same reason.
func (e *explorer) confirm(ctx context.Context, f *Finding) error {
	loaded, err := e2e.Load(e.CRDDir, f.File)
	if err != nil {
		return fmt.Errorf("a finding is no valid scenario, which is a bug of bmclab: %w", err)
	}
	var runs errgroup.Group
	var reproduced atomic.Int64
	results := make([]*report.Result, confirmations)
	for i := range results {
		runs.Go(func() error {
			result, failures, err := e.runFile(ctx, e2e.Job{Scenario: loaded[0], Seed: f.Seed})
			if _, same := find(failures, f.signatures[0]); same {
				results[i] = &result
				reproduced.Add(1)
			}
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		return err
	}
	f.Reproduced, f.Tries = int(reproduced.Load()), confirmations
	if result := cmp.Or(results...); result != nil {
		return f.saveEvidence(*result)
	}
	return nil
}

func (e *explorer) runFile(ctx context.Context, job e2e.Job) (report.Result, []failure, error) {
	trial, err := e.Runner.Start(ctx, job)
	if err != nil {
		return report.Result{}, nil, err
	}
	var unsettled []check.Finding
	awaitErr := trial.Await(ctx, 0, func(h *history.History) bool {
		unsettled = trial.Unsettled(h, quiet)
		return true
	})
	result, err := trial.Finish(ctx)
	if !slices.ContainsFunc(result.Steps, func(step report.Step) bool {
		return step.Verdict == check.Fail && strings.HasPrefix(step.Title, "eventually settled")
	}) {
		unsettled = nil
	}
	return result, append(failuresOf(result), failuresFrom(unsettled)...), errors.Join(awaitErr, err)
}
