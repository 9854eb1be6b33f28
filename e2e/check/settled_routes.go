package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	simulated "github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// endState is the objects and machines at the end of a history.
type endState struct {
	*world
	bmcs map[string]scenario.BMCValues
	// relabelled means that some object has changed its scope. What was out of sight meanwhile may rightly wait for a user.
	relabelled bool
	// rerouted means that the way from the objects to some machine has been cut or doubled, or a user has held or restarted something on it.
	rerouted bool
}

func newEndState(w *world, bmcs map[string]scenario.BMCValues) *endState {
	e := &endState{world: w, bmcs: bmcs}
	e.relabelled = slices.ContainsFunc(w.versions, func(v *version) bool {
		return v.previous != nil && v.By == "" && slices.ContainsFunc(w.scenario.Instances, func(instance scenario.Instance) bool {
			return instance.Owns(v.scoped()) != instance.Owns(v.previous.scoped())
		})
	})
	e.rerouted = e.relabelled || slices.ContainsFunc(w.versions, w.reroutes)
	return e
}

func (w *world) reroutes(v *version) bool {
	switch v.Object.GetKind() {
	case "BMCSecret":
		isAccounts := strings.HasPrefix(controllerOf(v), "BMCUser/")
		return !isAccounts && (v.Deleted || v.isDeleting() || v.previous != nil && !maps.Equal(credential.Data(v.Object), credential.Data(v.previous.Object)))
	case "Endpoint", "BMC", "Server", "UnmanagedServer":
		isLate := v.previous == nil && v.By == "" && len(w.Processes) > 0 && v.When.From.After(w.Processes[0].Life.From)
		return v.Deleted || v.isDeleting() || isLate || v.operation() != "" || isHeld(v)
	default:
		return false
	}
}

// ownerOf returns an instance that is at work and has an object in its scope, or nil.
func (e *endState) ownerOf(v *version) *scenario.Instance {
	for _, process := range e.Processes {
		if _, paused := process.PausedSince(); !paused && process.Ending == "" && e.owns(process.Sender, v.scoped()) {
			return e.scenario.Instance(history.InstanceOf(process.Sender))
		}
	}
	return nil
}

// offers reports whether the operator that owns an object has a feature.
func (e *endState) offers(v *version, feature string) bool {
	return profileOf(*e.ownerOf(v)).Offers(feature)
}

func profileOf(instance scenario.Instance) *operatorprofile.Profile {
	return cmp.Or(instance.Profile, operatorprofile.Default())
}

// live returns the object of that Kind/name or Kind/namespace/name, in any scope, or nil.
func (e *endState) live(name string) *version {
	if versions := e.byName[name]; len(versions) > 0 && versions[len(versions)-1].next == nil {
		return versions[len(versions)-1]
	}
	return nil
}

// sees reports whether the owner of one object owns another, which may be nil.
func (e *endState) sees(v, other *version) bool {
	owner := e.ownerOf(v)
	return other != nil && owner != nil && owner.Owns(other.scoped())
}

// target returns the object that a field of the spec names, if the owner can see it, or nil.
func (e *endState) target(v *version, kind string, field ...string) *version {
	ref := append([]string{"spec"}, field...)
	name := strings.ReplaceAll(kind+"/"+v.text(append(ref, "namespace")...)+"/"+v.text(append(ref, "name")...), "//", "/")
	if other := e.live(name); e.sees(v, other) {
		return other
	}
	return nil
}

// naming returns the objects of a kind, in any scope, whose reference in a field names another.
func (e *endState) naming(kind, field string, target *version) []*version {
	return slices.DeleteFunc(e.remaining(kind), func(v *version) bool { return v.text("spec", field, "name") != target.Object.GetName() })
}

func (v *version) isDeleting() bool { return v.Object.GetDeletionTimestamp() != nil }

// isHeld reports whether a user has told the operator to leave an object alone.
func isHeld(v *version) bool {
	return v.operation() == v1alpha1.OperationIgnore || v.operation() == v1alpha1.OperationIgnorePropagated || v1alpha1.IsMoving(v.Object)
}

// route is the way from an object to its hardware, and what stands in that way.
type route struct {
	// bmc is the simulated BMC that it leads to, if any, and system the host.
	bmc    string
	system redfishsim.SystemState
	// broken says which link is missing. The object then cannot be Ready.
	broken string
	// blocked means that the BMC cannot be used or is writing an image, or that a user holds something on the way.
	blocked bool
	// doubtful means that there are several right outcomes, as for two objects for one machine.
	doubtful bool
}

func (r route) isClear() bool { return r.broken == "" && !r.blocked && !r.doubtful }

func (e *endState) routeOf(v *version) route {
	switch v.Object.GetKind() {
	case "Endpoint":
		return route{bmc: v.bmc, doubtful: v.bmc == "" || e.hasTwin(v, v.bmc)}
	case "BMC":
		return e.routeOfBMC(v)
	case "Server", "UnmanagedServer":
		return e.routeOfHost(v)
	case "BMCUser", "BMCVersion":
		return e.through(v, "BMC", "bmcRef")
	case "BMCSettings":
		return e.through(v, "BMC", "BMCRef")
	case "BIOSSettings", "BIOSVersion":
		if v.text("spec", "unmanagedServerRef", "name") != "" {
			return e.through(v, "UnmanagedServer", "unmanagedServerRef")
		}
		return e.through(v, "Server", "serverRef")
	case "ServerClaim", "ServerMaintenance", "ServerBootConfiguration":
		r := e.through(v, "Server", "serverRef")
		if r.broken != "" && e.target(v, "Server", "serverRef") != nil {
			r.broken, r.doubtful = "", true // they need only the Server, and may be Ready while that is not
		}
		return r
	}
	return route{}
}

