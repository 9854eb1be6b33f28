package bmc

import (
	"fmt"
	"slices"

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

// flatten replaces each attribute that describes itself, as on Cray's blades, by its value, and returns the descriptions.
func (r attributeResource) flatten() Registry {
	described := Registry{}
	for name, value := range r.Attributes {
		object, _ := value.(map[string]any)
		current, describesItself := object["current_value"]
		if !describesItself {
			continue
		}
		r.Attributes[name] = current
		if allowed, _ := object["AllowableValues"].([]any); len(allowed) > 0 && typeOf(current) == schemas.StringAttributeType {
			choices := convert(allowed, func(value any) choice { return choice{ValueName: value} })
			described[name] = Attribute{Type: schemas.EnumerationAttributeType, Value: choices}
		}
	}
	return described
}
