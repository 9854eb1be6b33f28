package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
)

// parseGo reads a Go file. Its source has what an import would not give: comments, and internal packages.
func parseGo(path string) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
}

// stringOf returns the value of a string literal, or "" for any other node.
func stringOf(node ast.Node) string {
	literal, ok := node.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // the parser has checked it
	return text
}

// nameOf returns the last part of a name such as a.B, or "" for any other node.
func nameOf(node ast.Node) string {
	switch name := node.(type) {
	case *ast.Ident:
		return name.Name
	case *ast.SelectorExpr:
		return name.Sel.Name
	}
	return ""
}

// stringConstant is an exported constant, with what its comment says after its name.
type stringConstant struct{ name, value, meaning string }

// stringConstants returns the exported constants of a file, each of which must be a string with a comment.
func stringConstants(path string) (all []stringConstant, err error) {
	file, err := parseGo(path)
	if err != nil {
		return nil, err
	}
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST {
			continue
		}
		for _, spec := range group.Specs {
			constant := spec.(*ast.ValueSpec)
			name, comment := constant.Names[0].Name, constant.Doc.Text()
			if !group.Lparen.IsValid() {
				comment = group.Doc.Text()
			}
			switch {
			case !ast.IsExported(name):
			case len(constant.Values) != 1 || stringOf(constant.Values[0]) == "":
				err = errors.Join(err, errors.New(name+" needs one string literal as its value"))
			case !strings.HasPrefix(comment, name+" "):
				err = errors.Join(err, errors.New(name+" needs a comment that begins with its name"))
			default:
				all = append(all, stringConstant{name, stringOf(constant.Values[0]), withoutSubject(comment, name)})
			}
		}
	}
	return all, err
}

// values returns a source that lists the constants of a file, under a heading for their column.
func values(heading, path string) source {
	return func(page *markdown, _ []string) error {
		all, err := stringConstants(path)
		page.table(heading, "Meaning")
		for _, constant := range all {
			page.row(code(constant.value), capitalised(constant.meaning))
		}
		return err
	}
}

func capitalised(text string) string {
	first := firstWord.FindString(text)
	if first == "" {
		return text
	}
	return strings.ToUpper(first[:1]) + text[1:]
}
