package scope

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/labels"
)

// CanOverlap reports whether an object could be in both scopes. It cannot tell expressions apart.
func (s *Scope) CanOverlap(other *Scope) bool {
	if ours, theirs := s.options.Annotation, other.options.Annotation; ours != nil && theirs != nil && *ours != *theirs {
		return false
	}
	ours, _ := s.selector.Requirements()
	theirs, _ := other.selector.Requirements()
	byKey := map[string][]labels.Requirement{}
	for _, requirement := range slices.Concat(ours, theirs) {
		byKey[requirement.Key()] = append(byKey[requirement.Key()], requirement)
	}
	for key, requirements := range byKey {
		if !canAllHold(key, requirements) {
			return false
		}
	}
	return true
}

// canAllHold tries each case that the requirements can tell apart: no label, each value named, its neighbours, and any other.
func canAllHold(key string, requirements []labels.Requirement) bool {
	cases := []labels.Set{{}, {key: "no selector can name this"}}
	for _, requirement := range requirements {
		for _, value := range requirement.ValuesUnsorted() {
			cases = append(cases, labels.Set{key: value})
			if number, err := strconv.Atoi(value); err == nil {
				cases = append(cases, labels.Set{key: strconv.Itoa(number - 1)}, labels.Set{key: strconv.Itoa(number + 1)})
			}
		}
	}
	all := labels.NewSelector().Add(requirements...)
	return slices.ContainsFunc(cases, func(set labels.Set) bool { return all.Matches(set) })
}
