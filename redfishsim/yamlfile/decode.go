package yamlfile

import (
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Decoder is a type that decodes itself, and records its problems in the file.
type Decoder interface {
	DecodeYAML(f *File, n *yaml.Node)
}

// Position, embedded in a struct, is told where the struct and its keys stood.
type Position struct {
	Line    int `json:"-"`
	keys    map[string]int
	misfits map[string]bool
}

// Has reports whether the key was written.
func (p Position) Has(key string) bool {
	_, ok := p.keys[key]
	return ok
}

// Misfit reports whether decoding found a problem in the key's value, so that a further message would be noise.
func (p Position) Misfit(key string) bool { return p.misfits[key] }

// LineOf returns the line of a key, or of the struct if the key was not written.
func (p Position) LineOf(key string) int {
	if line, ok := p.keys[key]; ok {
		return line
	}
	return p.Line
}

// Decode fills the value that target points to, and records what does not fit;
// see [File.Err]. Keys are the `yaml` tags of struct fields, and no other key is
// allowed. A string takes its text as written, so On, true and 2.10 need no
// quotes. One value can stand for a list of one. A field may also be a
// time.Duration, a *yaml.Node, an any (see [Plain]), a [Decoder] or an
// encoding.TextUnmarshaler. Of two fields with one key, the later one is filled.
func (f *File) Decode(n *yaml.Node, target any) {
	f.decode(n, reflect.ValueOf(target).Elem(), "")
}

var (
	nodeType     = reflect.TypeFor[*yaml.Node]()
	positionType = reflect.TypeFor[Position]()
)

// decode fills v; key is the nearest enclosing key, for messages.
func (f *File) decode(n *yaml.Node, v reflect.Value, key string) {
	if IsNull(n) {
		return
	}
	if v.Type() == nodeType {
		v.Set(reflect.ValueOf(n))
		return
	}
	switch target := v.Addr().Interface().(type) {
	case Decoder:
		target.DecodeYAML(f, n)
	case *time.Duration:
		duration, err := time.ParseDuration(n.Value)
		if err != nil || duration < 0 {
			f.mismatch(n, key, "a duration such as 250ms, 30s or 2m")
			return
		}
		*target = duration
	case encoding.TextUnmarshaler:
		if n.Kind != yaml.ScalarNode {
			f.mismatch(n, key, "text")
		} else if err := target.UnmarshalText([]byte(n.Value)); err != nil {
			f.Problemf(n.Line, "%s: %v", key, err)
		}
	default:
		f.decodeByKind(n, v, key)
	}
}

func (f *File) decodeByKind(n *yaml.Node, v reflect.Value, key string) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.decode(n, v.Elem(), key)
	case reflect.Interface:
		v.Set(reflect.ValueOf(Plain(n)))
	case reflect.Slice:
		items := Items(n)
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i, item := range items {
			if IsNull(item) {
				f.mismatch(item, key, "a list item")
			}
			f.decode(item, v.Index(i), key)
		}
	case reflect.Map, reflect.Struct:
		switch {
		case n.Kind != yaml.MappingNode:
			f.mismatch(n, key, "a map")
		case v.Kind() == reflect.Map:
			f.decodeMap(n, v)
		default:
			f.decodeStruct(n, v)
		}
	default:
		f.decodeScalar(n, v, key)
	}
}

func (f *File) decodeMap(n *yaml.Node, v reflect.Value) {
	v.Set(reflect.MakeMap(v.Type()))
	for key, value := range Pairs(n) {
		element := reflect.New(v.Type().Elem()).Elem()
		f.decode(value, element, key.Value)
		v.SetMapIndex(reflect.ValueOf(key.Value).Convert(v.Type().Key()), element)
	}
}

func (f *File) decodeStruct(n *yaml.Node, v reflect.Value) {
	position := Position{Line: n.Line, keys: map[string]int{}, misfits: map[string]bool{}}
	fields := map[string]reflect.Value{}
	collectFields(v, fields, position)
	for key, value := range Pairs(n) {
		field, known := fields[key.Value]
		if !known {
			f.Problemf(key.Line, "%s", Unknown("key", key.Value, slices.Collect(maps.Keys(fields))))
			continue
		}
		position.keys[key.Value] = key.Line
		before := len(f.problems)
		f.decode(value, field, key.Value)
		if len(f.problems) > before {
			position.misfits[key.Value] = true
		}
	}
}

// collectFields gathers a struct's fields by key, those of inline structs too, and sets its positions.
func collectFields(v reflect.Value, fields map[string]reflect.Value, position Position) {
	for field, value := range v.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case field.Type == positionType:
			value.Set(reflect.ValueOf(position))
		case options == "inline":
			collectFields(value, fields, position)
		case name != "" && name != "-":
			fields[name] = value
		}
	}
}

func (f *File) decodeScalar(n *yaml.Node, v reflect.Value, key string) {
	if v.Kind() == reflect.String {
		if n.Kind != yaml.ScalarNode {
			f.mismatch(n, key, "text")
			return
		}
		v.SetString(n.Value)
		return
	}
	// Quotes around a number or a boolean change nothing where only that type can be meant.
	unquoted := yaml.Node{Kind: n.Kind, Value: n.Value}
	want, fits := "a number", n.Kind == yaml.ScalarNode && !IsNull(&unquoted)
	switch {
	case v.Kind() == reflect.Bool:
		want = "true or false"
	case v.CanInt(), v.CanUint():
		// The library would cut 2.5 to 2, and read 010 as 8.
		want, fits = "a whole number", fits && unquoted.ShortTag() == "!!int" && (n.Value == "0" || n.Value[0] != '0')
	}
	if !fits || unquoted.Decode(v.Addr().Interface()) != nil {
		f.mismatch(n, key, want)
	}
}

func (f *File) mismatch(n *yaml.Node, key, want string) {
	if key != "" {
		key += ": "
	}
	f.Problemf(n.Line, "%sexpected %s, found %s", key, want, Describe(n))
}
