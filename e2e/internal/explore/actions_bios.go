package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// attributes are BIOS attributes of the simulator's profiles, with values that they take, bounds included, and one that they do not.
// A host is given only those that it has. One without values is read-only.
var attributes = []struct {
	name    string
	values  []string
	invalid string
}{
	{"ProcTurboMode", list("Disabled", "Disabled", "Enabled"), "Maybe"},
	{"AdminPhone", list("555-0100", strings.Repeat("é", 64)), strings.Repeat("5", 65)},
	{"PxeRetryCount", list("0", "5", "10"), "11"},
	{"LogicalProc", list("Disabled", "Enabled"), "Half"},
	{"AcPwrRcvryUserDelay", list("60", "90", "600"), "59"},
	{"NetworkBootRetryCount", list("0", "5", "20"), "many"},
	{"Processors_HyperThreading", list("Disable", "Enable"), "Enabled"},
	{"PXEBootWaitTime", list("0", "2", "5"), "6"},
	{"SystemModelName", nil, "Other"},
	{"ProductId", nil, "Other"},
	{"BoardName", nil, "Other"},
}

// biosValues draws a value for each attribute that a host has and that can be changed, as "name: value", in random order.
func (t *turn) biosValues(system redfishsim.SystemState) (values []string) {
	for _, attribute := range attributes {
		if _, exists := system.BIOS[attribute.name]; exists && attribute.values != nil {
			values = append(values, attribute.name+": "+scalar(pick(t.dice, attribute.values)))
		}
	}
	t.dice.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

// oddValues returns, as "name: value", the values that a host must refuse, and those of its read-only attributes.
func oddValues(system redfishsim.SystemState) (invalid, readOnly []string) {
	for _, attribute := range attributes {
		if current, exists := system.BIOS[attribute.name]; exists {
			if invalid = append(invalid, attribute.name+": "+scalar(attribute.invalid)); attribute.values == nil {
				readOnly = append(readOnly, attribute.name+": "+scalar(fmt.Sprint(current)))
			}
		}
	}
	return append(invalid, "NoSuchAttribute: x", "SetupPassword: Setup-pass-1"), readOnly
}

// biosFlow draws one step or two for the host of an object, or nothing if it has no known attribute.
// Where the attributes are those of a built-in vendor, it also says what the operator must make of them.
func (t *turn) biosFlow(o *object) (flow string, must promise) {
	bmc := t.machineOf(o)
	values := t.biosValues(t.machines[bmc].System(0))
	if len(values) == 0 {
		return "", promise{}
	}
	step := func(name string, priority int, settings ...string) string {
		return fmt.Sprintf("{name: %s, priority: %d, settings: {%s}}", name, priority, strings.Join(settings, ", "))
	}
	steps := list(step("first", 1, values[:1+t.dice.IntN(min(len(values), 2))]...))
	if len(values) > 1 && chance(t.dice, 0.4) {
		steps = list(step("first", 1, values[0]), step("second", 2, values[1]))
	}
	if t.isBuiltIn(bmc) && t.can.has(reference) {
		switch invalid, readOnly := oddValues(t.machines[bmc].System(0)); {
		case t.dares(0.15):
			steps, must = append(steps, step("last", 3, t.oneOf(append(invalid, values[0])...))), refusesSettings
		case t.dares(0.15) && len(readOnly) > 0:
			steps, must = append(steps, step("last", 3, readOnly[0])), takesSettings
		default:
			must = takesSettings
		}
	}
	t.dice.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	return "settingsFlow: [" + strings.Join(steps, ", ") + "]", must
}

// isBuiltIn reports whether a BMC is one of the simulator's own vendors.
func (t *turn) isBuiltIn(bmc string) bool {
	entry := world{Fleet: t.scenario.Fleet}.entryOf(bmc)
	return entry.Mockup == "" && !scenario.IsYAML(entry.Profile)
}

// biosTemplate returns the fields that BIOSSettings and their sets share, or none.
func (t *turn) biosTemplate(host *object) ([]string, promise) {
	flow, must := t.biosFlow(host)
	if flow == "" {
		return nil, must
	}
	fields := list("version: "+scalar(t.sometimesOld(t.machines[t.machineOf(host)].System(0).BIOSVersion)), flow)
	if host.GetKind() == "Server" {
		fields = append(fields, "serverMaintenancePolicy: "+t.policy())
		if t.dares(0.2) {
			fields = append(fields, "retryPolicy: {maxAttempts: 1}")
		}
	}
	return fields, must
}

// sometimesOld returns a version, or now and then another.
func (t *turn) sometimesOld(version string) string {
	if chance(t.dice, 0.1) {
		return "0.0.1"
	}
	return version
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
	template, must := t.biosTemplate(host)
	// A second one for a machine is a slip, and so is rare.
	if template == nil || len(t.on(t.machineOf(host), "BIOSSettings")) > 0 && chance(t.dice, 0.7) {
		return nil
	}
	if own := t.usersMaintenance(host); own != nil && t.dares(0.6) {
		template = append(template, fmt.Sprintf("serverMaintenanceRef: {namespace: default, name: %s}", own.GetName()))
	}
	spec := indented("spec:", append(list(fmt.Sprintf("%sRef: {name: %s}", hostField(host), host.GetName())), template...)...)
	return must.of(t.apply(host, "BIOSSettings", t.freeName("BIOSSettings", "tune", "retune"), spec...))
}

// usersMaintenance returns one that a user has made for a host, or nil.
func (t *turn) usersMaintenance(host *object) *object {
	return t.anyWhere(func(o *object) bool {
		return len(o.GetOwnerReferences()) == 0 && host.GetKind() == "Server" && o.text("spec", "serverRef", "name") == host.GetName()
	}, "ServerMaintenance")
}

func (t *turn) editBIOS() *move {
	settings := t.anyWhere(func(o *object) bool { return len(o.GetOwnerReferences()) == 0 }, "BIOSSettings", "BIOSSettingsSet")
	if settings != nil && settings.GetKind() == "BIOSSettingsSet" {
		return t.patchSpec(settings, "biosSettingsTemplate: {settingsFlow: [{name: first, priority: 1, settings: {ProcTurboMode: %s}}]}", t.oneOf("Enabled", "Disabled"))
	}
	if flow, must := t.biosFlow(settings); flow != "" {
		return must.of(t.patchSpec(settings, "%s", flow))
	}
	return nil
}

func (t *turn) retry() *move {
	return t.annotate(t.anyWhere(func(o *object) bool {
		return o.text("status", "state") == string(v1alpha1.SettingsFailed) && o.operation() == "" && !o.has("spec", "unmanagedServerRef") &&
			!slices.ContainsFunc(t.moves, func(m move) bool { return m.action == "retry" && m.object == o.ref() })
	}, "BIOSSettings", "BMCSettings", "BIOSVersion", "BMCVersion"), v1alpha1.OperationAnnotation, v1alpha1.OperationRetry)
}

func isOpen(host *object) bool {
	return host.GetAnnotations()[v1alpha1.MaintenanceReadyAnnotation] == "true"
}

func (t *turn) openGate() *move {
	host := t.anyWhere(func(o *object) bool {
		waits := slices.ContainsFunc(t.on(t.machineOf(o), "BIOSSettings", "BIOSVersion", "BMCVersion"), func(change *object) bool {
			state := change.text("status", "state")
			return state != string(v1alpha1.SettingsApplied) && state != string(v1alpha1.FirmwareCompleted)
		})
		return !isOpen(o) && (waits || chance(t.dice, 0.1))
	}, "UnmanagedServer")
	if t.dares(0.15) {
		return t.annotate(host, v1alpha1.MaintenanceReadyAnnotation, "True") // which opens nothing
	}
	return t.annotate(host, v1alpha1.MaintenanceReadyAnnotation, "true")
}

func (t *turn) closeGate() *move {
	return t.annotate(t.anyWhere(isOpen, "UnmanagedServer"), v1alpha1.MaintenanceReadyAnnotation, "")
}
