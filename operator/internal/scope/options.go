package scope

import (
	"flag"
	"fmt"
	"os"
	"strconv"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Options are the settings that define a scope. An instance publishes them as JSON.
type Options struct {
	// WatchFilter is the value of the watch-filter label to own. Empty owns the objects without that label.
	WatchFilter string `json:"watchFilter,omitempty"`
	// LabelSelector replaces the watch filter.
	LabelSelector string `json:"labelSelector,omitempty"`
	// Expression narrows the scope to the objects of which it is true.
	Expression string `json:"expression,omitempty"`
	// Annotation, if set, narrows the scope to that value of the scope annotation. Empty owns the objects without it.
	Annotation *string `json:"annotation,omitempty"`
}

// BindFlags registers the options as flags.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.WatchFilter, "watch-filter", "",
		"Own exactly the objects whose label "+v1alpha1.WatchFilterLabel+" has this value. If empty, own exactly those without the label.")
	flags.StringVar(&o.LabelSelector, "watch-label-selector", "", "Own the objects that match this label selector, in place of a watch filter.")
	flags.StringVar(&o.Expression, "watch-expression", "", "Own only the objects of which this CEL expression over object.kind, object.metadata and object.spec is true.")
}

// ReadEnvironment sets Annotation if the environment switches annotation scoping on.
func (o *Options) ReadEnvironment() error {
	name, text, err := eitherVariable("ENABLE_ANNOTATION_SCOPING", "ENABLE_HOSTEDCLUSTERS_ANNOTATION_SCOPING")
	if text == "" || err != nil {
		return err
	}
	// A mistyped switch that counted as off would let a test instance own production.
	enabled, err := strconv.ParseBool(text)
	if err != nil {
		return fmt.Errorf("%s=%q must be true or false", name, text)
	}
	if enabled {
		o.Annotation = new(string)
		_, *o.Annotation, err = eitherVariable("SCOPE_ANNOTATION", "HOSTEDCLUSTERS_SCOPE_ANNOTATION")
	}
	return err
}

// IgnoresAnnotation reports whether the environment names a scope annotation that is not in force.
func (o *Options) IgnoresAnnotation() bool {
	return o.Annotation == nil && os.Getenv("SCOPE_ANNOTATION")+os.Getenv("HOSTEDCLUSTERS_SCOPE_ANNOTATION") != ""
}

func eitherVariable(own, alias string) (name, value string, err error) {
	ownValue, aliasValue := os.Getenv(own), os.Getenv(alias)
	switch {
	case ownValue == "":
		return alias, aliasValue, nil
	case aliasValue != "" && aliasValue != ownValue:
		return "", "", fmt.Errorf("%s=%q and its alias %s=%q disagree", own, ownValue, alias, aliasValue)
	}
	return own, ownValue, nil
}
