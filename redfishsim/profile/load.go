package profile

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Default is the profile of a BMC that names none.
const Default = "generic"

//go:embed data
var data embed.FS

// builtins are parsed once. Each vendor alters what all of them have in common.
var builtins = sync.OnceValues(func() (map[string]*Profile, error) {
	common := &Profile{}
	for _, name := range []string{"behaviour", "services", "system", "hardware"} {
		file, err := parseEmbedded("data/common/" + name + ".yaml")
		if err != nil {
			return nil, err
		}
		common = common.alter(file, file.Documents[0])
		if err := file.Err(); err != nil {
			return nil, err
		}
	}
	profiles := map[string]*Profile{}
	for _, name := range Names() {
		file, err := parseEmbedded("data/vendors/" + name + ".yaml")
		if err != nil {
			return nil, err
		}
		if profiles[name], err = common.extend(file, file.Documents[0]); err != nil {
			return nil, err
		}
	}
	return profiles, nil
})

func parseEmbedded(name string) (*yamlfile.File, error) {
	text, err := data.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return yamlfile.Parse(name, text)
}

// Names returns the names of the built-in profiles, sorted.
func Names() []string {
	files, _ := data.ReadDir("data/vendors") // The folder is compiled in.
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".yaml")
	}
	return names
}

// IsFile reports whether name is the path of a profile file, rather than the
// name of a built-in profile.
func IsFile(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// Load returns the built-in profile called name, or reads the file at that path.
// An empty name means [Default].
func Load(name string) (*Profile, error) {
	if !IsFile(name) {
		return builtin(name)
	}
	file, err := yamlfile.Read(name)
	if err != nil {
		return nil, err
	}
	return FromFile(file)
}

func builtin(name string) (*Profile, error) {
	profiles, err := builtins()
	if err != nil {
		return nil, err
	}
	if p, ok := profiles[cmp.Or(name, Default)]; ok {
		return p, nil
	}
	return nil, fmt.Errorf("unknown profile %q: choose from %s, or give the path of a .yaml file",
		name, strings.Join(Names(), ", "))
}

// FromFile returns the profile in a parsed file.
func FromFile(file *yamlfile.File) (*Profile, error) {
	if len(file.Documents) != 1 {
		file.Problemf(1, "expected one profile, found %d YAML documents", len(file.Documents))
		return nil, file.Err()
	}
	var extends string
	node := yamlfile.Lookup(file.Documents[0], "extends")
	if node != nil {
		file.Decode(node, &extends)
	}
	base, err := builtin(extends)
	if err != nil {
		file.Problemf(cmp.Or(node, file.Documents[0]).Line, "%s", yamlfile.Unknown("built-in profile", extends, Names()))
		return nil, file.Err()
	}
	return base.extend(file, file.Documents[0])
}

// extend returns p as altered by a YAML map, if the result is valid.
func (p *Profile) extend(file *yamlfile.File, node *yaml.Node) (*Profile, error) {
	altered := p.alter(file, node)
	if file.Err() == nil {
		altered.validate(file, node)
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	return altered, nil
}

// alter decodes over a copy of p, so that what is not written is inherited.
func (p *Profile) alter(file *yamlfile.File, node *yaml.Node) *Profile {
	altered := *p
	altered.Faults, altered.Rules, altered.Resources = nil, nil, nil
	file.Decode(node, &altered)
	altered.Faults = slices.Concat(p.Faults, altered.Faults)
	altered.Rules = slices.Concat(p.Rules, altered.Rules)
	altered.inherited = append(slices.Clone(p.inherited), p.Resources)
	altered.BIOS.Attributes = p.BIOS.Attributes.with(altered.BIOS.Attributes)
	altered.Manager.Attributes = p.Manager.Attributes.with(altered.Manager.Attributes)
	return &altered
}

func (a Attributes) with(changes Attributes) Attributes {
	merged := Attributes{}
	maps.Copy(merged, a)
	for name, attribute := range changes {
		if merged[name] = attribute; attribute == nil {
			delete(merged, name)
		}
	}
	return merged
}
