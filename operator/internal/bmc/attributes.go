package bmc

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// Values maps attribute names to a string, a bool or a json.Number.
type Values map[string]any

// Unlike returns the values that other lacks, or holds differently.
func (v Values) Unlike(other Values) Values {
	different := Values{}
	for name, value := range v {
		// As text, because some BMCs report a number or a boolean as a string.
		if theirs, ok := other[name]; !ok || fmt.Sprint(theirs) != fmt.Sprint(value) {
			different[name] = value
		}
	}
	return different
}

// Attribute is an entry of an attribute registry. gofish's type cannot tell
// an absent ResetRequired from false, and refuses negative bounds.
type Attribute struct {
	AttributeName          string
	Type                   schemas.AttributeType
	Value                  []schemas.AttributeValue
	ReadOnly, Immutable    bool
	ResetRequired          *bool
	LowerBound, UpperBound *float64
	MinLength, MaxLength   *float64
}

// Registry describes attributes by name.
type Registry map[string]Attribute

func registryOf(current Values) Registry {
	registry := Registry{}
	for name, value := range current {
		attribute := Attribute{AttributeName: name, Type: schemas.StringAttributeType}
		switch value.(type) {
		case bool:
			attribute.Type = schemas.BooleanAttributeType
		case json.Number:
			attribute.Type = schemas.IntegerAttributeType
		}
		registry[name] = attribute
	}
	return registry
}

func (r Registry) needReboot(values Values) bool {
	for name := range values {
		if required := r[name].ResetRequired; required == nil || *required {
			return true
		}
	}
	return false
}

// Writable reports whether the BMC lets an attribute be changed.
func (r Registry) Writable(name string) bool { return !r[name].ReadOnly && !r[name].Immutable }

// Convert turns text into the value that an attribute takes. The error does not repeat the text, which may be secret.
func (r Registry) Convert(name, text string) (any, error) {
	attribute, known := r[name]
	if !known {
		return nil, errors.New("there is no such attribute")
	}
	switch attribute.Type {
	case schemas.PasswordAttributeType:
		return nil, errors.New("a password cannot be read back, so it cannot be managed")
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
		return json.Number(strconv.FormatInt(value, 10)), checkBounds("the value", float64(value), attribute.LowerBound, attribute.UpperBound)
	case schemas.EnumerationAttributeType:
		choices := convert(attribute.Value, func(value schemas.AttributeValue) string { return value.ValueName })
		if len(choices) > 0 && !slices.Contains(choices, text) {
			return nil, fmt.Errorf("must be one of %s", strings.Join(choices, ", "))
		}
		return text, nil
	default:
		return text, checkBounds("the length", float64(len([]rune(text))), attribute.MinLength, attribute.MaxLength)
	}
}

func checkBounds(what string, value float64, lower, upper *float64) error {
	if lower != nil && value < *lower {
		return fmt.Errorf("%s must be at least %.0f", what, *lower)
	}
	if upper != nil && value > *upper {
		return fmt.Errorf("%s must be at most %.0f", what, *upper)
	}
	return nil
}

// attributeResource has the fields of a resource with attributes, such as Bios, that gofish keeps to itself.
type attributeResource struct {
	AttributeRegistry string
	Attributes        Values
	Settings          struct {
		SettingsObject      schemas.Link
		SupportedApplyTimes []schemas.SettingsApplyTime
		AllowedApplyTimes   []schemas.SettingsApplyTime `json:"SupportedApplyTimes@Redfish.AllowableValues"`
	} `json:"@Redfish.Settings"`
}

func (r attributeResource) offers(when schemas.SettingsApplyTime) bool {
	return slices.Contains(r.Settings.SupportedApplyTimes, when) || slices.Contains(r.Settings.AllowedApplyTimes, when)
}

// attributeWrite is the body of a request that changes attributes.
type attributeWrite struct {
	Attributes Values
	When       struct{ ApplyTime schemas.SettingsApplyTime } `json:"@Redfish.SettingsApplyTime,omitzero"`
}

// readRegistry falls back to the types of the current values where the BMC publishes no registry.
func readRegistry(client *gofish.APIClient, resource attributeResource, usualNames ...string) (Registry, error) {
	files, err := client.Service.Registries()
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(files, func(file *schemas.MessageRegistryFile) bool { return file.ID == resource.AttributeRegistry })
	if index < 0 {
		index = slices.IndexFunc(files, func(file *schemas.MessageRegistryFile) bool {
			return slices.ContainsFunc(usualNames, func(name string) bool { return strings.Contains(file.ID, name) })
		})
	}
	if index < 0 || len(files[index].Location) == 0 || files[index].Location[0].URI == "" {
		return registryOf(resource.Attributes), nil
	}
	var document struct {
		RegistryEntries struct{ Attributes []Attribute }
	}
	if _, err := getJSON(client, files[index].Location[0].URI, &document); err != nil {
		return nil, err
	}
	registry := Registry{}
	for _, attribute := range document.RegistryEntries.Attributes {
		registry[attribute.AttributeName] = attribute
	}
	return registry, nil
}
