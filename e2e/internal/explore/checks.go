package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

// checkPrefix begins the name of a step that is a check. The rest of the name is the rule that it stands for.
const checkPrefix = "check-"

// promise is a test that an object with some spec must never pass, and the rule that says so. The zero one promises nothing.
type promise struct{ rule, never string }

var (
	refusesSettings = promise{"bad-input-refused", `expr: "object.status.state in ['InProgress', 'Applied']"`}
	refusesAccount  = promise{"bad-input-refused", "condition: {type: Ready, status: True}"}
	takesSettings   = promise{"good-input-taken", "condition: {type: Ready, reason: " + v1alpha1.ReasonSettingsValidationFailed + "}"}
)

// of gives the promise to a move, which may be nil.
func (p promise) of(m *move) *move {
	if m != nil {
		m.must = p
	}
	return m
}

// standsToTheEnd reports whether a move is the last that wrote its object's spec, and all of those made the same promise.
func standsToTheEnd(m move, moves []move) bool {
	return m.must.rule != "" && !slices.ContainsFunc(moves, func(other move) bool {
		writesSpec := strings.HasPrefix(other.step, "apply") || strings.HasPrefix(other.step, "patch")
		return other.object == m.object && writesSpec && (other.must != m.must || other.id > m.id)
	})
}

// checksOf returns assertions on what the moves of a plan asked for, which neither an invariant nor the end state would show.
// Each is made only if no other move could excuse its failure.
func checksOf(p plan, can abilities) (checks []string) {
	add := func(rule, format string, args ...any) {
		check := fmt.Sprintf("name: %s%s-%d\n", checkPrefix, rule, len(checks)+1) + fmt.Sprintf(format, args...)
		checks = append(checks, check)
	}
	for i, m := range p.moves {
		if standsToTheEnd(m, p.moves) {
			add(m.must.rule, "never: {object: %s, %s}", m.object, m.must.never)
		}
		// A move that names no machine may be about any.
		others := slices.DeleteFunc(slices.Clone(p.moves), func(other move) bool { return other.id == m.id || other.bmc != m.bmc && other.bmc != "" })
		asks := len(slices.DeleteFunc(slices.Clone(others), func(other move) bool { return other.action != m.action })) + 1
		isLast := !slices.ContainsFunc(p.moves[i+1:], func(later move) bool { return later.action == m.action && later.bmc == m.bmc })
		rerouted := has(others, "delete-server", "delete-bmc", "duplicate", "declare-unmanaged", "relabel", "move", "move-busy", "accept-replacement")
		// For each host, one request may be past the operator's last look.
		underWay := max(p.world.entryOf(m.bmc).Systems, p.world.entryOf(m.bmc).Hosts, 1)
		switch {
		case m.bmc == "" || !isLast:
		case m.action == "restart-server":
			add("restart-sent-once", "holds: {request: {bmc: %s, op: Power, body: {ResetType: [GracefulRestart, ForceRestart, PowerCycle]}, applied: true}, count: {max: %d}}",
				scalar(m.bmc), asks)
		case m.action == "restart-bmc" && !has(p.moves, "set-bios", "roll-out-bios", "set-bmc", "roll-out-bmc-settings", "update-bios", "update-bmc", "roll-out-firmware"):
			add("restart-sent-once", "holds: {request: {bmc: %s, op: ResetManager, applied: true}, count: {max: %d}}", scalar(m.bmc), asks)
		case m.action == "replace" && underWay == 1 && m.enabled && !rerouted && can.has(operatorprofile.MachinePinning):
			add("stranger-left-alone", "holds: {request: {bmc: %s, op: [Power, SetBoot, WriteBIOS, WriteManager, WriteAccount, ResetManager, Update]}, since: %s, count: {max: %d}}",
				scalar(m.bmc), m.name(), underWay)
		}
	}
	return checks
}
