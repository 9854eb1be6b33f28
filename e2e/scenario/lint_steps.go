package scenario

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

var (
	editVerbs = []string{"apply", "patch", "label", "annotate", "delete", "move"}
	stepVerbs = append(slices.Clone(editVerbs),
		"refused", "instance", "host", "hardware", "fault", "clear", "save", "run", "each", "include", "eventually", "holds", "never")
)

// lintSteps decodes steps, and reports whether any of them asserts something.
func (l *linter) lintSteps(flat []flatStep) (steps []Step, asserts bool) {
	for _, written := range flat {
		step, problems := l.lintWithStandIns(written)
		l.report(problems, written.place)
		// A step that could not be read may be the assertion.
		asserts = asserts || step.Title == "" || step.Assertion() != nil || step.Refused != nil || step.Run != nil
		steps = append(steps, step)
	}
	return steps, asserts
}

// decodeStep decodes and lints one step, with saved values filled in if there are any.
func (l *linter) decodeStep(written flatStep, saved ...variables) (step Step, _ yamlfile.Problems) {
	defer func(file *yamlfile.File) { l.file = file }(l.file)
	l.file = &yamlfile.File{Path: written.file()}
	l.paths, l.stepVariables = written.paths, append([]variables{l.matrix, written.each, written.with}, saved...)

	n, ok := fillAll(l.file, written.node, saved...)
	if !ok {
		return step, l.file.Problems()
	}
	if n.Kind != yaml.MappingNode {
		l.file.Problemf(n.Line, "steps: expected a map, found %s", yamlfile.Describe(n))
		return step, l.file.Problems()
	}
	l.file.Decode(n, &step)
	step.File, step.Origin = written.file(), strings.Join(written.origin, "; ")
	l.nameStep(&step, written, yamlfile.Lookup(n, "name"))
	verb := l.exactlyOne(step.Position, "a step", stepVerbs...)
	l.forbid(step.Position, "without each", "steps")
	l.forbid(step.Position, "without include", "with")
	switch body := yamlfile.Lookup(n, verb); {
	case verb == "":
	case yamlfile.IsNull(body):
		l.file.Problemf(step.LineOf(verb), "%s is empty; what belongs to it must be indented further than the word itself", verb)
	default:
		if !slices.Contains(editVerbs, verb) {
			l.checkNotEmpty(body)
		}
		l.checkPlaceholders(l.file, body)
		l.lintStep(&step, verb)
		step.Title = title(&step, verb, body)
	}
	return step, l.file.Problems()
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
	case "hardware":
		l.lintHardwareAction(step.Hardware)
	case "fault":
		l.lintFault(step.Fault)
	case "clear":
		l.checkChoice(step.LineOf(verb), "active fault", step.Clear, l.activeFaults...)
		l.activeFaults = slices.DeleteFunc(l.activeFaults, func(name string) bool { return name == step.Clear })
	case "save":
		l.lintSave(step.Save)
	case "run":
		l.lintRun(step.Run)
	case "each", "include":
		l.file.Problemf(step.LineOf(verb), "%s cannot come from a placeholder", verb)
	case "eventually", "holds", "never":
		l.lintAssertion(step.Assertion(), verb)
	default:
		l.lintEdit(&step.Edit, step.LineOf(verb), false)
	}
}

// writtenName is the name of a step, and where it was written.
type writtenName struct {
	name, file   string
	line, column int
	// repeatable means that each or include led there.
	repeatable bool
}

func nameAt(at place, n *yaml.Node) writtenName {
	return writtenName{n.Value, at.file(), n.Line, n.Column, len(at.origin) > 0}
}

// stepName is what a name that was written stands for.
type stepName struct {
	writtenName
	// uses counts the steps that have had it, and latest is the name that the last of them goes by.
	uses   int
	latest string
}

// nameStep gives a step a name that no other has. A name that each or include repeats stands for its latest use.
// The name of an each or include stands for its first step.
func (l *linter) nameStep(step *Step, written flatStep, own *yaml.Node) {
	names := slices.Clone(written.opens)
	if step.Name != "" {
		names = slices.Insert(names, 0, nameAt(written.place, own))
	}
	for i, name := range names {
		known := l.stepNames[name.name]
		if known.uses > 0 && (known.writtenName != name || !name.repeatable) {
			l.file.Adopt(yamlfile.Problem{Path: name.file, Line: name.line, Message: fmt.Sprintf("two steps are named %q", name.name)})
		}
		if i == 0 {
			if step.Name = name.name; known.uses > 0 {
				step.Name += fmt.Sprintf(" (%d)", known.uses+1)
			}
		}
		l.stepNames[name.name] = stepName{name, known.uses + 1, step.Name}
	}
}
