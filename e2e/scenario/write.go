package scenario

import (
	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// MarshalYAML writes the step as it would stand in a scenario, whether it was loaded or made in Go.
// A value such as Match takes the place of its raw form. A loaded step that uses ${saved.NAME} is written as it was read.
func (s Step) MarshalYAML() (any, error) {
	if s.deferred != nil {
		return s.deferred.written(s.Name)
	}
	type fields Step
	if err := s.Edit.refreshRaw(); err != nil {
		return nil, err
	}
	n, err := yamlfile.Encode(fields(s))
	for key, value := range yamlfile.Pairs(n) {
		if key.Value != "apply" && key.Value != "steps" && value.Kind == yaml.MappingNode {
			value.Style = yaml.FlowStyle
		}
	}
	return n, err
}

func (e *Edit) refreshRaw() (err error) {
	var objects []any
	for _, object := range e.Apply {
		objects = append(objects, object.Object)
	}
	if len(objects) == 1 {
		e.RawApply, err = yamlfile.Encode(objects[0])
	} else if len(objects) > 1 {
		e.RawApply, err = yamlfile.Encode(objects)
	}
	return err
}

// encodeWith encodes a struct once one of its raw fields has been given the values that stand for it, if there are any.
func encodeWith(fields any, raw **yaml.Node, values map[string]any) (_ *yaml.Node, err error) {
	if values != nil {
		if *raw, err = yamlfile.Encode(values); err != nil {
			return nil, err
		}
	}
	return yamlfile.Encode(fields)
}

// MarshalYAML is for [Step.MarshalYAML].
func (r Refused) MarshalYAML() (any, error) {
	type fields Refused
	if err := r.Edit.refreshRaw(); err != nil {
		return nil, err
	}
	return yamlfile.Encode(fields(r))
}

// MarshalYAML is for [Step.MarshalYAML].
func (p Patch) MarshalYAML() (any, error) {
	type fields Patch
	return encodeWith((*fields)(&p), &p.RawMerge, p.Merge)
}

// MarshalYAML is for [Step.MarshalYAML].
func (a Assertion) MarshalYAML() (any, error) {
	type fields Assertion
	return encodeWith((*fields)(&a), &a.RawMatch, a.Match)
}

// MarshalYAML is for [Step.MarshalYAML].
func (f RequestFilter) MarshalYAML() (any, error) {
	type fields RequestFilter
	return encodeWith((*fields)(&f), &f.RawBody, f.Body)
}

// MarshalYAML writes an exact count as a number.
func (c Count) MarshalYAML() (any, error) {
	type bounds Count
	if c.Max != nil && *c.Max == c.Min {
		return c.Min, nil
	}
	return yamlfile.Encode(bounds(c))
}

// MarshalText is the reverse of [ObjectRef.UnmarshalText].
func (r ObjectRef) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// MarshalText is the reverse of [Kind.UnmarshalText].
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.Name), nil }
