package explore

import (
	"math/rand/v2"
	"slices"
)

// theme is actions that build on each other. A run that had every kind of action would get deep into none.
type theme struct {
	actions []string
	// needs are as in [action].
	needs []string
	// unmanaged and sharded are what its world must have.
	unmanaged, sharded bool
	// firmware gives its BMCs the quirks of updates, in place of the others.
	firmware bool
}

var themes = []theme{
	{actions: list("claim", "switch-claim", "release", "restart-server", "edit-server", "press-power", "park", "force-power", "edit-claim")},
	{actions: list("claim", "release", "withhold", "label-host", "edit-server", "ignore"), needs: list(reference)},
	{actions: list("claim", "maintain", "end-maintenance"), needs: list(reference)},
	{actions: list("claim", "release", "maintain", "end-maintenance", "delete-server", "park")},
	{actions: list("claim", "set-bios", "edit-bios", "delete-settings", "drift-bios", "maintain", "end-maintenance"), needs: list("BIOSSettings")},
	{actions: list("set-bios", "edit-bios", "close-gate", "drift-bios", "roll-out-bios"), needs: list("UnmanagedServer"), unmanaged: true},
	{actions: list("roll-out-bios", "edit-bios", "delete-settings", "delete-server", "set-bios", "steer-set", "label-host"), needs: list("BIOSSettingsSet")},
	{actions: list("claim", "set-bmc", "edit-bmc-settings", "restart-bmc", "delete-settings", "end-maintenance", "declare-unmanaged"), needs: list("BMCSettings")},
	{actions: list("add-user", "edit-user", "delete-user", "delete-bmc", "change-password", "mistype-password"), needs: list("BMCUser")},
	{actions: list("claim", "delete-server", "delete-bmc", "duplicate", "declare-unmanaged", "release")},
	{actions: list("claim", "switch-claim", "replace", "ignore", "set-bios", "add-user", "restart-server")},
	{actions: list("claim", "relabel", "move", "release", "set-bios", "add-user", "press-power"), sharded: true},
	{actions: list("claim", "move-busy", "release", "set-bios", "set-bmc", "add-user"), sharded: true},
	{actions: list("claim", "release", "maintain", "end-maintenance", "roll-out-bios", "kill", "pause"), sharded: true},
	{actions: list("claim", "update-bios", "update-bmc", "edit-firmware", "delete-firmware", "hold-updates", "restart-server", "restart-bmc"), needs: firmwareKinds, firmware: true},
	{actions: list("update-bios", "update-bmc", "set-bios", "edit-firmware", "hold-updates", "close-gate"), needs: list("UnmanagedServer", "BIOSVersion"), unmanaged: true, firmware: true},
	{actions: list("roll-out-firmware", "roll-out-bmc-settings", "edit-firmware", "delete-firmware", "steer-set", "label-host", "hold-updates"), needs: firmwareSetKinds, firmware: true},
	{actions: list("update-bios", "update-bmc", "hold-updates", "move", "move-busy", "kill", "pause"), needs: firmwareKinds, sharded: true, firmware: true},
	{actions: list("claim", "release", "add-rule", "delete-rule", "label-host", "withhold"), needs: list("ServerReadinessRule")},
	// Some runs have none.
	{}, {}, {},
}

// themesFor returns the themes that an operator allows and, if there is a focus, that have one of its actions.
func themesFor(can abilities, focus ...string) []theme {
	return slices.DeleteFunc(slices.Clone(themes), func(t theme) bool {
		isFocused := slices.ContainsFunc(t.actions, func(name string) bool { return slices.Contains(focus, name) })
		return !can.has(t.needs...) || len(focus) > 0 && !isFocused
	})
}

// ThemedActions returns the names of the actions that an exploration can focus on, sorted.
func ThemedActions() (names []string) {
	for _, t := range themes {
		names = append(names, t.actions...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// themeOf returns the theme of the run with some number. The themes take turns, so that a short exploration misses none.
func themeOf(seed int64, number int, possible []theme) theme {
	order := rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(possible))
	return possible[order[number%len(order)]]
}

// needResync are the actions whose effect an operator learns of only by asking the BMC again.
var needResync = list("press-power", "reboot-for-bios", "drift-bios", "replace", "change-password", "unplug", "reset-bmc")

// swarm is what one run may do. Each leaves a share of the actions and faults out, since some mask others.
type swarm struct {
	theme
	actions []action
	faults  []faultKind
	// faultChance is that of a fault before an action.
	faultChance float64
}

func newSwarm(dice *rand.Rand, can abilities, t theme) swarm {
	s := swarm{theme: t, faultChance: pick(dice, []float64{0, 0.25, 0.5, 0.7})}
	leftOut := 0.3 + 0.5*dice.Float64()
	s.faults = slices.DeleteFunc(slices.Clone(faultKinds), func(faultKind) bool { return chance(dice, leftOut) })
	if t.actions != nil {
		leftOut = 0.75 + 0.2*dice.Float64()
	}
	for _, a := range actions {
		kept := a.follows || !chance(dice, leftOut)
		if slices.Contains(s.theme.actions, a.name) {
			kept, a.weight = chance(dice, 0.85), 2*a.weight
		}
		if kept && can.has(a.needs...) {
			s.actions = append(s.actions, a)
		}
	}
	return s
}

// within leaves out what a world would not settle after.
func (s swarm) within(w world) swarm {
	if w.resyncsRarely() {
		s.actions = slices.DeleteFunc(s.actions, func(a action) bool { return slices.Contains(needResync, a.name) })
		s.faults = slices.DeleteFunc(s.faults, func(f faultKind) bool { return f.refuses })
	}
	return s
}
