package operatorprofile

import (
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// The features that a scenario can require.
const (
	MACDatabase     = "mac-database"
	WatchFilter     = "watch-filter"
	LabelSelector   = "label-selector"
	Expression      = "scope-expression"
	ScopeAnnotation = "scope-annotation"
	Election        = "leader-election"

	Move            = "move"
	Drain           = "drain"
	ReadyConditions = "ready-conditions"
	Validation      = "validation"
	MachinePinning  = "machine-pinning"
	Reference       = "reference-behaviour"
)

// Feature is something that an operator may lack.
type Feature struct {
	Name string
	// setting, if set, returns the part of a profile that provides it. The others are listed under supports.
	setting func(*Profile) *Setting
}

// Features are all that have a meaning to bmclab. docs/other-operators.md explains them.
var Features = []Feature{
	{MACDatabase, func(p *Profile) *Setting { return p.MACDatabase }},
	{WatchFilter, func(p *Profile) *Setting { return p.WatchFilter }},
	{LabelSelector, func(p *Profile) *Setting { return p.LabelSelector }},
	{Expression, func(p *Profile) *Setting { return p.Expression }},
	{ScopeAnnotation, func(p *Profile) *Setting { return p.ScopeAnnotation }},
	{Election, func(p *Profile) *Setting { return p.Election }},
	{Move, nil},
	{Drain, nil},
	{ReadyConditions, nil},
	{Validation, nil},
	{MachinePinning, nil},
	{Reference, nil},
}

// Offers reports whether the operator has a feature.
func (p *Profile) Offers(name string) bool {
	if i := slices.IndexFunc(Features, func(f Feature) bool { return f.Name == name }); i >= 0 && Features[i].setting != nil {
		return Features[i].setting(p) != nil
	}
	return slices.Contains(p.Supports, name)
}

// UnknownFeature says what is wrong with the name of a feature, or nothing. A user's own has a slash, so that a typing error is none.
func UnknownFeature(name string) string {
	var names []string
	for _, feature := range Features {
		names = append(names, feature.Name)
	}
	if slices.Contains(names, name) || strings.Contains(name, "/") {
		return ""
	}
	return yamlfile.Unknown("feature", name, names) + " (one of your own needs a prefix, as in example.com/raid)"
}
