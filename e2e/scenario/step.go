package scenario

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Step has exactly one verb. It can be made in Go, and written as YAML; see [Step.MarshalYAML].
type Step struct {
	yamlfile.Position
	Name string `yaml:"name"`
	// Title is the step in one line, for progress and reports.
	Title string
	// File is the path that the step was read from. Origin has the values of each, and the includes, that led there.
	File, Origin string

	Edit       Edit            `yaml:",inline"`
	Refused    *Refused        `yaml:"refused"`
	Instance   *InstanceAction `yaml:"instance"`
	Host       *HostAction     `yaml:"host"`
	Hardware   *HardwareAction `yaml:"hardware"`
	Save       *Save           `yaml:"save"`
	Run        *Run            `yaml:"run"`
	Fault      *Fault          `yaml:"fault"`
	Clear      string          `yaml:"clear"`
	Eventually *Assertion      `yaml:"eventually"`
	Holds      *Assertion      `yaml:"holds"`
	Never      *Assertion      `yaml:"never"`

	// Each repeats Steps, and Include takes those of a file, With some values.
	// Loading puts the steps that they stand for in their place.
	Each    map[string][]any `yaml:"each"`
	Steps   []Step           `yaml:"steps"`
	Include string           `yaml:"include"`
	With    map[string]any   `yaml:"with"`

	deferred *deferred
}

// Assertion returns the step's assertion, or nil if it is an action.
func (s *Step) Assertion() *Assertion { return cmp.Or(s.Eventually, s.Holds, s.Never) }

// Edit is one of the verbs that write to the API.
type Edit struct {
	RawApply *yaml.Node `yaml:"apply"`
	// Apply holds the objects of RawApply. They may contain placeholders.
	Apply []unstructured.Unstructured

	Patch    *Patch   `yaml:"patch"`
	Label    *SetKeys `yaml:"label"`
	Annotate *SetKeys `yaml:"annotate"`
	Delete   *Delete  `yaml:"delete"`
	Move     *Move    `yaml:"move"`
}

// Refused is an edit that the API server must turn down.
type Refused struct {
	yamlfile.Position
	Edit    Edit   `yaml:",inline"`
	Message string `yaml:"message"`
}

// Selection picks the objects of an edit by their labels, in place of their names.
type Selection struct {
	Kind *Kind `yaml:"objects"`
	// Selector is as for kubectl -l. Empty picks every object of the kind.
	Selector string `yaml:"selector"`
}

// Patch is a JSON merge patch.
type Patch struct {
	yamlfile.Position
	Object    ObjectRef  `yaml:"object"`
	Selection Selection  `yaml:",inline"`
	RawMerge  *yaml.Node `yaml:"merge"`
	Merge     map[string]any
}

// SetKeys sets labels or annotations. A nil value removes the key.
type SetKeys struct {
	yamlfile.Position
	Objects   []ObjectRef        `yaml:"object"`
	Selection Selection          `yaml:",inline"`
	Set       map[string]*string `yaml:"set"`
}

// Delete asks for the deletion of objects, and does not wait for their finalizers.
type Delete struct {
	yamlfile.Position
	Objects   []ObjectRef `yaml:"object"`
	Selection Selection   `yaml:",inline"`
}

// move returns the step's move, whether it is to be refused or not, or nil.
func (s *Step) move() *Move {
	if s.Refused != nil {
		return s.Refused.Edit.Move
	}
	return s.Edit.Move
}

// Moves reports whether the step runs the plugin.
func (s *Step) Moves() bool { return s.move() != nil }

// Move runs `kubectl metal move`.
type Move struct {
	yamlfile.Position
	Object ObjectRef `yaml:"object"`
	// To is an instance, and Flags say its scope to the plugin.
	To    string `yaml:"to"`
	Flags []string
	// AllowBusy, Force and Within are the plugin's --allow-busy, --force and --timeout.
	AllowBusy bool          `yaml:"allowBusy"`
	Force     bool          `yaml:"force"`
	Within    time.Duration `yaml:"within"`
}

