package scenario

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// linter checks one decoded scenario, fills in its defaults and resolves its names.
type linter struct {
	*batch
	file     *yamlfile.File
	scenario *Scenario
	// combination fills in the manifests that the scenario names.
	combination combination

	bmcs map[string]*FleetEntry
	// What the steps so far have named.
	stepNames, faultNames, activeFaults []string
	aliases                             map[string][]string
}

// plainName is safe in a file name, a label and a sender's instance/replica.
var plainName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9])?$`)

func (l *linter) lint(document *yaml.Node) {
	s := l.scenario
	l.checkName(s.Position, "a scenario", s.Name)
	if !s.Has("grace") {
		s.Grace = DefaultGrace
	}
	s.Watched = slices.Clone(l.catalog.watched)
	if l.openEnded {
		s.Watched = slices.Collect(maps.Values(l.catalog.kinds))
		s.Proxied = l.instanceNames()
	}
	if len(s.Instances) == 0 {
		l.file.Problemf(s.LineOf("instances"), "a scenario needs at least one item under instances")
	}
	l.lintFleet()
	l.lintInstances()
	l.aliases = map[string][]string{}
	for i := range s.Faults {
		l.lintFault(&s.Faults[i])
	}
	if asserts := l.lintSteps(s.Steps, yamlfile.Lookup(document, "steps")); !asserts && !l.openEnded {
		l.file.Problemf(s.LineOf("steps"), "the scenario asserts nothing; add a step with eventually, holds, never or refused")
	}
}

func (l *linter) checkName(at yamlfile.Position, what, name string) {
	if name == "" {
		l.file.Problemf(at.Line, "%s needs a name", what)
	} else {
		l.reportEach(at.LineOf("name"), CheckName(name))
	}
}

// CheckName reports a name that no scenario, instance or fault can have.
func CheckName(name string) error {
	if !plainName.MatchString(name) {
		return fmt.Errorf("name %.110q: use up to 100 letters, digits, '-', '_' and '.', with a letter or digit at each end", name)
	}
	return nil
}

// checkChoice reports a value that is not among the choices, and says whether it is.
func (l *linter) checkChoice(line int, what, value string, choices ...string) bool {
	known := slices.Contains(choices, value)
	if !known {
		l.file.Problemf(line, "%s", yamlfile.Unknown(what, value, choices))
	}
	return known
}

func (l *linter) checkRange(at yamlfile.Position, key string, value, lowest, highest int) bool {
	inRange := !at.Has(key) || value >= lowest && value <= highest
	if !inRange && !at.Misfit(key) {
		l.file.Problemf(at.LineOf(key), "%s must be from %d to %d", key, lowest, highest)
	}
	return inRange
}

// require reports each of the keys that is missing.
func (l *linter) require(at yamlfile.Position, what string, keys ...string) bool {
	missing := slices.DeleteFunc(keys, at.Has)
	if len(missing) > 0 && at.Line > 0 {
		l.file.Problemf(at.Line, "%s needs %s", what, strings.Join(missing, " and "))
	}
	return len(missing) == 0
}

// checkNotEmpty reports keys with no value or an empty list. In a test, they would match everything or nothing.
func (l *linter) checkNotEmpty(n *yaml.Node) {
	for key, value := range yamlfile.Pairs(n) {
		if yamlfile.IsNull(value) || value.Kind == yaml.SequenceNode && len(value.Content) == 0 {
			l.file.Problemf(key.Line, "%s is empty; give it a value, or leave it out", key.Value)
		} else if slices.Contains([]string{"request", "api", "condition", "count"}, key.Value) {
			l.checkNotEmpty(value)
		}
	}
}

// exactlyOne returns the one of the keys that was written, or reports that there is not one and returns nothing.
func (l *linter) exactlyOne(at yamlfile.Position, what string, keys ...string) string {
	written := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !at.Has(key) })
	switch {
	case len(written) == 1:
		return written[0]
	case len(written) > 1:
		l.file.Problemf(at.LineOf(written[1]), "%s takes only one of %s", what, strings.Join(written, " and "))
	case at.Line > 0: // without a line it was not a map, which is already reported
		l.file.Problemf(at.Line, "%s needs one of %s", what, strings.Join(keys, ", "))
	}
	return ""
}

// besideScenario resolves a path that the scenario gives.
func (l *linter) besideScenario(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(l.scenario.File), path)
}
