package explore

import (
	"fmt"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func (t *turn) claim() *move {
	server := t.anyOf("Server")
	spec := `image: "os:1", power: ` + t.oneOf("On", "On", "On", "On", "Off")
	if server != nil && chance(t.dice, 0.5) {
		spec += fmt.Sprintf(", serverRef: {name: %s}", server.GetName())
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

func (t *turn) maintain() *move {
	server := t.anyOf("Server")
	spec := fmt.Sprintf("spec: {serverRef: {name: %s}, policy: %s, serverPower: %s}", server.text("metadata", "name"), t.policy(), t.oneOf("On", "Off"))
	return t.apply(server, "ServerMaintenance", t.freeName("ServerMaintenance", "repair", "inspection"), spec)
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
	return t.patchSpec(t.anyOf("Server"), "%s", t.oneOf("indicatorLED: Lit", "reclaimPolicy: Retain", "taints: [{key: broken, effect: NoBind}]"))
}

func (t *turn) restartServer() *move {
	return operates(t.oneOf(v1alpha1.OperationGracefulRestartServer, v1alpha1.OperationHardRestartServer, v1alpha1.OperationPowerCycleServer), "Server")(t)
}

func (t *turn) unpark() *move {
	parked := t.anyWhere(func(o *object) bool { return o.text("status", "state") == string(v1alpha1.ServerStateParked) }, "Server")
	return t.annotate(parked, v1alpha1.OperationAnnotation, v1alpha1.OperationUnpark)
}

var ignorable = list("BMC", "Server", "UnmanagedServer", "ServerClaim", "ServerMaintenance", "BIOSSettings", "BMCUser")

func (t *turn) ignore() *move { return operates(v1alpha1.OperationIgnore, ignorable...)(t) }

func (t *turn) stopIgnoring() *move {
	return t.annotate(t.anyWhere(func(o *object) bool { return o.operation() == v1alpha1.OperationIgnore }, ignorable...), v1alpha1.OperationAnnotation, "")
}
