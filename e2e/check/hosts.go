package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// Host is one simulated machine at the end of a history.
type Host struct {
	BMC, Network string
	System       int
	// Object is the Server or UnmanagedServer that stands for it, as Kind/name, if there is one.
	Object string
	// Owners are the instances in whose scope that object is, or else the BMC's own.
	Owners []string
	// Power is the simulator's. State and Reason are what the object says, the latter in its Ready condition.
	Power, State, Reason string
	Ready                bool
	// Gate is open or closed for an unmanaged host, and else empty.
	Gate string
	// Offline means that the BMC is unplugged or restarting.
	Offline bool
}

// Hosts describes every machine of the fleet, in the scenario's order.
func Hosts(s *scenario.Scenario, h *history.History) (hosts []Host) {
	w, bmcOf := newWorld(s, h), BMCsOfObjects(h)
	objects := map[string][]*version{}
	for _, v := range slices.Concat(w.remaining("UnmanagedServer"), w.remaining("Server"), w.remaining("BMC"), w.remaining("Endpoint")) {
		objects[bmcOf[v.String()]] = append(objects[bmcOf[v.String()]], v)
	}
	networks := map[string]string{}
	for _, request := range h.Fleet.Requests {
		networks[request.BMC] = request.Network
	}
	for _, entry := range s.Fleet {
		for _, bmc := range entry.BMCNames() {
			state := w.lastState[bmc]
			for i, system := range state.Systems {
				host := Host{
					BMC: bmc, Network: cmp.Or(networks[bmc], entry.Network), System: i,
					Power: string(system.Power), Offline: state.Unplugged || state.Restarting,
				}
				stands := func(v *version) bool { return w.selects(v, machine{bmc, i}, system.UUID) }
				if first := slices.IndexFunc(objects[bmc], stands); first >= 0 {
					w.describeHost(&host, objects[bmc][first])
				}
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

func (w *world) describeHost(host *Host, object *version) {
	for _, instance := range w.scenario.Instances {
		if instance.Owns(object.scoped()) {
			host.Owners = append(host.Owners, instance.Name)
		}
	}
	if ready := FindCondition(object.Object, "Ready"); ready != nil {
		host.Reason, host.Ready = ready.Reason, ready.Status == "True"
	}
	switch object.Object.GetKind() {
	case "Server":
		host.Object, host.State = object.String(), object.text("status", "state")
	case "UnmanagedServer":
		host.Object, host.State, host.Gate = object.String(), "Unmanaged", "closed"
		if openings := openingsOf(object.origin()); len(openings) > 0 && openings[len(openings)-1].span.Contains(w.Taken) {
			host.Gate = "open"
		}
	}
}

// routeFields are the references that lead from an object towards its hardware, with their kinds.
var routeFields = [][2]string{
	{"serverRef", "Server"}, {"unmanagedServerRef", "UnmanagedServer"}, {"bmcRef", "BMC"}, {"BMCRef", "BMC"}, {"endpointRef", "Endpoint"},
}

// BMCsOfObjects returns the simulated BMC that each object last led to, by Kind/name or Kind/namespace/name.
// It follows references across scopes, so it says what an object is about, and not who may use it.
func BMCsOfObjects(h *history.History) map[string]string {
	addresses := newAddressBook(h.Fleet)
	bmcOf, next := map[string]string{}, map[string]string{}
	for _, change := range h.Changes {
		v := &version{Change: change}
		name := v.String()
		if bmc := addresses.heldBy(v); bmc != "" {
			bmcOf[name] = bmc
		}
		if i := slices.IndexFunc(routeFields, func(f [2]string) bool { return v.text("spec", f[0], "name") != "" }); i >= 0 {
			next[name] = path.Join(routeFields[i][1], v.text("spec", routeFields[i][0], "name"))
		}
	}
	// The longest way is from settings through a Server and a BMC to an Endpoint.
	for range 3 {
		for name, target := range next {
			if bmcOf[name] == "" && bmcOf[target] != "" {
				bmcOf[name] = bmcOf[target]
			}
		}
	}
	return bmcOf
}

// referencedNames returns the names in the references of an object's spec.
func referencedNames(v *version) (names []string) {
	spec, _ := v.field("spec").(map[string]any)
	for field := range spec {
		if name := v.text("spec", field, "name"); name != "" && strings.HasSuffix(field, "Ref") {
			names = append(names, name)
		}
	}
	return names
}
