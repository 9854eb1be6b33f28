package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// The properties of a registry entry that a dependency can read and set, and its conditions.
var (
	flagProperties   = []string{"ReadOnly", "GrayOut", "Hidden"}
	boundProperties  = []string{"LowerBound", "UpperBound", "MinLength", "MaxLength"}
	termProperties   = slices.Concat([]string{"CurrentValue", "DefaultValue"}, flagProperties, boundProperties)
	effectProperties = slices.Concat([]string{"CurrentValue", "Value"}, flagProperties, boundProperties)
	conditions       = []string{"EQU", "NEQ", "GTR", "GEQ", "LSS", "LEQ"}
)

// dependencyEntries returns an attribute's part of a registry's Dependencies.
func dependencyEntries(name string, a *machine.Attribute) (entries []any) {
	for _, d := range a.Dependencies {
		var terms []any
		for i, term := range d.When {
			entry := document.Object{
				"MapFromAttribute": term.Attribute, "MapFromProperty": cmp.Or(term.Property, "CurrentValue"),
				"MapFromCondition": cmp.Or(term.Condition, "EQU"), "MapFromValue": term.Value,
			}
			if i > 0 && term.Or {
				entry["MapTerms"] = "OR"
			} else if i > 0 {
				entry["MapTerms"] = "AND"
			}
			terms = append(terms, entry)
		}
		for _, property := range slices.Sorted(maps.Keys(d.Set)) {
			value := d.Set[property]
			if names, isList := value.([]any); isList {
				choices := []any{}
				for _, name := range names {
					choices = append(choices, valueEntry(a, fmt.Sprint(name)))
				}
				value = choices
			}
			entries = append(entries, document.Object{"DependencyFor": name, "Type": "Map", "Dependency": document.Object{
				"MapFrom": terms, "MapToAttribute": name, "MapToProperty": property, "MapToValue": value,
			}})
		}
	}
	return entries
}

// dependencyProblems returns all that is wrong with the dependencies of one of a's attributes.
func (a Attributes) dependencyProblems(attribute *machine.Attribute) (problems []string) {
	for _, d := range attribute.Dependencies {
		if len(d.When) == 0 || len(d.Set) == 0 {
			problems = append(problems, "each needs when and set")
		}
		for _, term := range d.When {
			problems = append(problems, a.termProblem(term))
		}
		for property, value := range d.Set {
			if slices.Contains(effectProperties, property) {
				problems = append(problems, valueProblem(attribute, property, value))
			} else {
				problems = append(problems, yamlfile.Unknown("property", property, effectProperties))
			}
		}
	}
	return slices.DeleteFunc(problems, func(problem string) bool { return problem == "" })
}

func (a Attributes) termProblem(term machine.Term) string {
	source, property := a[term.Attribute], cmp.Or(term.Property, "CurrentValue")
	switch condition := cmp.Or(term.Condition, "EQU"); {
	case source == nil:
		return yamlfile.Unknown("attribute", term.Attribute, slices.Collect(maps.Keys(a)))
	case !slices.Contains(termProperties, property):
		return yamlfile.Unknown("property", property, termProperties)
	case !slices.Contains(conditions, condition):
		return yamlfile.Unknown("condition", condition, conditions)
	case condition != "EQU" && condition != "NEQ":
		return valueProblem(&machine.Attribute{Type: machine.Integer}, condition, term.Value)
	}
	return valueProblem(source, property, term.Value)
}

// valueProblem says why value cannot be that property of an attribute, or returns "".
func valueProblem(attribute *machine.Attribute, property string, value any) string {
	values := []any{value}
	switch {
	case slices.Contains(flagProperties, property):
		attribute = &machine.Attribute{Type: machine.Boolean}
	case slices.Contains(boundProperties, property):
		attribute = &machine.Attribute{Type: machine.Integer}
	case property == "Value":
		if values, _ = value.([]any); len(values) == 0 || attribute.Type != machine.Enumeration {
			return "Value: it must be a list of the values of an Enumeration"
		}
	}
	for _, value := range values {
		if _, err := attribute.Check(value); err != nil {
			return fmt.Sprintf("%s: %v", property, err)
		}
	}
	return ""
}
