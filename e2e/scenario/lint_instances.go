package scenario

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

func (l *linter) instanceNames() []string {
	var names []string
	for _, instance := range l.scenario.Instances {
		names = append(names, instance.Name)
	}
	return names
}

func (l *linter) lintInstances() {
	networks := l.scenario.Networks()
	for i := range l.scenario.Instances {
		instance := &l.scenario.Instances[i]
		l.checkName(instance.Position, "an instance", instance.Name)
		if l.scenario.Instance(instance.Name) != instance {
			l.file.Problemf(instance.LineOf("name"), "two instances are named %q", instance.Name)
		}
		instance.TimeScale = l.scenario.TimeScale
		l.lintScope(instance)
		l.lintOverlay(instance)
		if !instance.Has("networks") {
			instance.Networks = networks
		}
		for _, network := range instance.Networks {
			if !slices.Contains(networks, network) {
				l.file.Problemf(instance.LineOf("networks"), "%s (a network exists once a fleet entry is on it, or a step moves one there)", yamlfile.Unknown("network", network, networks))
			}
		}
		if !l.checkRange(instance.Position, "replicas", instance.Replicas, 1, MaxReplicas) || instance.Replicas == 0 {
			instance.Replicas = 1
		}
		instance.Started = instance.Started || !instance.Has("started")
		if strings.Contains(instance.Operator, "/") {
			instance.Operator = beside(l.paths, instance.Operator)
			if !filepath.IsAbs(instance.Operator) {
				instance.Operator = "./" + instance.Operator
			}
		}
	}
}
