package check

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// bootPrepared finds a host that is switched on before there is anything for it to boot, or that then boots something else.
func bootPrepared(w *world) []Finding {
	return w.judgeWrites(func(i int, request journal.Entry) string {
		if !switchesOn(request) && !armsBoot(request) {
			return ""
		}
		servers := w.seenHosts("Server", i)
		if len(servers) == 0 || w.wasAsked(request.Time, v1alpha1.OperationForceOnServer, servers...) {
			return ""
		}
		some := func(test func(*version, time.Time) bool) bool {
			return slices.ContainsFunc(servers, func(server *version) bool { return test(server, request.Time) })
		}
		switch {
		case armsBoot(request):
			if !some(w.bootsFromNetwork) {
				return "nothing was to boot from the network"
			}
		case !some(w.mayStart):
			return "no boot configuration was Ready for it"
		case !some(func(server *version, t time.Time) bool {
			return !w.bootsFromNetwork(server, t) || w.bootsAnything(server, t)
		}) && w.bootedFromDisk(request):
			return "the host then booted from its disk, and not from the network"
		}
		return ""
	})
}

// wasAsked reports whether an object with the name of one of these has had an operation by some time.
func (w *world) wasAsked(t time.Time, operation string, objects ...*version) bool {
	return slices.ContainsFunc(objects, func(object *version) bool {
		return anyBy(w.byName[object.String()], t, func(v *version) bool { return v.operation() == operation })
	})
}

// bootsFor returns the name of the claim or the maintenance whose boot a Server follows, or nothing during its discovery.
func bootsFor(server *version) string {
	if maintenanceOf(server) != "" && !server.isIn(v1alpha1.ServerStateInitial) {
		return maintenanceOf(server)
	}
	return claimOf(server)
}

func hasBootTemplate(maintenance *version) bool {
	return maintenance.field("spec", "serverBootConfigurationTemplate") != nil
}

// bootsFromNetwork reports whether a version of a Server is one whose host is to boot from the network.
func (w *world) bootsFromNetwork(server *version, t time.Time) bool {
	switch holder := bootsFor(server); holder {
	case "":
		return server.isIn("", v1alpha1.ServerStateInitial, v1alpha1.ServerStateDiscovery)
	case claimOf(server):
		return server.text("spec", "power") == string(v1alpha1.PowerOn)
	default:
		return anyBy(w.byName[holder], t, hasBootTemplate)
	}
}

// bootsAnything reports whether a version of a Server may be in a maintenance that does not say what to boot. A namesake of one that does counts.
func (w *world) bootsAnything(server *version, t time.Time) bool {
	return bootsFor(server) != claimOf(server) && anyBy(w.byName[bootsFor(server)], t, func(v *version) bool { return !hasBootTemplate(v) })
}

// mayStart reports whether the boot service had prepared what a version of a Server is to boot, if that is anything.
func (w *world) mayStart(server *version, t time.Time) bool {
	holder := bootsFor(server)
	return w.bootsAnything(server, t) || anyBy(w.byKind["ServerBootConfiguration"], t, func(v *version) bool {
		owner := controllerOf(v)
		isIts := owner == holder || holder == "" && owner == "Server/"+v.Object.GetNamespace()+"/"+server.Object.GetName() && server.isIn(v1alpha1.ServerStateDiscovery)
		return isIts && v.state() == string(v1alpha1.BootConfigurationReady) && v.text("spec", "serverRef", "name") == server.Object.GetName()
	})
}

// controllerOf returns the controller of an object as Kind/namespace/name, with the object's own namespace, or nothing.
func controllerOf(v *version) string {
	if owner := metav1.GetControllerOf(v.Object); owner != nil {
		return owner.Kind + "/" + v.Object.GetNamespace() + "/" + owner.Name
	}
	return ""
}

// bootedFromDisk reports whether a request started a host that nobody else has touched, and that went on to its disk.
func (w *world) bootedFromDisk(request journal.Entry) bool {
	if !request.Applied || request.Fault != "" || w.wasHandled(request.BMC) || w.wasMisled(request) || w.powerBefore(request) != simulated.Off {
		return false
	}
	for _, state := range w.Fleet.States {
		if stage := state.System(request.System).Stage; state.BMC == request.BMC && state.Time.After(request.Time) && stage != simulated.Stopped && stage != simulated.POST {
			return stage == simulated.Disk && !w.wasSwitchedBetween(request, state.Time)
		}
	}
	return false
}

func (w *world) powerBefore(request journal.Entry) simulated.Power {
	return w.stateAt(request.BMC, request.Time).System(request.System).Power
}

// wasMisled reports whether a BMC took the last override before a request, after a fault had made some form of one look wrong.
func (w *world) wasMisled(request journal.Entry) (misled bool) {
	var faulted bool
	for _, earlier := range w.Fleet.Requests {
		if earlier.Seq < request.Seq && earlier.BMC == request.BMC && earlier.Op == journal.SetBoot {
			faulted = faulted || earlier.Fault != "" && !earlier.Applied
			misled = faulted && (earlier.Applied || earlier.System != request.System && misled)
		}
	}
	return misled
}

// wasSwitchedBetween reports whether a host got another power request after one, by some time.
func (w *world) wasSwitchedBetween(request journal.Entry, until time.Time) bool {
	return slices.ContainsFunc(w.Fleet.Requests, func(other journal.Entry) bool {
		return other.Seq > request.Seq && !other.Time.After(until) && other.BMC == request.BMC && other.System == request.System && other.Op == journal.Power
	})
}
