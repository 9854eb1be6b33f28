package service

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// readRegistry describes the attributes of a resource, with its values as their
// defaults. Those that no registry mentions get the type of their value.
func (m *Model) readRegistry(owner document.Object) *machine.Registry {
	values := attributesOf(owner)
	if len(values) == 0 {
		return nil
	}
	source := m.findRegistry(owner)
	registry := &machine.Registry{Attributes: map[string]machine.Attribute{}, Unlisted: machine.Values{}}
	entries := map[string]document.Object{}
	for _, entry := range registryEntries(source) {
		name := document.Text(entry, "AttributeName")
		if _, listed := values[name]; listed {
			entries[name] = entry
		} else if value := scalar(entry["CurrentValue"]); value != nil {
			registry.Unlisted[name] = value
		}
	}
	for name, value := range values {
		attribute := readAttribute(entries[name], value)
		if described, ok := selfDescribed(value); ok {
			attribute = readAttribute(entries[name], described[crayValue])
			if choices := document.Items[string](described, "AllowableValues"); len(choices) > 0 {
				attribute.Type, attribute.Values = machine.Enumeration, choices
			}
		}
		if entries[name] == nil && attribute.Type == machine.String && strings.HasSuffix(name, "Password") {
			attribute.Type = machine.Password
		}
		if attribute.Type == machine.Password {
			m.secrets[name] = true
		}
		if isPersonal(name, value) {
			attribute.Default = nil // The registry is shared; each BMC shows its own until one is written.
		}
		registry.Attributes[name] = attribute
	}
	detectDisplayNames(registry)
	if source != nil {
		readDependencies(source, registry)
		m.bindRegistry(m.at(source), owner, registry)
	}
	return registry
}

const crayValue = "current_value"

// selfDescribed recognises an attribute that is an object with its own value and choices, as on Cray's EX blades.
func selfDescribed(value any) (document.Object, bool) {
	described, _ := value.(document.Object)
	return described, scalar(described[crayValue]) != nil
}

func registryEntries(registry document.Object) []document.Object {
	return document.Items[document.Object](registry, "RegistryEntries", "Attributes")
}

// detectDisplayNames marks the attributes that the BMC reports by display name.
// One whose value could be either goes with the others.
func detectDisplayNames(registry *machine.Registry) {
	forms := func(a machine.Attribute) (isName, isDisplayName bool) {
		value, _ := a.Default.(string)
		return slices.Contains(a.Values, value), slices.ContainsFunc(a.Values, func(name string) bool {
			return cmp.Or(a.DisplayNames[name], name) == value
		})
	}
	votes := 0
	for _, a := range registry.Attributes {
		if isName, isDisplayName := forms(a); isDisplayName && !isName {
			votes++
		} else if isName && !isDisplayName {
			votes--
		}
	}
	for name, a := range registry.Attributes {
		isName, isDisplayName := forms(a)
		a.ByDisplayName = isDisplayName && !isName || isDisplayName == isName && votes > 0
		registry.Attributes[name] = a
	}
}

// findRegistry returns the registry that a resource names, or nil. Vendors
// disagree with themselves about its version, so an exact match is only preferred.
func (m *Model) findRegistry(owner document.Object) document.Object {
	id := document.Text(owner, "AttributeRegistry")
	family, _, _ := strings.Cut(id, ".")
	var found document.Object
	for _, file := range m.tree.Members(m.tree.Follow(m.root(), "Registries")) {
		fileID := document.Text(file, "Id")
		for _, location := range document.Items[document.Object](file, "Location") {
			registry := m.tree.At(document.Text(location, "Uri"))
			if registry != nil && fileID == id {
				return registry
			}
			if found == nil && family != "" && strings.HasPrefix(fileID, family) {
				found = registry
			}
		}
	}
	if found == nil {
		found = m.tree.At(document.Child(document.URI(owner), "BiosRegistry"))
	}
	return found
}

