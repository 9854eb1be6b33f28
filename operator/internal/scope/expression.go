package scope

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

const expressionCostLimit = 1_000_000

// fieldsBelow is what an expression can see. Another field is never there, so naming one is a mistake.
var fieldsBelow = map[string][]string{
	"object":          {"kind", "metadata", "spec"},
	"object.metadata": {"name", "namespace", "labels", "annotations"},
	"object.spec":     specFields(),
}

// specFields returns the names in the spec of any kind.
func specFields() []string {
	scheme, names := runtime.NewScheme(), map[string]bool{}
	_ = v1alpha1.AddToScheme(scheme) // it cannot fail
	for _, kind := range scheme.KnownTypes(v1alpha1.GroupVersion) {
		if spec, found := kind.FieldByName("Spec"); found {
			for _, field := range reflect.VisibleFields(spec.Type) {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				names[name] = true
			}
		}
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

// expression is a compiled --watch-expression.
type expression struct {
	program cel.Program
	// words has each field name and string in the source, and so each key that it can look up.
	words map[string]bool
	// scansLabels means that it loops over the labels, and may read any of them.
	scansLabels bool
}

// compile returns nil for an empty source.
func compile(source string) (*expression, error) {
	if source == "" {
		return nil, nil
	}
	environment, err := cel.NewEnv(cel.Variable("object", cel.MapType(cel.StringType, cel.DynType)), cel.OptionalTypes())
	if err != nil {
		return nil, err
	}
	tree, issues := environment.Compile(source)
	if issues.Err() != nil {
		return nil, fmt.Errorf("--watch-expression: %w", issues.Err())
	}
	if result := tree.OutputType(); result != cel.BoolType && result != cel.DynType {
		return nil, fmt.Errorf("--watch-expression=%q gives %s, not true or false", source, result)
	}
	if path := pathOf(tree.NativeRep().Expr()); strings.HasPrefix(path, "object.") && !strings.HasPrefix(path, "object.spec.") && tree.OutputType() != cel.BoolType {
		return nil, fmt.Errorf("--watch-expression=%q is not true or false; compare it with something", source)
	}
	e := &expression{words: map[string]bool{}}
	ast.PreOrderVisit(tree.NativeRep().Expr(), ast.NewExprVisitor(func(node ast.Expr) {
		if problem := e.note(node); problem != nil {
			err = problem
		}
	}))
	if err != nil {
		return nil, err
	}
	e.program, err = environment.Program(tree, cel.CostLimit(expressionCostLimit))
	return e, err
}

func (e *expression) note(node ast.Expr) error {
	switch node.Kind() {
	case ast.LiteralKind:
		if text, ok := node.AsLiteral().Value().(string); ok {
			e.words[text] = true
		}
	case ast.ComprehensionKind:
		e.scansLabels = e.scansLabels || pathOf(node.AsComprehension().IterRange()) == "object.metadata.labels"
	case ast.SelectKind:
		parent, field := pathOf(node.AsSelect().Operand()), node.AsSelect().FieldName()
		e.words[field] = true
		if known := fieldsBelow[parent]; known != nil && !slices.Contains(known, field) {
			return fmt.Errorf("--watch-expression: %s has no field %q, only %s", parent, field, strings.Join(known, ", "))
		}
	}
	return nil
}

func pathOf(node ast.Expr) string {
	if node.Kind() == ast.SelectKind {
		return pathOf(node.AsSelect().Operand()) + "." + node.AsSelect().FieldName()
	}
	return node.AsIdent()
}

// isTrueOf counts a failure, as on an absent key, as false: when in doubt, an object is not ours.
func (e *expression) isTrueOf(object client.Object) bool {
	var spec map[string]any
	if e.words["spec"] {
		if whole, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object); err == nil {
			spec, _ = whole["spec"].(map[string]any)
		}
	}
	metadata := map[string]any{"name": object.GetName(), "namespace": object.GetNamespace(), "labels": object.GetLabels(), "annotations": object.GetAnnotations()}
	result, _, err := e.program.Eval(map[string]any{"object": map[string]any{"kind": KindOf(object), "metadata": metadata, "spec": spec}})
	return err == nil && result.Value() == true
}

// KindOf also knows the kind of a typed object, which decoding leaves empty.
func KindOf(object client.Object) string {
	if kind := object.GetObjectKind().GroupVersionKind().Kind; kind != "" {
		return kind
	}
	return reflect.TypeOf(object).Elem().Name()
}