// What an instance step can do.
const (
	DoStart   = "start"
	DoStop    = "stop"
	DoKill    = "kill"
	DoRestart = "restart"
	DoPause   = "pause"
	DoResume  = "resume"
)

// Leader is the replica that holds its instance's lease.
const Leader = "leader"

// InstanceAction acts on the processes of an instance.
type InstanceAction struct {
	yamlfile.Position
	Name string `yaml:"name"`
	Do   string `yaml:"do"`
	// Replica is [Leader], a number from 0 or an alias. Empty means every replica.
	Replica string `yaml:"replica"`
	// As gives the replica an alias.
	As string `yaml:"as"`
}

// What a host step can do.
const (
	DoPowerOn  = "powerOn"
	DoPowerOff = "powerOff"
	DoReboot   = "reboot"
)

// HostAction changes hosts behind the operator's back.
type HostAction struct {
	yamlfile.Position
	// BMC is a BMC or a fleet entry. BMCs takes its place for several.
	BMC    string            `yaml:"bmc"`
	BMCs   []string          `yaml:"bmc"`
	System int               `yaml:"system"`
	Do     string            `yaml:"do"`
	BIOS   map[string]string `yaml:"bios"`
}

// Names returns the BMCs and fleet entries that the action is for.
func (a *HostAction) Names() []string { return bothOf(a.BMC, a.BMCs) }

// oneOrMany splits a list into the released field for one value, and the field for several.
func oneOrMany(names []string) (one string, many []string) {
	if len(names) == 1 {
		return names[0], nil
	}
	return "", names
}

func bothOf(one string, many []string) []string {
	if one != "" {
		return []string{one}
	}
	return many
}

// HardwareAction is what someone does in the machine room.
type HardwareAction struct {
	yamlfile.Position
	// BMC are BMCs or fleet entries.
	BMC    []string               `yaml:"bmc"`
	Change control.HardwareChange `yaml:",inline"`
}

// Save keeps a value of an object for later steps, as ${saved.NAME}.
type Save struct {
	yamlfile.Position
	As     string    `yaml:"as"`
	Object ObjectRef `yaml:"object"`
	// Expr gives the value, and Program is its compiled form.
	Expr    string `yaml:"expr"`
	Program cel.Program
	// Within is how long to wait for Expr to have a value.
	Within time.Duration `yaml:"within"`
}

// Run runs a program to its end, as an actor.
type Run struct {
	yamlfile.Position
	As      string        `yaml:"as"`
	Command []string      `yaml:"command"`
	Within  time.Duration `yaml:"within"`
	// Dir is the folder that it runs in: that of the file that has the step.
	Dir string
}

// Fault makes BMCs misbehave or, with Extra.API, the API server.
type Fault fault.Definition[RequestFilter, APIFault]

// APIFault is the keys that only a scenario's faults have.
type APIFault struct {
	API *CallFilter `yaml:"api"`
	// Expire is the effect that ends watches with 410 Gone.
	Expire bool `yaml:"expire"`
}

// Rule returns the fault in the simulator's terms, and what is wrong with it. It has a Request only if the fault has no API.
func (f *Fault) Rule(aliases Aliases) (fault.Rule, error) {
	definition := fault.Definition[RequestFilter, APIFault](*f)
	// To the rules, a watch that expires is one that is dropped.
	definition.Effect.Drop = definition.Effect.Drop || f.Extra.Expire
	return definition.RuleFor(f.Request.Journal(aliases))
}

// ObjectRef is Kind/name or Kind/namespace/name.
type ObjectRef struct {
	Kind            Kind
	Namespace, Name string
}

// UnmarshalText splits the reference. Linting completes the kind.
func (r *ObjectRef) UnmarshalText(text []byte) error {
	parts := strings.Split(string(text), "/")
	if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
		return errors.New("expected Kind/name or Kind/namespace/name")
	}
	r.Kind.Name, r.Name = parts[0], parts[len(parts)-1]
	if len(parts) == 3 {
		r.Namespace = parts[1]
	}
	return nil
}

func (r ObjectRef) String() string { return path.Join(r.Kind.Name, r.Namespace, r.Name) }
