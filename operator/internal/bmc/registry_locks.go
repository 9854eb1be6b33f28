package bmc

import (
	"fmt"
	"slices"
	"strconv"
)

// dependency sets a property of one attribute while others have certain values.
type dependency struct {
	MapFrom                       []term
	MapToAttribute, MapToProperty string
	MapToValue                    any
}

// term compares one attribute with a value.
type term struct {
	MapFromAttribute, MapFromProperty, MapFromCondition, MapTerms string

	MapFromValue any
}

// Writable reports whether the BMC lets an attribute be changed now.
func (r Registry) Writable(name string) bool { return r.WritableWith(name, nil) }

// WritableWith reports whether the BMC lets an attribute be changed once others have these values.
// Dell locks ProcTurboMode unless SysProfile is Custom, and its ReadOnly only shows how that stands at present.
func (r Registry) WritableWith(name string, values Values) bool {
	attribute := r[name]
	readOnly := attribute.ReadOnly
	for _, lock := range attribute.locks {
		if r.holds(lock, values) {
			readOnly = lock.locks()
		}
	}
	return !readOnly && !attribute.Immutable
}

// locks is false for a dependency that unlocks. AMI writes the value as text.
func (d dependency) locks() bool { return fmt.Sprint(d.MapToValue) == "true" }

// separateLocks clears each ReadOnly that a dependency explains, or ever did, so that only the dependency counts.
// It adds those attributes to explained, since a registry may show a lock for a while after its cause has gone.
func (r Registry) separateLocks(explained map[string]bool) Registry {
	for name, attribute := range r {
		if slices.ContainsFunc(attribute.locks, func(lock dependency) bool { return lock.locks() && r.holds(lock, nil) }) {
			explained[name] = true
		}
		if explained[name] {
			attribute.ReadOnly = false
			r[name] = attribute
		}
	}
	return r
}

// holds works from left to right. Terms without MapTerms are joined by OR, as Dell means them.
func (r Registry) holds(lock dependency, values Values) (result bool) {
	for i, next := range lock.MapFrom {
		if i > 0 && next.MapTerms == "AND" {
			result = result && r.meets(next, values)
		} else {
			result = result || r.meets(next, values)
		}
	}
	return result
}

// meets is false for a term that cannot be worked out, which leaves the verdict to the BMC.
func (r Registry) meets(t term, values Values) bool {
	source := r[t.MapFromAttribute]
	value, given := values[t.MapFromAttribute]
	if !given {
		value = source.current
	}
	if value == nil || t.MapFromProperty != "CurrentValue" && t.MapFromProperty != "" {
		return false
	}
	have, want := source.nameOf(value), source.nameOf(t.MapFromValue)
	left, leftErr := strconv.ParseFloat(have, 64)
	right, rightErr := strconv.ParseFloat(want, 64)
	numeric := leftErr == nil && rightErr == nil
	return map[string]bool{
		"EQU": have == want, "NEQ": have != want,
		"GTR": numeric && left > right, "GEQ": numeric && left >= right,
		"LSS": numeric && left < right, "LEQ": numeric && left <= right,
	}[t.MapFromCondition]
}

// nameOf returns a value as text, and a choice by the name that the BMC reports.
func (a Attribute) nameOf(value any) string {
	text := fmt.Sprint(value)
	if chosen, err := a.choose(text); err == nil {
		return fmt.Sprint(chosen)
	}
	return text
}
