package check

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// standsFor reports whether a version of a Server or UnmanagedServer leads to the host of a request.
// A request to the BMC as a whole concerns each of its hosts.
func (w *world) standsFor(host *version, request journal.Entry) bool {
	if m := (machine{request.BMC, w.systemOf(request)}); m.system >= 0 && !w.selects(host, m, w.uuidAt(m, request.Time)) {
		return false
	}
	ref := host.text("spec", "bmcRef", "name")
	return slices.ContainsFunc(w.holders[request.BMC], func(holder *version) bool {
		if ref == "" {
			return holder == host
		}
		return w.isBMC(holder, ref) && holder.possible().Contains(request.Time) && w.everSharedScope(host, holder)
	})
}

// machine is one host behind a BMC.
type machine struct {
	bmc    string
	system int
}

// replacement is a host getting another UUID, with a new board or as part of a new machine.
type replacement struct {
	at         time.Time
	uuidBefore string
}

func (w *world) uuidAt(m machine, t time.Time) string {
	for _, r := range w.replacements[m] {
		if r.at.After(t) {
			return r.uuidBefore
		}
	}
	return w.lastState[m.bmc].Systems[m.system].UUID
}

// systemOf returns the index of the system that a request concerns, or -1. The path tells even where the simulator has no resource.
func (w *world) systemOf(request journal.Entry) int {
	systems := w.lastState[request.BMC].Systems
	if request.System >= 0 && request.System < len(systems) {
		return request.System
	}
	return slices.IndexFunc(systems, func(system redfishsim.SystemState) bool {
		return strings.HasPrefix(strings.ToLower(path.Clean(request.Path))+"/", strings.ToLower(path.Clean(system.URI))+"/")
	})
}

// selects reports whether the systemUUID and systemURI of a Server or UnmanagedServer allow a machine, while it has a UUID.
func (w *world) selects(host *version, m machine, itsUUID string) bool {
	uuid, uri := host.text("spec", "systemUUID"), strings.TrimSuffix(host.text("spec", "systemURI"), "/")
	system := w.lastState[m.bmc].Systems[m.system]
	return (uuid == "" || strings.EqualFold(uuid, itsUUID)) && (uri == "" || strings.EqualFold(uri, strings.TrimSuffix(system.URI, "/")))
}

// everSharedScope tells a reference that relabelling has cut from one that never led anywhere.
func (w *world) everSharedScope(a, b *version) bool {
	return slices.ContainsFunc(w.scenario.Instances, func(instance scenario.Instance) bool {
		everOwned := func(v *version) bool {
			for v != nil && !instance.Owns(v.scoped()) {
				v = v.previous
			}
			return v != nil
		}
		return everOwned(a) && everOwned(b)
	})
}

// hostsOf returns the versions of a kind that may have stood for the host of a request when it arrived.
func (w *world) hostsOf(kind string, request journal.Entry) []*version {
	var found []*version
	for _, host := range w.byKind[kind] {
		if host.possible().Contains(request.Time) && w.standsFor(host, request) {
			found = append(found, host)
		}
	}
	return found
}

// unmanagedServerOf returns the first version of an UnmanagedServer that surely stood for the host of a request, or nil.
func (w *world) unmanagedServerOf(request journal.Entry) *version {
	for _, host := range w.hostsOf("UnmanagedServer", request) {
		stands := func(v *version) bool { return w.standsFor(v, request) }
		first := host.first(stands)
		if (history.Span{From: first.When.Until, Until: host.last(stands).certain().Until}).Contains(request.Time) {
			return first
		}
	}
	return nil
}

// isUnmanaged reports whether the host of a request surely belonged to another system.
func (w *world) isUnmanaged(request journal.Entry) bool {
	if first := w.unmanagedServerOf(request); first != nil {
		// An instance that was managing the host needs a moment to learn that it must stop.
		justDeclared := w.within(first.When, noticeTime, request.Sender, request.Time)
		return !justDeclared || len(w.hostsOf("Server", request)) == 0
	}
	return slices.ContainsFunc(w.holders[request.BMC], func(bmc *version) bool {
		if !isExternal(bmc) || !bmc.certain().Contains(request.Time) {
			return false
		}
		// A Server that an instance made after it knew better takes nothing from the other system.
		return !slices.ContainsFunc(w.hostsOf("Server", request), func(server *version) bool {
			made, since := server.origin(), bmc.first(isExternal)
			return made.By == "" || made.When.From.Before(since.When.From) ||
				since.previous != nil && w.withinForRead(since, noticeTime, made.By, made.When.From)
		})
	})
}

func isExternal(bmc *version) bool {
	return bmc.text("spec", "serverLifecycle") == string(v1alpha1.ServerLifecycleExternal)
}
