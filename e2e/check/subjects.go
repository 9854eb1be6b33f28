package check

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// sample is the truth of a subject from one change to the next.
type sample struct {
	// at is when the change happened, if the sample follows one.
	at    time.Time
	holds bool
	// vacuous marks `all` over nothing, which is neither true nor false.
	vacuous bool
	// final means that the subject can never become true again.
	final bool
	// detail says what was there.
	detail func() string
}

// timeline gathers the samples from a mark on. Its first sample is the state at the mark.
type timeline []sample

func (t *timeline) add(beforeMark bool, s sample) {
	if beforeMark {
		*t = (*t)[:0]
	}
	*t = append(*t, s)
}

func say(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf(format, args...) }
}

func (q Question) objectTimeline(h *history.History, from history.Mark) timeline {
	ref := q.Object
	absent := sample{holds: q.Exists != nil && !*q.Exists, detail: say("%s does not exist", ref)}
	match := scenario.Expand(q.Match, q.BMCs)
	samples := timeline{absent}
	for i, change := range h.Changes {
		if !isVersionOf(change, *ref) {
			continue
		}
		if change.Deleted {
			samples.add(i < from.Changes, absent)
		} else if why := whyNot(q.Assertion, match, change.Object); why != "" {
			samples.add(i < from.Changes, sample{at: change.When.Until, detail: say("%s: %s", ref, why)})
		} else {
			samples.add(i < from.Changes, sample{at: change.When.Until, holds: true, detail: say("%s matched from %s", ref, change.When.Until.Local().Format(clock))})
		}
	}
	return samples
}

func isVersionOf(change history.Change, ref scenario.ObjectRef) bool {
	object := change.Object
	return object.GetName() == ref.Name && object.GetKind() == ref.Kind.Name && object.GetNamespace() == ref.Namespace
}

// population is the objects that a selector picks at one time.
type population struct {
	passing map[string]*unstructured.Unstructured
	failing map[string]string
}

func (q Question) objectsTimeline(h *history.History, from history.Mark) timeline {
	match := scenario.Expand(q.Match, q.BMCs)
	// replay runs the first n changes. Details are rebuilt on demand, since keeping one for each sample would be quadratic.
	replay := func(n int, after func(index int, p population)) population {
		p := population{map[string]*unstructured.Unstructured{}, map[string]string{}}
		for i, change := range h.Changes[:n] {
			if change.Object.GetKind() != q.Objects.Name {
				continue
			}
			name := nameOf(change.Object)
			delete(p.passing, name)
			delete(p.failing, name)
			if !change.Deleted && q.Selector.Matches(labels.Set(change.Object.GetLabels())) {
				if why := whyNot(q.Assertion, match, change.Object); why == "" {
					p.passing[name] = change.Object
				} else {
					p.failing[name] = why
				}
			}
			after(i, p)
		}
		return p
	}
	measure := func(n int, p population) sample {
		s := sample{detail: func() string { return q.describe(replay(n, func(int, population) {})) }}
		if n > 0 {
			s.at = h.Changes[n-1].When.Until
		}
		switch {
		case q.All:
			s.vacuous = len(p.passing)+len(p.failing) == 0
			s.holds = !s.vacuous && len(p.failing) == 0
		case q.Any:
			s.holds = len(p.passing) > 0
		default:
			s.holds = q.Count.Allows(len(p.passing))
		}
		return s
	}
	samples := timeline{measure(0, population{})}
	replay(len(h.Changes), func(i int, p population) { samples.add(i < from.Changes, measure(i+1, p)) })
	return samples
}

