package service

import (
	"errors"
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
	entries := map[string]document.Object{}
	for _, entry := range document.Items[document.Object](m.findRegistry(owner), "RegistryEntries", "Attributes") {
		entries[document.Text(entry, "AttributeName")] = entry
	}
	registry := &machine.Registry{Attributes: map[string]machine.Attribute{}}
	for name, value := range values {
		attribute := readAttribute(entries[name], value)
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
	return registry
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
		Type:      machine.AttributeType(document.Text(entry, "Type")),
		ReadOnly:  flag("ReadOnly") || flag("Readonly") || flag("Immutable"),
		Immediate: entry["ResetRequired"] == false,
	}
	inferred := machine.String
	if number, ok := document.Integer(value); ok {
		inferred, a.Default = machine.Integer, number
	} else if text, ok := value.(string); ok {
		a.Default = text
	} else if set, ok := value.(bool); ok {
		inferred, a.Default = machine.Boolean, set
	}
	for _, choice := range document.Items[document.Object](entry, "Value") {
		a.Values = append(a.Values, document.Text(choice, "ValueName"))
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

// showAttributes puts the current values in body, with null for passwords.
func showAttributes(body document.Object, settings *machine.Settings) {
	values := settings.Current()
	for name, attribute := range settings.Registry.Attributes {
		if _, shown := values[name]; !shown {
			values[name] = attributesOf(body)[name]
			if attribute.Type == machine.Password {
				values[name] = nil
			}
		}
	}
	body["Attributes"] = values
}

// attributeFields checks the attributes in a request and keeps them in values.
// Firmware takes a set of attributes whole or not at all, so one that is
// unknown or read-only is an invalid value, not a property to pass over.
func attributeFields(c *call, registry *machine.Registry, values machine.Values) fields {
	// The nameless one makes Attributes known as writable when the request names none.
	writable := fields{"Attributes/": func(any) *flaw { return &flaw{kind: unknownProperty} }}
	for name := range attributesOf(c.Body) {
		writable["Attributes/"+name] = func(value any) *flaw {
			checked, err := registry.Check(name, value)
			if err != nil {
				return attributeFlaw(err)
			}
			values[name] = checked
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
