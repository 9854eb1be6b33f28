package check

import (
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
)

// rivalsOf returns the objects in one scope that want the same as one of them, which is among them.
func (e *endState) rivalsOf(v *version, r route) []*version {
	same := func(other *version, fields ...string) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return other.text("spec", field, "name") != v.text("spec", field, "name") })
	}
	return slices.DeleteFunc(e.remaining(v.Object.GetKind()), func(other *version) bool {
		switch v.Object.GetKind() {
		case "BIOSSettings", "BMCSettings", "BIOSVersion", "BMCVersion", "BMCUser":
			return !e.sees(v, other) || !same(other, "serverRef", "unmanagedServerRef", "BMCRef", "bmcRef") || other.text("spec", "userName") != v.text("spec", "userName")
		case "BMC":
			return !e.sees(v, other) || e.routeOf(other).bmc != r.bmc || isExternal(other) != isExternal(v)
		case "Server", "UnmanagedServer":
			return !e.sees(v, other) || e.routeOf(other).bmc != r.bmc || r.system.URI == "" || e.routeOf(other).system.URI != r.system.URI
		default:
			return true
		}
	})
}

// oneAtWork finds rivals of which several are Ready, or changes for one target of which each has given way.
func (e *endState) oneAtWork(v *version, r route) Finding {
	if r.bmc == "" || r.broken != "" || r.blocked || !e.offers(v, operatorprofile.Reference) {
		return Finding{}
	}
	rivals := e.rivalsOf(v, r)
	if len(rivals) < 2 || slices.ContainsFunc(rivals, func(rival *version) bool { return isHeld(rival) || rival.isDeleting() }) {
		return Finding{}
	}
	ready := slices.DeleteFunc(slices.Clone(rivals), func(rival *version) bool { return readyCondition(rival).Status != "True" })
	yields := func(rival *version) bool { return readyCondition(rival).Reason == v1alpha1.ReasonConflict }
	switch {
	case len(ready) > 1 && !isExternal(v):
		return untrue("has a rival, and both are Ready")
	case r.isClear() && !e.relabelled && all(rivals, yields) && v.text("spec", "userName") != e.bmcs[r.bmc].Username:
		return unreached("has a rival, and each gives way to the other")
	}
	return Finding{}
}
