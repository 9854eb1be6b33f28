package scenario

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

var (
	editVerbs = []string{"apply", "patch", "label", "annotate", "delete", "move"}
	stepVerbs = append(slices.Clone(editVerbs), "refused", "instance", "host", "fault", "clear", "eventually", "holds", "never")

	instanceActions = []string{DoStart, DoStop, DoKill, DoRestart, DoPause, DoResume}
	hostActions     = []string{DoPowerOn, DoPowerOff, DoReboot}
)

// lintSteps reports whether any of the steps asserts something.
func (l *linter) lintSteps(steps []Step, list *yaml.Node) (asserts bool) {
	for i := range steps {
		step := &steps[i]
		if step.Name != "" && slices.Contains(l.stepNames, step.Name) {
			l.file.Problemf(step.LineOf("name"), "two steps are named %q", step.Name)
		} else if step.Name != "" {
			l.stepNames = append(l.stepNames, step.Name)
		}
		verb := l.exactlyOne(step.Position, "a step", stepVerbs...)
		// A step that could not be read may be the assertion.
		asserts = asserts || verb == "" || step.Assertion() != nil || step.Refused != nil
		if verb == "" {
			continue
		}
		body := yamlfile.Lookup(yamlfile.Items(list)[i], verb)
		if yamlfile.IsNull(body) {
			l.file.Problemf(step.LineOf(verb), "%s is empty; what belongs to it must be indented further than the word itself", verb)
			continue
		}
		if !slices.Contains(editVerbs, verb) {
			l.checkNotEmpty(body)
		}
		l.checkPlaceholders(l.file, body)
		l.lintStep(step, verb)
		step.Title = title(step, verb, body)
	}
	return asserts
}

func (l *linter) lintStep(step *Step, verb string) {
	switch verb {
	case "refused":
		l.require(step.Refused.Position, "refused", "message")
		if step.Refused.Has("message") && step.Refused.Message == "" {
			l.file.Problemf(step.Refused.LineOf("message"), "message is empty, so any refusal would do")
		}
		if inner := l.exactlyOne(step.Refused.Position, "refused", editVerbs...); inner != "" {
			l.lintEdit(&step.Refused.Edit, step.Refused.LineOf(inner), true)
		}
	case "instance":
		l.lintInstanceAction(step.Instance)
	case "host":
		l.lintHostAction(step.Host)
	case "fault":
		l.lintFault(step.Fault)
	case "clear":
		l.checkChoice(step.LineOf(verb), "active fault", step.Clear, l.activeFaults...)
		l.activeFaults = slices.DeleteFunc(l.activeFaults, func(name string) bool { return name == step.Clear })
	case "eventually", "holds", "never":
		l.lintAssertion(step.Assertion(), verb)
	default:
		l.lintEdit(&step.Edit, step.LineOf(verb), false)
	}
}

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
		if l.checkChoice(line, "instance", instance, l.instanceNames()...) && oneReplica {
			l.checkChoice(line, "replica", replica, l.replicaNames(instance)...)
		}
	}
}

func (l *linter) lintHostAction(action *HostAction) {
	if !l.require(action.Position, "host", "bmc") {
		return
	}
	entry := l.checkHost(action.Position, action.BMC, action.System)
	switch l.exactlyOne(action.Position, "host", "do", "bios") {
	case "do":
		l.checkChoice(action.LineOf("do"), "action", action.Do, hostActions...)
	case "bios":
		l.checkBIOS(action.LineOf("bios"), entry, action.BIOS)
	}
}

// checkBIOS reports values that an entry's BIOS cannot have, unless the entry itself is at fault.
func (l *linter) checkBIOS(line int, entry *FleetEntry, values map[string]string) {
	if entry == nil || entry.Spec(entry.Name).Validate() != nil {
		return
	}
	spec := entry.Spec(entry.Name)
	spec.BIOS = values
	l.reportEach(line, spec.Validate())
}

// reportEach records each line of an error as a problem.
func (l *linter) reportEach(line int, err error) {
	if err == nil {
		return
	}
	for problem := range strings.SplitSeq(err.Error(), "\n") {
		l.file.Problemf(line, "%s", problem)
	}
}

// forbid reports each of the keys that was written.
func (l *linter) forbid(at yamlfile.Position, where string, keys ...string) {
	for _, key := range keys {
		if at.Has(key) {
			l.file.Problemf(at.LineOf(key), "%s has no meaning %s", key, where)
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
