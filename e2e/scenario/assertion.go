package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Assertion has exactly one subject: Object, Objects, Request, API, BMC, Sequence, Log or Settled.
type Assertion struct {
	yamlfile.Position
	Within time.Duration `yaml:"within"`
	For    time.Duration `yaml:"for"`
	// Since is the name of an earlier step.
	Since string `yaml:"since"`

	Object  *ObjectRef     `yaml:"object"`
	Objects *Kind          `yaml:"objects"`
	Request *RequestFilter `yaml:"request"`
	API     *CallFilter    `yaml:"api"`
	// BMC is a BMC or a fleet entry. BMCs takes its place for several.
	BMC      string         `yaml:"bmc"`
	BMCs     []string       `yaml:"bmc"`
	Sequence []SequenceItem `yaml:"sequence"`
	Log      *LogFilter     `yaml:"log"`
	// Settled is how long nothing must have been written, once all that the objects ask for is done.
	Settled time.Duration `yaml:"settled"`

	// System is the host of BMC whose power and BIOS are meant.
	System      int    `yaml:"system"`
	RawSelector string `yaml:"selector"`
	Selector    labels.Selector
	All         bool   `yaml:"all"`
	Any         bool   `yaml:"any"`
	Count       *Count `yaml:"count"`

	RawMatch  *yaml.Node `yaml:"match"`
	Match     map[string]any
	Condition *Condition `yaml:"condition"`
	Expr      string     `yaml:"expr"`
	Program   cel.Program
	// ExprFields are the fields that Expr reads, to be shown when it is not true.
	ExprFields [][]string
	Exists     *bool `yaml:"exists"`
}

// Names returns the BMCs and fleet entries of the bmc subject.
func (a *Assertion) Names() []string { return bothOf(a.BMC, a.BMCs) }

// SequenceItem has one of Request and API.
type SequenceItem struct {
	yamlfile.Position
	Request *RequestFilter `yaml:"request"`
	API     *CallFilter    `yaml:"api"`
}

// LogFilter matches the lines that instances and actors print. An empty From matches anyone.
type LogFilter struct {
	yamlfile.Position
	From     []string `yaml:"from"`
	Contains string   `yaml:"contains"`
}

// Condition matches an item of status.conditions. An empty field matches anything.
type Condition struct {
	Type   string `yaml:"type"`
	Status string `yaml:"status"`
	Reason string `yaml:"reason"`
	// Message is a part of the message.
	Message string `yaml:"message"`
	// Current requires that its observedGeneration is the object's generation.
	Current bool `yaml:"current"`
}

// RequestFilter matches requests to BMCs. An empty field matches anything.
type RequestFilter struct {
	yamlfile.Position
	From    []string     `yaml:"from"`
	BMC     []string     `yaml:"bmc"`
	Network []string     `yaml:"network"`
	Op      []journal.Op `yaml:"op"`
	Method  []string     `yaml:"method"`
	Path    []string     `yaml:"path"`
	Status  []int        `yaml:"status"`
	Applied []bool       `yaml:"applied"`
	// Body is a match on the request's JSON, without its secrets. Only a check can tell, so [RequestFilter.Journal] leaves it out.
	RawBody *yaml.Node `yaml:"body"`
	Body    map[string]any

	// BMCs are the BMCs that BMC and Network select, or nil for all.
	BMCs []string
	// Networks takes the place of Network where steps move BMCs. A request then goes by where its BMC was at the time.
	Networks []string
	// Unserved are the items of Path that none of those BMCs has a resource for.
	Unserved []string
}

// Journal returns the filter in the simulator's terms, with the aliases of replicas resolved.
func (f *RequestFilter) Journal(aliases Aliases) journal.Filter {
	filter := journal.Filter{
		Senders: aliases.Resolve(f.From), BMCs: f.BMCs, Networks: f.Networks, Ops: f.Op, Methods: f.Method, Paths: f.Path, Statuses: f.Status,
	}
	if len(f.Applied) > 0 && !slices.Contains(f.Applied, !f.Applied[0]) {
		filter.Applied = &f.Applied[0]
	}
	return filter
}

// Aliases maps instance/alias to instance/number.
type Aliases map[string]string

// Resolve replaces the aliases among the senders.
func (a Aliases) Resolve(senders []string) []string {
	resolved := make([]string, len(senders))
	for i, sender := range senders {
		resolved[i] = cmp.Or(a[sender], sender)
	}
	return resolved
}

// CallFilter matches the calls of instances to Kubernetes. An empty field matches anything.
type CallFilter struct {
	yamlfile.Position
	From   []string    `yaml:"from"`
	Verb   []string    `yaml:"verb"`
	Kind   []Kind      `yaml:"kind"`
	Object []ObjectRef `yaml:"object"`
	Status []int       `yaml:"status"`
	// Selector is the label selector that a call was sent with, in its normal form. An empty text stands for none.
	Selector []string `yaml:"selector"`
	// Subresource is such as status. An empty text stands for the object itself.
	Subresource []string `yaml:"subresource"`
	// Foreign is whether the call reached an object outside its sender's scope. Only a check can tell, so [CallFilter.Calls] leaves it out.
	Foreign *bool `yaml:"foreign"`
}

// Calls returns the filter in the history's terms, with the aliases of replicas resolved.
func (f *CallFilter) Calls(aliases Aliases) history.CallFilter {
	filter := history.CallFilter{
		Senders: aliases.Resolve(f.From), Verbs: f.Verb, Subresources: f.Subresource, Statuses: f.Status, Selectors: f.Selector,
	}
	for _, kind := range f.Kind {
		filter.Resources = append(filter.Resources, kind.Resource.GroupResource())
	}
	for _, ref := range f.Object {
		filter.Objects = append(filter.Objects, history.ObjectKey{Resource: ref.Kind.Resource.GroupResource(), Namespace: ref.Namespace, Name: ref.Name})
	}
	return filter
}

// Count is a range of numbers. Max is nil where there is no upper bound.
type Count struct {
	Min int  `yaml:"min"`
	Max *int `yaml:"max"`
}

// DecodeYAML accepts a number or {min, max}.
func (c *Count) DecodeYAML(f *yamlfile.File, n *yaml.Node) {
	type bounds Count
	if n.Kind == yaml.MappingNode {
		f.Decode(n, (*bounds)(c))
	} else {
		f.Decode(n, &c.Min)
		c.Max = new(c.Min)
	}
	switch {
	case c.Min < 0 || c.Max != nil && *c.Max < c.Min:
		f.Problemf(n.Line, "count: no number of things fits this")
	case c.Min == 0 && c.Max == nil:
		f.Problemf(n.Line, "count: any number fits this, so it checks nothing; give a min above 0, or a max")
	}
}

// Allows reports whether n is in the range.
func (c Count) Allows(n int) bool { return n >= c.Min && (c.Max == nil || n <= *c.Max) }

func (c Count) String() string {
	switch {
	case c.Max == nil:
		return fmt.Sprintf("at least %d", c.Min)
	case *c.Max == c.Min:
		return strconv.Itoa(c.Min)
	default:
		return fmt.Sprintf("%d to %d", c.Min, *c.Max)
	}
}
