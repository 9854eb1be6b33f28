package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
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

func (l *linter) instanceNames() []string {
	var names []string
	for _, instance := range l.scenario.Instances {
		names = append(names, instance.Name)
	}
	return names
}

func (l *linter) lintInstances() {
	networks := l.scenario.Networks()
	for i := range l.scenario.Instances {
		instance := &l.scenario.Instances[i]
		l.checkName(instance.Position, "an instance", instance.Name)
		if l.scenario.Instance(instance.Name) != instance {
			l.file.Problemf(instance.LineOf("name"), "two instances are named %q", instance.Name)
		}
		l.lintScope(instance)
		l.lintOverlay(instance)
		if !instance.Has("networks") {
			instance.Networks = networks
		}
		for _, network := range instance.Networks {
			if !slices.Contains(networks, network) {
				l.file.Problemf(instance.LineOf("networks"), "%s (a network exists once a fleet entry is on it)", yamlfile.Unknown("network", network, networks))
			}
		}
		if !l.checkRange(instance.Position, "replicas", instance.Replicas, 1, MaxReplicas) || instance.Replicas == 0 {
			instance.Replicas = 1
		}
		instance.Started = instance.Started || !instance.Has("started")
		if strings.Contains(instance.Operator, "/") {
			instance.Operator = l.besideScenario(instance.Operator)
			if !filepath.IsAbs(instance.Operator) {
				instance.Operator = "./" + instance.Operator
			}
		}
	}
}

// besideScenario resolves a path that the scenario gives.
func (l *linter) besideScenario(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(l.scenario.File), path)
}

func (l *linter) lintFleet() {
	l.bmcs = map[string]*FleetEntry{}
	taken := map[string]*FleetEntry{}
	for i := range l.scenario.Fleet {
		entry := &l.scenario.Fleet[i]
		entry.Network = cmp.Or(entry.Network, DefaultNetwork)
		if !l.checkRange(entry.Position, "count", entry.Count, 1, MaxBMCs) {
			entry.Count = 1
		}
		if len(l.bmcs)+max(entry.Count, 1) > MaxBMCs {
			l.file.Problemf(entry.Line, "the fleet is larger than the limit of %d BMCs", MaxBMCs)
			l.scenario.Fleet = l.scenario.Fleet[:i]
			return
		}
		l.lintFleetEntry(entry)
		for _, name := range entry.BMCNames() {
			l.bmcs[name] = entry
		}
		for _, name := range append(entry.BMCNames(), entry.Name) {
			if other := taken[name]; other != nil && other != entry {
				l.file.Problemf(entry.LineOf("name"), "the name %q is taken by the fleet entry on line %d", name, other.Line)
				break
			}
			taken[name] = entry
		}
	}
}

func (l *linter) lintFleetEntry(entry *FleetEntry) {
	if !l.require(entry.Position, "a fleet entry", "name") {
		return
	}
	if IsYAML(entry.Profile) {
		entry.Profile = l.besideScenario(entry.Profile)
		l.companions[entry.Profile] = true
		// A file that cannot be read is reported with the rest of the entry.
		if file, err := l.read(entry.Profile); err == nil {
			entry.profileText = file.Text
		}
	}
	if len(validation.IsDNS1123Subdomain(entry.Name)) > 0 || len(entry.Name) > 200 {
		l.file.Problemf(entry.LineOf("name"), "name %.210q: objects are named after it, so use up to 200 lower-case letters, digits, '-' and '.'", entry.Name)
	} else {
		l.reportEach(entry.Line, entry.Spec(entry.Name).Validate())
	}
	for _, key := range slices.Sorted(maps.Keys(entry.Labels)) {
		if owner := l.scenario.Instance(entry.Owner); key == v1alpha1.WatchFilterLabel && (owner == nil || owner.LabelSelector == "") {
			l.file.Problemf(entry.LineOf("labels"), "labels: owner sets %s", key)
		}
		for _, problem := range append(validation.IsQualifiedName(key), validation.IsValidLabelValue(entry.Labels[key])...) {
			l.file.Problemf(entry.LineOf("labels"), "labels: %s: %s", key, problem)
		}
	}

	if entry.Enroll != "" {
		l.checkChoice(entry.LineOf("enroll"), "enroll", string(entry.Enroll), enrolments...)
	}
	switch {
	case entry.Owner != "":
		l.checkChoice(entry.LineOf("owner"), "instance", entry.Owner, l.instanceNames()...)
		entry.Enroll = cmp.Or(entry.Enroll, EnrollBMC)
	case cmp.Or(entry.Enroll, EnrollNone) != EnrollNone:
		l.file.Problemf(entry.LineOf("enroll"), "enroll: %s needs an owner, in whose scope the objects are created", entry.Enroll)
	default:
		entry.Enroll = EnrollNone
	}
}

// checkBMC accepts the name of a BMC or of a fleet entry.
func (l *linter) checkBMC(line int, name string) bool {
	if l.bmcs[name] != nil {
		return true
	}
	choices := slices.Collect(maps.Keys(l.bmcs))
	for _, entry := range l.scenario.Fleet {
		if entry.Count > 0 {
			choices = append(choices, entry.Name)
		}
	}
	return l.checkChoice(line, "BMC", name, choices...)
}

// checkHost returns the fleet entry of a BMC or entry that has the system, or nil.
func (l *linter) checkHost(at yamlfile.Position, name string, system int) *FleetEntry {
	if !l.checkBMC(at.LineOf("bmc"), name) {
		return nil
	}
	entry := l.bmcs[l.scenario.SelectBMCs([]string{name}, nil)[0]]
	l.checkRange(at, "system", system, 0, max(entry.Systems, 1)-1)
	return entry
}
