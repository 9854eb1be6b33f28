package scenario

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Step has exactly one verb.
type Step struct {
	yamlfile.Position
	Name string `yaml:"name"`
	// Title is the step in one line, for progress and reports.
	Title string

	Edit       Edit            `yaml:",inline"`
	Refused    *Refused        `yaml:"refused"`
	Instance   *InstanceAction `yaml:"instance"`
	Host       *HostAction     `yaml:"host"`
	Fault      *Fault          `yaml:"fault"`
	Clear      string          `yaml:"clear"`
	Eventually *Assertion      `yaml:"eventually"`
	Holds      *Assertion      `yaml:"holds"`
	Never      *Assertion      `yaml:"never"`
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

// Patch is a JSON merge patch.
type Patch struct {
	yamlfile.Position
	Object   ObjectRef  `yaml:"object"`
	RawMerge *yaml.Node `yaml:"merge"`
	Merge    map[string]any
}

// SetKeys sets labels or annotations. A nil value removes the key.
type SetKeys struct {
	yamlfile.Position
	Objects []ObjectRef        `yaml:"object"`
	Set     map[string]*string `yaml:"set"`
}

// Delete asks for the deletion of objects, and does not wait for their finalizers.
type Delete struct {
	yamlfile.Position
	Objects []ObjectRef `yaml:"object"`
}

// Move runs `kubectl metal move`.
type Move struct {
	yamlfile.Position
	Object ObjectRef `yaml:"object"`
	// To is an instance, and Flags say its scope to the plugin.
	To    string `yaml:"to"`
	Flags []string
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
	// BMC is a BMC or a fleet entry.
	BMC    string            `yaml:"bmc"`
	System int               `yaml:"system"`
	Do     string            `yaml:"do"`
	BIOS   map[string]string `yaml:"bios"`
}

// Fault makes BMCs misbehave or, with API, the API server.
type Fault struct {
	yamlfile.Position
	Name    string        `yaml:"name"`
	Request RequestFilter `yaml:"request"`
	API     *CallFilter   `yaml:"api"`
	Effect  fault.Effect  `yaml:",inline"`
	// Expire is the effect that ends watches with 410 Gone.
	Expire bool          `yaml:"expire"`
	For    time.Duration `yaml:"for"`
	Skip   int           `yaml:"skip"`
	Times  int           `yaml:"times"`
	// Yields is as in [fault.Rule]. No file can set it.
	Yields bool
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
