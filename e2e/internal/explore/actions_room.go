package explore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
)

// inRoom returns a move on a machine, whose name is the first value of the step's format. It is nil without a machine.
func inRoom(bmc, format string, args ...any) *move {
	if bmc == "" {
		return nil
	}
	return &move{bmc: bmc, step: fmt.Sprintf(format, append([]any{scalar(bmc)}, args...)...)}
}

func (t *turn) anyMachine() string { return pick(t.dice, slices.Sorted(maps.Keys(t.bmcs))) }

func (t *turn) pressPower() *move {
	return inRoom(t.anyMachine(), "host: {bmc: %s, do: %s}", t.oneOf("powerOn", "powerOff", "reboot"))
}

// rebootForBIOS is the part of the hand-shake that falls to the owner of an unmanaged host.
func (t *turn) rebootForBIOS() *move {
	host := t.anyWhere(func(o *object) bool {
		state := t.machines[t.machineOf(o)]
		return len(state.System(0).PendingBIOS) > 0 || hasStagedBIOS(state)
	}, "UnmanagedServer")
	return inRoom(t.machineOf(host), "host: {bmc: %s, do: reboot}")
}

func (t *turn) driftBIOS() *move {
	bmc := t.machineOf(t.anyOf("BIOSSettings"))
	if values := t.biosValues(t.machines[bmc].System(0)); len(values) > 0 {
		return inRoom(bmc, "host: {bmc: %s, bios: {%s}}", values[0])
	}
	return nil
}

func changesHardware(change string) func(*turn) *move {
	return func(t *turn) *move { return inRoom(t.anyMachine(), "hardware: {bmc: %s, %s}", change) }
}

func (t *turn) replace() *move {
	if m := changesHardware("do: " + t.oneOf("replace", "replaceBoard"))(t); m != nil && !t.wasRelabelled(m.bmc) {
		return m
	}
	return nil
}

func (t *turn) changePassword() *move {
	return changesHardware(fmt.Sprintf("password: Changed-pass-%d", len(t.moves)))(t)
}

// stops ends or pauses an instance that is at work, or its leader.
func stops(do string) func(*turn) *move {
	return func(t *turn) *move {
		instance := pick(t.dice, t.scenario.Instances)
		switch running, paused := t.replicas(instance.Name); {
		case running < instance.Replicas || paused > 0:
			return nil
		case instance.Replicas > 1:
			return &move{step: fmt.Sprintf("instance: {name: %s, replica: leader, do: %s}", scalar(instance.Name), do)}
		}
		return &move{step: fmt.Sprintf("instance: {name: %s, do: %s}", scalar(instance.Name), do)}
	}
}

func (t *turn) repair() *move {
	repairs := t.repairs(t.moves)
	// An operator that cannot reach the API server at its start may rightly exit.
	if outage := slices.IndexFunc(activeFaults(t.moves), func(f *fault) bool { return f.stopsStarts }); outage >= 0 {
		return &repairs[outage]
	}
	if len(repairs) == 0 {
		return nil
	}
	return new(pick(t.dice, repairs))
}

// repairs returns the moves that heal all that some moves have broken. Those that clear faults come first, in their order.
func (v *view) repairs(moves []move) (repairs []move) {
	for _, f := range activeFaults(moves) {
		repairs = append(repairs, move{clears: f.name, step: clearStep(f)})
	}
	for _, bmc := range slices.Sorted(maps.Keys(v.bmcs)) {
		if v.machines[bmc].Unplugged {
			repairs = append(repairs, *inRoom(bmc, "hardware: {bmc: %s, do: plug}"))
		}
		if holdsUpdates(moves, bmc) {
			repairs = append(repairs, *inRoom(bmc, "hardware: {bmc: %s, %s}", releaseUpdates))
		}
		if secret := v.objects["BMCSecret/"+bmc]; secret.exists() && credential.Data(secret.Unstructured)[v1alpha1.PasswordKey] != v.bmcs[bmc].Password {
			repairs = append(repairs, move{bmc: bmc, step: fmt.Sprintf("patch: {object: %s, merge: {data: null, %s}}", secret.ref(), credentialsOf(bmc))})
		}
	}
	for _, instance := range v.scenario.Instances {
		running, paused := v.replicas(instance.Name)
		if paused > 0 {
			repairs = append(repairs, move{step: fmt.Sprintf("instance: {name: %s, do: resume}", scalar(instance.Name))})
		}
		if running < instance.Replicas {
			repairs = append(repairs, move{step: fmt.Sprintf("instance: {name: %s, do: start}", scalar(instance.Name))})
		}
	}
	return repairs
}
