package check

import (
	"reflect"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// ignoredLeftAlone finds work on an object that is ignored or moving, and writes to the hardware of one, or of a parked Server.
func ignoredLeftAlone(w *world) (findings []Finding) {
	for _, v := range w.versions {
		if before := v.previous; v.By != "" && before != nil && !v.Deleted && isHeld(before) && !before.isDeleting() &&
			!reflect.DeepEqual(before.field("status"), v.field("status")) {
			findings = append(findings, blame(v, "changed the status of "+v.String(), "it was ignored or moving"))
		}
	}
	return append(findings, w.judgeWrites(func(i int, request journal.Entry) string {
		span := w.sinceLastLook(i)
		bmcs := slices.DeleteFunc(slices.Clone(w.byKind["BMC"]), func(v *version) bool {
			return !overlap(v.possible(), span) || !w.namesBMC(v.Object.GetName(), request.BMC)
		})
		hosts := slices.Concat(w.seenHosts("Server", i), w.seenHosts("UnmanagedServer", i))
		isInline := func(host *version) bool { return host.bmc != "" }
		switch {
		case w.systemOf(request) < 0 && slices.ContainsFunc(bmcs, (*version).isDeleting): // it may clean up, ignored or not
		case all(bmcs, isHeld) && !slices.ContainsFunc(hosts, isInline):
			return "its BMC object was ignored or moving"
		case w.systemOf(request) >= 0 && all(hosts, func(host *version) bool { return isHeld(host) && !host.isDeleting() || host.isParked() }):
			return "its host was ignored, moving or parked"
		case request.Component != "" && all(slices.DeleteFunc(w.firmwareFor(request.Component, request), func(v *version) bool {
			return !overlap(v.possible(), span)
		}), isHeld):
			return "its " + firmwareKinds[request.Component] + " was ignored or moving"
		}
		return ""
	})...)
}

// all reports whether there are versions, and each passes a test.
func all(versions []*version, test func(*version) bool) bool {
	return len(versions) > 0 && !slices.ContainsFunc(versions, func(v *version) bool { return !test(v) })
}

// usersWorkKept finds an instance undoing what a user has made, and a set disturbing a child that is at work.
func usersWorkKept(w *world) (findings []Finding) {
	for _, v := range w.versions {
		if v.By == "" || v.previous == nil || v.Object.GroupVersionKind().Group != v1alpha1.Group {
			continue
		}
		if did, why := w.undoing(v); did != "" {
			findings = append(findings, blame(v, did+" "+v.String(), why))
		}
	}
	return findings
}

// undoing says what a version has undone, and why it should not have, or nothing.
func (w *world) undoing(v *version) (did, why string) {
	before := v.previous
	isUsers := v.origin().By == "" && controllerOf(v.origin()) == ""
	userSet := func(test func(*version) bool) bool { return test(before) && before.first(test).By == "" }
	operation, gate := before.operation(), before.annotation(v1alpha1.MaintenanceReadyAnnotation)
	switch {
	case before.isDeleting():
	case v.Deleted || v.isDeleting():
		if isUsers && !w.goesWithItsServer(v) {
			return "deleted", "a user had made it"
		}
	case isUsers && controllerOf(v) != controllerOf(before):
		return "adopted", "a user had made it"
	case v.Object.GetKind() == "BMCSecret" && !reflect.DeepEqual(v.field("data"), before.field("data")):
		return "changed the values of", "they were in use"
	case operation != "" && v.operation() != operation && (v.operation() != "" || operation == v1alpha1.OperationIgnore) &&
		userSet(func(other *version) bool { return other.operation() == operation }):
		return "replaced the operation of", "a user had set it"
	case gate != "true" && v.annotation(v1alpha1.MaintenanceReadyAnnotation) != gate:
		return "changed the gate of", "it was not open"
	case v.Object.GetKind() == "BIOSSettings" && before.state() == string(v1alpha1.SettingsInProgress) && !reflect.DeepEqual(flowOf(v), flowOf(before)):
		return "changed the flow of", "it was InProgress"
	case v.Object.GetKind() == "BIOSSettings" && isUsers && !reflect.DeepEqual(flowOf(v), flowOf(before)):
		return "changed the flow of", "a user had made it"
	case v.isFirmware() && wishOf(v) != wishOf(before) && isUsers:
		return "changed the version or the image of", "a user had made it"
	case v.isFirmware() && wishOf(v) != wishOf(before) && before.state() == string(v1alpha1.FirmwareInProgress) && before.field("status", "flash") != nil:
		return "changed the version or the image of", "its update was under way"
	default:
		for key := range before.Object.GetLabels() {
			if _, kept := v.Object.GetLabels()[key]; !kept && !strings.HasPrefix(key, v1alpha1.Group+"/") {
				return "took a label from", "that was not its own"
			}
		}
	}
	return "", ""
}

// goesWithItsServer reports whether an object is the BIOS settings or the BIOSVersion of a Server that has been deleted.
func (w *world) goesWithItsServer(v *version) bool {
	isForBIOS := v.Object.GetKind() == "BIOSSettings" || v.Object.GetKind() == "BIOSVersion"
	return isForBIOS && anyBy(w.byName["Server/"+v.text("spec", "serverRef", "name")], v.When.Until, (*version).isDeleting)
}
