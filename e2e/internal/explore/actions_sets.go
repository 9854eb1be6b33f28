package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// The actions here are on the kinds that select many targets: the sets, and readiness rules.

var setKinds = list("BIOSSettingsSet", "BMCSettingsSet", "BIOSVersionSet", "BMCVersionSet")

func (t *turn) selector() string {
	if t.dares(0.4) {
		return t.oneOf("{matchLabels: {rack: a}}", "{matchExpressions: [{key: rack, operator: DoesNotExist}]}")
	}
	return "{}"
}

// applySet makes a set for targets of the same kind as one, sometimes with a rollout.
func (t *turn) applySet(target *object, kind, templateField string, template []string) *move {
	selectorField := "bmcSelector"
	if target.GetKind() != "BMC" {
		selectorField = hostField(target) + "Selector"
	}
	fields := append(list(selectorField+": "+t.selector()), indented(templateField+":", template...)...)
	if t.dares(0.5) {
		fields = append(fields, "rollout: {"+t.oneOf("maxInProgress: 1", "maxInProgress: 1, maxFailed: 0", "maxFailed: 1", "paused: true")+"}")
	}
	m := t.apply(target, kind, t.freeName(kind, "rollout"), indented("spec:", fields...)...)
	if m != nil && kind != "BIOSSettingsSet" {
		m.bmc = "" // it may restart any BMC
	}
	return m
}

func (t *turn) rollOutBIOS() *move {
	host := t.anyOf("Server", "UnmanagedServer")
	template, _ := t.biosTemplate(host) // its other hosts may be of other vendors
	if template == nil {
		return nil
	}
	return t.applySet(host, "BIOSSettingsSet", "biosSettingsTemplate", template)
}

func (t *turn) rollOutBMCSettings() *move {
	bmc := t.anyOf("BMC")
	manager := t.managerOf(t.machineOf(bmc))
	if manager == "" {
		return nil
	}
	template := list("version: "+scalar(t.machines[t.machineOf(bmc)].FirmwareVersion), "serverMaintenancePolicy: "+t.policy())
	return t.applySet(bmc, "BMCSettingsSet", "bmcSettingsTemplate", append(template, indented("settings:", timeServers(manager, "ntp"))...))
}

func (t *turn) rollOutFirmware() *move {
	switch target := t.anyOf("Server", "UnmanagedServer", "BMC"); {
	case target == nil:
		return nil
	case target.GetKind() == "BMC":
		return t.applySet(target, "BMCVersionSet", "bmcVersionTemplate", t.firmwareTemplate(target))
	default:
		return t.applySet(target, "BIOSVersionSet", "biosVersionTemplate", t.firmwareTemplate(target))
	}
}

func (t *turn) steerSet() *move {
	return operates(t.oneOf(v1alpha1.OperationIgnoreChild, v1alpha1.OperationIgnoreChildAndSelf, v1alpha1.OperationRetryChild), setKinds...)(t)
}

// steerRollout lets a rollout go on that is paused, or now and then pauses one or lifts its limits.
func (t *turn) steerRollout() *move {
	set := t.anyWhere(func(o *object) bool { return o.has("spec", "rollout", "paused") || chance(t.dice, 0.3) }, setKinds...)
	if set.has("spec", "rollout", "paused") {
		return t.patchSpec(set, "rollout: {paused: null}")
	}
	return t.patchSpec(set, "rollout: %s", t.oneOf("{paused: true}", "{maxInProgress: 2}", "null"))
}

var readinessConditions = list("BurntIn", "Cabled")

func (t *turn) addRule() *move {
	spec := indented("spec:",
		"serverSelector: "+t.selector(),
		"enforcementMode: "+t.oneOf(string(v1alpha1.EnforcementContinuous), string(v1alpha1.EnforcementBootstrapOnly)),
		fmt.Sprintf("taint: {key: %s, effect: NoBind}", t.oneOf("untested", "untested", "broken")),
		fmt.Sprintf(`conditions: [{type: %s, requiredStatus: "True"}]`, pick(t.dice, readinessConditions)),
	)
	return t.apply(t.anyOf("Server"), "ServerReadinessRule", t.freeName("ServerReadinessRule", "burn-in", "cabling"), spec...)
}

// reportReadiness stands for the program that tests a Server. As a merge patch, it drops the operator's conditions too.
func (t *turn) reportReadiness() *move {
	if len(t.all("ServerReadinessRule")) == 0 {
		return nil
	}
	conditions := slices.Clone(readinessConditions)
	for i, name := range conditions {
		conditions[i] = fmt.Sprintf(`{type: %s, status: "%s", reason: Tested, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}`,
			name, t.oneOf("True", "True", "False"))
	}
	server := t.anyWhere(func(o *object) bool {
		return o.text("status", "state") == string(v1alpha1.ServerStateAvailable) && o.operation() == ""
	}, "Server")
	return t.about(server, "patch: {object: %s, merge: {status: {conditions: [%s]}}}", strings.Join(conditions, ", "))
}
