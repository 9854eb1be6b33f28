package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/config"
)

var firstWord = regexp.MustCompile(`^\w+`)

// kinds lists the fields of each CRD.
func kinds(page *markdown, _ []string) error {
	crds, err := controlplane.ReadCRDs(config.CRDs)
	for _, crd := range crds {
		schema := *crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		page.block("### %s", crd.Spec.Names.Kind)
		page.block("%s Scope: %s.", prose(schema.Description), crd.Spec.Scope)
		page.table("Field", "Type", "Meaning")
		for _, common := range []string{"apiVersion", "kind", "metadata"} {
			delete(schema.Properties, common)
		}
		fields(page, "", schema)
	}
	return err
}

func fields(page *markdown, prefix string, parent apiextensionsv1.JSONSchemaProps) {
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field, path := parent.Properties[name], prefix+name
		inner := field
		if field.Items != nil {
			inner, path = *field.Items.Schema, path+"[]"
		}
		shape, wellKnown := shapeOf(inner)
		if slices.Contains(parent.Required, name) {
			shape += ", required"
		}
		if path != "spec" && path != "status" {
			page.row(code(path), shape, withoutSubject(field.Description, firstWord.FindString(field.Description)))
		}
		if !wellKnown {
			fields(page, path+".", inner)
		}
	}
}

// shapeOf reports whether the shape is so well known that its own fields need no rows.
func shapeOf(field apiextensionsv1.JSONSchemaProps) (shape string, wellKnown bool) {
	keys := strings.Join(slices.Sorted(maps.Keys(field.Properties)), ", ")
	switch {
	case strings.HasPrefix(keys, "lastTransitionTime, message"):
		return "condition", true
	case keys == "matchExpressions, matchLabels":
		return "label selector", true
	case keys == "name" || keys == "name, namespace":
		return code("{" + keys + "}"), true
	case field.XIntOrString:
		return "quantity", true
	case field.AdditionalProperties != nil:
		return "map", true
	}
	var choices []string
	for _, choice := range field.Enum {
		choices = append(choices, strings.Trim(string(choice.Raw), `"`))
	}
	if choices != nil {
		return strings.Join(choices, " or "), true
	}
	return field.Type, false
}

// constants lists the labels and annotations that a file of the API declares, with their comments.
func constants(page *markdown, args []string) error {
	file, err := parser.ParseFile(token.NewFileSet(), args[0], nil, parser.ParseComments)
	if err != nil {
		return err
	}
	page.table("Key", "Is", "Meaning")
	naming := regexp.MustCompile(`\w+(Label|Annotation)\b`)
	for node := range ast.Preorder(file) {
		declaration, ok := node.(*ast.GenDecl)
		if !ok || declaration.Tok != token.CONST {
			continue
		}
		for _, spec := range declaration.Specs {
			constant := spec.(*ast.ValueSpec)
			name := naming.FindStringSubmatch(constant.Names[0].Name)
			sum, isKey := constant.Values[0].(*ast.BinaryExpr)
			if name == nil || !isKey {
				continue
			}
			comment := constant.Doc
			if !declaration.Lparen.IsValid() {
				comment = declaration.Doc
			}
			if !strings.HasPrefix(comment.Text(), name[0]) {
				err = errors.Join(err, errors.New(name[0]+" needs a comment that begins with its name"))
			}
			key := v1alpha1.Group + strings.Trim(sum.Y.(*ast.BasicLit).Value, `"`)
			page.row(code(key), strings.ToLower(name[1]), withoutSubject(comment.Text(), name[0]))
		}
	}
	return err
}

// withoutSubject turns "Name is the key" into "the key", since the name is Go's and not the reader's.
func withoutSubject(comment, name string) string {
	return strings.TrimPrefix(strings.TrimLeft(strings.TrimPrefix(comment, name), ", "), "is ")
}
