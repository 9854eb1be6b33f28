// Package document holds Redfish resources as JSON objects. Their shape is
// open, since a capture of real hardware may contain anything.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
)

// Root is the URI of the service root.
const Root = "/redfish/v1"

// Object is a JSON object. Objects in a [Tree] are shared between BMCs and are
// never changed in place: [Merge] returns a new one.
type Object = map[string]any

// Decode parses one JSON object, keeping its numbers as written.
func Decode(data []byte) (Object, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not JSON: text follows the first value")
	}
	object, ok := value.(Object)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	return object, nil
}

// Get returns the value at a path of property names, or the zero value if
// nothing of that type is there.
func Get[T any](object Object, path ...string) T {
	var value any = object
	for _, name := range path {
		parent, _ := value.(Object)
		value = parent[name]
	}
	typed, _ := value.(T)
	return typed
}

// Text returns the string at path, or "".
func Text(object Object, path ...string) string { return Get[string](object, path...) }

// Items returns the items of type T in the array at path.
func Items[T any](object Object, path ...string) []T {
	var items []T
	for _, item := range Get[[]any](object, path...) {
		if typed, ok := item.(T); ok {
			items = append(items, typed)
		}
	}
	return items
}

// Integer returns value as an integer, whichever decoder made it.
func Integer(value any) (int64, bool) {
	switch number := value.(type) {
	case int:
		return int64(number), true
	case int64:
		return number, true
	case float64:
		return int64(number), number == float64(int64(number))
	case json.Number:
		integer, err := number.Int64()
		return integer, err == nil
	}
	return 0, false
}

// Link returns a reference to uri.
func Link(uri string) Object { return Object{"@odata.id": uri} }

// Target returns the URI that the reference at path points to, or "".
func Target(object Object, path ...string) string {
	return Text(Get[Object](object, path...), "@odata.id")
}

// Type returns the name of a resource's schema, such as "ComputerSystem".
func Type(object Object) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(Text(object, "@odata.type"), "#"), ".")
	return name
}

// Merge returns base with patch applied as in RFC 7386: objects merge, null
// removes and anything else replaces. Neither argument is changed.
func Merge(base, patch Object) Object {
	merged := make(Object, len(base)+len(patch))
	maps.Copy(merged, base)
	for name, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(merged, name)
		case Object:
			merged[name] = Merge(Get[Object](base, name), value)
		default:
			merged[name] = value
		}
	}
	return merged
}

// Rewrite returns a deep copy of object in which replace has been offered every
// property, outermost first. A value that it replaces is not entered.
func Rewrite(object Object, replace func(name string, value any) (any, bool)) Object {
	rewritten := make(Object, len(object))
	for name, value := range object {
		rewritten[name] = rewriteValue(name, value, replace)
	}
	return rewritten
}

func rewriteValue(name string, value any, replace func(string, any) (any, bool)) any {
	if replacement, ok := replace(name, value); ok {
		return replacement
	}
	switch value := value.(type) {
	case Object:
		return Rewrite(value, replace)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = rewriteValue(name, item, replace)
		}
		return items
	}
	return value
}
