package bmc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// Attribute is an entry of an attribute registry. gofish's type cannot tell
// an absent ResetRequired from false, and refuses negative bounds.
type Attribute struct {
	AttributeName          string
	Type                   schemas.AttributeType
	Value                  []choice
	ReadOnly, Immutable    bool
	ResetRequired          *bool
	LowerBound, UpperBound *float64
	MinLength, MaxLength   *float64

	locks   []dependency
	current any
	// byDisplayName means that the BMC reports, and takes, a ValueDisplayName in place of a ValueName.
	byDisplayName bool
}

// choice is a value of an enumeration. AMI has numbers for names.
type choice struct {
	ValueName        any
	ValueDisplayName string
}

func (c choice) name() string        { return fmt.Sprint(c.ValueName) }
func (c choice) displayName() string { return cmp.Or(c.ValueDisplayName, c.name()) }

// Registry describes attributes by name.
type Registry map[string]Attribute

// with returns the registry as the current values correct it. They give the type of an attribute that it lacks,
// and show by which names enumerations go.
func (r Registry) with(current Values) Registry {
	corrected := Registry{}
	maps.Copy(corrected, r)
	var majority int
	for name, value := range current {
		majority += r[name].displayNameVote(value)
	}
	for name, value := range current {
		attribute := r[name]
		attribute.current = value
		attribute.byDisplayName = cmp.Or(attribute.displayNameVote(value), majority) > 0
		attribute.Type = cmp.Or(attribute.Type, typeOf(value))
		corrected[name] = attribute
	}
	return corrected
}

// displayNameVote is 1 if a value is only a display name, -1 if it is only a name, and else 0.
func (a Attribute) displayNameVote(value any) (vote int) {
	if len(a.Value) == 0 {
		return 0
	}
	text := fmt.Sprint(value)
	if slices.Contains(convert(a.Value, choice.displayName), text) {
		vote++
	}
	if slices.Contains(convert(a.Value, choice.name), text) {
		vote--
	}
	return vote
}

func typeOf(value any) schemas.AttributeType {
	switch value.(type) {
	case bool:
		return schemas.BooleanAttributeType
	case json.Number:
		return schemas.IntegerAttributeType
	default:
		return schemas.StringAttributeType
	}
}

func (r Registry) needReboot(values Values) bool {
	for name := range values {
		if required := r[name].ResetRequired; required == nil || *required {
			return true
		}
	}
	return false
}

// Convert turns text into the value that an attribute takes. The error does not repeat the text, which may be secret.
func (r Registry) Convert(name, text string) (any, error) {
	attribute, known := r[name]
	if !known {
		return nil, errors.New("there is no such attribute")
	}
	if attribute.Type == schemas.PasswordAttributeType {
		return nil, errors.New("a password cannot be read back, so it cannot be managed")
	}
	// Firmware has values that its own registry rules out.
	if attribute.current != nil && fmt.Sprint(attribute.current) == text {
		return attribute.current, nil
	}
	switch attribute.Type {
	case schemas.BooleanAttributeType:
		value, err := strconv.ParseBool(text)
		if err != nil {
			return nil, errors.New("must be true or false")
		}
		return value, nil
	case schemas.IntegerAttributeType:
		value, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, errors.New("must be a whole number")
		}
		number := json.Number(strconv.FormatInt(value, 10))
		return number, checkBounds("the value", float64(value), attribute.LowerBound, attribute.UpperBound)
	case schemas.EnumerationAttributeType:
		return attribute.choose(text)
	default:
		return text, checkBounds("the length", float64(len([]rune(text))), attribute.MinLength, attribute.MaxLength)
	}
}

// choose takes either name of a choice, and returns the one that the BMC reports, so that it can be read back.
func (a Attribute) choose(text string) (any, error) {
	choices, aliases := convert(a.Value, choice.name), convert(a.Value, choice.displayName)
	if a.byDisplayName {
		choices, aliases = aliases, choices
	}
	if len(choices) > 0 && !slices.Contains(choices, text) {
		i := slices.Index(aliases, text)
		if i < 0 {
			return nil, fmt.Errorf("must be one of %.500s", strings.Join(choices, ", "))
		}
		text = choices[i]
	}
	if _, err := strconv.Atoi(text); err == nil && typeOf(a.current) == schemas.IntegerAttributeType && json.Valid([]byte(text)) {
		return json.Number(text), nil
	}
	return text, nil
}

// checkBounds ignores an upper bound that leaves no room, since firmware writes -1 or 0 where it has none.
func checkBounds(what string, value float64, lower, upper *float64) error {
	if lower != nil && value < *lower {
		return fmt.Errorf("%s must be at least %.0f", what, *lower)
	}
	least := gofish.Deref(lower)
	if upper == nil || *upper < least || *upper == 0 && least == 0 {
		return nil
	}
	if value > *upper {
		return fmt.Errorf("%s must be at most %.0f", what, *upper)
	}
	return nil
}
