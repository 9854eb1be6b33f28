package scenario

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Limits on each and include.
const (
	// MaxRepeatedSteps is the most steps that they may stand for in one scenario.
	MaxRepeatedSteps = 10_000
	// MaxNesting is how deep they may lie within each other.
	MaxNesting = 16
)

// place is where a step stands, and how the scenario got there.
type place struct {
	// files are those that led here, from the scenario's own to the one that has the step.
	files []string
	// paths is the file that paths are relative to.
	paths      string
	each, with variables
	// origin says, from the inside out, which values and includes led here. It is empty for a step of the scenario itself.
	origin []string
}

func (p place) file() string { return p.files[len(p.files)-1] }

func (p place) within(what string) place {
	p.origin = append([]string{what}, p.origin...)
	return p
}

// flatStep is a step that is no each and no include, with their values filled in.
type flatStep struct {
	place
	node *yaml.Node
	// opens are the names of the each and include steps that begin with it.
	opens []writtenName
}

// flattener turns each and include into the steps that they stand for.
type flattener struct {
	*linter
	steps    []flatStep
	opens    []writtenName
	repeated int
	// failed means that some steps are missing, and overLimit that no more are looked at.
	failed, overLimit bool
}

// flatten reports whether it got every step. A list may be nil.
func (l *linter) flatten(lists ...*yaml.Node) (steps []flatStep, complete bool) {
	f, spent := &flattener{linter: l}, l.matrix.budget
	top := place{files: []string{l.file.Path}, paths: l.scenario.File, each: newVariables(fromEach, spent), with: newVariables(fromWith, spent)}
	for _, list := range lists {
		if list != nil && !yamlfile.IsNull(list) {
			f.addList(list, top)
		}
	}
	return f.steps, !f.failed
}

func (f *flattener) addList(list *yaml.Node, at place) {
	for _, item := range yamlfile.Items(list) {
		if f.overLimit {
			return
		}
		file := &yamlfile.File{Path: at.file()}
		f.add(file, item, at)
		f.failed = f.failed || file.Err() != nil
		f.report(file.Problems(), at)
	}
}

func (f *flattener) add(file *yamlfile.File, n *yaml.Node, at place) {
	if len(at.origin) > 0 && !f.withinLimits(file, n) {
		return
	}
	if yamlfile.Lookup(n, "each") == nil && yamlfile.Lookup(n, "include") == nil {
		if filled, ok := fillAll(file, n, at.each, at.with); ok {
			f.steps, f.opens = append(f.steps, flatStep{at, filled, f.opens}), nil
		}
		return
	}
	// The steps of an each are filled in one by one, once they have its values too.
	head, ok := fillAll(file, without(n, "steps"), at.each, at.with)
	if !ok || !f.checkGroup(file, n, at) {
		return
	}
	if name := yamlfile.Lookup(head, "name"); name != nil {
		f.opens = append(f.opens, nameAt(at, name))
	}
	if axes := yamlfile.Lookup(head, "each"); axes != nil {
		f.addEach(file, axes, yamlfile.Lookup(n, "steps"), at)
	} else {
		f.addInclude(file, yamlfile.Lookup(head, "include"), yamlfile.Lookup(head, "with"), at)
	}
}

func (f *flattener) withinLimits(file *yamlfile.File, n *yaml.Node) bool {
	spent := f.matrix.budget
	f.repeated, spent.nodes = f.repeated+1, spent.nodes+countNodes(without(n, "steps"))
	if f.overLimit = f.repeated > MaxRepeatedSteps || spent.overspent(); f.overLimit {
		file.Problemf(n.Line, "each and include stand for more than the limit of %d steps or %d values", MaxRepeatedSteps, yamlfile.MaxNodes)
	}
	return !f.overLimit
}

// checkGroup reports whether an each or an include has only the keys that it may have, and is not too deep.
func (f *flattener) checkGroup(file *yamlfile.File, n *yaml.Node, at place) bool {
	verb, keys := "include", []string{"name", "include", "with"}
	if yamlfile.Lookup(n, "each") != nil {
		verb, keys = "each", []string{"name", "each", "steps"}
	}
	for key, value := range yamlfile.Pairs(n) {
		if !slices.Contains(keys, key.Value) {
			file.Problemf(key.Line, "beside %s: %s", verb, yamlfile.Unknown("key", key.Value, keys))
		} else if key.Value == "name" && value.Kind != yaml.ScalarNode {
			file.Problemf(key.Line, "name: expected text, found %s", yamlfile.Describe(value))
		}
	}
	if len(at.origin) >= MaxNesting {
		file.Problemf(n.Line, "each and include are nested deeper than the limit of %d", MaxNesting)
	}
	return file.Err() == nil
}

