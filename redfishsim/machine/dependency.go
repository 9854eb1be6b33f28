package machine

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"strconv"
)

// Dependency changes its attribute while others have certain values, as an entry
// of a registry's Dependencies does.
type Dependency struct {
	// Set maps properties of its registry entry, such as ReadOnly or CurrentValue,
	// to what they become. Value is the list of the names that stay allowed.
	Set map[string]any `yaml:"set"`
	// When is worked out from left to right, with no precedence.
	When []Term `yaml:"when"`
}

// Term compares a property of an attribute with a value.
type Term struct {
	// Or joins it to the terms before it by OR instead of AND.
	Or        bool   `yaml:"or"`
	Attribute string `yaml:"attribute"`
	// Property is CurrentValue by default.
	Property string `yaml:"property"`
	// Condition is EQU by default, or NEQ, GTR, GEQ, LSS or LEQ.
	Condition string `yaml:"condition"`
	Value     any    `yaml:"value"`
}

// Effects is what the dependencies that hold set, by attribute and property.
type Effects map[string]map[string]any

const (
	currentValue = "CurrentValue"
	// maxRounds ends a chain of dependencies that goes round in a circle.
	maxRounds = 16
)

// Effects returns what holds when values replace the attributes' defaults.
func (r *Registry) Effects(values Values) Effects {
	effects := Effects{}
	for range maxRounds { // A term may read a property that another dependency sets.
		next := Effects{}
		for name, attribute := range r.all() {
			for _, d := range attribute.Dependencies {
				if r.holds(d.When, values, effects) {
					next[name] = overlay(next[name], d.Set)
				}
			}
		}
		if reflect.DeepEqual(next, effects) {
			break
		}
		effects = next
	}
	return effects
}

func (r *Registry) holds(terms []Term, values Values, effects Effects) (holds bool) {
	for i, term := range terms {
		attribute := r.Attributes[term.Attribute]
		have := r.valueIn(values, term.Attribute)
		if property := cmp.Or(term.Property, currentValue); property != currentValue {
			have = attribute.with(effects[term.Attribute]).property(property)
		}
		met := have != nil && term.Value != nil && compare(attribute.text(have), term.Condition, attribute.text(term.Value))
		if i == 0 || term.Or {
			holds = holds || met
		} else {
			holds = holds && met
		}
	}
	return holds
}

func compare(have, condition, want string) bool {
	a, errA := strconv.ParseFloat(have, 64)
	b, errB := strconv.ParseFloat(want, 64)
	numbers := errA == nil && errB == nil
	switch condition {
	case "", "EQU":
		return have == want
	case "NEQ":
		return have != want
	case "GTR":
		return numbers && a > b
	case "GEQ":
		return numbers && a >= b
	case "LSS":
		return numbers && a < b
	case "LEQ":
		return numbers && a <= b
	}
	return false
}

// text spells a value for comparison. Registries mix 1 with "1", and names with display names.
func (a Attribute) text(value any) string {
	text := fmt.Sprint(value)
	if name, ok := a.choice(text); ok {
		return name
	}
	return text
}

// property returns what a's registry entry says, or nil.
func (a Attribute) property(name string) any {
	switch name {
	case "DefaultValue":
		return a.Default
	case "ReadOnly":
		return a.ReadOnly
	case "Hidden":
		return a.Hidden
	case "GrayOut":
		return a.GrayOut
	case "LowerBound", "MinLength":
		if a.Min != nil {
			return *a.Min
		}
	case "UpperBound", "MaxLength":
		if a.Max != nil {
			return *a.Max
		}
	}
	return nil
}

// with returns a as dependencies leave it.
func (a Attribute) with(set map[string]any) Attribute {
	for property, value := range set {
		number, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
		switch isNumber := err == nil; {
		case property == "ReadOnly":
			a.ReadOnly = value == true
		case property == "Hidden":
			a.Hidden = value == true
		case property == "GrayOut":
			a.GrayOut = value == true
		case isNumber && (property == "LowerBound" || property == "MinLength"):
			a.Min = &number
		case isNumber && (property == "UpperBound" || property == "MaxLength"):
			a.Max = &number
		}
	}
	a.ReadOnly = a.ReadOnly || set["Immutable"] == true
	if names, ok := set["Value"].([]any); ok {
		a.Values = nil
		for _, name := range names {
			a.Values = append(a.Values, fmt.Sprint(name))
		}
	}
	return a
}

func (r *Registry) valueIn(values Values, name string) any {
	if value, ok := values[name]; ok {
		return value
	}
	if attribute, ok := r.all()[name]; ok || r == nil {
		return attribute.Default
	}
	return r.Unlisted[name]
}

// Apply returns values with changes made, and with the values that dependencies
// force as a result. A value that changes names is not forced.
func (r *Registry) Apply(values, changes Values) Values { return r.apply(values, changes, changes) }

// apply forces no value that is in keep. It leaves alone a value that was at odds
// with a dependency already, as a captured one may be.
func (r *Registry) apply(before, changes, keep Values) Values {
	after, was := overlay(before, changes), r.Effects(before)
	for range maxRounds {
		forced := Values{}
		for name, set := range r.Effects(after) {
			if _, kept := keep[name]; kept || set[currentValue] == nil {
				continue
			}
			value, err := r.Attributes[name].parse(fmt.Sprint(set[currentValue]))
			now := r.valueIn(after, name)
			old := reflect.DeepEqual(was[name][currentValue], set[currentValue]) && now == r.valueIn(before, name)
			if err == nil && value != now && !old {
				forced[name] = value
			}
		}
		if len(forced) == 0 {
			break
		}
		maps.Copy(after, forced)
	}
	return after
}

// checkRequest is [Registry.Check] for each attribute of a request, under the
// dependencies that would hold once it had been added to before.
func (r *Registry) checkRequest(before, request Values) (accepted Values, refused map[string]error) {
	wanted := Values{}
	for name, value := range request {
		if checked, err := r.all()[name].Check(value); err == nil {
			wanted[name] = checked
		}
	}
	was, effects := r.Effects(before), r.Effects(r.apply(before, wanted, nil))
	accepted, refused = Values{}, map[string]error{}
	for name, value := range request {
		attribute, known := r.all()[name]
		now, forced := attribute.with(effects[name]), effects[name][currentValue]
		checked, err := now.Check(value)
		// The request that locks an attribute may repeat the value that it is locked to.
		repeats := !attribute.with(was[name]).ReadOnly && (forced != nil || checked == r.valueIn(before, name))
		switch {
		case !known:
			refused[name] = ErrUnknownAttribute
		case now.ReadOnly && !repeats:
			refused[name] = ErrReadOnly
		case err != nil:
			refused[name] = err
		case forced != nil && attribute.text(forced) != attribute.text(checked):
			refused[name] = ErrReadOnly
		default:
			accepted[name] = checked
		}
	}
	return accepted, refused
}

// overlay returns a new map with the entries of both, and those of top where they clash.
func overlay(bottom, top Values) Values {
	both := make(Values, len(bottom)+len(top))
	maps.Copy(both, bottom)
	maps.Copy(both, top)
	return both
}
