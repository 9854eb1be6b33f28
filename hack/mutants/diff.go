package main

import (
	"fmt"
	"go/ast"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// mutation is what a mutant does to the code, by declaration.
type mutation struct {
	mutant
	files []fileDiff
	// needsOwnBuild is why a switch cannot express it, if so.
	needsOwnBuild string
}

// fileDiff is how a mutant's version of a file differs from the sound one.
type fileDiff struct {
	path           string
	sound, mutated *source
	// changed are the functions that have another body.
	changed []functionPair
	added   []ast.Decl
	// imports are those that only the mutated file has.
	imports []*ast.ImportSpec
}

type functionPair struct{ sound, mutated *ast.FuncDecl }

// mutationOf applies a mutant's edits to the files under root, and compares the result with them.
func mutationOf(m mutant, root string) (*mutation, error) {
	sources, err := m.sources(root)
	if err != nil {
		return nil, err
	}
	result := &mutation{mutant: m}
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		if err := result.compare(path, sources[path]); err != nil {
			return nil, m.errorf("does not compile: %w", err)
		}
	}
	result.checkAdditions()
	if result.needsOwnBuild == "" && !slices.ContainsFunc(result.files, func(f fileDiff) bool { return len(f.changed) > 0 }) {
		return nil, m.errorf("changes no code")
	}
	return result, nil
}

func (m *mutation) buildAlone(format string, args ...any) {
	if m.needsOwnBuild == "" {
		m.needsOwnBuild = fmt.Sprintf(format, args...)
	}
}

func (m *mutation) compare(path, text string) error {
	soundText, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	diff := fileDiff{path: path, sound: &source{text: string(soundText)}, mutated: &source{text: text}}
	if filepath.Ext(path) != ".go" {
		m.buildAlone("it edits %s, which is not Go", path)
		m.files = append(m.files, diff)
		return nil
	}
	if diff.sound, err = parseSource(path, string(soundText)); err != nil {
		return err
	}
	if diff.mutated, err = parseSource(path, text); err != nil {
		return err
	}
	before, after := diff.sound.declarations(), diff.mutated.declarations()
	for _, key := range slices.Sorted(maps.Keys(before)) {
		switch {
		case after[key] == nil:
			m.buildAlone("it removes %s", key)
		case diff.sound.textOf(before[key]) == diff.mutated.textOf(after[key]):
		case diff.canDispatch(before[key], after[key]):
			diff.changed = append(diff.changed, functionPair{before[key].(*ast.FuncDecl), after[key].(*ast.FuncDecl)})
		default:
			m.buildAlone("it changes the declaration of %s", key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if before[key] == nil {
			diff.added = append(diff.added, after[key])
		}
	}
	diff.imports = slices.DeleteFunc(slices.Clone(diff.mutated.tree.Imports), func(spec *ast.ImportSpec) bool {
		return slices.ContainsFunc(diff.sound.tree.Imports, func(old *ast.ImportSpec) bool {
			return diff.sound.textOf(old) == diff.mutated.textOf(spec)
		})
	})
	m.files = append(m.files, diff)
	return nil
}

// canDispatch reports whether the sound declaration is a function that can hand its call to the mutated one.
func (d fileDiff) canDispatch(before, after ast.Decl) bool {
	sound, isFunction := before.(*ast.FuncDecl)
	mutated, staysFunction := after.(*ast.FuncDecl)
	if !isFunction || !staysFunction || sound.Body == nil || mutated.Body == nil {
		return false
	}
	// recover works only in the deferred function itself, not in one that it calls.
	recovers := slices.ContainsFunc(nodesIn[*ast.Ident](mutated), func(name *ast.Ident) bool { return name.Name == "recover" })
	return !recovers && d.sound.between(sound.Pos(), sound.Body.Pos()) == d.mutated.between(mutated.Pos(), mutated.Body.Pos())
}

// checkAdditions finds the additions that act without being called, and so would act with any mutant selected.
func (m *mutation) checkAdditions() {
	for _, file := range m.files {
		for _, spec := range file.imports {
			if spec.Name != nil && spec.Name.Name == "_" {
				m.buildAlone("it imports %s for its side effects", spec.Path.Value)
			}
		}
		for _, declaration := range file.added {
			name := namesOf(declaration)[0]
			if _, isFunction := declaration.(*ast.FuncDecl); isFunction && !m.mentions(name) {
				m.buildAlone("it adds %s, and does not call it by name", name) // init, or a method for an interface
			} else if !isFunction && len(nodesIn[*ast.CallExpr](declaration)) > 0 {
				m.buildAlone("it adds %s, whose value takes a call", name)
			}
		}
	}
}

// mentions reports whether the body of a changed or added function has the name.
func (m *mutation) mentions(name string) bool {
	for _, file := range m.files {
		for _, declaration := range file.newCode() {
			function, ok := declaration.(*ast.FuncDecl)
			if ok && slices.ContainsFunc(nodesIn[*ast.Ident](function), func(used *ast.Ident) bool {
				return used.Name == name && used != function.Name
			}) {
				return true
			}
		}
	}
	return false
}

// newCode returns the declarations of the mutated file that the sound one does not have as they are.
func (d fileDiff) newCode() []ast.Decl {
	code := slices.Clone(d.added)
	for _, pair := range d.changed {
		code = append(code, pair.mutated)
	}
	return code
}
