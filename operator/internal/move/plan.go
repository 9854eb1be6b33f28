// Package move hands a BMC, with everything that belongs to it, to another scope.
package move

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// Destination is a value of a label, or of the scope annotation. An empty value stands for none.
type Destination struct {
	Key, Value string
	Annotation bool
}

func (d Destination) String() string {
	if d.Value == "" {
		return "no " + d.Key
	}
	return d.Key + "=" + d.Value
}

func (d Destination) field() string {
	if d.Annotation {
		return "annotations"
	}
	return "labels"
}

// placeOf tells an empty value from an absent one, as scopes do.
func (d Destination) placeOf(object *objectgraph.Object) string {
	keys := object.GetLabels()
	if d.Annotation {
		keys = object.GetAnnotations()
	}
	if value, present := keys[d.Key]; present {
		return d.Key + "=" + value
	}
	return "no " + d.Key
}

func (d Destination) holds(object *objectgraph.Object) bool { return d.placeOf(object) == d.String() }

// Refusal lists the reasons why a group cannot be moved now.
type Refusal []string

func (r Refusal) Error() string { return "the move is refused:\n  " + strings.Join(r, "\n  ") }

// Plan is a group, and where it goes.
type Plan struct {
	to Destination
	// group has each object before those it refers to. So whatever an interrupted move leaves behind can be found again.
	group []*objectgraph.Object
	// Warnings are what the user may have to see to afterwards.
	Warnings []string
}

// NewPlan returns a [Refusal] for a group that cannot be moved.
func NewPlan(graph *objectgraph.Graph, root objectgraph.ID, to Destination) (*Plan, error) {
	start := graph.Find(root)
	if start == nil {
		return nil, fmt.Errorf("%s does not exist", root)
	}
	members, sources := gather(graph, start, to)
	plan := &Plan{to: to, group: slices.DeleteFunc(slices.Clone(graph.Objects), func(o *objectgraph.Object) bool { return !members[o] })}
	slices.Reverse(plan.group)

	var refusal Refusal
	if len(sources) > 1 {
		refusal = append(refusal, "the group is spread over "+strings.Join(slices.Sorted(maps.Keys(sources)), " and "))
	}
	for _, object := range plan.group {
		if !to.holds(object) {
			refusal = append(refusal, plan.objections(object, members)...)
		}
	}
	for _, kind := range graph.Unread {
		refusal = append(refusal, "you may not list the kind "+kind+", so a part of the group could be missed")
	}
	moved := &objectgraph.Object{Unstructured: *start.DeepCopy()}
	to.place(moved)
	owners := graph.Owners(moved)
	if len(owners) > max(1, len(graph.Owners(start))) {
		refusal = append(refusal, fmt.Sprintf("%s would be in both [%s] and [%s]", root, owners[0].Scope, owners[1].Scope))
	}
	if len(refusal) > 0 {
		return nil, refusal
	}
	if len(owners) == 0 {
		plan.Warnings = append(plan.Warnings, "no running instance owns objects with "+to.String())
	}
	for _, object := range plan.group {
		for _, source := range object.Unresolved {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s reads %s, whose name depends on a variable; move that yourself", object.ID, source))
		}
	}
	return plan, nil
}

// gather follows every reference out of the group. It follows one into the group, or a shared
// address, only from where the group is or goes: a stranger's reference gives it no part in it.
func gather(graph *objectgraph.Graph, start *objectgraph.Object, to Destination) (members map[*objectgraph.Object]bool, sources map[string]bool) {
	members, sources = map[*objectgraph.Object]bool{}, map[string]bool{}
	byAddress := graph.ByAddress()
	var candidates []*objectgraph.Object
	var join func(*objectgraph.Object)
	join = func(object *objectgraph.Object) {
		if members[object] {
			return
		}
		members[object] = true
		if !to.holds(object) {
			sources[to.placeOf(object)] = true
		}
		candidates = append(candidates, byAddress[graph.AddressOf(object)]...)
		for _, link := range object.In {
			if !objectgraph.HoldsValues(object.ID.Kind) && !onlyReads(link) {
				candidates = append(candidates, link.From)
			}
		}
		for _, link := range object.Out {
			if !onlyReads(link) {
				join(link.To)
			}
		}
	}
	for next := 0; next >= 0; {
		join(start)
		next = slices.IndexFunc(candidates, func(o *objectgraph.Object) bool { return !members[o] && (to.holds(o) || sources[to.placeOf(o)]) })
		if next >= 0 {
			start = candidates[next]
		}
	}
	return members, sources
}

// onlyReads reports whether a link takes a value from a BMC, which does not tie the two together.
func onlyReads(link objectgraph.Link) bool { return strings.HasSuffix(link.Field, ".objectFieldRef") }

// objections says why an object of the group must stay.
func (p *Plan) objections(object *objectgraph.Object, members map[*objectgraph.Object]bool) (reasons []string) {
	if why := whyBusy(object); why != "" {
		reasons = append(reasons, fmt.Sprintf("%s is busy: %s", object.ID, why))
	}
	for _, link := range object.In {
		if !members[link.From] && p.to.placeOf(link.From) == p.to.placeOf(object) {
			reasons = append(reasons, fmt.Sprintf("%s is shared with %s, which stays", object.ID, link.From.ID))
		}
	}
	for _, link := range object.Out {
		if !members[link.To] && !p.to.holds(link.To) {
			reasons = append(reasons, fmt.Sprintf("%s reads %s, which stays", object.ID, link.To.ID))
		}
	}
	return slices.Compact(reasons)
}

func whyBusy(object *objectgraph.Object) string {
	busyStates := []string{"Reserved", "Discovery", "Maintenance", "InMaintenance", "InProgress"}
	switch state := object.Text("status", "state"); {
	case object.GetDeletionTimestamp() != nil:
		return "it is being deleted"
	case slices.Contains(busyStates, state):
		return "its state is " + state
	case object.Text("status", "phase") == string(v1alpha1.PhaseBound):
		return "it is Bound"
	case object.Text("spec", "serverClaimRef", "name") != "":
		return "it is claimed"
	case object.ID.Kind == "Server" && object.Text("spec", "serverMaintenanceRef", "name") != "":
		return "a maintenance has taken it"
	case object.GetAnnotations()[v1alpha1.MaintenanceReadyAnnotation] == "true":
		return "its gate is open"
	}
	return ""
}
