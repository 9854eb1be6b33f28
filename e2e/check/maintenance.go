package check

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// isUnderMaintenance reports whether a maintenance had taken a tenant's Server, by right, when a request was sent.
func (e *claimHistory) isUnderMaintenance(m machine, t tenancy, request journal.Entry) bool {
	return slices.ContainsFunc(e.servers[m], func(server *version) bool {
		name := maintenanceOf(server)
		if name == "" || name == maintenanceOf(server.previous) {
			return false
		}
		holds := func(v *version) bool { return maintenanceOf(v) == name }
		return e.within(server.runOf(holds), noticeTime, request.Sender, request.Time) &&
			(server.By == "" || server.When.From.Before(t.binding.When.Until) || e.mayTake(server, t))
	})
}

// maintenanceOf returns the name of the maintenance that holds a version of a Server, or nothing.
func maintenanceOf(server *version) string {
	return server.reference("ServerMaintenance", "serverMaintenanceRef")
}

// mayTake reports whether the maintenance that a version of a Server gives it to was enforced by a user, or approved by the tenant.
func (e *claimHistory) mayTake(taking *version, t tenancy) bool {
	then := func(span history.Span) bool {
		return span.Contains(taking.When.Until) || e.within(span, noticeTime, taking.By, taking.When.From)
	}
	approves := func(claim *version) bool {
		_, approved := claim.Object.GetLabels()[v1alpha1.MaintenanceApprovedLabel]
		return approved
	}
	approved := slices.ContainsFunc(e.byName[t.claim.String()], func(claim *version) bool { return claim.userBegan(approves) && then(claim.runOf(approves)) })
	return slices.ContainsFunc(e.byName[maintenanceOf(taking)], func(v *version) bool {
		return then(v.possible()) && e.owns(taking.By, v.scoped()) && (approved || e.isEnforcedByUser(v))
	})
}

func isEnforced(v *version) bool {
	policy := cmp.Or(v.text("spec", "policy"), v.text("spec", "serverMaintenancePolicy"), v.text("spec", templateOf(v), "serverMaintenancePolicy"))
	return policy == string(v1alpha1.MaintenanceEnforced)
}

// isEnforcedByUser follows a policy that an instance wrote up to the settings, and the set, that it copied it from.
func (w *world) isEnforcedByUser(v *version) bool {
	if !isEnforced(v) {
		return false
	}
	author := v.first(isEnforced)
	return author.By == "" || slices.ContainsFunc(v.Object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return slices.ContainsFunc(w.byKind[owner.Kind], func(parent *version) bool {
			// A parent is older than what was copied from it, so the search ends.
			return parent.Object.GetUID() == owner.UID && parent.When.From.Before(author.When.From) && w.isEnforcedByUser(parent)
		})
	})
}