// through follows a reference. Without one, the route is clear and leads nowhere.
func (e *endState) through(v *version, kind, field string) route {
	next := e.target(v, kind, field)
	switch {
	case v.text("spec", field, "name") == "":
		return route{}
	case next == nil:
		return route{broken: "its " + kind + " is not found"}
	}
	r := e.routeOf(next)
	r.blocked, r.doubtful = r.blocked || isHeld(next), r.doubtful || next.isDeleting() || readyCondition(next).Reason == v1alpha1.ReasonRefused
	return r
}

func (e *endState) routeOfBMC(v *version) route {
	holder := v
	if v.text("spec", "endpointRef", "name") != "" {
		if holder = e.target(v, "Endpoint", "endpointRef"); holder == nil {
			return route{broken: "its Endpoint is not found"}
		}
	}
	r := e.login(v, holder.bmc, e.target(v, "BMCSecret", "bmcSecretRef"))
	r.blocked = r.blocked || holder != v && isHeld(holder)
	r.doubtful = r.doubtful || !e.lastReplacement(r.bmc).IsZero() || holder.isDeleting() || e.hasTwin(v, r.bmc)
	return r
}

// lastReplacement returns when a host of a BMC last became another, or the zero time.
func (e *endState) lastReplacement(bmc string) (last time.Time) {
	for i := range e.lastState[bmc].Systems {
		for _, r := range e.replacements[machine{bmc, i}] {
			last = later(last, r.at)
		}
	}
	return last
}

// login is the route to a simulated BMC with a secret, which may be nil.
func (e *endState) login(v *version, bmc string, secret *version) route {
	if secret == nil {
		return route{bmc: bmc, broken: "its BMCSecret is not found"}
	}
	data, state := credential.Data(secret.Object), e.lastState[bmc]
	refused := data[v1alpha1.UsernameKey] != e.bmcs[bmc].Username || data[v1alpha1.PasswordKey] != e.bmcs[bmc].Password
	isBusy := state.Unplugged || hasUpdate(state.State, simulated.FlashWriting) || e.awaitsDeadline(bmc)
	return route{bmc: bmc, doubtful: secret.isDeleting(), blocked: bmc == "" || refused || isBusy || e.isCutOff(v, bmc)}
}

// isCutOff reports whether the network stopped the last attempt of an object's owner on a BMC.
func (e *endState) isCutOff(v *version, bmc string) bool {
	for _, request := range slices.Backward(e.Fleet.Requests) {
		if request.BMC == bmc && e.owns(request.Sender, v.scoped()) {
			return request.Blocked
		}
	}
	return false
}

// hasTwin reports whether another object of that kind, or a host with an inline bmc, leads to the same address.
func (e *endState) hasTwin(v *version, bmc string) bool {
	return slices.ContainsFunc(e.holders[bmc], func(other *version) bool {
		isOwn := other == v || other.Object.GetKind() == "Endpoint" && other.Object.GetName() == v.text("spec", "endpointRef", "name")
		return other.next == nil && !isOwn
	})
}

func (e *endState) routeOfHost(v *version) route {
	r := e.through(v, "BMC", "bmcRef")
	if v.text("spec", "bmc", "address") != "" {
		r = e.login(v, v.bmc, e.target(v, "BMCSecret", "bmc", "bmcSecretRef"))
		r.doubtful = r.doubtful || e.hasTwin(v, v.bmc)
	}
	if r.bmc == "" {
		r.doubtful = true
		return r
	}
	systems := e.lastState[r.bmc].Systems
	uuid, uri := cmp.Or(v.text("spec", "systemUUID"), v.text("status", "systemUUID")), v.text("spec", "systemURI")
	i := slices.IndexFunc(systems, func(system redfishsim.SystemState) bool {
		return strings.EqualFold(system.UUID, uuid) || uuid == "" && (system.URI == uri || uri == "" && len(systems) == 1)
	})
	if i < 0 {
		r.doubtful = true
		return r
	}
	r.system = systems[i]
	r.doubtful = r.doubtful || v.annotation(v1alpha1.UnmanagedByAnnotation) != "" || len(e.hostsFor(r.bmc, i)) > 1
	return r
}

// hostsFor returns the Servers and UnmanagedServers, in any scope, that may stand for a system.
func (e *endState) hostsFor(bmc string, system int) []*version {
	return slices.DeleteFunc(slices.Concat(e.remaining("Server"), e.remaining("UnmanagedServer")), func(host *version) bool {
		leadsThere := host.bmc == bmc || e.namesBMC(host.text("spec", "bmcRef", "name"), bmc)
		return !leadsThere || !e.selects(host, machine{bmc, system}, e.lastState[bmc].Systems[system].UUID)
	})
}
