package fault

import (
	"fmt"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Spec is a [Rule] as it is written in fleet files, profiles and the control API.
type Spec struct {
	yamlfile.Position `yaml:"-"`

	Name        string        `yaml:"name"`
	Request     Selector      `yaml:"request,omitempty"`
	When        Condition     `yaml:"when,omitempty"`
	Effect      Effect        `yaml:",inline"`
	Skip        int           `yaml:"skip,omitempty"`
	Times       int           `yaml:"times,omitempty"`
	Probability *float64      `yaml:"probability,omitempty"`
	For         time.Duration `yaml:"for,omitempty"`
}

// Selector is the written form of the requests that a rule matches.
type Selector struct {
	From []string `yaml:"from,omitempty"`
	BMC  []string `yaml:"bmc,omitempty"`
	// Network has a meaning only in a fleet file, which turns it into BMC.
	Network []string     `yaml:"network,omitempty"`
	Op      []journal.Op `yaml:"op,omitempty"`
	Method  []string     `yaml:"method,omitempty"`
	Path    []string     `yaml:"path,omitempty"`
}

// Rule returns the rule that s describes, if it is valid.
func (s Spec) Rule() (Rule, error) {
	r := s.Request
	rule := Rule{
		Name: s.Name, When: s.When, Effect: s.Effect, Skip: s.Skip, Times: s.Times, For: s.For,
		Request: journal.Filter{Senders: r.From, BMCs: r.BMC, Ops: r.Op, Methods: r.Method, Paths: r.Path},
	}
	if len(r.Network) > 0 {
		return Rule{}, fmt.Errorf("fault %q: only a fleet file can match on network; name the BMCs", s.Name)
	}
	if s.Has("times") && s.Times == 0 {
		return Rule{}, fmt.Errorf("fault %q: with times 0 it could never fire; leave times out for no limit", s.Name)
	}
	if s.Has("for") && s.For == 0 {
		return Rule{}, fmt.Errorf("fault %q: with for 0s it could never fire; leave for out for no limit", s.Name)
	}
	if s.Probability != nil {
		if rule.Probability = *s.Probability; rule.Probability == 0 {
			return Rule{}, fmt.Errorf("fault %q: with probability 0 it could never fire", s.Name)
		}
	}
	return rule, rule.Validate()
}

// CheckSpecs records in file what is wrong with specs, alone or together.
func CheckSpecs(file *yamlfile.File, specs []Spec) {
	set := NewSet(0)
	defer set.Reset()
	for _, spec := range specs {
		// A spec without a line is not a map, which decoding has reported.
		if err := set.AddSpec(spec); err != nil && spec.Line > 0 {
			file.Problemf(spec.Line, "%s", strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
}

// Spec returns the written form of r.
func (r Rule) Spec() Spec {
	f := r.Request
	spec := Spec{
		Name: r.Name, When: r.When, Effect: r.Effect, Skip: r.Skip, Times: r.Times, For: r.For,
		Request: Selector{From: f.Senders, BMC: f.BMCs, Op: f.Ops, Method: f.Methods, Path: f.Paths},
	}
	if r.Probability != 0 {
		spec.Probability = &r.Probability
	}
	return spec
}
