package scenario_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
	"github.com/bmclab-dev/bmclab/scenarios"
)

func compileSchema(t *testing.T) func(text string) error {
	g := NewWithT(t)
	text, err := scenario.JSONSchema()
	g.Expect(err).NotTo(HaveOccurred())
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	g.Expect(err).NotTo(HaveOccurred())
	compiler := jsonschema.NewCompiler()
	g.Expect(compiler.AddResource("schema.json", document)).To(Succeed())
	schema, err := compiler.Compile("schema.json")
	g.Expect(err).NotTo(HaveOccurred())
	return func(text string) error {
		file, err := yamlfile.Parse("s.yaml", []byte(text))
		g.Expect(err).NotTo(HaveOccurred())
		for _, document := range file.Documents {
			if err := schema.Validate(yamlfile.Plain(document)); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestTheSchemaAcceptsEveryBundledScenario(t *testing.T) {
	g, validate := NewWithT(t), compileSchema(t)
	bundled, err := e2e.Load("")
	g.Expect(err).NotTo(HaveOccurred())
	for _, s := range bundled {
		name := strings.TrimPrefix(s.File, "scenarios/")
		text, err := fs.ReadFile(scenarios.FS, name)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(validate(string(text))).To(Succeed(), name)
	}
	g.Expect(validate(lab + `- never: {request: {op: "${matrix.op}"}, count: "${matrix.n}", for: "${matrix.n}s"}`)).To(Succeed())
}

func TestTheSchemaRefusesMistakes(t *testing.T) {
	g, validate := NewWithT(t), compileSchema(t)
	for step, want := range map[string]string{
		"nevr: {}":                               "'nevr' not allowed",
		"never: {request: {op: power}}":          "/steps/0/never/request/op",
		"never: {request: {}, for: 2 seconds}":   "/steps/0/never/for",
		"never: {request: {}, count: {most: 1}}": "'most' not allowed",
		"instance: {name: prod}":                 "missing property 'do'",
		"fault: {name: f, drop: maybe}":          "/steps/0/fault/drop",
	} {
		g.Expect(validate(lab + "- " + step)).To(MatchError(ContainSubstring(want)))
	}
}

func TestTheSchemaDescribesEveryKey(t *testing.T) {
	type object struct {
		Properties  map[string]struct{ Description string }
		Definitions map[string]object
	}
	g := NewWithT(t)
	text, err := scenario.JSONSchema()
	g.Expect(err).NotTo(HaveOccurred())
	var root object
	g.Expect(json.Unmarshal(text, &root)).To(Succeed())
	root.Definitions["Scenario"] = object{Properties: root.Properties}
	for name, definition := range root.Definitions {
		for key, property := range definition.Properties {
			g.Expect(property.Description).NotTo(BeEmpty(), "%s.%s needs an entry in keyNotes", name, key)
		}
	}
}
