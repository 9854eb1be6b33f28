package explore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// The slips here are those that an operator can survive. One that it cannot see, such as a
// tenant in another scope whose Server is then deleted, would be a false alarm.

// routeKinds lead to a machine, or say who has it.
var routeKinds = list("BMCSecret", "Endpoint", "BMC", "Server", "UnmanagedServer", "ServerClaim")

// wasRelabelled reports whether a machine's objects may be in several scopes, or look so to a cache.
func (t *turn) wasRelabelled(bmc string) bool {
	return slices.ContainsFunc(t.moves, func(m move) bool { return m.bmc == bmc && has([]move{m}, "relabel", "move", "move-busy") })
}

// isPlain reports whether a machine's objects are as they were enrolled, with none deleted or doubled.
func (t *turn) isPlain(bmc string) bool {
	return bmc != "" && len(t.on(bmc, "Server", "UnmanagedServer")) > 0 && !slices.ContainsFunc(t.moves, func(m move) bool {
		return m.bmc == bmc && has([]move{m}, "delete-server", "delete-bmc", "duplicate", "declare-unmanaged", "replace")
	})
}

// deletes draws an object of some kinds. It spares the secrets of accounts, whose passwords would be lost through no fault of an operator.
func deletes(kinds ...string) func(*turn) *move {
	return func(t *turn) *move {
		return t.about(t.anyWhere(func(o *object) bool {
			bmc, leadsThere := t.machineOf(o), o.GetKind() != "ServerClaim" && slices.Contains(routeKinds, o.GetKind())
			return !leadsThere || bmc != "" && !t.wasRelabelled(bmc)
		}, kinds...), "delete: {object: %s}")
	}
}

func credentialsOf(bmc string) string {
	return fmt.Sprintf(`stringData: {username: "${bmc.%[1]s.username}", password: "${bmc.%[1]s.password}"}`, bmc)
}

func bmcSpec(bmc string, more ...string) []string {
	return indented("spec:", append(list(
		fmt.Sprintf(`access: {ip: "${bmc.%[1]s.ip}", macAddress: "${bmc.%[1]s.mac}"}`, bmc),
		fmt.Sprintf(`protocol: {name: Redfish, port: "${bmc.%s.port}"}`, bmc),
		fmt.Sprintf("bmcSecretRef: {name: %s}", bmc),
	), more...)...)
}

func hostSpec(bmc string) string {
	return fmt.Sprintf(`spec: {bmcRef: {name: %[1]s}, systemUUID: "${bmc.%[1]s.uuid}"}`, bmc)
}

// enrolAgain brings back an object that the lab had created.
func (t *turn) enrolAgain() *move {
	var moves []*move
	for _, bmc := range slices.Sorted(maps.Keys(t.bmcs)) {
		again := func(kind string, fields ...string) {
			if o := t.objects[kind+"/"+bmc]; o != nil && o.gone {
				moves = append(moves, t.apply(o, kind, bmc, fields...))
			}
		}
		switch (world{Fleet: t.scenario.Fleet}).entryOf(bmc).Enroll {
		case scenario.EnrollEndpoint:
			again("Endpoint", fmt.Sprintf(`spec: {ip: "${bmc.%[1]s.ip}", macAddress: "${bmc.%[1]s.mac}"}`, bmc))
		case scenario.EnrollBMC:
			again("BMCSecret", credentialsOf(bmc))
			again("BMC", bmcSpec(bmc)...)
		case scenario.EnrollUnmanaged:
			again("BMCSecret", credentialsOf(bmc))
			again("BMC", bmcSpec(bmc, "serverLifecycle: External")...)
			again("UnmanagedServer", hostSpec(bmc))
		}
	}
	return pick(t.dice, moves)
}

// enrolledBMC returns a BMC object that is named after its machine, which has stayed in one scope, or nil.
func (t *turn) enrolledBMC() *object {
	return t.anyWhere(func(o *object) bool { return t.machineOf(o) == o.GetName() && !t.wasRelabelled(o.GetName()) }, "BMC")
}

