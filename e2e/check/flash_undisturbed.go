package check

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// flashUndisturbed finds what an instance did while an image that an instance had sent was being written:
// a power request, a restart of the BMC, another update, or the closing of a gate, which lets the owner reboot.
func flashUndisturbed(w *world) (findings []Finding) {
	var found offences
	for i, update := range w.Fleet.Requests {
		if update.Sender == "" || update.Update == 0 {
			continue
		}
		fate := w.fateOf(update, time.Time{})
		if fate.writing.From.IsZero() {
			continue
		}
		update.Component, update.System = fate.Component, fate.System // StartUpdate names neither
		guarded, why := w.guardedTime(update, fate.writing), fmt.Sprintf("an image was being written to the %s", fate.Component)
		for _, request := range w.Fleet.Requests[i+1:] {
			if request.Sender != "" && guarded.Contains(request.Time) && w.disturbs(request, update) {
				found.add(request, why)
			}
		}
		for _, host := range w.edits("UnmanagedServer") {
			if isOpen(host.previous) && !isOpen(host) && guarded.Contains(host.When.From) && w.standsFor(host, update) {
				findings = append(findings, blame(host, "closed the gate of "+host.String(), why))
			}
		}
	}
	return append(found.findings(), findings...)
}

func (w *world) disturbs(request, update journal.Entry) bool {
	switch {
	case request.BMC != update.BMC:
		return false
	case request.Op == journal.Power:
		return update.System < 0 || w.systemOf(request) < 0 || w.systemOf(request) == update.System
	default:
		return request.Op == journal.ResetManager || request.Op == journal.Update
	}
}

// guardedTime cuts the time in which an image was written short where no operator can go on guarding it.
func (w *world) guardedTime(update journal.Entry, writing history.Span) history.Span {
	endAt := func(t time.Time) {
		if writing.Until.IsZero() || t.Before(writing.Until) {
			writing.Until = t
		}
	}
	// The sender was told that the BMC had refused, or a fault held the request until it had been given up.
	if update.Status/100 == 4 || update.Fault != "" && writing.From.Sub(update.Time) > noticeTime {
		endAt(update.Time)
	}
	// The limit counts from the record of the request, which is older and in whole seconds.
	if limit := w.processOf(update).FirmwareTimeout; limit > 0 {
		endAt(update.Time.Add(limit - noticeTime))
	}
	for _, read := range w.Fleet.Requests {
		misleads := read.Fault != "" && (read.Status == http.StatusOK || read.Status == http.StatusNotFound)
		if misleads && read.BMC == update.BMC && isAboutTasks(read) && read.Time.After(update.Time) {
			endAt(read.Time)
		}
	}
	for _, v := range slices.Concat(w.holders[update.BMC], w.objectsOfBMC(update.BMC), w.firmwareFor(update.Component, update)) {
		if v.next != nil && v.next.When.Until.After(update.Time) && userLiftedGuard(v, v.next) {
			endAt(v.next.When.From)
		}
	}
	return writing
}

// userLiftedGuard reports whether a user took the mark of a running update away, or an object that knew of it.
func userLiftedGuard(before, after *version) bool {
	marked := func(v *version) bool { return v.annotation(v1alpha1.FlashingAnnotation) != "" }
	if before.isFirmware() {
		return after.By == "" && after.Deleted
	}
	return after.By == "" && (after.Deleted || after.isDeleting() || marked(before) && !marked(after))
}
