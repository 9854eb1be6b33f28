package main

import (
	"encoding/json"
	"errors"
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

// scenarioType returns a type of the scenarios' JSON Schema. Each of its keys must have a description.
func scenarioType(name string) (keySchema, error) {
	var root keySchema
	text, err := scenario.JSONSchema()
	if err == nil {
		err = json.Unmarshal(text, &root)
	}
	if err != nil {
		return keySchema{}, err
	}
	root.Definitions["Scenario"] = root
	object, known := root.Definitions[name]
	if !known {
		return keySchema{}, fmt.Errorf("the schema of scenarios has no type %s", name)
	}
	for key, property := range object.Properties {
		if property.Description == "" {
			err = errors.Join(err, fmt.Errorf("the key %s of %s needs an entry in keyNotes", key, name))
		}
	}
	return object, err
}

// verbs lists the keys of a step, except those that only go with a verb.
func verbs(page *markdown, _ []string) error {
	step, err := scenarioType("Step")
	page.table("Verb", "What it does")
	for _, key := range slices.Sorted(maps.Keys(step.Properties)) {
		if !slices.Contains([]string{"name", "steps", "with"}, key) {
			page.row(code(key), step.Properties[key].Description)
		}
	}
	return err
}

// scenarioKeys lists the keys of a type in the JSON Schema, the required ones first.
func scenarioKeys(page *markdown, args []string) error {
	object, err := scenarioType(args[0])
	if err != nil {
		return err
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
