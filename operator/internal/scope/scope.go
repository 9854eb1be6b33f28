// Package scope decides what an instance owns. It is the operator's only
// source of Kubernetes clients, so no controller has to remember the rule.
package scope

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

const defaultLease = "f26702e4.ironcore.dev"

// Scope is the set of objects that one instance owns.
type Scope struct {
	options Options
	// selector is the part that the API server applies.
	selector   labels.Selector
	expression *expression
}

// New checks the options and returns their scope.
func New(options Options) (*Scope, error) {
	selector, selectorErr := selectorOf(options)
	expression, expressionErr := compile(options.Expression)
	if err := errors.Join(selectorErr, expressionErr); err != nil {
		return nil, err
	}
	return &Scope{options: options, selector: selector, expression: expression}, nil
}

func selectorOf(options Options) (labels.Selector, error) {
	if problems := validation.IsValidLabelValue(options.WatchFilter); len(problems) > 0 {
		return nil, fmt.Errorf("--watch-filter=%q is not a label value: %s", options.WatchFilter, strings.Join(problems, "; "))
	}
	switch {
	case options.WatchFilter != "" && options.LabelSelector != "":
		return nil, errors.New("--watch-label-selector replaces --watch-filter; give only one of them")
	case options.WatchFilter != "":
		return labels.Parse(v1alpha1.WatchFilterLabel + "=" + options.WatchFilter)
	case options.LabelSelector == "":
		return labels.Parse("!" + v1alpha1.WatchFilterLabel)
	}
	selector, err := labels.Parse(options.LabelSelector)
	if err == nil && selector.Empty() {
		err = errors.New("it has no term, and would own everything")
	}
	if err != nil {
		return nil, fmt.Errorf("--watch-label-selector=%q: %w", options.LabelSelector, err)
	}
	return selector, nil
}

// Owns reports whether an object is in the scope.
func (s *Scope) Owns(object client.Object) bool {
	if want := s.options.Annotation; want != nil {
		if value, present := object.GetAnnotations()[v1alpha1.ScopeAnnotation]; value != *want || present != (*want != "") {
			return false
		}
	}
	return s.selector.Matches(labels.Set(object.GetLabels())) && (s.expression == nil || s.expression.isTrueOf(object))
}

// decidesInClient reports whether the scope is narrower than what the API server sends.
func (s *Scope) decidesInClient() bool { return s.expression != nil || s.options.Annotation != nil }

// String is the label selector, followed by whatever narrows it.
func (s *Scope) String() string {
	text := s.selector.String()
	if s.options.Annotation != nil {
		text += fmt.Sprintf(" annotation(%s)", *s.options.Annotation)
	}
	if s.expression != nil {
		text += fmt.Sprintf(" where(%s)", s.options.Expression)
	}
	return text
}

// LeaseName is shared by the replicas of one instance, and by no other instance.
func (s *Scope) LeaseName() string {
	if s.options == (Options{}) {
		return defaultLease
	}
	name := s.options.WatchFilter + "-" + defaultLease
	if !s.decidesInClient() && len(validation.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	sum := sha256.Sum256([]byte(s.String()))
	return fmt.Sprintf("%x-%s", sum[:8], defaultLease)
}

// inherit gives a child the labels and annotations that put its parent in the scope.
func (s *Scope) inherit(parent, child metav1.Object) {
	child.SetLabels(withSome(child.GetLabels(), parent.GetLabels(), s.readsLabel))
	child.SetAnnotations(withSome(child.GetAnnotations(), parent.GetAnnotations(), s.readsAnnotation))
}

// readsLabel counts the watch filter in every scope: a child without it would also be the default instance's.
func (s *Scope) readsLabel(key string) bool {
	requirements, _ := s.selector.Requirements()
	for _, requirement := range requirements {
		if requirement.Key() == key {
			return true
		}
	}
	return key == v1alpha1.WatchFilterLabel || s.expression != nil && (s.expression.words[key] || s.expression.scansLabels)
}

func (s *Scope) readsAnnotation(key string) bool {
	return s.options.Annotation != nil && key == v1alpha1.ScopeAnnotation || s.expression != nil && s.expression.words[key]
}

func withSome(own, offered map[string]string, wanted func(key string) bool) map[string]string {
	for key, value := range offered {
		if wanted(key) {
			own = labels.Merge(own, labels.Set{key: value})
		}
	}
	return own
}
