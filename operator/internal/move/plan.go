// Package move hands a BMC, with everything that belongs to it, to another scope.
package move

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// Request is a move that a user asks for.
type Request struct {
	Roots []objectgraph.ID
	To    Destination
	// AllowBusy has the old owner drain the group, so that it need not be idle.
	AllowBusy bool
	// RequireOwner makes it a refusal, and not a warning, if no running instance would own the group.
	RequireOwner bool
}

// IsRoot reports whether an object is of a kind that can name a group.
func IsRoot(object *objectgraph.Object) bool {
	return object.ID.Kind == "Endpoint" || isHardware(object)
}

func isHardware(object *objectgraph.Object) bool {
	return slices.Contains([]string{"BMC", "Server", "UnmanagedServer"}, object.ID.Kind)
}

// Plan is a group, and where it goes. The group of several roots is one, so they may share a secret.
type Plan struct {
	graph     *objectgraph.Graph
	to        Destination
	allowBusy bool
	// group has each object before those it refers to. So whatever an interrupted move leaves behind can be found again.
	group []*objectgraph.Object
	// Warnings are what the user should know before the move.
	Warnings []string
}

// NewPlan returns a [Refusal] for a group that cannot be moved.
func NewPlan(graph *objectgraph.Graph, request Request) (*Plan, error) {
	plan := &Plan{graph: graph, to: request.To, allowBusy: request.AllowBusy}
	members, byAddress := map[*objectgraph.Object]bool{}, graph.ByAddress()
	var refusal Refusal
	var ownerless bool
	for _, root := range request.Roots {
		start := graph.Find(root)
		if start == nil {
			return nil, fmt.Errorf("%s does not exist", root)
		} else if members[start] {
			continue
		}
		own, sources := gather(graph, byAddress, start, plan.to)
		maps.Copy(members, own)
		if len(sources) > 1 {
			refusal = append(refusal, fmt.Sprintf("the group of %s is spread over %s", root, strings.Join(slices.Sorted(maps.Keys(sources)), " and ")))
		}
		owners := graph.Owners(plan.to.moved(start))
		if len(owners) > max(1, len(graph.Owners(start))) {
			refusal = append(refusal, fmt.Sprintf("%s would be in both [%s] and [%s]", root, owners[0].Scope, owners[1].Scope))
		}
		ownerless = ownerless || len(owners) == 0
	}
	plan.group = slices.DeleteFunc(slices.Clone(graph.Objects), func(o *objectgraph.Object) bool { return !members[o] })
	slices.Reverse(plan.group)

	if ownerless && request.RequireOwner {
		refusal = append(refusal, plan.noOwner())
	} else if ownerless {
		plan.Warnings = append(plan.Warnings, plan.noOwner())
	}
	if refusal = append(refusal, plan.objections(members)...); len(refusal) > 0 {
		return nil, refusal
	}
	for _, object := range plan.group {
		for _, source := range object.Unresolved {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s reads %s, whose name depends on a variable; move that yourself", object.ID, source))
		}
	}
	return plan, nil
}

// noOwner lists the scopes that do run, among which a mistyped one is easy to find.
func (p *Plan) noOwner() string {
	var scopes []string
	for _, instance := range p.graph.Instances {
		scopes = append(scopes, "["+instance.Scope.String()+"]")
	}
	slices.Sort(scopes)
	return fmt.Sprintf("no running instance owns objects with %s; running: %s", p.to, cmp.Or(strings.Join(scopes, ", "), "none"))
}

// ownerOf names the instance that an object is with.
func (p *Plan) ownerOf(object *objectgraph.Object) string {
	if owners := p.graph.Owners(object); len(owners) > 0 {
		return fmt.Sprintf("the instance [%s] on %s", owners[0].Scope, owners[0].Host)
	}
	return fmt.Sprintf("the instance for objects with %s, which is not running,", p.to.placeOf(object))
}

// gather follows every reference out of the group. It follows one into the group, or a shared
// address, only from where the group is or goes: a stranger's reference gives it no part in it.
func gather(
	graph *objectgraph.Graph, byAddress map[string][]*objectgraph.Object, start *objectgraph.Object, to Destination,
) (members map[*objectgraph.Object]bool, sources map[string]bool) {
	members, sources = map[*objectgraph.Object]bool{}, map[string]bool{}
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

// objections says why the group must stay.
func (p *Plan) objections(members map[*objectgraph.Object]bool) (reasons []string) {
	var busy bool
	for _, object := range p.Pending() {
		if why := whyBusy(object); why != "" && !p.allowBusy {
			reasons, busy = append(reasons, fmt.Sprintf("%s is busy: %s", object.ID, why)), true
		}
		reasons = append(reasons, p.ties(object, members)...)
	}
	for _, kind := range p.graph.Unread {
		reasons = append(reasons, "you may not list the kind "+kind+", so a part of the group could be missed")
	}
	if busy {
		reasons = append(reasons, "to move what is busy, add --allow-busy")
	}
	return reasons
}

// ties says what ties an object of the group to those that stay.
func (p *Plan) ties(object *objectgraph.Object, members map[*objectgraph.Object]bool) (reasons []string) {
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
