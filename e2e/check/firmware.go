package check

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// This file ties a request for an update to the objects that ask for it, and to what the BMC made of it.

var firmwareKinds = map[journal.Component]string{journal.BIOS: "BIOSVersion", journal.BMC: "BMCVersion"}

func (v *version) isFirmware() bool {
	return v.Object.GetKind() == "BIOSVersion" || v.Object.GetKind() == "BMCVersion"
}

// firmwareFor returns every version of the objects for one component of the hardware of a request.
func (w *world) firmwareFor(component journal.Component, request journal.Entry) []*version {
	return slices.DeleteFunc(slices.Clone(w.byKind[firmwareKinds[component]]), func(v *version) bool {
		if component == journal.BMC {
			return !w.namesBMC(v.text("spec", "bmcRef", "name"), request.BMC)
		}
		return !slices.ContainsFunc(hostKinds, func(hosts hostKind) bool {
			named := w.byName[hosts.kind+"/"+v.text("spec", hosts.ref, "name")]
			return slices.ContainsFunc(named, func(host *version) bool { return w.standsFor(host, request) })
		})
	})
}

// askingFor returns the versions that a user stands behind, and that were in the sender's scope when it sent a request.
func (w *world) askingFor(component journal.Component, request journal.Entry) []*version {
	return slices.DeleteFunc(w.firmwareFor(component, request), func(v *version) bool {
		return !w.standsAround(v, request) || !w.isUsersWish(v)
	})
}

// isUsersWish reports whether a user wrote the version and the image of a firmware object, there or into its set.
func (w *world) isUsersWish(v *version) bool {
	author := v.first(func(earlier *version) bool { return wishOf(earlier) == wishOf(v) })
	return author.By == "" || anyBy(w.setsOf(v), author.When.Until, func(set *version) bool {
		return set.By == "" && wishOf(set, templateOf(set)) == wishOf(v)
	})
}

// setsOf returns the versions of the set that controls an object.
func (w *world) setsOf(v *version) []*version {
	return w.byName[strings.Replace(controllerOf(v), "//", "/", 1)]
}

// templateOf names the field from which a set makes its children.
func templateOf(set *version) string {
	return map[string]string{
		"BIOSSettingsSet": "biosSettingsTemplate", "BMCSettingsSet": "bmcSettingsTemplate",
		"BIOSVersionSet": "biosVersionTemplate", "BMCVersionSet": "bmcVersionTemplate",
	}[set.Object.GetKind()]
}

// wish is what a spec, or a template in one, wants installed.
type wish struct{ version, image string }

func wishOf(v *version, template ...string) wish {
	at := func(fields ...string) string { return v.text(slices.Concat([]string{"spec"}, template, fields)...) }
	return wish{at("version"), at("image", "URI")}
}

// updateBody is what matters of the body of a request for an update.
type updateBody struct {
	ImageURI  string
	ApplyTime string `json:"@Redfish.OperationApplyTime"`
}

func updateOf(request journal.Entry) (body updateBody) {
	_ = json.Unmarshal([]byte(request.Body), &body) // then it names nothing
	return body
}

// namesImage reports whether a request is for the image of a firmware object. Only the file's name is
// compared, since the journal hides other parts of the URI. An upload, and a URI that is hidden whole, fit any.
func (v *version) namesImage(request journal.Entry) bool {
	file := func(uri string) string {
		uri, _, _ = strings.Cut(strings.ReplaceAll(uri, "#", "?"), "?")
		return path.Base(uri)
	}
	sent := updateOf(request).ImageURI
	return sent == "" || strings.Contains(file(sent), "[redacted]") || file(sent) == file(wishOf(v).image)
}

// rebootsHost reports whether a request leaves it to the BMC to reboot a host into a new BIOS.
func rebootsHost(request journal.Entry) bool {
	return request.Component == journal.BIOS && updateOf(request).ApplyTime == string(simulated.Immediate)
}

// runningVersion returns the version of the component that an update is for.
func runningVersion(state redfishsim.State, update journal.Entry) string {
	if update.Component == journal.BMC {
		return state.FirmwareVersion
	}
	return state.System(update.System).BIOSVersion
}

// fate is what had become of an accepted update by some time.
type fate struct {
	redfishsim.UpdateState
	// undone means that the component has had another version since it got this one, or that the machine was replaced.
	undone bool
	// writing is the time in which the image was written, by the history's clock. It is zero for one that took no time.
	writing history.Span
}

// fateOf follows an update through the states of its BMC. A zero until stands for the end of the history.
func (w *world) fateOf(update journal.Entry, until time.Time) (f fate) {
	for _, state := range w.statesOf[update.BMC] {
		if !spanOf(update.Time, until).Contains(state.Time) {
			continue
		}
		i := slices.IndexFunc(state.Updates, func(u redfishsim.UpdateState) bool { return u.Number == update.Update })
		switch {
		case i >= 0:
			f.UpdateState = state.Updates[i]
			f.undone = f.undone || f.Phase == simulated.FlashInstalled && runningVersion(state.State, update) != f.Version
		case f.Number == 0:
			continue
		}
		switch isWriting := i >= 0 && f.Phase == simulated.FlashWriting; {
		case isWriting && f.writing.From.IsZero():
			f.writing.From = state.Time
		case !isWriting && !f.writing.From.IsZero() && f.writing.Until.IsZero():
			f.writing.Until = state.Time
		}
		if i < 0 {
			f.undone = true
			break
		}
	}
	return f
}

// hasUpdate reports whether a BMC has an image in one of some phases.
func hasUpdate(state redfishsim.State, phases ...simulated.FlashPhase) bool {
	return slices.ContainsFunc(state.Updates, func(u redfishsim.UpdateState) bool { return slices.Contains(phases, u.Phase) })
}

// restartsForFirmware reports whether a restart of a BMC may be for an update of a component: one to
// activate the BMC's own image, and one before another attempt while the version is still not the wanted one.
func (w *world) restartsForFirmware(component journal.Component, restart journal.Entry) bool {
	asking, state := w.askingFor(component, restart), w.stateAt(restart.BMC, restart.Time).State
	tried := slices.ContainsFunc(state.Updates, func(u redfishsim.UpdateState) bool { return u.Component == component })
	restarts := 0
	for _, request := range w.Fleet.Requests {
		switch {
		case request.BMC != restart.BMC || !request.Time.Before(restart.Time):
		case request.Op == journal.Update:
			tried, restarts = tried || request.Component == component, 0
		case request.Op == journal.ResetManager && request.Applied && !w.wasAskedToRestart(request):
			restarts++
		}
	}
	allowed := 1
	if component == journal.BMC && slices.ContainsFunc(asking, func(v *version) bool { return wishOf(v).version != state.FirmwareVersion }) {
		allowed = 2
	}
	return len(asking) > 0 && tried && restarts < allowed
}

// wasAskedToRestart reports whether a user's operation on a BMC object may have been behind a restart.
func (w *world) wasAskedToRestart(request journal.Entry) bool {
	return newAsks(w).cover(request, w.objectsOfBMC(request.BMC), asksRestart)
}

// processOf returns the run of the replica that sent a request.
func (w *world) processOf(request journal.Entry) history.Process {
	for _, process := range slices.Backward(w.Processes) {
		if process.Sender == request.Sender && !process.Life.From.After(request.Time) {
			return process
		}
	}
	return history.Process{}
}
