// Package scenario turns scenario files into typed values, and finds what is wrong with them without a cluster.
package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// The header of every scenario.
const (
	APIVersion   = "bmclab/v1"
	DocumentKind = "Scenario"
)

// Defaults and limits.
const (
	DefaultNetwork = "default"
	DefaultGrace   = 5 * time.Second
	DefaultWithin  = 30 * time.Second
	MaxBMCs        = 10_000
	MaxReplicas    = 9
	MaxTimeScale   = 1000
)

// lifelikeWait is what a step may have to wait for at time scale 1: two boots, a shutdown and a restart of the BMC.
const lifelikeWait = 4 * time.Minute

// Scenario is a lab to build and the steps to take in it. [Loader] fills in every default.
type Scenario struct {
	yamlfile.Position
	// File is the path that the scenario was read from.
	File string

	APIVersion  string   `yaml:"apiVersion"`
	Kind        string   `yaml:"kind"`
	Name        string   `yaml:"name"`
	Description string   `yaml:"description"`
	Tags        []string `yaml:"tags"`
	// Requires are the features, kinds and fields without which it is skipped.
	Requires []string `yaml:"requires"`
	// Invariants are the optional ones that it is judged by too.
	Invariants []string `yaml:"invariants"`
	// Matrix is here so that its key is known. In a loaded scenario it is filled in, and nil.
	Matrix *yaml.Node `yaml:"matrix"`
	// Grace is how long an instance may go on using a BMC that has left its scope.
	Grace time.Duration `yaml:"grace"`
	// TimeScale multiplies how long the fleet's transitions take: 0 is instant and 1 lifelike.
	TimeScale float64      `yaml:"timeScale"`
	Instances []Instance   `yaml:"instances"`
	Actors    []Actor      `yaml:"actors"`
	Fleet     []FleetEntry `yaml:"fleet"`
	// Faults are in place before any instance starts.
	Faults []Fault `yaml:"faults"`
	// Steps have no each and no include left, in a loaded scenario.
	Steps []Step `yaml:"steps"`

	// Watched are the kinds whose history is recorded.
	Watched []Kind
	// Proxied are the instances that reach the API server through the lab's proxy, so that faults can touch their calls.
	Proxied []string

	// Lacks says what it needs that the loader's CRDs do not have. Such a scenario cannot run, and may be incomplete.
	Lacks string
	// ReadsLogs means that the lab must follow the logs while the steps run.
	ReadsLogs bool

	// laterNetworks are those that only steps put BMCs on.
	laterNetworks []string
	// linter knows what the steps have named, for a [Sequel].
	linter *linter
}

// Instance is one operator, with its declared scope.
type Instance struct {
	yamlfile.Position
	Name string `yaml:"name"`
	// WatchFilter is empty for the instance that owns the unlabelled objects.
	WatchFilter string `yaml:"watchFilter"`
	// LabelSelector replaces the watch filter, and Selector is its parsed form.
	LabelSelector string `yaml:"labelSelector"`
	Selector      labels.Selector
	// Expression narrows the scope, and Program is its compiled form.
	Expression string `yaml:"expression"`
	Program    cel.Program
	// ScopeAnnotation, if set, turns annotation scoping on. Empty owns the objects without the annotation.
	ScopeAnnotation *string `yaml:"scopeAnnotation"`

	Networks []string          `yaml:"networks"`
	Replicas int               `yaml:"replicas"`
	Args     []string          `yaml:"args"`
	Env      map[string]string `yaml:"env"`
	Started  bool              `yaml:"started"`
	// Operator is another program for this instance.
	Operator string `yaml:"operator"`
	// Overlay is a shipped kustomize folder, such as config/default, that the kind backend applies unchanged.
	Overlay string `yaml:"overlay"`

	// TimeScale is the scenario's.
	TimeScale float64
	// Profile turns the rest into flags and variables. The runner sets it, and nil stands for that of our operator.
	Profile *operatorprofile.Profile
}

// Actor is a program that is no instance, such as Ironic. What it does is recorded under its name, and is not judged.
type Actor struct {
	yamlfile.Position
	Name string `yaml:"name"`
	// Command runs from the start of the lab. Without one, the actor only lends its name to run steps.
	Command []string          `yaml:"command"`
	Env     map[string]string `yaml:"env"`
	// Dir is the folder that Command runs in.
	Dir string
}

// Enrolment says which objects the lab creates for a BMC.
type Enrolment string

