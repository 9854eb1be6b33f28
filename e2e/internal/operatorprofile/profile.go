// Package operatorprofile has what is particular to one operator: how a lab's wishes become its flags and variables, and what it supports.
package operatorprofile

import (
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// The header of every profile.
const (
	APIVersion   = "bmclab/v1"
	DocumentKind = "OperatorProfile"
)

// Profile describes one operator. A nil setting means that the operator cannot do that.
type Profile struct {
	yamlfile.Position
	APIVersion  string `yaml:"apiVersion"`
	Kind        string `yaml:"kind"`
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	// Extends names a built-in profile, which supplies the keys that this one leaves out.
	Extends string `yaml:"extends"`

	// Always is for every instance, and Local is added on the local backend.
	Always Setting `yaml:"always"`
	Local  Setting `yaml:"local"`
	// Files are written into the folder that ${files} stands for, by name.
	Files map[string]string `yaml:"files"`

	MACDatabase     *Setting `yaml:"macDatabase"`
	WatchFilter     *Setting `yaml:"watchFilter"`
	LabelSelector   *Setting `yaml:"labelSelector"`
	Expression      *Setting `yaml:"expression"`
	ScopeAnnotation *Setting `yaml:"scopeAnnotation"`
	Election        *Setting `yaml:"election"`
	// Metrics follows Local under `bmclab up`, and has the operator serve /metrics over plain HTTP at the address ${value}.
	Metrics *Setting `yaml:"metrics"`

	// Flags are those that a scenario's args may use. Without the key, they may use any.
	Flags []string `yaml:"flags"`
	// Supports are the features that no setting stands for.
	Supports []string `yaml:"supports"`
}

// Setting is flags and variables, whose values may have placeholders.
type Setting struct {
	yamlfile.Position
	Args []string          `yaml:"args"`
	Env  map[string]string `yaml:"env"`
}

// The placeholders.
const (
	Value           = "${value}"
	PowerTimeout    = "${powerTimeout}"
	RegistryAddress = "${registry.address}"
	RegistryPort    = "${registry.port}"
	Files           = "${files}"
)

// Add appends another setting, if there is one. The pairs are its placeholders, each followed by its value.
func (s *Setting) Add(other *Setting, pairs ...string) {
	if other == nil {
		return
	}
	fill := strings.NewReplacer(pairs...).Replace
	for _, arg := range other.Args {
		s.Args = append(s.Args, fill(arg))
	}
	for name, value := range other.Env {
		if s.Env == nil {
			s.Env = map[string]string{}
		}
		s.Env[name] = fill(value)
	}
}

// Takes reports whether a scenario may pass an argument. One that is no flag is the value of the flag before it.
func (p *Profile) Takes(arg string) bool {
	return p.Flags == nil || !strings.HasPrefix(arg, "-") || slices.ContainsFunc(p.Flags, func(flag string) bool { return FlagName(flag) == FlagName(arg) })
}

// FlagName returns a flag without its dashes and its value.
func FlagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name
}
