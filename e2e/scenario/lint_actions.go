package scenario

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

var instanceActions = []string{DoStart, DoStop, DoKill, DoRestart, DoPause, DoResume}

func (l *linter) lintInstanceAction(action *InstanceAction) {
	if !l.require(action.Position, "instance", "name", "do") {
		return
	}
	l.checkChoice(action.LineOf("do"), "action", action.Do, instanceActions...)
	if !l.checkChoice(action.LineOf("name"), "instance", action.Name, l.instanceNames()...) {
		return
	}
	replicas := append(l.replicaNames(action.Name), Leader)
	if action.Replica != "" {
		l.checkChoice(action.LineOf("replica"), "replica", action.Replica, replicas...)
	}
	if action.As == "" {
		return
	}
	if action.Replica == "" && l.scenario.Instance(action.Name).Replicas > 1 {
		l.file.Problemf(action.LineOf("as"), "as names one replica, so it needs replica")
	}
	if slices.Contains(replicas, action.As) || !plainName.MatchString(action.As) {
		l.file.Problemf(action.LineOf("as"), "as: %q is taken, or is not a plain name", action.As)
	}
	l.aliases[action.Name] = append(l.aliases[action.Name], action.As)
}

// replicaNames returns the numbers of an instance's replicas, and the aliases given so far.
func (l *linter) replicaNames(instance string) []string {
	names := slices.Clone(l.aliases[instance])
	for i := range l.scenario.Instance(instance).Replicas {
		names = append(names, strconv.Itoa(i))
	}
	return names
}

func (l *linter) checkSenders(line int, senders []string) {
	for _, sender := range senders {
		instance, replica, oneReplica := strings.Cut(sender, "/")
		what := "instance"
		if len(l.scenario.Actors) > 0 {
			what = "instance or actor"
		}
		switch {
		case !l.checkChoice(line, what, instance, append(l.instanceNames(), l.actorNames()...)...) || !oneReplica:
		case l.scenario.Instance(instance) == nil:
			l.file.Problemf(line, "%s is an actor, which has no replicas", instance)
		case !slices.Contains(l.replicaNames(instance), replica):
			l.file.Problemf(line, "%s (an earlier instance step can name one, with as)", yamlfile.Unknown("replica", replica, l.replicaNames(instance)))
		}
	}
}

func (l *linter) checkPlaceholders(file *yamlfile.File, n *yaml.Node) {
	for _, match := range placeholder.FindAllStringSubmatch(n.Value, -1) {
		if l.bmcs[match[1]] == nil {
			file.Problemf(n.Line, "%s: %s", match[0], yamlfile.Unknown("BMC", match[1], slices.Collect(maps.Keys(l.bmcs))))
		} else if !slices.Contains(placeholderFields, match[2]) {
			file.Problemf(n.Line, "%s: %s", match[0], yamlfile.Unknown("field", match[2], placeholderFields))
		}
	}
	for _, child := range n.Content {
		l.checkPlaceholders(file, child)
	}
}
