package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// source is a parsed Go file.
type source struct {
	text      string
	tree      *ast.File
	positions *token.File
}

func parseSource(path, text string) (*source, error) {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &source{text: text, tree: tree, positions: files.File(tree.Pos())}, nil
}

func (s *source) offset(pos token.Pos) int { return s.positions.Offset(pos) }

func (s *source) between(from, to token.Pos) string { return s.text[s.offset(from):s.offset(to)] }

func (s *source) textOf(node ast.Node) string { return s.between(node.Pos(), node.End()) }

// declarations returns all but the imports, each under a key that an edit of its body or value leaves the same.
func (s *source) declarations() map[string]ast.Decl {
	found := map[string]ast.Decl{}
	for _, declaration := range s.tree.Decls {
		key := strings.Join(namesOf(declaration), ", ")
		if key == "" {
			continue
		}
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv != nil {
			key = strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*") + "." + key
		}
		for found[key] != nil { // init and _ can be declared many times
			key += "'"
		}
		found[key] = declaration
	}
	return found
}

// namesOf returns the names that a declaration introduces. An import has none.
func namesOf(declaration ast.Decl) (names []string) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		return []string{d.Name.Name}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// nodesIn returns the nodes of one type in a tree, each before those inside it.
func nodesIn[T ast.Node](root ast.Node) (found []T) {
	for node := range ast.Preorder(root) {
		if match, ok := node.(T); ok {
			found = append(found, match)
		}
	}
	return found
}
