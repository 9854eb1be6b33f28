package fault

import (
	"fmt"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Definition is a [Rule] as it is written, in every kind of file. R is the form of the
// requests that it matches, and X holds the keys that only that kind of file has.
type Definition[R, X any] struct {
	yamlfile.Position `yaml:"-"`

	Name        string        `yaml:"name"`
	Request     R             `yaml:"request,omitempty"`
	Extra       X             `yaml:",inline"`
	When        Condition     `yaml:"when,omitempty"`
	Effect      Effect        `yaml:",inline"`
	Skip        int           `yaml:"skip,omitempty"`
	Times       int           `yaml:"times,omitempty"`
	Probability *float64      `yaml:"probability,omitempty"`
	For         time.Duration `yaml:"for,omitempty"`
	// Yields is as in [Rule]. No file can set it.
	Yields bool `yaml:"-"`
}

// RuleFor returns the rule that d describes, on the requests of a filter, and what is wrong with it.
func (d Definition[R, X]) RuleFor(requests journal.Filter) (Rule, error) {
	rule := Rule{
		Name: d.Name, Request: requests, When: d.When, Effect: d.Effect,
		Skip: d.Skip, Times: d.Times, For: d.For, Yields: d.Yields,
	}
	if d.Probability != nil {
		rule.Probability = *d.Probability
	}
	zeroed := func(key string, isZero bool) bool { return isZero && d.Has(key) && !d.Misfit(key) }
	switch {
	case zeroed("times", d.Times == 0):
		return Rule{}, fmt.Errorf("fault %q: with times 0 it could never fire; leave times out for no limit", d.Name)
	case zeroed("for", d.For == 0):
		return Rule{}, fmt.Errorf("fault %q: with for 0s it could never fire; leave for out for no limit", d.Name)
	case d.Probability != nil && rule.Probability == 0 && !d.Misfit("probability"):
		return Rule{}, fmt.Errorf("fault %q: with probability 0 it could never fire", d.Name)
	}
	return rule, rule.Validate()
}

// Spec is the [Definition] of fleet files, profiles and the control API.
type Spec Definition[Selector, struct{}]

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
	if len(r.Network) > 0 {
		return Rule{}, fmt.Errorf("fault %q: only a fleet file can match on network; name the BMCs", s.Name)
	}
	return Definition[Selector, struct{}](s).RuleFor(journal.Filter{Senders: r.From, BMCs: r.BMC, Ops: r.Op, Methods: r.Method, Paths: r.Path})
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
		Request: Selector{From: f.Senders, BMC: f.BMCs, Network: f.Networks, Op: f.Ops, Method: f.Methods, Path: f.Paths},
	}
	if r.Probability != 0 {
		spec.Probability = &r.Probability
	}
	return spec
}
