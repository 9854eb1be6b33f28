package scenario

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/e2e/internal/invariant"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// linter checks one decoded scenario, fills in its defaults and resolves its names.
type linter struct {
	*batch
	file     *yamlfile.File
	scenario *Scenario
	// matrix fills in the manifests and the steps that the scenario names.
	matrix variables
	// paths is the file that paths are relative to, and stepVariables fill in the manifests of the current step.
	paths         string
	stepVariables []variables
	// reported are the problems of steps so far.
	reported map[yamlfile.Problem]bool

	bmcs map[string]*FleetEntry
	// rezones means that steps may move BMCs between networks.
	rezones bool
	// What the steps so far have named.
	stepNames                       map[string]stepName
	faultNames, activeFaults, saved []string
	// savedSecrets are those of saved that come from a Secret or a BMCSecret.
	savedSecrets []string
	aliases      map[string][]string
}

// plainName is safe in a file name, a label and a sender's instance/replica.
var plainName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9])?$`)

// lint takes the document that the scenario was decoded from. It decodes the steps itself.
func (l *linter) lint(document *yaml.Node) {
	s := l.scenario
	l.paths, l.rezones = s.File, l.openEnded
	l.stepNames, l.aliases, l.reported = map[string]stepName{}, map[string][]string{}, map[yamlfile.Problem]bool{}
	if !(s.TimeScale >= 0 && s.TimeScale <= MaxTimeScale) {
		l.file.Problemf(s.LineOf("timeScale"), "timeScale must be from 0 (instant) to %d; 1 is lifelike", MaxTimeScale)
	}
	l.checkName(s.Position, "a scenario", s.Name)
	if !s.Has("grace") {
		s.Grace = DefaultGrace
	}
	s.Watched = slices.Clone(l.catalog.watched)
	if l.openEnded {
		s.Watched = slices.Collect(maps.Values(l.catalog.kinds))
		s.Proxied, s.ReadsLogs = l.instanceNames(), true
	}
	if len(s.Instances) == 0 {
		l.file.Problemf(s.LineOf("instances"), "a scenario needs at least one item under instances")
	}
	l.lintRequires()
	for _, name := range s.Invariants {
		l.checkChoice(s.LineOf("invariants"), "optional invariant", name, invariant.Optional...)
	}
	l.lintFleet()
	flat, complete := l.flatten(yamlfile.Lookup(document, "steps"))
	l.findRezoning(flat)
	l.lintInstances()
	l.lintActors()
	if actors := yamlfile.Lookup(document, "actors"); actors != nil {
		l.checkPlaceholders(l.file, actors)
	}
	for i := range s.Faults {
		l.lintFault(&s.Faults[i])
	}
	var asserts bool
	if s.Steps, asserts = l.lintSteps(flat); !asserts && complete && !l.openEnded {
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
		} else if slices.Contains([]string{"request", "api", "condition", "count", "log", "sequence"}, key.Value) {
			for _, item := range yamlfile.Items(value) {
				l.checkNotEmpty(item)
			}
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

// beside resolves a path that a file gives.
func beside(file, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

// reportEach records each line of an error as a problem.
func (l *linter) reportEach(line int, err error) { reportLines(l.file, line, err) }

func reportLines(file *yamlfile.File, line int, err error) {
	if err == nil {
		return
	}
	for problem := range strings.SplitSeq(err.Error(), "\n") {
		file.Problemf(line, "%s", problem)
	}
}

// forbid reports each of the keys that was written.
func (l *linter) forbid(at yamlfile.Position, where string, keys ...string) {
	for _, key := range keys {
		if at.Has(key) {
			l.file.Problemf(at.LineOf(key), "%s has no meaning %s", key, where)
		}
	}
}
