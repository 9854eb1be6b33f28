package scenario

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

type form string

const (
	formText   form = "text"
	formScalar form = "a number, true or false"
	formList   form = "a list"
	formMap    form = "a map"
)

// shape is what a part of an object may hold. A nil shape allows anything.
// It lets unquoted True or 2.10 mean text where text is expected, and catches a
// misspelt field, which in a `never` would otherwise pass.
type shape struct {
	form form
	// fields are the only keys of a map; without them, any key holds an element.
	fields  map[string]*shape
	element *shape
	// choices, if set, are the only texts that occur.
	choices []string
}

var textShape = &shape{form: formText}

func shapeOfCustomResource(schema *apiextensionsv1.JSONSchemaProps) *shape {
	s := shapeOfSchema(schema)
	if s != nil && s.fields != nil {
		s.fields["apiVersion"], s.fields["kind"] = textShape, textShape
		s.fields["metadata"] = shapeOfType(reflect.TypeFor[metav1.ObjectMeta]())
	}
	return s
}

func shapeOfSchema(schema *apiextensionsv1.JSONSchemaProps) *shape {
	switch {
	case schema == nil, schema.Type == "", schema.XPreserveUnknownFields != nil:
		return nil
	case schema.Type == "string":
		text := &shape{form: formText}
		for _, choice := range schema.Enum {
			text.choices = append(text.choices, strings.Trim(string(choice.Raw), `"`))
		}
		return text
	case schema.Type == "array" && schema.Items != nil:
		return &shape{form: formList, element: shapeOfSchema(schema.Items.Schema)}
	case schema.Type != "object":
		return &shape{form: formScalar}
	case schema.AdditionalProperties != nil:
		return &shape{form: formMap, element: shapeOfSchema(schema.AdditionalProperties.Schema)}
	}
	s := &shape{form: formMap, fields: map[string]*shape{}}
	for name, property := range schema.Properties {
		s.fields[name] = shapeOfSchema(&property)
	}
	return s
}

func shapeOfType(t reflect.Type) *shape {
	switch {
	case t.Kind() == reflect.Pointer:
		return shapeOfType(t.Elem())
	case t.Kind() == reflect.Interface, reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return nil
	case t == reflect.TypeFor[apiextensionsv1.JSONSchemaProps](): // it nests without end
		return nil
	case t.Kind() == reflect.String, t == reflect.TypeFor[[]byte]():
		return textShape
	case t.Kind() == reflect.Slice:
		return &shape{form: formList, element: shapeOfType(t.Elem())}
	case t.Kind() == reflect.Map:
		return &shape{form: formMap, element: shapeOfType(t.Elem())}
	case t.Kind() != reflect.Struct:
		return &shape{form: formScalar}
	}
	s := &shape{form: formMap, fields: map[string]*shape{}}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			s.fields[name] = shapeOfType(field.Type)
		} else if field.Anonymous {
			maps.Copy(s.fields, shapeOfType(field.Type).fields)
		}
	}
	return s
}

// reportFunc records a problem at a line.
type reportFunc func(line int, format string, args ...any)

// convert turns a node into JSON's values, and reports where it does not have this shape.
func (s *shape) convert(n *yaml.Node, report reportFunc) any {
	switch {
	case s == nil || yamlfile.IsNull(n):
		return yamlfile.Plain(n)
	case s.form == formText && n.Kind == yaml.ScalarNode:
		if s.choices != nil && !slices.Contains(s.choices, n.Value) {
			report(n.Line, "%s", yamlfile.Unknown("value", n.Value, s.choices))
		}
		return n.Value
	case s.form == formScalar && n.Kind == yaml.ScalarNode && (n.ShortTag() != "!!str" || placeholder.MatchString(n.Value)):
		return yamlfile.Plain(n)
	case s.form == formList && n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = s.element.convert(item, report)
		}
		return items
	case s.form == formMap && n.Kind == yaml.MappingNode:
		return s.convertMap(n, report)
	}
	report(n.Line, "expected %s, found %s", s.form, yamlfile.Describe(n))
	return yamlfile.Plain(n)
}

func (s *shape) convertMap(n *yaml.Node, report reportFunc) map[string]any {
	values := map[string]any{}
	for key, value := range yamlfile.Pairs(n) {
		values[key.Value] = s.field(key.Value, key.Line, report).convert(value, report)
	}
	return values
}

// field returns the shape under a key of a map, and reports a key that the map cannot have.
func (s *shape) field(name string, line int, report reportFunc) *shape {
	if s == nil || s.form != formMap {
		return nil
	}
	if s.fields == nil {
		return s.element
	}
	inner, known := s.fields[name]
	if !known {
		report(line, "%s", yamlfile.Unknown("field", name, slices.Collect(maps.Keys(s.fields))))
	}
	return inner
}
