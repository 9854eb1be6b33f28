package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// deferred is a step that uses ${saved.NAME}, and so can be read in full only when its turn comes.
type deferred struct {
	step flatStep
	// linter knows what the steps before it have named.
	linter *linter
}

// Resolve returns the step with its ${saved.NAME} placeholders filled in, or itself if it has none.
// An error says why the step is not valid with these values. Its title keeps the placeholders, and its Origin has the values that came from no secret.
func (s *Step) Resolve(saved map[string]any) (*Step, error) {
	if s.deferred == nil {
		return s, nil
	}
	values := newVariables(fromSaved, &budget{})
	for name, value := range saved {
		var err error
		if values.values[name], err = yamlfile.Encode(value); err != nil {
			return nil, err
		}
	}
	l, written := s.deferred.linter.fork(), s.deferred.step
	written.each, written.with = written.each.fork(values.budget), written.with.fork(values.budget)
	resolved, problems := l.decodeStep(written, values)
	l.file = &yamlfile.File{Path: s.File}
	l.file.Adopt(problems...)
	l.checkRecorded(s.deferred.linter.scenario, s.Line)
	if err := l.file.Err(); err != nil {
		return nil, err
	}
	var origin []string
	for _, name := range slices.Sorted(maps.Keys(values.used)) {
		if !slices.Contains(l.savedSecrets, name) {
			origin = append(origin, fmt.Sprintf("saved.%s=%.60s", name, shown(name, values.values[name])))
		}
	}
	resolved.Title, resolved.Origin = s.Title, strings.Join(append(origin, written.origin...), "; ")
	return &resolved, nil
}

// written returns the step as it was read, under the name that it goes by.
func (d *deferred) written(name string) (*yaml.Node, error) {
	n := without(d.step.node, "name")
	if name == "" {
		return n, nil
	}
	named, err := yamlfile.Encode(map[string]string{"name": name})
	if err == nil {
		n.Content = append(named.Content, n.Content...)
	}
	return n, err
}

// lintWithStandIns lints a step. If it uses saved values, it is tried with a text and
// with a number for each, and only the problems that are the same with both count.
func (l *linter) lintWithStandIns(written flatStep) (Step, yamlfile.Problems) {
	standIns := func(value string) variables {
		values := newVariables(fromSaved, &budget{})
		for _, name := range l.saved {
			values.values[name] = &yaml.Node{Kind: yaml.ScalarNode, Value: value}
		}
		return values
	}
	texts := standIns("x")
	if len(l.saved) == 0 {
		return l.decodeStep(written, texts)
	}
	_, withTexts := l.fork().decodeStep(written, texts)
	if len(texts.used) == 0 {
		return l.decodeStep(written, texts)
	}
	_, withNumbers := l.fork().decodeStep(written, standIns("1"))
	before := l.fork()
	before.scenario = l.scenario
	step, _ := l.decodeStep(written)
	step.deferred = &deferred{written, before}
	return step, slices.DeleteFunc(withTexts, func(problem yamlfile.Problem) bool { return !slices.Contains(withNumbers, problem) })
}

func (l *linter) lintSave(save *Save) {
	if !l.require(save.Position, "save", "as", "object", "expr") {
		return
	}
	if checkVariableName(l.file, "as", &yaml.Node{Value: save.As, Line: save.LineOf("as")}) {
		l.saved = append(l.saved, save.As)
	}
	if !save.Has("within") {
		save.Within = l.scenario.defaultWithin()
	}
	if l.resolveObject(save.LineOf("object"), &save.Object) {
		if strings.HasSuffix(save.Object.Kind.Name, "Secret") {
			l.savedSecrets = append(slices.Clip(l.savedSecrets), save.As)
		}
		l.watch(save.Object.Kind)
		save.Program, _ = l.compileValue("expr", save.Expr, save.LineOf("expr"), l.catalog.shapeOf(save.Object.Kind.GroupVersionKind()))
	}
}
