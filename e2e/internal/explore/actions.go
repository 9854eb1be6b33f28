package explore

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

// action is a kind of thing that a user or a data centre does.
type action struct {
	name   string
	weight int
	// needs are the kinds and the features without which it is left out.
	needs []string
	// follows means that it only goes on with what another action began, so no run leaves it out.
	follows bool
	// draw returns a move that fits the lab as it stands, or nil if there is none.
	draw func(*turn) *move
	// ops and kinds are what it makes an operator write. A fault that is set before it aims at these.
	ops, kinds []string
}

// reference is the feature of an operator whose answer to a finer point, or to bad input, is known.
const reference = operatorprofile.Reference

func list(items ...string) []string { return items }

var (
	powerOps    = list("Power", "SetBoot")
	serverKinds = list("Server", "ServerClaim", "ServerBootConfiguration")
	biosOps     = list("WriteBIOS", "WriteBIOS", "Power")
	biosKinds   = list("BIOSSettings", "BIOSSettings", "ServerMaintenance", "Server")
	gateKinds   = list("BIOSSettings", "UnmanagedServer")
	updateOps   = list("Update", "Update", "Update", "Power", "ResetManager")
	updateKinds = list("BIOSVersion", "BMCVersion", "BIOSVersion", "BMCVersion", "BMC", "ServerMaintenance", "UnmanagedServer")
	accountOps  = list("WriteAccount")
	ruleKinds   = list("ServerReadinessRule", "Server")
	userKinds   = list("BMCUser", "BMCSecret")
)

