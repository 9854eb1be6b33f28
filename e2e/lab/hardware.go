package lab

import (
	"maps"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
)

// MachineRoom is a [Site] that can take hardware steps.
type MachineRoom interface {
	// ChangeHardware acts on some BMCs. Afterwards, [Fleet.BMCs] has their identities as they are then.
	ChangeHardware(bmcs []string, change control.HardwareChange) error
}

func (l *Lab) actOnHosts(action *scenario.HostAction) error {
	for _, bmc := range l.scenario.SelectBMCs(action.Names(), nil) {
		if err := l.site.Fleet().Host(bmc, action); err != nil {
			return stepErrorf("BMC %s: %s", bmc, err)
		}
	}
	return nil
}

func (l *Lab) actOnHardware(action *scenario.HardwareAction) error {
	room, ok := l.site.(MachineRoom)
	if !ok {
		return stepErrorf("this backend takes no hardware steps")
	}
	change, bmcs := action.Change, l.scenario.SelectBMCs(action.BMC, nil)
	change.Password = scenario.ExpandText(change.Password, l.BMCs)
	if err := room.ChangeHardware(bmcs, change); err != nil {
		return stepErrorf("%s", err)
	}
	// Earlier steps keep the map that they were judged with.
	current, values := l.site.Fleet().BMCs(), maps.Clone(l.BMCs)
	for _, bmc := range bmcs {
		now := values[bmc]
		now.MAC, now.UUID = current[bmc].MAC, current[bmc].UUID
		if change.Password != "" && (change.User == "" || change.User == now.Username) {
			now.Password = change.Password
		}
		if values[bmc] = now; change.Do == control.Replace || change.Do == control.ReplaceBoard {
			l.boots.forget(bmc, func(system int) bool { return change.Do == control.Replace || system == change.System })
		}
	}
	l.BMCs = values
	return nil
}
