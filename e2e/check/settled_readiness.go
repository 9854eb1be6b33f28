package check

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// missingOfRule finds a Server that lacks a rule's taint, or that keeps one which an instance has set and no rule wants.
func (e *endState) missingOfRule(rule *version, _ route) Finding {
	taint, someHeld := taintOf(rule), false
	for _, server := range e.remaining("Server") {
		isWanted := func(other *version) bool {
			return taintOf(other) == taint && (isHeld(other) || !e.sees(other, server) || wantsTaint(other, server))
		}
		tainted := func(v *version) bool { return slices.Contains(decode[v1alpha1.Server](v).Spec.Taints, taint) }
		switch {
		case !e.sees(rule, server):
		case isHeld(server):
			someHeld = true
		case wantsTaint(rule, server) && !tainted(server):
			return unreached("has not tainted a Server that does not meet it (%s)", server)
		case tainted(server) && server.first(tainted).By != "" && !e.relabelled && !slices.ContainsFunc(e.remaining("ServerReadinessRule"), isWanted):
			return leftOver("keeps its taint on a Server that needs none (%s)", server)
		}
	}
	if someHeld {
		return Finding{}
	}
	return e.mustBeReady(rule)
}

func taintOf(rule *version) v1alpha1.Taint {
	return decode[v1alpha1.ServerReadinessRule](rule).Spec.Taint
}

func wantsTaint(rule, server *version) bool {
	spec, conditions := decode[v1alpha1.ServerReadinessRule](rule).Spec, decode[v1alpha1.Server](server).Status.Conditions
	if !selectorOf(rule, "serverSelector", labels.Nothing()).Matches(labels.Set(server.Object.GetLabels())) ||
		spec.EnforcementMode == v1alpha1.EnforcementBootstrapOnly && hasBootstrapped(rule, server) {
		return false
	}
	return slices.ContainsFunc(spec.Conditions, func(required v1alpha1.ConditionRequirement) bool {
		return !meta.IsStatusConditionPresentAndEqual(conditions, required.Type, required.RequiredStatus)
	})
}

// hasBootstrapped knows a name that does not fit an annotation's key only by its start.
func hasBootstrapped(rule, server *version) bool {
	const room, kept = 43, 33
	name := rule.Object.GetName()
	for key, value := range server.Object.GetAnnotations() {
		noted, found := strings.CutPrefix(key, v1alpha1.BootstrapCompletedAnnotationPrefix)
		if found && value == "true" && (noted == name || len(name) > room && strings.HasPrefix(noted, name[:kept])) {
			return true
		}
	}
	return false
}