// actions are all but the faults, which come with another action.
var actions = []action{
	{name: "claim", weight: 8, needs: list("ServerClaim"), draw: (*turn).claim, ops: powerOps, kinds: serverKinds},
	{name: "switch-claim", weight: 2, needs: list("ServerClaim"), draw: (*turn).switchClaim, ops: powerOps, kinds: serverKinds},
	{name: "release", weight: 3, needs: list("ServerClaim"), draw: deletes("ServerClaim"), ops: powerOps, kinds: serverKinds},
	{name: "maintain", weight: 3, needs: list("ServerMaintenance"), draw: (*turn).maintain, ops: powerOps, kinds: list("Server", "ServerMaintenance", "ServerClaim")},
	{name: "approve", weight: 6, needs: list("ServerMaintenance"), follows: true, draw: (*turn).approve, ops: append(list("Update"), biosOps...), kinds: biosKinds},
	{name: "end-maintenance", weight: 4, needs: list("ServerMaintenance"), draw: deletes("ServerMaintenance"), ops: powerOps, kinds: list("Server", "ServerMaintenance")},
	{name: "edit-claim", weight: 1, needs: list("ServerClaim", reference), draw: (*turn).editClaim, kinds: serverKinds},
	{name: "provide", weight: 6, needs: list(reference), follows: true, draw: (*turn).provide, kinds: list("ServerClaim", "BMCSettings", "BMCUser")},
	{name: "withhold", weight: 1, needs: list("Server", reference), draw: (*turn).withhold, kinds: serverKinds},
	{name: "label-host", weight: 1, needs: list(reference), draw: (*turn).labelHost, kinds: list("Server", "BIOSSettings")},
	{name: "free-server", weight: 3, needs: list("Server", reference), follows: true, draw: (*turn).freeServer, kinds: serverKinds},
	{name: "force-power", weight: 1, needs: list("Server", reference), draw: (*turn).forcePower, ops: list("Power"), kinds: list("Server")},
	{name: "edit-server", weight: 1, needs: list("Server"), draw: (*turn).editServer, ops: powerOps, kinds: serverKinds},
	{name: "restart-server", weight: 3, needs: list("Server"), draw: (*turn).restartServer, ops: list("Power"), kinds: list("Server")},
	{name: "restart-bmc", weight: 2, needs: list("BMC"), draw: operates(v1alpha1.OperationGracefulRestartBMC, "BMC"), ops: list("ResetManager"), kinds: list("BMC")},
	{name: "park", weight: 1, needs: list("Server"), draw: operates(v1alpha1.OperationPark, "Server"), ops: powerOps, kinds: list("Server")},
	{name: "unpark", weight: 3, needs: list("Server"), follows: true, draw: (*turn).unpark, ops: powerOps, kinds: list("Server")},
	{name: "ignore", weight: 2, needs: list("Server"), draw: (*turn).ignore},
	{name: "stop-ignoring", weight: 2, needs: list("Server"), follows: true, draw: (*turn).stopIgnoring, ops: powerOps, kinds: serverKinds},

	{name: "set-bios", weight: 4, needs: list("BIOSSettings"), draw: (*turn).setBIOS, ops: biosOps, kinds: biosKinds},
	{name: "edit-bios", weight: 3, needs: list("BIOSSettings"), draw: (*turn).editBIOS, ops: biosOps, kinds: biosKinds},
	{name: "roll-out-bios", weight: 2, needs: list("BIOSSettingsSet"), draw: (*turn).rollOutBIOS, ops: biosOps, kinds: list("BIOSSettings", "BIOSSettingsSet")},
	{name: "steer-set", weight: 2, needs: list("BIOSSettingsSet", reference), draw: (*turn).steerSet, kinds: list("BIOSSettings", "BIOSSettingsSet")},
	{name: "retry", weight: 4, needs: list(reference), follows: true, draw: (*turn).retry, ops: append(list("Update"), biosOps...), kinds: biosKinds},
	{name: "open-gate", weight: 10, needs: list("UnmanagedServer"), follows: true, draw: (*turn).openGate, ops: list("WriteBIOS", "WriteBIOS", "Update"), kinds: gateKinds},
	{name: "close-gate", weight: 4, needs: list("UnmanagedServer"), draw: (*turn).closeGate},
	{name: "set-bmc", weight: 2, needs: list("BMCSettings"), draw: (*turn).setBMC, ops: list("WriteManager"), kinds: list("BMCSettings", "ServerMaintenance")},
	{name: "edit-bmc-settings", weight: 2, needs: list("BMCSettings", reference), draw: (*turn).editBMCSettings, ops: list("WriteManager"), kinds: list("BMCSettings", "ServerMaintenance")},
	{name: "roll-out-bmc-settings", weight: 1, needs: list("BMCSettingsSet"), draw: (*turn).rollOutBMCSettings, ops: list("WriteManager"), kinds: list("BMCSettings", "BMCSettingsSet")},
	{name: "add-user", weight: 3, needs: list("BMCUser"), draw: (*turn).addUser, ops: accountOps, kinds: userKinds},
	{name: "rotate", weight: 5, needs: list("BMCUser"), follows: true, draw: operates(v1alpha1.OperationRotateCredentials, "BMCUser"), ops: accountOps, kinds: userKinds},
	{name: "edit-user", weight: 1, needs: list("BMCUser"), draw: (*turn).editUser, ops: accountOps, kinds: userKinds},
	{name: "delete-user", weight: 3, needs: list("BMCUser"), draw: deletes("BMCUser"), ops: accountOps, kinds: userKinds},
	{name: "delete-settings", weight: 3, draw: deletes("BIOSSettings", "BIOSSettingsSet", "BMCSettings", "BMCSettingsSet"), ops: biosOps, kinds: biosKinds},

	{name: "update-bios", weight: 4, needs: list("BIOSVersion"), draw: (*turn).updateBIOS, ops: updateOps, kinds: updateKinds},
	{name: "update-bmc", weight: 4, needs: list("BMCVersion"), draw: (*turn).updateBMC, ops: updateOps, kinds: updateKinds},
	{name: "edit-firmware", weight: 2, needs: firmwareKinds, draw: (*turn).editFirmware, ops: updateOps, kinds: updateKinds},
	{name: "roll-out-firmware", weight: 2, needs: firmwareSetKinds, draw: (*turn).rollOutFirmware, ops: updateOps, kinds: slices.Concat(firmwareKinds, firmwareSetKinds)},
	{name: "delete-firmware", weight: 2, needs: firmwareKinds, draw: deletes(slices.Concat(firmwareKinds, firmwareSetKinds)...), ops: list("Power"), kinds: updateKinds},
	{name: "hold-updates", weight: 2, needs: firmwareKinds, draw: (*turn).holdUpdates},
	{name: "steer-rollout", weight: 3, needs: list("BIOSSettingsSet", reference), follows: true, draw: (*turn).steerRollout, kinds: slices.Concat(setKinds, firmwareKinds)},
	{name: "add-rule", weight: 1, needs: list("ServerReadinessRule"), draw: (*turn).addRule, kinds: ruleKinds},
	{name: "report-readiness", weight: 4, needs: list("ServerReadinessRule"), follows: true, draw: (*turn).reportReadiness, kinds: ruleKinds},
	{name: "delete-rule", weight: 1, needs: list("ServerReadinessRule"), draw: deletes("ServerReadinessRule"), kinds: ruleKinds},

	{name: "delete-server", weight: 3, draw: deletes("Server", "UnmanagedServer"), ops: powerOps, kinds: serverKinds},
	{name: "delete-bmc", weight: 3, draw: deletes("BMC", "BMCSecret", "Endpoint"), kinds: list("BMC", "Server")},
	{name: "delete-boot-configuration", weight: 1, draw: deletes("ServerBootConfiguration"), ops: powerOps, kinds: serverKinds},
	{name: "enrol-again", weight: 8, follows: true, draw: (*turn).enrolAgain, ops: powerOps, kinds: list("BMC", "Server")},
	{name: "duplicate", weight: 2, needs: list("BMC", "Server"), draw: (*turn).duplicate, ops: powerOps, kinds: list("BMC", "Server")},
	{name: "declare-unmanaged", weight: 1, needs: list("UnmanagedServer"), draw: (*turn).declareUnmanaged, kinds: list("UnmanagedServer", "Server")},
	{name: "relabel", weight: 5, draw: (*turn).relabel, kinds: list("BMC", "BMCSecret", "Server")},
	{name: "move-busy", weight: 4, needs: list(operatorprofile.Move, operatorprofile.Drain), draw: (*turn).moveBusyMachine, kinds: list("BMC", "BMCSecret", "Server", "ServerClaim")},
	{name: "move", weight: 3, needs: list(operatorprofile.Move), draw: (*turn).moveMachine, kinds: list("BMC", "BMCSecret", "Server")},
	{name: "mistype-password", weight: 1, needs: list("BMCSecret"), draw: (*turn).mistypePassword},

	{name: "press-power", weight: 2, draw: (*turn).pressPower, ops: powerOps, kinds: list("Server")},
	{name: "reboot-for-bios", weight: 8, follows: true, draw: (*turn).rebootForBIOS, kinds: gateKinds},
	{name: "drift-bios", weight: 2, draw: (*turn).driftBIOS, ops: biosOps, kinds: biosKinds},
	{name: "reset-bmc", weight: 1, draw: changesHardware("do: restart")},
	{name: "unplug", weight: 1, draw: changesHardware("do: unplug")},
	{name: "replace", weight: 2, draw: (*turn).replace},
	{name: "accept-replacement", weight: 3, needs: list(operatorprofile.MachinePinning), follows: true, draw: (*turn).acceptReplacement, ops: powerOps, kinds: list("BMC", "Server")},
	{name: "change-password", weight: 1, draw: (*turn).changePassword},

	{name: "kill", weight: 3, draw: stops("kill")},
	{name: "stop", weight: 1, draw: stops("stop")},
	{name: "pause", weight: 2, draw: stops("pause")},
	{name: "repair", weight: 10, follows: true, draw: (*turn).repair},
}

