package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// attributes are BIOS attributes of the simulator's profiles, with values that they take. A host is given only those that it has.
var attributes = []struct {
	name   string
	values []string
}{
	{"ProcTurboMode", list("Disabled", "Disabled", "Enabled")},
	{"AdminPhone", list("555-0100", "555-0199")},
	{"PxeRetryCount", list("5", "7")},
	{"LogicalProc", list("Disabled", "Enabled")},
	{"NetworkBootRetryCount", list("5", "7")},
	{"Processors_HyperThreading", list("Disable", "Enable")},
	{"PXEBootWaitTime", list("2", "4")},
}

// biosValues draws a value for each attribute that a host has, as "name: value", in random order.
func (t *turn) biosValues(system redfishsim.SystemState) (values []string) {
	for _, attribute := range attributes {
		if _, exists := system.BIOS[attribute.name]; exists {
			values = append(values, attribute.name+": "+scalar(pick(t.dice, attribute.values)))
		}
	}
	t.dice.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

// biosFlow draws one step or two for the host of an object, or nothing if it has no known attribute.
func (t *turn) biosFlow(o *object) string {
	values := t.biosValues(t.machines[t.machineOf(o)].System(0))
	switch {
	case len(values) == 0:
		return ""
	case len(values) > 1 && chance(t.dice, 0.3):
		return fmt.Sprintf("settingsFlow: [{name: first, priority: 1, settings: {%s}}, {name: second, priority: 2, settings: {%s}}]", values[0], values[1])
	}
	return fmt.Sprintf("settingsFlow: [{name: first, priority: 1, settings: {%s}}]", strings.Join(values[:1+t.dice.IntN(min(len(values), 2))], ", "))
}

// biosTemplate returns the fields that BIOSSettings and their sets share, or none.
func (t *turn) biosTemplate(host *object) []string {
	flow, version := t.biosFlow(host), t.machines[t.machineOf(host)].System(0).BIOSVersion
	if flow == "" {
		return nil
	}
	if chance(t.dice, 0.07) {
		version = "0.0.1"
	}
	if host.GetKind() == "UnmanagedServer" {
		return list("version: "+scalar(version), flow)
	}
	return list("version: "+scalar(version), "serverMaintenancePolicy: "+t.policy(), flow)
}

func indented(heading string, lines ...string) []string {
	block := list(heading)
	for _, line := range lines {
		block = append(block, "  "+line)
	}
	return block
}

// hostField is the start of the fields that name or select a host of that kind.
func hostField(host *object) string { return strings.ToLower(host.GetKind()[:1]) + host.GetKind()[1:] }

func (t *turn) setBIOS() *move {
	host := t.anyOf("Server", "UnmanagedServer")
	template := t.biosTemplate(host)
	// A second one for a machine is a slip, and so is rare.
	if template == nil || len(t.on(t.machineOf(host), "BIOSSettings")) > 0 && chance(t.dice, 0.7) {
		return nil
	}
	spec := indented("spec:", append(list(fmt.Sprintf("%sRef: {name: %s}", hostField(host), host.GetName())), template...)...)
	return t.apply(host, "BIOSSettings", t.freeName("BIOSSettings", "tune", "retune"), spec...)
}

func (t *turn) editBIOS() *move {
	settings := t.anyWhere(func(o *object) bool { return len(o.GetOwnerReferences()) == 0 }, "BIOSSettings", "BIOSSettingsSet")
	if settings != nil && settings.GetKind() == "BIOSSettingsSet" {
		return t.patchSpec(settings, "biosSettingsTemplate: {settingsFlow: [{name: first, priority: 1, settings: {ProcTurboMode: %s}}]}", t.oneOf("Enabled", "Disabled"))
	}
	if flow := t.biosFlow(settings); flow != "" {
		return t.patchSpec(settings, "%s", flow)
	}
	return nil
}

func (t *turn) rollOutBIOS() *move {
	host := t.anyOf("Server", "UnmanagedServer")
	template := t.biosTemplate(host)
	if template == nil {
		return nil
	}
	spec := indented("spec:", append(list(hostField(host)+"Selector: {}"), indented("biosSettingsTemplate:", template...)...)...)
	return t.apply(host, "BIOSSettingsSet", t.freeName("BIOSSettingsSet", "rollout"), spec...)
}

func isOpen(host *object) bool {
	return host.GetAnnotations()[v1alpha1.MaintenanceReadyAnnotation] == "true"
}

func (t *turn) openGate() *move {
	host := t.anyWhere(func(o *object) bool {
		waits := slices.ContainsFunc(t.on(t.machineOf(o), "BIOSSettings"), func(settings *object) bool {
			return settings.text("status", "state") != string(v1alpha1.SettingsApplied)
		})
		return !isOpen(o) && (waits || chance(t.dice, 0.1))
	}, "UnmanagedServer")
	return t.annotate(host, v1alpha1.MaintenanceReadyAnnotation, "true")
}

func (t *turn) closeGate() *move {
	return t.annotate(t.anyWhere(isOpen, "UnmanagedServer"), v1alpha1.MaintenanceReadyAnnotation, "")
}

var managerPath = regexp.MustCompile(`^/redfish/v1/Managers/[\w.-]+`)

func (t *turn) setBMC() *move {
	bmc := t.anyOf("BMC")
	name := t.machineOf(bmc)
	for _, request := range t.Fleet.Requests {
		if manager := managerPath.FindString(request.Path); request.BMC == name && manager != "" {
			return t.apply(bmc, "BMCSettings", t.freeName("BMCSettings", "time", "clock"), indented("spec:",
				fmt.Sprintf("BMCRef: {name: %s}", bmc.GetName()),
				"version: "+scalar(t.machines[name].FirmwareVersion),
				"serverMaintenancePolicy: "+t.policy(),
				"settings:",
				fmt.Sprintf(`  PATCH %s/NetworkProtocol: '{"NTP": {"NTPServers": ["%s.example.com"]}}'`, manager, t.oneOf("ntp", "time")),
			)...)
		}
	}
	return nil
}

func (t *turn) addUser() *move {
	bmc, name := t.anyOf("BMC"), t.freeName("BMCUser", "robot", "monitor")
	account := t.oneOf(name, name, name, "robot")
	return t.apply(bmc, "BMCUser", name, fmt.Sprintf("spec: {bmcRef: {name: %s}, userName: %s, roleID: Administrator}", bmc.text("metadata", "name"), account))
}

func (t *turn) editUser() *move { return t.patchSpec(t.anyOf("BMCUser"), "roleID: Operator") }
