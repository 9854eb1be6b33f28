package compat_test

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var (
	privatePackage = regexp.MustCompile(`(^|/)(internal|cmd)(/|$)`)
	// privateFormats are the private packages whose types users write or read: the MAC file, the audit, the status, a probe's report and the simulator's inventory.
	privateFormats = []string{
		"operator/internal/macdb", "operator/internal/audit", "operator/internal/status", "operator/internal/registry", "redfishsim/cmd/redfishsim",
	}
	variableName = regexp.MustCompile(`^"(BMCLAB|REDFISHSIM)_[A-Z_]+"$`)
)

// sourceNames describes the JSON and YAML keys and the environment variables in a version's source.
// apidiff ignores struct tags, and a sample file shows only the keys that it happens to use.
func sourceNames(t *testing.T, v version) tree {
	names, files := map[string]tree{}, map[string]*ast.File{}
	err := fs.WalkDir(os.DirFS(v.root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "hack/") {
			return err
		}
		files[name], err = parser.ParseFile(token.NewFileSet(), v.path(name), nil, parser.SkipObjectResolution)
		return err
	})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	inlineGenerics(files)
	for name, file := range files {
		addNames(names, path.Dir(name), file)
	}
	NewWithT(t).Expect(names).NotTo(BeEmpty())
	return names
}

// inlineGenerics gives a type that is defined as G[A, B] the body of G, whose keys are its keys.
func inlineGenerics(files map[string]*ast.File) {
	var specs []*ast.TypeSpec
	generics := map[string]ast.Expr{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if spec, isType := node.(*ast.TypeSpec); isType && spec.TypeParams != nil {
				generics[spec.Name.Name] = spec.Type
			} else if isType {
				specs = append(specs, spec)
			}
		}
	}
	for _, spec := range specs {
		if instance, ok := spec.Type.(*ast.IndexListExpr); ok {
			name := types.ExprString(instance.X)
			spec.Type = cmp.Or(generics[name[strings.LastIndex(name, ".")+1:]], spec.Type)
		}
	}
}

func addNames(names map[string]tree, dir string, file *ast.File) {
	if slices.Contains(privateFormats, dir) {
		// Its Go names are free to change, so a key need only stay in the package.
		addKeys(names, file, func(*ast.Field) string { return dir })
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.BasicLit:
			if variableName.MatchString(node.Value) {
				names["the variable "+node.Value] = "present"
			}
		case *ast.TypeSpec:
			if node.Name.IsExported() && !privatePackage.MatchString(dir) {
				addKeys(names, node, func(field *ast.Field) string { return dir + "." + node.Name.Name + "." + fieldName(field) })
			}
		}
	}
}

func addKeys(names map[string]tree, root ast.Node, owner func(*ast.Field) string) {
	for node := range ast.Preorder(root) {
		field, isField := node.(*ast.Field)
		if !isField || field.Tag == nil {
			continue
		}
		tag, _ := strconv.Unquote(field.Tag.Value) // it has been parsed
		for _, format := range []string{"json", "yaml"} {
			value, tagged := reflect.StructTag(tag).Lookup(format)
			if !tagged || value == "-" {
				continue
			}
			key, options, _ := strings.Cut(value, ",")
			subject := owner(field) + ": the " + format + " key " + strconv.Quote(key)
			names[subject] = "present"
			if format == "json" && !strings.Contains(options, "omit") {
				names[subject+", even when empty,"] = "present"
			}
		}
	}
}

func fieldName(field *ast.Field) string {
	if len(field.Names) == 0 {
		return "(embedded)"
	}
	return field.Names[0].Name
}

func TestKeysAndVariablesKeepTheirNames(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		expectNone(t, "source", lost(sourceNames(t, old), sourceNames(t, now), ""))
	})
}

func TestWhichChangesToTheSourceLoseAName(t *testing.T) {
	const old = "package p; const v = \"BMCLAB_A\"; type T struct { A int `json:\"a\"`; B int `yaml:\"b,omitempty\"`; C int `json:\"-\"` }"
	describe := func(dir, source string) tree {
		file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		names := map[string]tree{}
		addNames(names, dir, file)
		return names
	}
	for _, c := range []struct{ dir, from, to, want string }{
		{"e2e", `"-"`, `"c"`, ""},
		{"e2e", `"b,omitempty"`, `"b"`, ""},
		{"e2e/internal/p", `"a"`, `"z"`, ""},
		{privateFormats[0], "T struct { A", "u struct { Z", ""},
		{privateFormats[0], `"a"`, `"z"`, `the json key "a" was`},
		{"e2e", `"a"`, `"-"`, `e2e.T.A: the json key "a" was`},
		{"e2e", `"a"`, `"a,omitempty"`, `"a", even when empty, was`},
		{"e2e", `"b,`, `"z,`, `e2e.T.B: the yaml key "b" was`},
		{"e2e/cmd/p", "BMCLAB_A", "BMCLAB_Z", `the variable "BMCLAB_A" was`},
	} {
		want := BeEmpty()
		if c.want != "" {
			want = ContainElement(ContainSubstring(c.want))
		}
		NewWithT(t).Expect(lost(describe(c.dir, old), describe(c.dir, strings.Replace(old, c.from, c.to, 1)), "")).To(want, "%v", c)
	}
}