// turn is what an action draws its move from.
type turn struct {
	*view
	dice *rand.Rand
	can  abilities
	// moves are those so far.
	moves []move
}

// dares reports, with some probability, that a move is to try a finer point of the API.
func (t *turn) dares(p float64) bool { return t.can.has(reference) && chance(t.dice, p) }

// about returns a move that writes an object, whose reference is the first value of the step's format.
func (t *turn) about(o *object, format string, args ...any) *move {
	if o == nil {
		return nil
	}
	return &move{bmc: t.machineOf(o), object: o.ref(), step: fmt.Sprintf(format, append([]any{o.ref()}, args...)...)}
}

// annotate sets an annotation, or removes it if the value is empty.
func (t *turn) annotate(o *object, key, value string) *move {
	written := "null"
	if value != "" {
		written = scalar(value)
	}
	return t.about(o, "annotate: {object: %s, set: {%s: %s}}", key, written)
}

func (t *turn) patchSpec(o *object, format string, args ...any) *move {
	return t.about(o, "patch: {object: %s, merge: {spec: {%s}}}", fmt.Sprintf(format, args...))
}

// apply makes an object in the scope of another, which it is about. Its fields are lines of YAML.
func (t *turn) apply(beside *object, kind, name string, fields ...string) *move {
	if beside == nil || name == "" {
		return nil
	}
	metadata := "name: " + scalar(name)
	labels, annotations := t.marksOf(t.ownerOf(beside))
	if len(labels) > 0 {
		metadata += ", labels: " + flowMap(labels)
	}
	if len(annotations) > 0 {
		metadata += ", annotations: " + flowMap(annotations)
	}
	apiVersion := v1alpha1.GroupVersion.String()
	if kind == "Secret" || kind == "ConfigMap" {
		apiVersion = "v1"
	}
	lines := append([]string{"apply:", "apiVersion: " + apiVersion, "kind: " + kind, "metadata: {" + metadata + "}"}, fields...)
	return &move{bmc: t.machineOf(beside), object: refOf(kind, name), step: strings.Join(lines, "\n  ")}
}

