package check

import (
	"fmt"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Notes returns what a history shows that is no breach, but that the scenario's author should know.
// The notes on single assertions come from [Question.Caveat].
func Notes(s *scenario.Scenario, h *history.History) []Finding {
	return slices.Concat(
		underRule("foreign-secret", foreignSecretReads(newWorld(s, h))),
		underRule("idle-profile-fault", idleProfileFaults(s, h)),
		underRule("cut-log", cutLogs(h)),
	)
}

func cutLogs(h *history.History) (notes []Finding) {
	for _, process := range h.Processes {
		if process.OutputCut {
			notes = append(notes, foundAt(process.Life.From, "%s printed more than the lab keeps, so only the end of its log was searched for secrets",
				describeSender(process.Sender)))
		}
	}
	return notes
}

func foreignSecretReads(w *world) (notes []Finding) {
	reported := map[string]bool{}
	for _, call := range w.Calls {
		if call.Resource.Resource != "bmcsecrets" || call.IsWrite() || call.Answer() != http.StatusOK || reported[call.From] {
			continue
		}
		// A list is held only to the labels even if it has a name: that is how one secret is read with a selector.
		if secret := w.foreignObjectOf(call); secret != nil && (call.Verb == "get" || !labelsOf(w.scenario.Instance(history.InstanceOf(call.From))).Owns(secret.scoped())) {
			reported[call.From] = true
			notes = append(notes, foundAt(call.Sent(), "%s, and so read %s, which is outside its scope", describeCall(call), secret))
		}
	}
	return notes
}

// foreignObjectOf returns an object outside the sender's scope that a call named, or that a list or watch took in, or nil.
// A list is held only to the labels of the scope, since the API server can filter by nothing else.
func (w *world) foreignObjectOf(call history.Call) *version {
	instance := w.scenario.Instance(history.InstanceOf(call.From))
	selector, err := labels.Parse(call.Selector)
	if instance == nil || err != nil || !isScoped(call.Resource.Group, call.Resource.Resource) {
		return nil
	}
	byLabels := labelsOf(instance)
	for _, v := range w.versions {
		object := v.Object
		if v.Deleted || !isResourceOf(call.Resource.Resource, v) || call.Namespace != "" && call.Namespace != object.GetNamespace() {
			continue
		}
		if call.Name != "" && call.Name != object.GetName() || !selector.Matches(labels.Set(object.GetLabels())) || !w.reaches(call, v) {
			continue
		}
		if call.Name == "" && !byLabels.Owns(v.scoped()) || call.Name != "" && !instance.Owns(v.scoped()) && !w.hadJustLeft(v, call) {
			return v
		}
	}
	return nil
}

// labelsOf returns the part of an instance's scope that the API server can filter by.
func labelsOf(instance *scenario.Instance) *scenario.Instance {
	return &scenario.Instance{WatchFilter: instance.WatchFilter, Selector: instance.Selector}
}

// reaches reports whether a call surely met a version. A watch lasts as long as its process.
func (w *world) reaches(call history.Call, v *version) bool {
	if call.Verb != "watch" {
		return v.certain().Contains(call.When.From)
	}
	return slices.ContainsFunc(w.Processes, func(process history.Process) bool {
		return process.Sender == call.From && process.Life.Contains(call.When.From) && process.Life.Contains(later(call.When.From, v.When.Until)) &&
			v.possible().Contains(later(call.When.From, v.When.Until))
	})
}

// hadJustLeft excuses the read by which an instance finds out that an object is no longer its own.
func (w *world) hadJustLeft(v *version, call history.Call) bool {
	departure := v.first(func(earlier *version) bool { return !w.owns(call.From, earlier.scoped()) })
	return departure.previous != nil && w.withinForRead(departure, w.scenario.Grace, call.From, call.Sent())
}

func idleProfileFaults(s *scenario.Scenario, h *history.History) (notes []Finding) {
	for _, entry := range s.Fleet {
		for _, name := range entry.ProfileFaults {
			// Another entry may use the same profile for what this one does not try.
			fired := slices.ContainsFunc(s.Fleet, func(other scenario.FleetEntry) bool {
				return other.Profile == entry.Profile && slices.ContainsFunc(other.BMCNames(), func(bmc string) bool { return h.Fleet.ProfileFired[bmc][name] > 0 })
			})
			note := Finding{Message: fmt.Sprintf("%s of the profile %s never fired", name, entry.Profile)}
			if h.Fleet.ProfileFired != nil && !fired && !slices.ContainsFunc(notes, func(other Finding) bool { return other.Message == note.Message }) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}
