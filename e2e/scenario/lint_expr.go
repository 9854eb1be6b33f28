package scenario

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

var objectField = regexp.MustCompile(`\bobject((?:\.\w+)+)(\()?`)

// compile takes a test. It returns nil for an expression that has a problem.
func (l *linter) compile(key, source string, line int, object *shape) cel.Program {
	program, result := l.compileValue(key, source, line, object)
	if result != nil && result != cel.BoolType && result != cel.DynType {
		l.file.Problemf(line, "%s gives %s, not true or false", key, result)
	}
	return program
}

// compileValue is compile for an expression of any type.
func (l *linter) compileValue(key, source string, line int, object *shape) (cel.Program, *cel.Type) {
	const costLimit = 10_000_000
	environment, err := cel.NewEnv(cel.Variable("object", cel.MapType(cel.StringType, cel.DynType)), cel.OptionalTypes())
	if err != nil {
		l.reportEach(line, err)
		return nil, nil
	}
	tree, issues := environment.Compile(source)
	for _, issue := range issues.Errors() {
		l.file.Problemf(line, "%s, at column %d: %s", key, issue.Location.Column()+1, issue.Message)
	}
	if issues.Err() != nil {
		return nil, nil
	}
	// A misspelt field only makes the expression fail, which counts as not true.
	ast.PreOrderVisit(tree.NativeRep().Expr(), ast.NewExprVisitor(func(expr ast.Expr) {
		l.shapeOfExpr(expr, object, line)
		l.checkComparison(expr, object, line)
	}))
	program, err := environment.Program(tree, cel.CostLimit(costLimit))
	l.reportEach(line, err)
	return program, tree.OutputType()
}

// checkComparison finds a misspelt word in object.a.b == 'word'.
func (l *linter) checkComparison(expr ast.Expr, object *shape, line int) {
	if name := expr.AsCall().FunctionName(); name != operators.Equals && name != operators.NotEquals {
		return
	}
	field, literal := l.shapeOfExpr(expr.AsCall().Args()[0], object, line), expr.AsCall().Args()[1]
	if field == nil || field.choices == nil || literal.Kind() != ast.LiteralKind {
		return
	}
	if word, isText := literal.AsLiteral().Value().(string); isText {
		l.checkChoice(line, "value", word, field.choices...)
	}
}

// shapeOfExpr follows object.a.b through the object's shape. For any other expression it returns nil.
func (l *linter) shapeOfExpr(expr ast.Expr, object *shape, line int) *shape {
	switch {
	case expr.Kind() == ast.IdentKind && expr.AsIdent() == "object":
		return object
	case expr.Kind() == ast.SelectKind:
		selection := expr.AsSelect()
		return l.shapeOfExpr(selection.Operand(), object, line).field(selection.FieldName(), line, l.file.Problemf)
	default:
		return nil
	}
}

// fieldsOf returns the paths of the form object.a.b in an expression.
func fieldsOf(source string) [][]string {
	var paths [][]string
	for _, match := range objectField.FindAllStringSubmatch(source, -1) {
		path := strings.Split(match[1], ".")[1:]
		if isMethod := match[2] != ""; isMethod {
			path = path[:len(path)-1]
		}
		if len(path) > 0 && !slices.ContainsFunc(paths, func(other []string) bool { return slices.Equal(other, path) }) {
			paths = append(paths, path)
		}
	}
	return paths
}
