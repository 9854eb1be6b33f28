package scenario

import (
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

var hostActions = []string{DoPowerOn, DoPowerOff, DoReboot}

func (l *linter) lintHostAction(action *HostAction) {
	if !l.require(action.Position, "host", "bmc") {
		return
	}
	entries := l.checkHosts(action.Position, action.BMCs, action.System)
	action.BMC, action.BMCs = oneOrMany(action.BMCs)
	switch l.exactlyOne(action.Position, "host", "do", "bios") {
	case "do":
		l.checkChoice(action.LineOf("do"), "action", action.Do, hostActions...)
	case "bios":
		l.checkBIOS(action.LineOf("bios"), entries, action.BIOS)
	}
}

// checkBIOS reports values that an entry's BIOS cannot have, unless the entry itself is at fault.
func (l *linter) checkBIOS(line int, entries []*FleetEntry, values map[string]string) {
	for _, entry := range entries {
		spec := entry.Spec(entry.Name)
		if l.specs.Validate(spec) == nil {
			spec.BIOS = values
			l.reportEach(line, l.specs.Validate(spec))
		}
	}
}

func (l *linter) lintHardwareAction(action *HardwareAction) {
	if !l.require(action.Position, "hardware", "bmc") {
		return
	}
	l.checkHosts(action.Position, action.BMC, action.Change.System)
	key := l.exactlyOne(action.Position, "hardware", "do", "password", "network")
	if key == "" || action.Misfit(key) {
		return
	}
	l.reportEach(action.LineOf(key), action.Change.Validate())
	if action.Change.Do != control.ReplaceBoard && action.Change.System == 0 {
		l.forbid(action.Position, "except for replaceBoard", "system")
	}
	if networks := l.scenario.Networks(); key == "network" && !slices.Contains(networks, action.Change.Network) {
		l.file.Problemf(action.LineOf(key), "%s (a fleet entry or an instance must name it)", yamlfile.Unknown("network", action.Change.Network, networks))
	}
}

// findRezoning notes whether steps move BMCs, and the networks that only they put BMCs on.
// Such a network must also be an instance's, so that a misspelt name is not taken for one.
func (l *linter) findRezoning(steps []flatStep) {
	s := l.scenario
	for _, step := range steps {
		network := yamlfile.Lookup(yamlfile.Lookup(step.node, "hardware"), "network")
		if network == nil {
			continue
		}
		l.rezones = true
		isAttached := func(instance Instance) bool { return slices.Contains(instance.Networks, network.Value) }
		if !slices.Contains(s.Networks(), network.Value) && slices.ContainsFunc(s.Instances, isAttached) {
			s.laterNetworks = append(s.laterNetworks, network.Value)
		}
	}
}