func readAttribute(entry document.Object, value any) machine.Attribute {
	flag := func(name string) bool { return document.Get[bool](entry, name) }
	a := machine.Attribute{
		Type:     machine.AttributeType(document.Text(entry, "Type")),
		ReadOnly: flag("ReadOnly") || flag("Readonly") || flag("Immutable"),
		Hidden:   flag("Hidden"), GrayOut: flag("GrayOut"),
		Immediate: entry["ResetRequired"] == false,
		Default:   scalar(value),
	}
	inferred := machine.String
	switch a.Default.(type) {
	case int64:
		inferred = machine.Integer
	case bool:
		inferred = machine.Boolean
	}
	for _, choice := range document.Items[document.Object](entry, "Value") {
		name := document.Text(choice, "ValueName")
		a.Values = append(a.Values, name)
		if shown := document.Text(choice, "ValueDisplayName"); shown != name && shown != "" {
			if a.DisplayNames == nil {
				a.DisplayNames = map[string]string{}
			}
			a.DisplayNames[name] = shown
		}
	}
	switch a.Type {
	case machine.Integer:
		a.Min, a.Max = bound(entry["LowerBound"]), bound(entry["UpperBound"])
	case machine.String, machine.Password:
		a.Min, a.Max = bound(entry["MinLength"]), bound(entry["MaxLength"])
	case machine.Enumeration, machine.Boolean:
	default:
		a.Type = inferred
	}
	return a
}

func bound(value any) *int64 {
	if number, ok := document.Integer(value); ok {
		return &number
	}
	return nil
}

// scalar returns value as a string, an int64 or a bool, or else nil.
func scalar(value any) any {
	if number, ok := document.Integer(value); ok {
		return number
	}
	switch value.(type) {
	case string, bool:
		return value
	}
	return nil
}

// showAttributes puts the current values in body, and none of the passwords.
func showAttributes(body document.Object, settings *machine.Settings) {
	values := settings.Current()
	for name, attribute := range settings.Registry.Attributes {
		if described, ok := selfDescribed(attributesOf(body)[name]); ok {
			values[name] = document.Merge(described, document.Object{crayValue: values[name]})
		} else if _, shown := values[name]; !shown {
			values[name] = attributesOf(body)[name]
			if attribute.Type == machine.Password {
				values[name] = nil
			}
		}
	}
	body["Attributes"] = values
}

// settingsOf returns the values of a registry on this BMC, and its BIOS if it describes one.
func (c *call) settingsOf(registry *machine.Registry) (*machine.Settings, *machine.BIOS) {
	for _, host := range c.state.Systems {
		if host.BIOS.Registry == registry {
			return &host.BIOS.Settings, &host.BIOS
		}
	}
	return c.state.Manager.Settings(registry), nil
}

// attributeFields checks the attributes in a request and keeps them in values.
// Firmware takes a set of attributes whole or not at all, so one that is
// unknown or read-only is an invalid value, not a property to pass over.
func attributeFields(c *call, registry *machine.Registry, values machine.Values) fields {
	settings, bios := c.settingsOf(registry)
	check := settings.Check
	if bios != nil {
		check = bios.Check
	}
	accepted, refused := check(attributesOf(c.Body))
	// The nameless one makes Attributes known as writable when the request names none.
	writable := fields{"Attributes/": func(any) *flaw { return &flaw{kind: unknownProperty} }}
	for name := range attributesOf(c.Body) {
		writable["Attributes/"+name] = func(any) *flaw {
			if err := refused[name]; err != nil {
				return attributeFlaw(err)
			}
			values[name] = accepted[name]
			return nil
		}
	}
	return writable
}

func attributeFlaw(err error) *flaw {
	switch {
	case errors.Is(err, machine.ErrUnknownAttribute):
		return &flaw{kind: unknownProperty}
	case errors.Is(err, machine.ErrReadOnly):
		return &flaw{kind: readOnlyProperty}
	case errors.Is(err, machine.ErrNotInList):
		return &flaw{"NotInList", err.Error()}
	case errors.Is(err, machine.ErrOutOfRange):
		return outOfRange(err.Error())
	}
	return &flaw{"TypeError", err.Error()}
}