func (q Question) describe(p population) string {
	if len(p.passing)+len(p.failing) == 0 {
		return fmt.Sprintf("no %s is selected", q.Objects.Name)
	}
	text := fmt.Sprintf("%d of %d pass", len(p.passing), len(p.passing)+len(p.failing))
	passing := slices.Sorted(maps.Keys(p.passing))
	if q.Count != nil && !q.Count.Allows(len(passing)) {
		text += fmt.Sprintf(", where %s should", q.Count)
	}
	// Where too few pass, those that fail are the news, unless some are missing altogether.
	tooFew := q.All && len(p.failing) > 0 || q.Count != nil && len(passing) < q.Count.Min
	if len(passing) > 0 && !q.All && (!tooFew || len(p.failing) == 0) {
		text += " (" + listed(passing) + ")"
	}
	if len(p.failing) > 0 && (tooFew || len(passing) == 0) {
		text += "; " + stragglers(p.failing)
	}
	if absent := q.bmcsWithoutObject(slices.Concat(passing, slices.Collect(maps.Keys(p.failing)))); tooFew && !q.All && len(absent) > 0 {
		text += "; none is named after BMC " + listed(absent)
	}
	if i := slices.IndexFunc(passing, func(name string) bool { return whatKeeps(p.passing[name]) != "" }); i >= 0 && !tooFew {
		text += "; " + passing[i] + ": " + whyStuck(whatKeeps(p.passing[passing[i]]), p.passing[passing[i]])
	}
	return text
}

// bmcTimeline holds while every BMC that the names select matches.
func (q Question) bmcTimeline(h *history.History, from history.Mark) timeline {
	match, selected := scenario.Expand(q.Match, q.BMCs), map[string]bool{}
	for _, name := range q.Scenario.SelectBMCs(q.Names(), nil) {
		selected[name] = true
	}
	// replay runs the first n states, as that of objectsTimeline does.
	replay := func(n int, after func(index int, failing map[string]string)) map[string]string {
		failing := map[string]string{}
		for name := range selected {
			failing["BMC "+name] = "no state was recorded"
		}
		for i, state := range h.Fleet.States[:n] {
			if name := "BMC " + state.BMC; selected[state.BMC] {
				if failing[name] = mismatch(match, q.viewOf(state), nil); failing[name] == "" {
					delete(failing, name)
				}
				after(i, failing)
			}
		}
		return failing
	}
	var samples timeline
	replay(len(h.Fleet.States), func(i int, failing map[string]string) {
		at := h.Fleet.States[i].Time
		samples.add(i < from.States, sample{at: at, holds: len(failing) == 0, detail: func() string {
			failing := replay(i+1, func(int, map[string]string) {})
			switch {
			case len(failing) == 0:
				return fmt.Sprintf("BMC %s matched from %s", listed(q.Names()), at.Format(clock))
			case len(selected) == 1:
				return stragglers(failing)
			}
			return fmt.Sprintf("%d of %d pass; %s", len(selected)-len(failing), len(selected), stragglers(failing))
		}})
	})
	return samples
}

func (q Question) viewOf(state history.BMCState) map[string]any {
	system := state.System(q.System)
	view := scenario.BMCState{
		Power: string(system.Power), BIOS: system.BIOS, PendingBIOS: map[string]any{},
		Accounts: map[string]scenario.AccountState{}, Sessions: len(state.Sessions),
		BIOSVersion: system.BIOSVersion, FirmwareVersion: state.FirmwareVersion,
	}
	if system.Stage != simulated.Stopped && system.Stage != simulated.POST {
		view.BootedFrom = string(system.Stage)
	}
	phases := map[simulated.FlashPhase]int{}
	for _, update := range state.Updates {
		phases[update.Phase]++
	}
	view.Updates = scenario.UpdateCounts{
		Writing: phases[simulated.FlashWriting], Staged: phases[simulated.FlashStaged],
		Installed: phases[simulated.FlashInstalled], Failed: phases[simulated.FlashFailed],
	}
	maps.Copy(view.PendingBIOS, system.PendingBIOS)
	for name, account := range state.Accounts {
		view.Accounts[name] = scenario.AccountState{Role: account.Role, Enabled: account.Enabled}
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&view) // the type has only JSON's values
	return fields
}
