package profile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (a Attributes) defaults() document.Object {
	values := document.Object{}
	for name, attribute := range a {
		if values[name] = attribute.Default; attribute.Type == machine.Password {
			values[name] = "" // In a template, null would remove it.
		} else if attribute.ByDisplayName {
			values[name], _ = attribute.Check(attribute.Default) // It has been validated.
		}
	}
	return values
}

// registryTemplates publishes attributes as a registry, and the file entry by
// which clients find it.
func registryTemplates(id string, attributes Attributes, readOnlyKey string) templates {
	var entries, dependencies []any
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		entries = append(entries, registryEntry(name, attributes[name], readOnlyKey))
		dependencies = append(dependencies, dependencyEntries(name, attributes[name])...)
	}
	content := document.Object{"Attributes": entries}
	if len(dependencies) > 0 {
		content["Dependencies"] = dependencies
	}
	file := "/Registries/" + id
	return templates{
		file: {
			"@odata.type": "#MessageRegistryFile.v1_1_3.MessageRegistryFile", "Name": id,
			"Registry": id, "Languages": []any{"en"},
			"Location": []any{document.Object{"Language": "en", "Uri": document.Root + file + "/Registry"}},
		},
		file + "/Registry": {
			"@odata.type": "#AttributeRegistry.v1_3_6.AttributeRegistry", "Id": id, "Name": id,
			"Language": "en", "OwningEntity": "<manufacturer>", "RegistryVersion": "1.0.0",
			"RegistryEntries": content,
		},
	}
}

func registryEntry(name string, a *machine.Attribute, readOnlyKey string) document.Object {
	entry := document.Object{
		"AttributeName": name, "DisplayName": name, "Type": string(a.Type), "DefaultValue": a.Default,
		readOnlyKey: a.ReadOnly, "ResetRequired": !a.Immediate, "Immutable": false, "Hidden": a.Hidden,
	}
	if a.GrayOut {
		entry["GrayOut"] = true
	}
	if a.Type == machine.Password {
		delete(entry, "DefaultValue")
	}
	minKey, maxKey := "MinLength", "MaxLength"
	if a.Type == machine.Integer {
		minKey, maxKey = "LowerBound", "UpperBound"
	}
	if a.Min != nil {
		entry[minKey] = *a.Min
	}
	if a.Max != nil {
		entry[maxKey] = *a.Max
	}
	for _, value := range a.Values {
		entry["Value"] = append(document.Get[[]any](entry, "Value"), valueEntry(a, value))
	}
	return entry
}

func valueEntry(a *machine.Attribute, name string) document.Object {
	return document.Object{"ValueName": name, "ValueDisplayName": cmp.Or(a.DisplayNames[name], name)}
}
