package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

const (
	selectorImport = `mutantselector "github.com/bmclab-dev/bmclab/hack/mutants/selector"`
	// blamePrefix and a mutant's name are the folder in which the compiler sees that mutant's code.
	blamePrefix = "/mutant/"
)

// withSwitch returns the files, by path, of one program that holds all the mutations. Each changed function gets a
// renamed copy for each mutant, and hands its calls to the copy while that mutant is selected.
func withSwitch(mutations []*mutation) map[string]string {
	files := map[string]*switchedFile{}
	for i, m := range mutations {
		suffix := fmt.Sprintf("_mutant%d", i)
		for _, diff := range m.files {
			if files[diff.path] == nil {
				files[diff.path] = &switchedFile{rewrite: rewrite{source: diff.sound}}
			}
			files[diff.path].add(m, diff, suffix)
		}
	}
	texts := map[string]string{}
	for path, file := range files {
		texts[path] = file.String()
	}
	return texts
}

// switchedFile is a sound file, with what the mutants add to it.
type switchedFile struct {
	rewrite
	imports []string
	// calls has, for each function that dispatches, how it passes its arguments on.
	calls  map[token.Pos]forwarding
	copies strings.Builder
}

func (f *switchedFile) add(m *mutation, diff fileDiff, suffix string) {
	// blame is a line directive, by which the compiler names the mutant in its errors.
	blame := func(node ast.Node) string {
		return fmt.Sprintf("/*line %s%s/%s:%d*/", blamePrefix, m.Name, diff.path, diff.mutated.positions.Line(node.Pos()))
	}
	for _, spec := range diff.imports {
		f.addImport(diff.mutated.textOf(spec), blame(spec))
	}
	for _, pair := range diff.changed {
		f.addImport(selectorImport, "")
		call := f.forwardingOf(pair.sound).to(pair.sound.Name.Name + suffix)
		f.insert(pair.sound.Body.Lbrace+1, fmt.Sprintf("if mutantselector.Is(%q) { %s };", m.Name, call))
		f.insert(diff.reachPoint(pair), fmt.Sprintf("mutantselector.Reach(%q);", m.Name))
	}
	// What a mutant adds is renamed too, so that two of them can add the same name.
	var added []string
	for _, file := range m.files {
		for _, declaration := range file.added {
			added = append(added, namesOf(declaration)...)
		}
	}
	for _, declaration := range diff.newCode() {
		renamed := rewrite{source: diff.mutated}
		function, _ := declaration.(*ast.FuncDecl)
		for _, name := range nodesIn[*ast.Ident](declaration) {
			if name.Name != "_" && slices.Contains(added, name.Name) || function != nil && name == function.Name {
				renamed.insert(name.End(), suffix)
			}
		}
		fmt.Fprintf(&f.copies, "\n%s%s\n", blame(declaration), renamed.apply(declaration.Pos(), declaration.End()))
	}
}

// addImport puts an import on the line of the package clause, so that the sound code keeps its line numbers.
func (f *switchedFile) addImport(spec, blame string) {
	if slices.Contains(f.imports, spec) {
		return
	}
	f.imports = append(f.imports, spec)
	clause := f.source.positions.Position(f.source.tree.Name.End())
	f.insert(f.source.tree.Name.End(), fmt.Sprintf("; import %s%s/*line /%s:%d*/", blame, spec, clause.Filename, clause.Line))
}

func (f *switchedFile) String() string {
	return f.apply(f.source.tree.FileStart, f.source.tree.FileEnd) + f.copies.String()
}

// forwarding is the text around a function's name in a statement that passes a call on to it.
type forwarding struct{ before, after string }

func (f forwarding) to(name string) string { return f.before + name + f.after }

func (f *switchedFile) forwardingOf(function *ast.FuncDecl) forwarding {
	if call, known := f.calls[function.Pos()]; known {
		return call
	}
	var call forwarding
	if function.Recv != nil {
		call.before = f.nameAll(function.Recv)[0] + "."
	}
	if function.Type.TypeParams != nil {
		call.after = "[" + strings.Join(f.nameAll(function.Type.TypeParams), ", ") + "]"
	}
	call.after += "(" + strings.Join(f.nameAll(function.Type.Params), ", ") + ")"
	if function.Type.Results.NumFields() > 0 {
		call.before = "return " + call.before
	} else {
		call.after += "; return"
	}
	if f.calls == nil {
		f.calls = map[token.Pos]forwarding{}
	}
	f.calls[function.Pos()] = call
	return call
}

// nameAll gives a name to each parameter that is blank or has none, and returns them all as arguments.
func (f *switchedFile) nameAll(parameters *ast.FieldList) (arguments []string) {
	for _, field := range parameters.List {
		if len(field.Names) == 0 {
			arguments = append(arguments, fmt.Sprintf("unnamed%d", field.Pos()))
			f.insert(field.Pos(), arguments[len(arguments)-1]+" ")
		}
		for _, name := range field.Names {
			suffix := ""
			if name.Name == "_" {
				suffix = fmt.Sprintf("blank%d", name.Pos())
				f.insert(name.End(), suffix)
			}
			arguments = append(arguments, name.Name+suffix)
		}
		if _, variadic := field.Type.(*ast.Ellipsis); variadic {
			arguments[len(arguments)-1] += "..."
		}
	}
	return arguments
}