func (f *flattener) addEach(file *yamlfile.File, axes, steps *yaml.Node, at place) {
	if steps == nil || yamlfile.IsNull(steps) || len(yamlfile.Items(steps)) == 0 {
		file.Problemf(axes.Line, "each needs steps, as a key beside it")
		return
	}
	for _, round := range combine(file, axes, at.each) {
		inner := at.within(describeValues(axes, round.values))
		inner.each = round.variables
		f.addList(steps, inner)
	}
}

// describeValues puts the values of the names in a map on one line.
func describeValues(names *yaml.Node, values map[string]*yaml.Node) string {
	var parts []string
	for name := range yamlfile.Pairs(names) {
		parts = append(parts, fmt.Sprintf("%s=%.60s", name.Value, shown(name.Value, values[name.Value])))
	}
	return strings.Join(parts, ", ")
}

func (f *flattener) addInclude(file *yamlfile.File, name, with *yaml.Node, at place) {
	if name.Kind != yaml.ScalarNode || yamlfile.IsNull(name) || name.Value == "" {
		file.Problemf(name.Line, "include: expected the path of a list of steps, found %s", yamlfile.Describe(name))
		return
	}
	path := beside(at.paths, name.Value)
	if slices.Contains(at.files, path) {
		file.Problemf(name.Line, "include goes round in a circle: %s", strings.Join(append(slices.Clone(at.files), path), " includes "))
		return
	}
	values := f.valuesOf(file, with)
	lists := f.readSteps(file, name.Line, path)
	if file.Err() != nil || lists == nil {
		f.failed = true
		return
	}
	inner := at.within(strings.TrimSuffix(fmt.Sprintf("included at %s:%d with %s", file.Path, name.Line, describeValues(with, values.values)), " with "))
	inner.files, inner.paths, inner.with = append(slices.Clone(at.files), path), path, values
	for _, list := range lists {
		f.addList(list, inner)
	}
}

// valuesOf reads the with of an include, which may be nil.
func (f *flattener) valuesOf(file *yamlfile.File, with *yaml.Node) variables {
	values := newVariables(fromWith, f.matrix.budget)
	if with != nil && with.Kind != yaml.MappingNode {
		file.Problemf(with.Line, "with needs a map from names to values, such as {claim: web}")
	}
	for name, value := range yamlfile.Pairs(with) {
		if checkVariableName(file, "with", name) {
			values.values[name.Value] = value
		}
	}
	return values
}

// readSteps returns the documents of a file of steps, with the matrix filled in, or nil if it has a problem.
func (f *flattener) readSteps(includer *yamlfile.File, line int, path string) (lists []*yaml.Node) {
	// Reading a pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		includer.Problemf(line, "%s is not a regular file", path)
		return nil
	}
	file, err := f.readCompanion(path)
	if err != nil {
		reportLines(includer, line, err)
		return nil
	}
	for _, document := range file.Documents {
		if yamlfile.Lookup(document, "apiVersion") != nil {
			includer.Problemf(line, "%s holds a scenario or an object, not a list of steps; for an object, use apply", path)
		} else if len(yamlfile.Items(document)) > 0 {
			filled, _ := fillAll(file, document, f.matrix)
			lists = append(lists, filled)
		}
	}
	if includer.Adopt(file.Problems()...); lists == nil && includer.Err() == nil {
		includer.Problemf(line, "%s holds no step", path)
	}
	return lists
}

// report passes on the problems of a step, with the way to it. Of those that repeat, it keeps the first.
func (l *linter) report(problems yamlfile.Problems, at place) {
	for _, problem := range problems {
		if l.reported[problem] {
			continue
		}
		if l.reported[problem] = true; len(at.origin) > 0 {
			problem.Message += " (" + strings.Join(at.origin, "; ") + ")"
		}
		l.file.Adopt(problem)
	}
}
