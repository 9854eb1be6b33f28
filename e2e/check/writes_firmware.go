package check

import (
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// whyNotUpdate judges a request for an update by the objects that ask for it.
func (w *world) whyNotUpdate(index int, request journal.Entry) string {
	if request.Component == "" {
		return ""
	}
	asking := slices.DeleteFunc(w.askingFor(request.Component, request), func(v *version) bool { return !v.namesImage(request) })
	running := runningVersion(w.stateAt(request.BMC, request.Time).State, request)
	switch {
	case len(asking) == 0:
		return "no " + firmwareKinds[request.Component] + " had that image"
	case all(asking, func(v *version) bool { return wishOf(v).version == running }) && !w.wasHandled(request.BMC):
		return "the " + string(request.Component) + " had that version already"
	case !w.serversAreInMaintenance(index, asking[0]):
		return "a Server that it concerns was not in Maintenance"
	}
	return ""
}

// serversAreInMaintenance leaves out a Server that came after the firmware object, or that the sender could not see.
func (w *world) serversAreInMaintenance(index int, firmware *version) bool {
	request, servers := w.Fleet.Requests[index], w.seenHosts("Server", index)
	return !slices.ContainsFunc(servers, func(server *version) bool {
		concerned := firmware.isFor(server) || server.text("spec", "bmcRef", "name") == firmware.text("spec", "bmcRef", "name") &&
			request.Component == journal.BMC && server.origin().When.Until.Before(firmware.origin().When.From)
		return concerned && !server.isDeleting() && w.owns(request.Sender, server.scoped()) &&
			!slices.ContainsFunc(servers, func(v *version) bool { return v.String() == server.String() && v.isIn(v1alpha1.ServerStateMaintenance) })
	})
}

// mayRestartForFirmware reports whether an update of either component accounts for a restart of a BMC.
func (w *world) mayRestartForFirmware(request journal.Entry) bool {
	return w.restartsForFirmware(journal.BMC, request) || w.restartsForFirmware(journal.BIOS, request)
}

// whyUpdateUnrecorded wants the record from which an update is finished after a crash, and the mark that keeps other writes away.
func (w *world) whyUpdateUnrecorded(index int, request journal.Entry) string {
	if request.Component == "" {
		return ""
	}
	seen := func(versions []*version, test func(*version) bool) bool {
		return slices.ContainsFunc(versions, func(v *version) bool { return overlap(v.possible(), w.sinceLastLook(index)) && test(v) })
	}
	isRecorded := func(v *version) bool {
		return v.text("status", "flash", "phase") == string(v1alpha1.FlashRequested) && hasFinalizer(v)
	}
	isMarked := func(v *version) bool { return v.annotation(v1alpha1.FlashingAnnotation) != "" }
	switch {
	case !seen(w.firmwareFor(request.Component, request), isRecorded):
		return "no " + firmwareKinds[request.Component] + " with a finalizer had recorded the request, so a crash would repeat it"
	case !seen(slices.Concat(w.holders[request.BMC], w.objectsOfBMC(request.BMC)), isMarked):
		return "the object with the BMC's address was not marked as flashing"
	}
	return ""
}

// isRecordedByFirmware reports whether a firmware object said that it was about to restart a BMC.
func (w *world) isRecordedByFirmware(restart journal.Entry) bool {
	return restart.Op == journal.ResetManager &&
		slices.ContainsFunc(slices.Concat(w.askingFor(journal.BMC, restart), w.askingFor(journal.BIOS, restart)), func(v *version) bool {
			activates := v.Object.GetKind() == "BMCVersion" && v.text("status", "flash", "phase") == string(v1alpha1.FlashActivating)
			recovers := FindCondition(v.Object, v1alpha1.ConditionResetIssued)
			return activates || recovers != nil && recovers.Status == "True"
		})
}
