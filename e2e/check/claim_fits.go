package check

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// claimFits finds a binding of a Server that was not free, or that the claim did not ask for.
func claimFits(w *world) (findings []Finding) {
	for _, server := range w.edits("Server") {
		claim, before := claimOf(server), server.previous
		if claim == "" || claim == claimOf(before) || w.isReturning(server) {
			continue
		}
		why := whyNotFree(before)
		if why == "" && readyCondition(before).Status != "True" {
			why = "it was not Ready"
		} else if why == "" && w.wasWanted(server) {
			why = "a maintenance was waiting for it"
		}
		// The claim may have come from a cache, so any version of it so far will do.
		var misfit string
		if !anyBy(w.byName[claim], server.When.Until, func(v *version) bool {
			misfit = cmp.Or(whyNotFor(v, before), w.missingSecret(v, server))
			return misfit == ""
		}) {
			why = cmp.Or(why, misfit)
		}
		if why != "" {
			findings = append(findings, blame(server, fmt.Sprintf("bound %s to %s", server, claim), why))
		}
	}
	return findings
}

// isReturning reports whether a binding gives a new Server to the claim that held an earlier one of its name.
func (w *world) isReturning(binding *version) bool {
	return binding.previous.isIn("", v1alpha1.ServerStateInitial) && anyBy(w.byName[binding.String()], binding.When.From, func(v *version) bool {
		return v.Object.GetUID() != binding.Object.GetUID() && claimOf(v) == claimOf(binding)
	})
}

// whyNotFree says what keeps every claim from a version of a Server, or nothing.
func whyNotFree(server *version) string {
	switch {
	case server.isDeleting():
		return "it was being deleted"
	case isHeld(server):
		return "it was ignored or moving"
	case server.field("spec", "unclaimable") == true:
		return "it was unclaimable"
	case !server.isIn(v1alpha1.ServerStateAvailable) || claimOf(server) != "" || maintenanceOf(server) != "" || server.isParked():
		return "it was not Available"
	case !showsOff(server):
		return "it was not off"
	}
	return ""
}

// whyNotFor says what keeps one claim from a Server, or nothing.
func whyNotFor(claim, server *version) string {
	spec := decode[v1alpha1.ServerClaim](claim).Spec
	switch {
	case spec.Power != v1alpha1.PowerOn && spec.Power != v1alpha1.PowerOff:
		return "the claim's power was not valid"
	case spec.ServerRef != nil && spec.ServerRef.Name != server.Object.GetName():
		return "the claim named another Server"
	case !selectorOf(claim, "serverSelector", labels.Everything()).Matches(labels.Set(server.Object.GetLabels())):
		return "the claim's selector did not match it"
	}
	for _, taint := range decode[v1alpha1.Server](server).Spec.Taints {
		if taint.Effect == v1alpha1.TaintNoBind && !slices.ContainsFunc(spec.Tolerations, func(t v1alpha1.Toleration) bool {
			return t.Key == taint.Key && cmp.Or(t.Effect, taint.Effect) == taint.Effect && (t.Operator == v1alpha1.TolerationExists || t.Value == taint.Value)
		}) {
			return "the claim did not tolerate its taint"
		}
	}
	return ""
}

// secretsOf returns the names of the Secrets that a claim refers to.
func secretsOf(claim *version) (names []string) {
	for _, field := range []string{"ignitionSecretRef", "userDataRef"} {
		if name := claim.text("spec", field, "name"); name != "" {
			names = append(names, "Secret/"+claim.Object.GetNamespace()+"/"+name)
		}
	}
	return names
}

func (w *world) missingSecret(claim, binding *version) string {
	for _, name := range secretsOf(claim) {
		if !anyBy(w.byName[name], binding.When.Until, func(v *version) bool { return w.owns(binding.By, v.scoped()) }) {
			return "a Secret of the claim was not to be found"
		}
	}
	return ""
}

// wasWanted reports whether the binder must have known of a maintenance for its Server.
func (w *world) wasWanted(binding *version) bool {
	waits := func(v *version) bool {
		return v.text("spec", "serverRef", "name") == binding.Object.GetName() && w.owns(binding.By, v.scoped())
	}
	return slices.ContainsFunc(w.byKind["ServerMaintenance"], func(v *version) bool {
		return waits(v) && v.certain().Contains(binding.When.Until) && w.mustKnow(binding.By, v.first(waits), binding.When.From)
	})
}
