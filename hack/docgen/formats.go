package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

type keySchema struct {
	Description string
	Required    []string
	Properties  map[string]keySchema
	Definitions map[string]keySchema
}

// scenarioKeys lists the keys of a type in the JSON Schema, the required ones first.
func scenarioKeys(page *markdown, args []string) error {
	var root keySchema
	text, err := scenario.JSONSchema()
	if err == nil {
		err = json.Unmarshal(text, &root)
	}
	if err != nil {
		return err
	}
	root.Definitions["Scenario"] = root
	object, known := root.Definitions[args[0]]
	if !known {
		return fmt.Errorf("the schema of scenarios has no type %s", args[0])
	}
	page.table("Key", "Meaning")
	for _, key := range object.Required {
		page.row(code(key)+", required", object.Properties[key].Description)
	}
	for _, key := range slices.Sorted(maps.Keys(object.Properties)) {
		if !slices.Contains(object.Required, key) {
			page.row(code(key), object.Properties[key].Description)
		}
	}
	return nil
}

func quirks(page *markdown, _ []string) error {
	all, err := profile.Quirks()
	page.table("Quirk", "Seen on", "Symptom")
	for _, quirk := range all {
		page.row(fmt.Sprintf("[%s](%s)", code(quirk.Name), quirk.Sources[0]), quirk.Vendor, quirk.Symptom)
	}
	return err
}
