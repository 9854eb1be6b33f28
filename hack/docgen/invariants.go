package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

const (
	invariantNames  = "e2e/internal/invariant/invariant.go"
	invariantChecks = "e2e/check/finding.go"
)

// invariantLists are the variables in invariantChecks, by the argument that asks for each.
var invariantLists = map[string]string{"always": "invariants", "optional": "optionalInvariants"}

// invariants lists those that are checked. Each links to a heading of its own, which the test of links then demands.
func invariants(page *markdown, args []string) error {
	list, known := invariantLists[strings.Join(args, " ")]
	if !known {
		return errors.New("the source invariants takes always or optional")
	}
	described, namesErr := stringConstants(invariantNames)
	checked, listErr := keysOf(invariantChecks, list)
	err := errors.Join(namesErr, listErr)
	page.table("Invariant", "Broken by")
	for _, key := range checked {
		i := slices.IndexFunc(described, func(constant stringConstant) bool { return constant.name == nameOf(key) })
		if i < 0 || !strings.HasPrefix(described[i].meaning, "broken by ") {
			err = errors.Join(err, fmt.Errorf("the invariant %s needs a constant in %s, with the comment: NAME is broken by WHAT",
				types.ExprString(key), invariantNames))
			continue
		}
		name, meaning := described[i].value, strings.TrimPrefix(described[i].meaning, "broken by ")
		page.row(fmt.Sprintf("[%s](#%s)", code(name), name), capitalised(meaning))
	}
	return err
}

// keysOf returns the keys of a variable that is a map, or the first fields of one that is a list of structs.
func keysOf(path, variable string) (keys []ast.Expr, err error) {
	file, err := parseGo(path)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || spec.Names[0].Name != variable || len(spec.Values) != 1 {
			continue
		}
		if literal, ok := spec.Values[0].(*ast.CompositeLit); ok {
			for _, element := range literal.Elts {
				keys = append(keys, keyOf(element))
			}
			return keys, nil
		}
	}
	return nil, fmt.Errorf("%s has no list %s", path, variable)
}

func keyOf(element ast.Expr) ast.Expr {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		return pair.Key
	}
	if fields, ok := element.(*ast.CompositeLit); ok && len(fields.Elts) > 0 {
		return fields.Elts[0]
	}
	return element
}
