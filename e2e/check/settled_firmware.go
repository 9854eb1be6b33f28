package check

import (
	"cmp"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (e *endState) missingOfBIOSVersion(v *version, r route) Finding {
	for _, hosts := range hostKinds {
		host := e.target(v, hosts.kind, hosts.ref)
		if host == nil || e.givesWay(v, e.naming("BIOSVersion", hosts.ref, host)) || host.isIn(v1alpha1.ServerStateParked) {
			continue
		}
		if isOpen(host) && !e.keepsGate(host) {
			return unreached("has not closed the gate of its host")
		}
		return e.missingOfFirmware(v, r, r.system.BIOSVersion, e.waitsForHost(v, host))
	}
	return Finding{}
}

func (e *endState) missingOfBMCVersion(v *version, r route) Finding {
	bmc := e.target(v, "BMC", "bmcRef")
	if bmc == nil || e.givesWay(v, e.naming("BMCVersion", "bmcRef", bmc)) {
		return Finding{}
	}
	return e.missingOfFirmware(v, r, e.lastState[r.bmc].FirmwareVersion, e.waitsForHosts(v, bmc, r))
}

// missingOfFirmware takes the version that runs, and whether a maintenance or a gate holds the update up.
func (e *endState) missingOfFirmware(v *version, r route, running string, waits bool) Finding {
	state, fits := v1alpha1.FirmwareState(v.state()), wishOf(v).version == running
	switch {
	case state == v1alpha1.FirmwareCompleted && !fits:
		return untrue("says Completed, but the version is another (%s)", running)
	case e.forgotRetry(v) && v.field("spec", "unmanagedServerRef") == nil:
		return unreached("has not carried out its operation (%s)", v.operation())
	case state == v1alpha1.FirmwareCompleted:
		return first(e.releases(v), e.mustBeReady(v))
	case state == v1alpha1.FirmwareFailed:
	case fits && e.waitsForReboot(v, r, waits):
	case !fits && (waits || !e.seesImageSecret(v) || e.waitsForOtherImage(v, r)):
	default:
		return unreached("is %s, although nothing holds it up", cmp.Or(string(state), "without a state"))
	}
	return Finding{}
}

// waitsForReboot reports whether an object whose spec was edited back may still be seeing an earlier image through.
func (e *endState) waitsForReboot(v *version, r route, waits bool) bool {
	return waits && v.field("status", "flash") != nil && hasUpdate(e.lastState[r.bmc].State, simulated.FlashStaged)
}

func (e *endState) waitsForOtherImage(v *version, r route) bool {
	return readyCondition(v).Reason == v1alpha1.ReasonFirmwareStaged &&
		hasUpdate(e.lastState[r.bmc].State, simulated.FlashStaged, simulated.FlashVerified)
}

func (e *endState) seesImageSecret(v *version) bool {
	name, namespace := v.text("spec", "image", "secretRef", "name"), v.text("spec", "image", "secretRef", "namespace")
	return name == "" || slices.ContainsFunc(e.remaining("Secret"), func(secret *version) bool {
		return secret.Object.GetName() == name && (namespace == "" || secret.Object.GetNamespace() == namespace) && e.sees(v, secret)
	})
}

func (e *endState) waitsForHost(change, host *version) bool {
	if host.Object.GetKind() == "UnmanagedServer" {
		return !isOpen(host) || change.Object.GetKind() == "BIOSVersion" && e.keepsGate(host)
	}
	return e.waitsForMaintenance(change, host)
}

// waitsForHosts reports whether a BMCVersion lacks a host of its BMC, or may be waiting for one.
func (e *endState) waitsForHosts(v, bmc *version, r route) bool {
	hosts := slices.Concat(e.naming("Server", "bmcRef", bmc), e.naming("UnmanagedServer", "bmcRef", bmc))
	return len(hosts) < len(e.lastState[r.bmc].Systems) || slices.ContainsFunc(hosts, func(host *version) bool {
		return !e.sees(v, host) || host.isDeleting() || isHeld(host) || !e.routeOf(host).isClear() || e.waitsForHost(v, host)
	})
}

// keepsGate reports whether firmware that is not done has the first turn at a host's open gate, and is itself held up.
func (e *endState) keepsGate(host *version) bool {
	isUnfinished := func(v *version) bool {
		return v.state() != string(v1alpha1.FirmwareCompleted) && v.state() != string(v1alpha1.FirmwareFailed) && e.sees(host, v)
	}
	bmc := e.target(host, "BMC", "bmcRef")
	return slices.ContainsFunc(e.naming("BIOSVersion", "unmanagedServerRef", host), func(v *version) bool { return isUnfinished(v) && isHeld(v) }) ||
		bmc != nil && slices.ContainsFunc(e.naming("BMCVersion", "bmcRef", bmc), func(v *version) bool {
			return isUnfinished(v) && (isHeld(v) || e.waitsForHosts(v, bmc, e.routeOf(v)))
		})
}

// awaitsDeadline reports whether a BIOSVersion holds a machine for a version that will never come: the BMC has
// no image left to install, and the host runs what it ran before. Only the timeout tells that from a slow boot.
func (e *endState) awaitsDeadline(bmc string) bool {
	state := e.lastState[bmc].State
	for i, system := range state.Systems {
		awaits := func(v *version) bool {
			flash := decode[v1alpha1.BIOSVersion](v).Status.Flash
			return flash != nil && flash.Failure == "" && flash.Phase == v1alpha1.FlashVerifying &&
				flash.PreviousVersion == system.BIOSVersion && flash.Version != system.BIOSVersion &&
				slices.ContainsFunc(e.hostsFor(bmc, i), v.isFor)
		}
		if slices.ContainsFunc(e.remaining("BIOSVersion"), awaits) && !hasUpdate(state, simulated.FlashStaged) {
			return true
		}
	}
	return false
}

// keepsFlashingMark reports whether an object is marked for an update that no firmware object is at work on.
// A user who takes a finalizer away, or holds an object, leaves the mark to the next resync, which may be hours away.
func (e *endState) keepsFlashingMark(v *version) bool {
	if v.annotation(v1alpha1.FlashingAnnotation) == "" || !e.offers(v, operatorprofile.Reference) || !e.routeOf(v).isClear() {
		return false
	}
	now := journal.Entry{BMC: e.routeOf(v).bmc, System: -1, Time: e.Taken}
	return !slices.ContainsFunc(slices.Concat(e.firmwareFor(journal.BIOS, now), e.firmwareFor(journal.BMC, now)), func(firmware *version) bool {
		wasTakenAway := firmware.next != nil && userLiftedGuard(firmware, firmware.next)
		return firmware.next == nil && isHeld(firmware) || firmware.field("status", "flash") != nil && (firmware.next == nil || wasTakenAway)
	})
}
