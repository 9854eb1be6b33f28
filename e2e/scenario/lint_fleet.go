package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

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
		entry.Profile = beside(l.paths, entry.Profile)
		// A file that cannot be read is reported with the rest of the entry.
		if file, err := l.readCompanion(entry.Profile); err == nil {
			entry.profileText, entry.ProfileFaults = file.Text, faultNamesIn(file)
		}
	}
	if entry.Mockup != "" {
		entry.Mockup = beside(l.paths, entry.Mockup)
	}
	if len(validation.IsDNS1123Subdomain(entry.Name)) > 0 || len(entry.Name) > 200 {
		l.file.Problemf(entry.LineOf("name"), "name %.210q: objects are named after it, so use up to 200 lower-case letters, digits, '-' and '.'", entry.Name)
	} else {
		l.reportEach(entry.Line, l.specs.Validate(entry.Spec(entry.Name)))
	}
	if entry.Hosts = max(entry.Systems, 1); entry.Mockup != "" {
		entry.Hosts = max(l.specs.Systems(entry.Spec(entry.Name)), 1)
	}
	// The last BMC has the longest index.
	labels := entry.Member(max(entry.Count-1, 0)).Labels
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if owner := l.scenario.Instance(entry.Owner); key == v1alpha1.WatchFilterLabel && (owner == nil || owner.LabelSelector == "") {
			l.file.Problemf(entry.LineOf("labels"), "labels: owner sets %s", key)
		}
		if strings.Contains(key+labels[key], "${") {
			l.file.Problemf(entry.LineOf("labels"), "labels: %s: the only placeholder here is %s", key, indexPlaceholder)
			continue
		}
		for _, problem := range append(validation.IsQualifiedName(key), validation.IsValidLabelValue(labels[key])...) {
			l.file.Problemf(entry.LineOf("labels"), "labels: %s: %s", key, problem)
		}
	}

	if entry.Enroll != "" {
		l.checkChoice(entry.LineOf("enroll"), "enroll", string(entry.Enroll), enrolments...)
	}
	if _, served := l.catalog.kinds["UnmanagedServer"]; entry.Enroll == EnrollUnmanaged && !served {
		l.file.Problemf(entry.LineOf("enroll"), "enroll: unmanaged needs the kind UnmanagedServer")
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

func faultNamesIn(profile *yamlfile.File) (names []string) {
	for _, document := range profile.Documents {
		for key, list := range yamlfile.Pairs(document) {
			for _, item := range yamlfile.Items(list) {
				if name := yamlfile.Lookup(item, "name"); name != nil && (key.Value == "faults" || key.Value == "rules") {
					names = append(names, name.Value)
				}
			}
		}
	}
	return names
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

// checkHosts returns the fleet entries of some BMCs or entries, and reports those that lack the system.
func (l *linter) checkHosts(at yamlfile.Position, names []string, system int) (entries []*FleetEntry) {
	for _, name := range names {
		if !l.checkBMC(at.LineOf("bmc"), name) {
			continue
		}
		// A name that is no BMC's is that of an entry with a count.
		if entry := cmp.Or(l.bmcs[name], l.bmcs[name+"-0"]); entry != nil && !slices.Contains(entries, entry) {
			l.checkRange(at, "system", system, 0, max(entry.Hosts, 1)-1)
			entries = append(entries, entry)
		}
	}
	return entries
}
