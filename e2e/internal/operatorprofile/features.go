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
	ReadyConditions = "ready-conditions"
	Validation      = "validation"
	MachinePinning  = "machine-pinning"
	Reference       = "reference-behaviour"
)

// Feature is something that an operator may lack.
type Feature struct {
	Name, Meaning string
	// setting, if set, returns the part of a profile that provides it. The others are listed under supports.
	setting func(*Profile) *Setting
}

// Features are all that have a meaning to bmclab.
var Features = []Feature{
	{MACDatabase, "It enrols Endpoints from a MAC database.", func(p *Profile) *Setting { return p.MACDatabase }},
	{WatchFilter, "It owns the objects with one value of the watch-filter label, or without a filter those that lack the label.", func(p *Profile) *Setting { return p.WatchFilter }},
	{LabelSelector, "It owns the objects that match a label selector.", func(p *Profile) *Setting { return p.LabelSelector }},
	{Expression, "A CEL expression narrows its scope.", func(p *Profile) *Setting { return p.Expression }},
	{ScopeAnnotation, "The scope annotation narrows its scope.", func(p *Profile) *Setting { return p.ScopeAnnotation }},
	{Election, "Its replicas elect a leader.", func(p *Profile) *Setting { return p.Election }},
	{Move, "It leaves alone what `kubectl metal move` is moving.", nil},
	{ReadyConditions, "Every kind with a status has a Ready condition, with the reasons of bmclab's operator.", nil},
	{Validation, "Its CRDs alone refuse a bad object, with no webhook.", nil},
	{MachinePinning, "It writes nothing to another machine at a known address, until the operation `accept-replacement`.", nil},
	{Reference, "It behaves as bmclab's operator does where the API leaves a choice: in its requests, back-offs, events and annotations.", nil},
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
