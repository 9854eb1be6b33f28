package redfishsim

import (
	"maps"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// MaxBMCs bounds the BMCs in one fleet file. An address has no more ports.
const MaxBMCs = 65535

// File is what a fleet file describes.
type File struct {
	Specs  []Spec
	Faults []fault.Rule
}

// ReadFile reads and checks a fleet file. The paths in it are relative to its
// folder. An error lists every problem, each with its file and line.
func ReadFile(path string) (*File, error) { return readFile(path, &catalog{}) }

func readFile(path string, models *catalog) (*File, error) {
	file, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	return decodeFile(file, models)
}

// ParseFile is [ReadFile] for text in memory.
func ParseFile(path string, text []byte) (*File, error) {
	file, err := yamlfile.Parse(path, text)
	if err != nil {
		return nil, err
	}
	return decodeFile(file, &catalog{})
}

// fileReader turns what is written into specs and rules.
type fileReader struct {
	file    *yamlfile.File
	catalog *catalog
	result  File
	// lines says where each BMC was named; groups and networks list their BMCs.
	lines            map[string]int
	groups, networks map[string][]string
	// listeners names the BMC at each address that was given.
	listeners map[netip.AddrPort]string
	// suggestions counts the unknown names for which a known one was sought.
	suggestions int
}

func decodeFile(file *yamlfile.File, models *catalog) (*File, error) {
	var entries []Entry
	var faults []fault.Spec
	for _, node := range file.Documents {
		var written struct {
			Fleet  []Entry      `yaml:"fleet"`
			Faults []fault.Spec `yaml:"faults"`
		}
		file.Decode(node, &written)
		entries, faults = append(entries, written.Fleet...), append(faults, written.Faults...)
	}
	if len(entries) == 0 && file.Err() == nil {
		file.Problemf(1, "there are no BMCs: list them under the key fleet")
	}
	r := &fileReader{
		file: file, catalog: models, lines: map[string]int{}, groups: map[string][]string{}, networks: map[string][]string{},
		listeners: map[netip.AddrPort]string{},
	}
	for _, entry := range entries {
		r.addEntry(entry)
	}
	for i := range faults {
		r.resolveBMCs(&faults[i])
	}
	fault.CheckSpecs(file, faults)
	if err := file.Err(); err != nil {
		return nil, err
	}
	for _, spec := range faults {
		rule, err := spec.Rule()
		if err != nil {
			return nil, err
		}
		r.result.Faults = append(r.result.Faults, rule)
	}
	return &r.result, nil
}

func (r *fileReader) addEntry(entry Entry) {
	if entry.Line == 0 {
		return // It is not a map, which has been reported.
	}
	if profile.IsFile(entry.Spec.Profile) {
		entry.Spec.Profile = r.resolve(entry.Spec.Profile)
	}
	if entry.Spec.Mockup != "" {
		entry.Spec.Mockup = r.resolve(entry.Spec.Mockup)
	}
	count, err := entry.size()
	r.report(entry.Position, err)
	// Nothing is expanded or read for an entry that cannot fit, so that a refusal is quick.
	if len(r.lines)+count > MaxBMCs {
		r.report(entry.Position, entry.Spec.checkFields())
		r.file.Problemf(entry.Line, "the file describes more than the limit of %d BMCs", MaxBMCs)
		return
	}
	_, err = r.catalog.check(entry.Spec)
	r.report(entry.Position, err)
	if count == 0 || !r.claimNames(entry, count) {
		return
	}
	specs, err := entry.Specs()
	r.report(entry.Position, err)
	for _, spec := range specs {
		r.groups[entry.Spec.Name] = append(r.groups[entry.Spec.Name], spec.Name)
		if spec.Name != entry.Spec.Name {
			r.groups[spec.Name] = append(r.groups[spec.Name], spec.Name)
		}
		if entry.Network != "" {
			r.networks[entry.Network] = append(r.networks[entry.Network], spec.Name)
		}
		r.result.Specs = append(r.result.Specs, spec)
	}
	r.claimAddrs(entry, specs)
}

// claimNames reports whether the names of an entry's BMCs were all free.
func (r *fileReader) claimNames(entry Entry, count int) bool {
	for i := range count {
		name := entry.nameOf(i)
		if line, taken := r.lines[name]; taken {
			r.file.Problemf(entry.LineOf("name"), "there is already a BMC called %q, from line %d", name, line)
			return false
		}
		r.lines[name] = entry.Line
	}
	return true
}

func (r *fileReader) claimAddrs(entry Entry, specs []Spec) {
	for _, spec := range specs {
		addr, err := ParseAddr(spec.Addr)
		if err != nil || addr.Port() == 0 {
			continue // It has none of its own, or a bad one that has been reported.
		}
		if other, taken := r.listeners[addr]; taken {
			r.file.Problemf(entry.LineOf("listen"), "BMC %q already listens on %s", other, addr)
			return
		}
		r.listeners[addr] = spec.Name
	}
}

func (r *fileReader) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.file.Path), path)
}

// report records each line of an error, at the key that it is about.
func (r *fileReader) report(at yamlfile.Position, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			r.report(at, inner)
		}
		return
	}
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			r.file.Problemf(at.LineOf(keyOf(err)), "%s", line)
		}
	}
}

// resolveBMCs turns the entries and networks that a fault names into BMCs.
func (r *fileReader) resolveBMCs(spec *fault.Spec) {
	request := &spec.Request
	request.BMC = r.expand(spec, "BMC", request.BMC, r.groups)
	if attached := r.expand(spec, "network", request.Network, r.networks); len(request.BMC) == 0 {
		request.BMC = attached
	} else if len(attached) > 0 {
		slices.Sort(attached)
		request.BMC = slices.DeleteFunc(request.BMC, func(name string) bool {
			_, found := slices.BinarySearch(attached, name)
			return !found
		})
		if len(request.BMC) == 0 {
			r.file.Problemf(spec.LineOf("request"), "none of these BMCs is on that network")
		}
	}
	request.Network = nil
}

func (r *fileReader) expand(spec *fault.Spec, what string, names []string, members map[string][]string) (bmcs []string) {
	// A suggestion is found by comparing with every name, which is too slow to do for thousands.
	const mostSuggestions = 10
	seen := map[string]bool{}
	for _, name := range names {
		switch {
		case seen[name]:
		case members[name] != nil:
			seen[name] = true
			bmcs = append(bmcs, members[name]...)
		case r.suggestions < mostSuggestions:
			r.suggestions++
			r.file.Problemf(spec.LineOf("request"), "%s", yamlfile.Unknown(what, name, slices.Collect(maps.Keys(members))))
		default:
			r.file.Problemf(spec.LineOf("request"), "unknown %s %q", what, name)
		}
	}
	return bmcs
}
