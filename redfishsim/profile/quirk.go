package profile

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

const quirksFile = "data/quirks.yaml"

// Quirk is a firmware bug from a field report. It can be added to any profile.
type Quirk struct {
	Name string `yaml:"name"`
	// Vendor is where it was seen.
	Vendor  string   `yaml:"vendor"`
	Symptom string   `yaml:"symptom"`
	Sources []string `yaml:"sources"`
	// Changes is the part of a profile that causes it.
	Changes *yaml.Node `yaml:"profile"`
}

var quirks = sync.OnceValues(func() ([]Quirk, error) {
	file, err := parseEmbedded(quirksFile)
	if err != nil {
		return nil, err
	}
	var all []Quirk
	file.Decode(file.Documents[0], &all)
	return all, file.Err()
})

// Quirks returns the built-in quirks.
func Quirks() ([]Quirk, error) {
	all, err := quirks()
	return slices.Clone(all), err
}

// WithQuirks returns p with the named quirks switched on.
func (p *Profile) WithQuirks(names ...string) (*Profile, error) {
	all, err := quirks()
	if err != nil {
		return nil, err
	}
	known := make([]string, len(all))
	for i, quirk := range all {
		known[i] = quirk.Name
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown quirk %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	for _, quirk := range all {
		if !slices.Contains(names, quirk.Name) {
			continue
		}
		if p, err = p.extend(&yamlfile.File{Path: "quirk " + quirk.Name}, quirk.Changes); err != nil {
			return nil, err
		}
	}
	return p, nil
}
