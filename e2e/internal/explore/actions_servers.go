package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func (t *turn) claim() *move {
	server := t.anyOf("Server")
	spec := `image: "os:1", power: ` + t.oneOf("On", "On", "On", "On", "Off")
	if server != nil && chance(t.dice, 0.5) {
		spec += fmt.Sprintf(", serverRef: {name: %s}", server.GetName())
	}
	if t.dares(0.04) {
		spec = strings.Replace(spec, "power: O", "power: o", 1)
	}
	if t.dares(0.25) {
		spec += ", serverSelector: " + t.rackSelector()
	}
	if server.has("spec", "taints") && t.dares(0.8) {
		spec += ", tolerations: [{" + t.oneOf("key: broken, value: fan", "key: broken, value: disk", "key: other, value: fan",
			"key: broken, operator: Exists", "key: broken, value: fan, effect: Evict") + "}]"
	}
	if t.dares(0.1) {
		spec += fmt.Sprintf(", ignitionSecretRef: {name: %s}", t.sourceName(server))
	}
	m := t.apply(server, "ServerClaim", t.freeName("ServerClaim", "web", "db", "cache"), "spec: {"+spec+"}")
	if m != nil && !strings.Contains(spec, "serverRef") {
		m.bmc = "" // it may get any machine
	}
	return m
}

func (t *turn) switchClaim() *move {
	claim := t.anyOf("ServerClaim")
	if claim.text("spec", "power") == string(v1alpha1.PowerOn) {
		return t.patchSpec(claim, "power: Off")
	}
	return t.patchSpec(claim, "power: On")
}

func (t *turn) editClaim() *move { return t.patchSpec(t.anyOf("ServerClaim"), `image: "os:2"`) }

func (t *turn) maintain() *move {
	server := t.anyOf("Server")
	// A queue forms only where there is a maintenance already.
	if earlier := t.objects["Server/"+t.anyOf("ServerMaintenance").text("spec", "serverRef", "name")]; earlier.exists() && chance(t.dice, 0.7) {
		server = earlier
	}
	name := server.text("metadata", "name")
	spec := fmt.Sprintf("serverRef: {name: %s}, serverPower: %s", name, t.oneOf("On", "Off"))
	if !t.dares(0.15) {
		spec += ", policy: " + t.policy()
	} else if chance(t.dice, 0.4) {
		spec += ", policy: Forced"
	}
	if t.dares(0.4) {
		spec += ", priority: " + t.oneOf("1", "2")
	}
	if t.dares(0.25) {
		spec += fmt.Sprintf(`, serverBootConfigurationTemplate: {name: rescue, spec: {serverRef: {name: %s}, image: "rescue:1"}}`, name)
	}
	if t.dares(0.1) {
		spec += ", locatorLED: Lit"
	}
	return t.apply(server, "ServerMaintenance", t.freeName("ServerMaintenance", "repair", "inspection", "cabling"), "spec: {"+spec+"}")
}

func (t *turn) policy() string {
	return t.oneOf(string(v1alpha1.MaintenanceEnforced), string(v1alpha1.MaintenanceOwnerApproval))
}

func (t *turn) approve() *move {
	claim := t.anyWhere(func(o *object) bool {
		labels := o.GetLabels()
		return labels[v1alpha1.MaintenanceNeededLabel] != "" && labels[v1alpha1.MaintenanceApprovedLabel] == ""
	}, "ServerClaim")
	return t.about(claim, `label: {object: %s, set: {%s: "true"}}`, v1alpha1.MaintenanceApprovedLabel)
}

func (t *turn) editServer() *move {
	return t.patchSpec(t.anyOf("Server"), "%s", t.oneOf("indicatorLED: Lit", "reclaimPolicy: Retain", "reclaimPolicy: Retain", "taints: [{key: broken, effect: NoBind}]"))
}

// withhold keeps a Server from some claims or from all, or ends that.
func (t *turn) withhold() *move {
	server := t.anyOf("Server")
	if (server.has("spec", "taints") || server.has("spec", "unclaimable")) && chance(t.dice, 0.3) {
		return t.patchSpec(server, "taints: null, unclaimable: null")
	}
	return t.patchSpec(server, "%s", t.oneOf("unclaimable: true", "taints: [{key: broken, value: fan, effect: NoBind}]", "taints: [{key: broken, value: fan, effect: NoBind}]"))
}

func (t *turn) rackSelector() string { return "{matchLabels: {rack: " + t.oneOf("a", "a", "b") + "}}" }

// labelHost sets the label that selectors ask for. A BMC gets another, which its Servers inherit.
func (t *turn) labelHost() *move {
	o := t.anyOf("Server", "Server", "UnmanagedServer", "BMC")
	if o != nil && o.GetKind() == "BMC" {
		return t.about(o, "label: {object: %s, set: {room: %s}}", t.oneOf("east", "west"))
	}
	return t.about(o, "label: {object: %s, set: {rack: %s}}", t.oneOf("a", "a", "b"))
}

func (t *turn) freeServer() *move {
	return t.patchSpec(t.anyWhere(func(o *object) bool { return o.text("status", "state") == string(v1alpha1.ServerStateReleased) }, "Server"), "serverClaimRef: null")
}

func (t *turn) forcePower() *move {
	return operates(t.oneOf(v1alpha1.OperationForceOffServer, v1alpha1.OperationForceOnServer), "Server")(t)
}

func (t *turn) restartServer() *move {
	return operates(t.oneOf(v1alpha1.OperationGracefulRestartServer, v1alpha1.OperationHardRestartServer, v1alpha1.OperationPowerCycleServer), "Server")(t)
}

func (t *turn) unpark() *move {
	parked := t.anyWhere(func(o *object) bool { return o.text("status", "state") == string(v1alpha1.ServerStateParked) }, "Server")
	return t.annotate(parked, v1alpha1.OperationAnnotation, v1alpha1.OperationUnpark)
}

var ignorable = list("BMC", "Server", "UnmanagedServer", "ServerClaim", "ServerMaintenance", "BIOSSettings", "BIOSVersion", "BMCVersion", "BMCUser")

func (t *turn) ignore() *move { return operates(v1alpha1.OperationIgnore, ignorable...)(t) }

func (t *turn) stopIgnoring() *move {
	ignored := t.anyWhere(func(o *object) bool {
		return o.operation() == v1alpha1.OperationIgnore || strings.HasPrefix(o.operation(), v1alpha1.OperationIgnoreChild)
	}, slices.Concat(setKinds, ignorable)...)
	return t.annotate(ignored, v1alpha1.OperationAnnotation, "")
}
