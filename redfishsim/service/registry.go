package service

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// flagProperties are the properties of a registry entry that dependencies switch on and off.
var flagProperties = []string{"ReadOnly", "GrayOut", "Hidden", "Immutable", "WriteOnly"}

// readDependencies gives each attribute the dependencies that source has for it.
func readDependencies(source document.Object, registry *machine.Registry) {
	immutable := map[string]bool{} // No dependency unlocks these.
	for _, entry := range registryEntries(source) {
		immutable[document.Text(entry, "AttributeName")] = entry["Immutable"] == true
	}
	for _, entry := range document.Items[document.Object](source, "RegistryEntries", "Dependencies") {
		written := document.Get[document.Object](entry, "Dependency")
		name, property := document.Text(written, "MapToAttribute"), document.Text(written, "MapToProperty")
		attribute, known := registry.Attributes[name]
		if !known || immutable[name] && strings.EqualFold(property, "ReadOnly") {
			continue
		}
		if property == "Readonly" {
			property = "ReadOnly"
		}
		value := scalar(written["MapToValue"])
		switch {
		case slices.Contains(flagProperties, property):
			if text, isText := value.(string); isText { // AMI writes "true".
				value, _ = strconv.ParseBool(text)
			}
		case property == "Value": // Dell narrows an enumeration so.
			var names []any
			for _, choice := range document.Items[document.Object](written, "MapToValue") {
				names = append(names, document.Text(choice, "ValueName"))
			}
			value = names
		}
		attribute.Dependencies = append(attribute.Dependencies, machine.Dependency{
			Set: map[string]any{property: value}, When: readTerms(document.Items[document.Object](written, "MapFrom")),
		})
		registry.Attributes[name] = attribute
	}
}

// readTerms takes MapTerms from the term after it or, as Lenovo writes it, from
// the one before. Dell leaves it out, and means OR.
func readTerms(written []document.Object) []machine.Term {
	terms := make([]machine.Term, len(written))
	for i, from := range written {
		terms[i] = machine.Term{
			Attribute: document.Text(from, "MapFromAttribute"), Property: document.Text(from, "MapFromProperty"),
			Condition: document.Text(from, "MapFromCondition"), Value: scalar(from["MapFromValue"]),
		}
		if i == 0 {
			continue
		}
		if written[len(written)-1]["MapTerms"] == nil {
			from = written[i-1]
		}
		// Two values that one attribute must not have would always hold under OR.
		excludes := terms[i].Attribute == terms[i-1].Attribute && terms[i].Condition == "NEQ" && terms[i-1].Condition == "NEQ"
		terms[i].Or = from["MapTerms"] == "OR" || from["MapTerms"] == nil && !excludes
	}
	return terms
}

// liveRegistry shows, in a served registry, what holds now for one set of attributes.
type liveRegistry struct {
	registry *machine.Registry
	// shown is what held when the registry was captured. It is empty for a profile's.
	shown machine.Effects
	// static is set if the BMC leaves it to clients to work out dependencies.
	static bool
}

// bindRegistry makes a registry follow the attributes of owner. One that several
// systems share follows the first.
func (m *Model) bindRegistry(r *resource, owner document.Object, registry *machine.Registry) {
	isBIOS := m.at(owner).system >= 0
	live := &liveRegistry{registry: registry, static: isBIOS && m.profile.BIOS.StaticRegistry}
	if r.reply != nil {
		live.shown = registry.Effects(nil)
		live.static = !separateEffects(registry, live.shown) || live.static
	}
	follows := slices.ContainsFunc(registryEntries(r.body), func(entry document.Object) bool {
		dependencies := registry.Attributes[document.Text(entry, "AttributeName")].Dependencies
		return entry["CurrentValue"] != nil || len(dependencies) > 0 && !live.static
	})
	if key := document.Key(r.uri); follows && (!isBIOS || !m.biosRegistries[key]) {
		m.biosRegistries[key] = m.biosRegistries[key] || isBIOS
		r.addView(live.show)
	}
}

// separateEffects takes out of a captured registry's flags those that only show a
// dependency that held then. It reports whether the BMC shows them so, as Dell's does.
func separateEffects(registry *machine.Registry, held machine.Effects) bool {
	votes, separated := 0, map[string]machine.Attribute{}
	for name, set := range held {
		a := registry.Attributes[name]
		for property, flag := range map[string]*bool{"ReadOnly": &a.ReadOnly, "GrayOut": &a.GrayOut, "Hidden": &a.Hidden} {
			if value, isSet := set[property].(bool); isSet && *flag == value {
				votes, *flag = votes+1, !value
			} else if isSet {
				votes--
			}
		}
		separated[name] = a
	}
	if votes >= 0 {
		maps.Copy(registry.Attributes, separated)
	}
	return votes >= 0
}

func (l *liveRegistry) show(c *call, body document.Object) {
	settings, _ := c.settingsOf(l.registry)
	effects, current := settings.Effects(), settings.Current()
	for _, entry := range registryEntries(body) {
		name := document.Text(entry, "AttributeName")
		attribute, known := l.registry.Attributes[name]
		if !known {
			continue
		}
		if value := current[name]; value != nil && value != attribute.Default && entry["CurrentValue"] != nil {
			entry["CurrentValue"] = value
		}
		if !l.static {
			showEffects(entry, l.shown[name], effects[name])
		}
	}
}

// showEffects changes an entry that shows the effects in was to show those in now.
func showEffects(entry document.Object, was, now map[string]any) {
	key := func(property string) string {
		if property == "ReadOnly" && has(entry, "Readonly") {
			return "Readonly"
		}
		return property
	}
	for property, value := range was {
		if flag, isFlag := value.(bool); isFlag && now[property] == nil && slices.Contains(flagProperties, property) {
			refresh(entry, !flag, key(property))
		}
	}
	for property, value := range now {
		if property != "CurrentValue" && property != "Value" && !reflect.DeepEqual(was[property], value) {
			entry[key(property)] = value
		}
	}
}
