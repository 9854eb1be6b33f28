package scenario

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
)

// jsonSchema is the part of JSON Schema, draft 7, that scenarios need.
type jsonSchema struct {
	Schema      string        `json:"$schema,omitempty"`
	Ref         string        `json:"$ref,omitempty"`
	Title       string        `json:"title,omitempty"`
	Description string        `json:"description,omitempty"`
	Type        []string      `json:"type,omitempty"`
	Enum        []string      `json:"enum,omitempty"`
	Pattern     string        `json:"pattern,omitempty"`
	Items       *jsonSchema   `json:"items,omitempty"`
	AnyOf       []*jsonSchema `json:"anyOf,omitempty"`

	Required   []string               `json:"required,omitempty"`
	Properties map[string]*jsonSchema `json:"properties,omitempty"`
	// AdditionalProperties is false or a schema.
	AdditionalProperties any                    `json:"additionalProperties,omitempty"`
	Definitions          map[string]*jsonSchema `json:"definitions,omitempty"`
}

// JSONSchema describes scenario files to editors. It knows the keys and their types; names,
// and the fields of embedded objects, are for a [Loader] to check.
func JSONSchema() ([]byte, error) {
	d := definitions{
		"placeholder":     {Type: []string{"string"}, Pattern: `\$\{matrix\.`},
		"stepPlaceholder": {Type: []string{"string"}, Pattern: `\$\{(each|with|saved)\.`},
	}
	root := *d.ofStruct(reflect.TypeFor[Scenario]())
	root.Schema, root.Title, root.Definitions = "http://json-schema.org/draft-07/schema#", "bmclab scenario", d
	return json.MarshalIndent(root, "", "  ")
}

// definitions gathers the schemas of structs, by the names of their types.
type definitions map[string]*jsonSchema

func typed(names ...string) *jsonSchema { return &jsonSchema{Type: names} }

func reference(name string) *jsonSchema { return &jsonSchema{Ref: "#/definitions/" + name} }

// forms returns the ways in which a value of a type can be written.
func (d definitions) forms(t reflect.Type, choices []string) []*jsonSchema {
	switch {
	case t == reflect.TypeFor[*yaml.Node](), t.Kind() == reflect.Interface:
		return []*jsonSchema{{}}
	case t.Kind() == reflect.Pointer:
		return d.forms(t.Elem(), choices)
	case t.Kind() == reflect.Slice:
		one := d.forms(t.Elem(), choices)
		return append([]*jsonSchema{{Type: []string{"array"}, Items: orPlaceholder(one)}}, one...)
	case choices != nil:
		return []*jsonSchema{{Enum: choices}}
	case t == reflect.TypeFor[time.Duration]():
		return []*jsonSchema{{Type: []string{"string", "integer"}, Pattern: `^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))+)$`}}
	case t == reflect.TypeFor[Count]():
		return []*jsonSchema{typed("integer"), d.define(t)}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return []*jsonSchema{typed("string")}
	case t.Kind() == reflect.Struct:
		return []*jsonSchema{d.define(t)}
	case t.Kind() == reflect.Map:
		return []*jsonSchema{{Type: []string{"object"}, AdditionalProperties: &jsonSchema{AnyOf: append(d.forms(t.Elem(), nil), typed("null"))}}}
	case t.Kind() == reflect.Bool:
		return []*jsonSchema{typed("boolean")}
	case t.Kind() == reflect.Int:
		return []*jsonSchema{typed("integer")}
	case t.Kind() == reflect.Float64:
		return []*jsonSchema{typed("number")}
	default: // 2.10 and true need no quotes where text is expected
		return []*jsonSchema{typed("string", "number", "boolean")}
	}
}

func orPlaceholder(forms []*jsonSchema) *jsonSchema {
	return &jsonSchema{AnyOf: append(forms[:len(forms):len(forms)], reference("placeholder"), reference("stepPlaceholder"))}
}

func (d definitions) define(t reflect.Type) *jsonSchema {
	name := nameOf(t)
	if d[name] == nil {
		d[name] = &jsonSchema{} // a step may hold steps
		d[name] = d.ofStruct(t)
	}
	return reference(name)
}

// nameOf tells the condition of a fault from that of an object.
func nameOf(t reflect.Type) string {
	if t == reflect.TypeFor[fault.Condition]() {
		return "When"
	}
	return t.Name()
}

func (d definitions) ofStruct(t reflect.Type) *jsonSchema {
	object := &jsonSchema{Type: []string{"object"}, Properties: map[string]*jsonSchema{}, AdditionalProperties: false}
	d.addKeys(object, t)
	return object
}

func (d definitions) addKeys(object *jsonSchema, t reflect.Type) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if options == "inline" {
			d.addKeys(object, field.Type)
		} else if one := object.Properties[name]; one != nil { // a second field for the key takes a list
			one.AnyOf = append(one.AnyOf, d.forms(field.Type, nil)[0])
		} else if name != "" && name != "-" {
			note := keyNotes[nameOf(t)+"."+name]
			object.Properties[name] = orPlaceholder(d.forms(field.Type, note.choices))
			object.Properties[name].Description = note.text
			if note.required {
				object.Required = append(object.Required, name)
			}
		}
	}
}
