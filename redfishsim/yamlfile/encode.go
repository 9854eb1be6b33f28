package yamlfile

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Encode is the reverse of [File.Decode]. It leaves out the fields that are empty or have no
// `yaml` tag, and writes a list of one plain value as that value. A [yaml.Marshaler] encodes itself.
func Encode(value any) (*yaml.Node, error) { return encode(reflect.ValueOf(value)) }

func encode(v reflect.Value) (*yaml.Node, error) {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}, nil
	}
	switch value := v.Interface().(type) {
	case *yaml.Node:
		return value, nil
	case time.Duration:
		return Encode(value.String())
	case yaml.Marshaler:
		form, err := value.MarshalYAML()
		if err != nil {
			return nil, err
		}
		return Encode(form)
	case encoding.TextMarshaler:
		text, err := value.MarshalText()
		if err != nil {
			return nil, err
		}
		return Encode(string(text))
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return encode(v.Elem())
	case reflect.Slice:
		return encodeList(v)
	case reflect.Map:
		return encodeMap(v)
	case reflect.Struct:
		n := &yaml.Node{Kind: yaml.MappingNode}
		return n, encodeFields(n, v, Position{})
	case reflect.String:
		return textNode(v.String()), nil
	default:
		n := &yaml.Node{}
		return n, n.Encode(v.Interface())
	}
}

// textNode quotes a text with white space other than the plain space, since a block or an indentation could lose it.
func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }) || text == "<<" {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func encodeList(v reflect.Value) (*yaml.Node, error) {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range v.Seq2() {
		encoded, err := encode(item)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, encoded)
	}
	// Where anything may stand, a value and a list of it differ.
	if len(n.Content) == 1 && n.Content[0].Kind == yaml.ScalarNode && v.Type().Elem().Kind() != reflect.Interface {
		return n.Content[0], nil
	}
	return n, nil
}

func encodeMap(v reflect.Value) (*yaml.Node, error) {
	n, keys := &yaml.Node{Kind: yaml.MappingNode}, v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for _, key := range keys {
		value, err := encode(v.MapIndex(key))
		if err != nil {
			return nil, fmt.Errorf("%v: %w", key, err)
		}
		n.Content = append(n.Content, textNode(fmt.Sprint(key)), value)
	}
	return n, nil
}

// encodeFields adds a struct's keys to a map. at says which keys were written, if the struct was decoded.
func encodeFields(n *yaml.Node, v reflect.Value, at Position) error {
	for field, value := range v.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		// A duration of 0s that was written may not be the default.
		isSet := !value.IsZero() || field.Type == reflect.TypeFor[time.Duration]() && at.Has(name)
		switch {
		case field.Type == positionType:
			at = value.Interface().(Position)
		case options == "inline":
			if err := encodeFields(n, value, at); err != nil {
				return err
			}
		case name != "" && name != "-" && isSet && Lookup(n, name) == nil:
			encoded, err := encode(value)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			n.Content = append(n.Content, textNode(name), encoded)
		}
	}
	return nil
}