func (t *turn) duplicate() *move {
	bmc := t.enrolledBMC()
	name := t.machineOf(bmc)
	if chance(t.dice, 0.5) {
		return t.apply(bmc, "Server", t.freeName("Server", name+"-again"), hostSpec(name))
	}
	return t.apply(bmc, "BMC", t.freeName("BMC", name+"-again"), bmcSpec(name)...)
}

func (t *turn) declareUnmanaged() *move {
	bmc := t.enrolledBMC()
	return t.apply(bmc, "UnmanagedServer", t.freeName("UnmanagedServer", t.machineOf(bmc)+"-legacy"), hostSpec(t.machineOf(bmc)))
}

// otherInstance returns one that does not own an object, or nil.
func (t *turn) otherInstance(o *object) *scenario.Instance {
	var others []*scenario.Instance
	for i := range t.scenario.Instances {
		if instance := &t.scenario.Instances[i]; o != nil && instance != t.ownerOf(o) {
			others = append(others, instance)
		}
	}
	return pick(t.dice, others)
}

// relabel gives one object to another instance. More often than not, it goes on with a machine that is split.
func (t *turn) relabel() *move {
	objects := where(t.all(append(list("BIOSSettings", "BIOSVersion", "BMCVersion", "BMCUser", "ServerMaintenance"), routeKinds...)...), func(o *object) bool { return t.isPlain(t.machineOf(o)) })
	if begun := where(slices.Clone(objects), func(o *object) bool {
		return t.wasRelabelled(t.machineOf(o)) && !slices.ContainsFunc(t.moves, func(m move) bool { return m.action == "relabel" && m.object == o.ref() })
	}); len(begun) > 0 && chance(t.dice, 0.7) {
		objects = begun
	}
	o := pick(t.dice, objects)
	to := t.otherInstance(o)
	if to == nil {
		return nil
	}
	oldLabels, oldAnnotations := t.marksOf(t.ownerOf(o))
	labels, annotations := t.marksOf(to)
	if set := difference(oldLabels, labels); len(set) > 0 {
		return t.about(o, "label: {object: %s, set: %s}", flowMap(set))
	}
	if set := difference(oldAnnotations, annotations); len(set) > 0 {
		return t.about(o, "annotate: {object: %s, set: %s}", flowMap(set))
	}
	return nil
}

// difference returns the keys to set, and with an empty value those to remove.
func difference(old, wanted map[string]string) map[string]string {
	set := map[string]string{}
	for key := range old {
		set[key] = ""
	}
	maps.Copy(set, wanted)
	maps.DeleteFunc(set, func(key, value string) bool { return old[key] == value })
	return set
}

func (t *turn) moveMachine() *move { return t.moveWith("") }

// moveBusyMachine gives up soon, since a fault or an earlier move may keep the owner from answering.
func (t *turn) moveBusyMachine() *move { return t.moveWith(", allowBusy: true, within: 3s") }

func (t *turn) moveWith(keys string) *move {
	bmc := t.anyWhere(func(o *object) bool { return t.isPlain(t.machineOf(o)) }, "BMC")
	if to := t.otherInstance(bmc); to != nil {
		return t.about(bmc, "move: {object: %s, to: %s%s}", scalar(to.Name), keys)
	}
	return nil
}

func (t *turn) mistypePassword() *move {
	secret := t.anyWhere(func(o *object) bool { return t.machineOf(o) != "" }, "BMCSecret")
	return t.about(secret, `patch: {object: %s, merge: {data: null, stringData: {username: "${bmc.%s.username}", password: Mistyped-1}}}`, t.machineOf(secret))
}

func (t *turn) acceptReplacement() *move {
	bmc := t.anyWhere(func(o *object) bool {
		return slices.ContainsFunc(t.moves, func(m move) bool { return m.action == "replace" && m.bmc == t.machineOf(o) })
	}, "BMC")
	return t.annotate(bmc, v1alpha1.OperationAnnotation, v1alpha1.OperationAcceptReplacement)
}
