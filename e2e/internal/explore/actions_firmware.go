package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

var (
	firmwareKinds    = list("BIOSVersion", "BMCVersion")
	firmwareSetKinds = list("BIOSVersionSet", "BMCVersionSet")
)

// image draws a version and its image for the BIOS or the BMC, as fields. Now and then it is the version that runs, or the image is no good.
func (t *turn) image(component, running string, beside *object) []string {
	version := t.oneOf("9.1", "9.1", "9.2")
	file, secret := component+"-"+version+".bin", ""
	switch {
	case chance(t.dice, 0.08) && running != "":
		version = running
	case chance(t.dice, 0.15):
		file = "corrupt-" + file
	case t.dares(0.06):
		file = component + "-8.0.bin"
	case t.dares(0.15):
		file, secret = "private/"+file, fmt.Sprintf(", secretRef: {namespace: default, name: %s}", t.imageLogin(beside))
	case t.dares(0.1):
		file += "?signature=Signed-for-a-day-1"
	}
	return list("version: "+scalar(version), fmt.Sprintf(`image: {URI: "http://images.invalid/%s"%s}`, file, secret))
}

// imageLogin is the name of the Secret with which the objects of one scope fetch private images.
func (t *turn) imageLogin(beside *object) string { return t.sourceName(beside) + "-images" }

// firmwareTemplate returns the fields that a firmware object and its set share, for a host or a BMC.
func (t *turn) firmwareTemplate(target *object) []string {
	state := t.machines[t.machineOf(target)]
	fields := t.image("bios", state.System(0).BIOSVersion, target)
	if target.GetKind() == "BMC" {
		fields = t.image("bmc", state.FirmwareVersion, target)
	}
	if target.GetKind() != "UnmanagedServer" {
		fields = append(fields, "serverMaintenancePolicy: "+t.policy())
	}
	if t.dares(0.25) {
		fields = append(fields, "retryPolicy: {maxAttempts: 1}")
	}
	return fields
}

func (t *turn) updateBIOS() *move {
	host := t.anyOf("Server", "UnmanagedServer")
	// A second one for a machine is a slip, and so is rare.
	if host == nil || len(t.on(t.machineOf(host), "BIOSVersion")) > 0 && chance(t.dice, 0.7) {
		return nil
	}
	fields := append(list(fmt.Sprintf("%sRef: {name: %s}", hostField(host), host.GetName())), t.firmwareTemplate(host)...)
	if own := t.usersMaintenance(host); own != nil && t.dares(0.6) {
		fields = append(fields, fmt.Sprintf("serverMaintenanceRef: {namespace: default, name: %s}", own.GetName()))
	}
	return t.apply(host, "BIOSVersion", t.freeName("BIOSVersion", "uefi", "uefi-fix"), indented("spec:", fields...)...)
}

func (t *turn) updateBMC() *move {
	bmc := t.anyOf("BMC")
	if bmc == nil || len(t.on(t.machineOf(bmc), "BMCVersion")) > 0 && chance(t.dice, 0.7) {
		return nil
	}
	fields := append(list(fmt.Sprintf("bmcRef: {name: %s}", bmc.GetName())), t.firmwareTemplate(bmc)...)
	return t.apply(bmc, "BMCVersion", t.freeName("BMCVersion", "manager", "manager-fix"), indented("spec:", fields...)...)
}

func (t *turn) editFirmware() *move {
	o := t.anyWhere(func(o *object) bool { return len(o.GetOwnerReferences()) == 0 }, slices.Concat(firmwareKinds, firmwareSetKinds)...)
	if o == nil {
		return nil
	}
	component, _, _ := strings.Cut(strings.ToLower(o.GetKind()), "version")
	fields := strings.Join(t.image(component, "", o), ", ")
	if slices.Contains(firmwareSetKinds, o.GetKind()) {
		return t.patchSpec(o, "%sVersionTemplate: {%s}", component, fields)
	}
	return t.patchSpec(o, "%s", fields)
}

const holdUpdates, releaseUpdates = "do: holdUpdates", "do: releaseUpdates"

// holdUpdates keeps the updates of a machine running, so that other moves meet one.
func (t *turn) holdUpdates() *move {
	if m := changesHardware(holdUpdates)(t); m != nil && !holdsUpdates(t.moves, m.bmc) {
		return m
	}
	return nil
}

// holdsUpdates reports whether the moves leave the updates of a machine held.
func holdsUpdates(moves []move, bmc string) (held bool) {
	for _, m := range moves {
		if m.bmc == bmc {
			held = strings.Contains(m.step, holdUpdates) || held && !strings.Contains(m.step, releaseUpdates)
		}
	}
	return held
}

func hasStagedBIOS(state redfishsim.State) bool {
	return slices.ContainsFunc(state.Updates, func(u redfishsim.UpdateState) bool { return u.System == 0 && u.Phase == machine.FlashStaged })
}
