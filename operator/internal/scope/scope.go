// Package scope decides what an instance owns. It is the operator's only
// source of Kubernetes clients, so no controller has to remember the rule.
package scope

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

const defaultLease = "f26702e4.ironcore.dev"

// Options are the settings that define a scope.
type Options struct {
	// WatchFilter is the value of the watch-filter label to own. Empty owns the objects without that label.
	WatchFilter string
}

// BindFlags registers the options as flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.WatchFilter, "watch-filter", "",
		"Own exactly the objects whose label "+v1alpha1.WatchFilterLabel+" has this value. If empty, own exactly those without the label.")
}

// Scope is the set of objects that one instance owns.
type Scope struct {
	filter   string
	selector labels.Selector
}

// New checks the options and returns their scope.
func New(options Options) (*Scope, error) {
	operator, values := selection.DoesNotExist, []string(nil)
	if options.WatchFilter != "" {
		operator, values = selection.Equals, []string{options.WatchFilter}
	}
	if problems := validation.IsValidLabelValue(options.WatchFilter); len(problems) > 0 {
		return nil, fmt.Errorf("--watch-filter=%q is not a label value: %s", options.WatchFilter, strings.Join(problems, "; "))
	}
	requirement, err := labels.NewRequirement(v1alpha1.WatchFilterLabel, operator, values)
	if err != nil {
		return nil, err
	}
	return &Scope{filter: options.WatchFilter, selector: labels.NewSelector().Add(*requirement)}, nil
}

// Owns reports whether an object is in the scope.
func (s *Scope) Owns(object metav1.Object) bool {
	return s.selector.Matches(labels.Set(object.GetLabels()))
}

// String is the scope as a label selector.
func (s *Scope) String() string { return s.selector.String() }

// LeaseName is shared by the replicas of one instance, and by no other instance.
func (s *Scope) LeaseName() string {
	if s.filter == "" {
		return defaultLease
	}
	name := s.filter + "-" + defaultLease
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	sum := sha256.Sum256([]byte(s.String()))
	return fmt.Sprintf("%x-%s", sum[:8], defaultLease)
}

// inherit gives a child the labels that put its parent in the scope.
func (s *Scope) inherit(parent, child metav1.Object) {
	requirements, _ := s.selector.Requirements()
	for _, requirement := range requirements {
		if value, ok := parent.GetLabels()[requirement.Key()]; ok {
			child.SetLabels(labels.Merge(child.GetLabels(), labels.Set{requirement.Key(): value}))
		}
	}
}