// The enrolments.
const (
	EnrollBMC       Enrolment = "bmc"
	EnrollEndpoint  Enrolment = "endpoint"
	EnrollUnmanaged Enrolment = "unmanaged"
	EnrollNone      Enrolment = "none"
)

var enrolments = []string{string(EnrollBMC), string(EnrollEndpoint), string(EnrollUnmanaged), string(EnrollNone)}

// FleetEntry describes one or more like BMCs.
type FleetEntry struct {
	yamlfile.Position
	Name string `yaml:"name"`
	// Count is 0 for a single BMC that has the entry's own name.
	Count           int               `yaml:"count"`
	Profile         string            `yaml:"profile"`
	Mockup          string            `yaml:"mockup"`
	Add             []string          `yaml:"add"`
	Network         string            `yaml:"network"`
	Systems         int               `yaml:"systems"`
	Power           string            `yaml:"power"`
	BIOSVersion     string            `yaml:"biosVersion"`
	FirmwareVersion string            `yaml:"firmwareVersion"`
	BIOS            map[string]string `yaml:"bios"`
	Quirks          []string          `yaml:"quirks"`
	Labels          map[string]string `yaml:"labels"`
	Owner           string            `yaml:"owner"`
	Enroll          Enrolment         `yaml:"enroll"`
	// Unreached marks BMCs that their owner is not expected to get to.
	Unreached bool `yaml:"unreached"`

	// Hosts is the number of systems behind each BMC, which a capture decides for itself.
	Hosts int
	// ProfileFaults are the names of the faults and rules that are written in the file that Profile names.
	ProfileFaults []string

	// profileText is the file that Profile names, which may be in no folder of this machine.
	profileText string
}

// BMCNames returns the names of the entry's BMCs.
func (e FleetEntry) BMCNames() []string {
	if e.Count <= 0 {
		return []string{e.Name}
	}
	names := make([]string, e.Count)
	for i := range names {
		names[i] = fmt.Sprintf("%s-%d", e.Name, i)
	}
	return names
}

// Member returns the entry as it is for its BMC with that index: ${index} in its labels is filled in.
func (e FleetEntry) Member(index int) FleetEntry {
	fill, written := strings.NewReplacer(indexPlaceholder, strconv.Itoa(index)).Replace, e.Labels
	e.Labels = make(map[string]string, len(written))
	for key, value := range written {
		e.Labels[fill(key)] = fill(value)
	}
	return e
}

// Spec describes one of the entry's BMCs to the simulator.
func (e FleetEntry) Spec(name string) redfishsim.Spec {
	return redfishsim.Spec{
		Name: name, Profile: e.Profile, ProfileText: e.profileText, Mockup: e.Mockup, Add: e.Add,
		Systems: e.Systems, Power: machine.Power(e.Power),
		BIOSVersion: e.BIOSVersion, FirmwareVersion: e.FirmwareVersion, BIOS: e.BIOS, Quirks: e.Quirks,
	}
}

// Instance returns the instance with a name, or nil.
func (s *Scenario) Instance(name string) *Instance {
	if i := slices.IndexFunc(s.Instances, func(instance Instance) bool { return instance.Name == name }); i >= 0 {
		return &s.Instances[i]
	}
	return nil
}

// Actor returns the actor with a name, or nil.
func (s *Scenario) Actor(name string) *Actor {
	if i := slices.IndexFunc(s.Actors, func(actor Actor) bool { return actor.Name == name }); i >= 0 {
		return &s.Actors[i]
	}
	return nil
}

// defaultWithin is [DefaultWithin], and the time that the fleet may take on top.
func (s *Scenario) defaultWithin() time.Duration {
	return DefaultWithin + time.Duration(s.TimeScale*float64(lifelikeWait)).Round(time.Second)
}

// Networks returns the networks that the fleet is on, and then those that steps move it to.
func (s *Scenario) Networks() []string {
	var networks []string
	for _, entry := range s.Fleet {
		if !slices.Contains(networks, entry.Network) {
			networks = append(networks, entry.Network)
		}
	}
	return append(networks, s.laterNetworks...)
}

// SelectBMCs returns the BMCs that have one of the names (their own or their entry's)
// and start on one of the networks. An empty list does not narrow.
func (s *Scenario) SelectBMCs(names, networks []string) []string {
	var selected []string
	for _, entry := range s.Fleet {
		if len(networks) > 0 && !slices.Contains(networks, entry.Network) {
			continue
		}
		for _, bmc := range entry.BMCNames() {
			if len(names) == 0 || slices.Contains(names, entry.Name) || slices.Contains(names, bmc) {
				selected = append(selected, bmc)
			}
		}
	}
	return selected
}