func refOf(kind, name string) string {
	if slices.Contains(list("ServerClaim", "ServerMaintenance", "Secret", "ConfigMap"), kind) {
		return kind + "/default/" + name
	}
	return kind + "/" + name
}

// freeName returns the first of some names that no object of a kind has, or nothing. So a name comes back once its object is gone.
func (t *turn) freeName(kind string, names ...string) string {
	for _, name := range names {
		if o := t.objects[refOf(kind, name)]; o == nil || o.gone {
			return name
		}
	}
	return ""
}

// flowMap writes a map on one line. An empty value becomes null.
func flowMap(values map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if values[key] == "" {
			pairs = append(pairs, scalar(key)+": null")
		} else {
			pairs = append(pairs, scalar(key)+": "+scalar(values[key]))
		}
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func (t *turn) oneOf(choices ...string) string { return pick(t.dice, choices) }

// anyOf returns an object of one of some kinds, or nil.
func (t *turn) anyOf(kinds ...string) *object { return pick(t.dice, t.all(kinds...)) }

// anyWhere is anyOf for the objects that pass a test.
func (t *turn) anyWhere(test func(*object) bool, kinds ...string) *object {
	return pick(t.dice, where(t.all(kinds...), test))
}

// operates asks for an operation on an object that has none.
func operates(operation string, kinds ...string) func(*turn) *move {
	return func(t *turn) *move {
		m := t.annotate(t.anyWhere(func(o *object) bool { return o.operation() == "" }, kinds...), v1alpha1.OperationAnnotation, operation)
		if m != nil && slices.ContainsFunc(t.moves, func(earlier move) bool {
			return earlier.object == m.object && strings.Contains(earlier.step, v1alpha1.OperationAnnotation)
		}) {
			m.waits = []wait{{object: m.object, test: hasNoOperation}}
		}
		return m
	}
}
