package operatorprofile

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// DefaultName is the profile of our own operator.
const DefaultName = "bmclab"

//go:embed builtin/*.yaml
var builtin embed.FS

// Default returns the profile of our own operator.
var Default = sync.OnceValue(func() *Profile {
	profile, err := Load(DefaultName)
	if err != nil {
		panic(err) // it is embedded, and a test reads it
	}
	return profile
})

// Names returns those of the built-in profiles.
func Names() (names []string) {
	files, _ := fs.Glob(builtin, "builtin/*.yaml") // the pattern is valid
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".yaml"))
	}
	return names
}

// Load reads the built-in profile of that name, or else the file at that path.
func Load(nameOrPath string) (*Profile, error) {
	file, err := read(nameOrPath)
	if err != nil {
		return nil, err
	}
	profile := &Profile{}
	if len(file.Documents) != 1 {
		file.Problemf(1, "expected one operator profile, found %d documents", len(file.Documents))
	} else if kind := yamlfile.Lookup(file.Documents[0], "kind"); kind == nil || kind.Value != DocumentKind {
		file.Problemf(file.Documents[0].Line, "not an operator profile: it lacks the line `kind: %s`", DocumentKind)
	} else {
		file.Decode(withBase(file, file.Documents[0]), profile)
		profile.lint(file)
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	return profile, nil
}

// withBase returns a document with the keys that it takes from the profile which it extends.
func withBase(file *yamlfile.File, document *yaml.Node) *yaml.Node {
	name := yamlfile.Lookup(document, "extends")
	if name == nil {
		return document
	}
	base, err := read(name.Value)
	if err != nil || !slices.Contains(Names(), name.Value) {
		file.Problemf(name.Line, "extends: %s", yamlfile.Unknown("operator profile", name.Value, Names()))
		return document
	}
	merged := *document
	for key, value := range yamlfile.Pairs(withBase(base, base.Documents[0])) {
		// The base's metrics amend its own listeners, and their flags may mean nothing to a program with others.
		ownListeners := key.Value == "metrics" && yamlfile.Lookup(document, "local") != nil
		if key.Value != "name" && !ownListeners && yamlfile.Lookup(document, key.Value) == nil {
			merged.Content = append(slices.Clip(merged.Content), key, value)
		}
	}
	return &merged
}

func read(nameOrPath string) (*yamlfile.File, error) {
	if text, err := builtin.ReadFile("builtin/" + nameOrPath + ".yaml"); err == nil {
		return yamlfile.Parse(nameOrPath, text)
	}
	if _, err := os.Stat(nameOrPath); err != nil && !strings.Contains(nameOrPath, "/") {
		return nil, fmt.Errorf("no such file, and %s", yamlfile.Unknown("operator profile", nameOrPath, Names()))
	}
	return yamlfile.Read(nameOrPath)
}

var (
	placeholder = regexp.MustCompile(`\$\{[^}]*\}?`)
	fileName    = regexp.MustCompile(`^\w[\w.-]{0,99}$`)
)

func (p *Profile) lint(file *yamlfile.File) {
	if p.APIVersion != APIVersion {
		file.Problemf(p.LineOf("apiVersion"), "apiVersion must be %s", APIVersion)
	}
	if p.Name == "" {
		file.Problemf(p.LineOf("name"), "an operator profile needs a name")
	}
	p.Always.lint(file, PowerTimeout)
	p.Local.lint(file, RegistryAddress, RegistryPort, Files)
	p.Election.lint(file)
	for _, setting := range []*Setting{p.MACDatabase, p.WatchFilter, p.LabelSelector, p.Expression, p.ScopeAnnotation, p.Metrics} {
		if setting != nil && !setting.lint(file, Value) {
			file.Problemf(setting.Line, "neither args nor env has %s, so the operator would never learn it", Value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		if !fileName.MatchString(name) {
			file.Problemf(p.LineOf("files"), "files: %.110q: use up to 100 letters, digits, '-', '_' and '.'", name)
		}
	}
	for _, name := range p.Supports {
		if problem := UnknownFeature(name); problem != "" {
			file.Problemf(p.LineOf("supports"), "%s", problem)
		} else if !p.Offers(name) {
			file.Problemf(p.LineOf("supports"), "%s needs a key of its own, with the flags or variables that turn it on", name)
		}
	}
}

// lint reports whether the setting uses one of the placeholders that it may.
func (s *Setting) lint(file *yamlfile.File, allowed ...string) (uses bool) {
	if s == nil {
		return false
	}
	for name := range s.Env {
		if name == "" || strings.Contains(name, "=") {
			file.Problemf(s.LineOf("env"), "env: %.110q is no name of a variable", name)
		}
	}
	for key, texts := range map[string][]string{"args": s.Args, "env": slices.Collect(maps.Values(s.Env))} {
		for _, found := range placeholder.FindAllString(strings.Join(texts, " "), -1) {
			if uses = true; len(allowed) == 0 {
				file.Problemf(s.LineOf(key), "%.110s: no placeholder has a meaning here", found)
			} else if !slices.Contains(allowed, found) {
				file.Problemf(s.LineOf(key), "%.110s: the placeholders here are %s", found, strings.Join(allowed, ", "))
			}
		}
	}
	return uses
}
