package check

import (
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// UpdateLostIn reports whether an instance that crashed within a span had recorded an update which never
// reached its BMC, and now says that the outcome is unknown. It cannot know better, and must not send it again.
func UpdateLostIn(crash history.Span, s *scenario.Scenario, h *history.History) bool {
	isUnknown := func(v *version) bool {
		return v.isFirmware() && readyCondition(v).Reason == v1alpha1.ReasonOutcomeUnknown
	}
	if !slices.ContainsFunc(h.Changes, func(change history.Change) bool { return isUnknown(&version{Change: change}) }) {
		return false
	}
	w := newWorld(s, h)
	requested := func(v *version) string { return v.text("status", "flash", "requestTime") }
	return slices.ContainsFunc(w.versions, func(v *version) bool {
		if !isUnknown(v) || requested(v) == "" || v.first(isUnknown).When.Until.Before(crash.From) {
			return false
		}
		recorded := v.first(func(earlier *version) bool { return requested(earlier) == requested(v) }).When.From
		return !recorded.After(crash.Until) && !slices.ContainsFunc(w.Fleet.Requests, func(request journal.Entry) bool {
			return request.Component != "" && request.Time.After(recorded) && slices.Contains(w.firmwareFor(request.Component, request), v)
		})
	})
}
