// Package move hands a BMC, with everything that belongs to it, to another scope.
package move

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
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
	// RequireOwner makes it a refusal, and not a warning, if no other running instance would own the group.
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
	var doubt string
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
			refusal = append(refusal, spread(start, sources))
		}
		owners := graph.Owners(plan.to.moved(start))
		if len(owners) > max(1, len(graph.Owners(start))) {
			refusal = append(refusal, fmt.Sprintf("%s would be in both [%s] and [%s]", root, owners[0].Scope, owners[1].Scope))
		}
		doubt = cmp.Or(doubt, plan.doubtOfOwner(start, owners))
	}
	plan.group = slices.DeleteFunc(slices.Clone(graph.Objects), func(o *objectgraph.Object) bool { return !members[o] })
	slices.Reverse(plan.group)

	if doubt != "" && request.RequireOwner {
		refusal = append(refusal, doubt)
	} else if doubt != "" {
		plan.Warnings = append(plan.Warnings, doubt)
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

// markOf returns the destination of the unfinished move that an object is part of, or nothing.
func markOf(object *objectgraph.Object) string {
	return object.GetAnnotations()[v1alpha1.MovingAnnotation]
}

func spread(root *objectgraph.Object, sources map[string]bool) string {
	text := fmt.Sprintf("the group of %s is spread over %s", root.ID, strings.Join(slices.Sorted(maps.Keys(sources)), " and "))
	if markOf(root) != "" {
		text += "; a move to " + markOf(root) + " is running, or must be run again"
	}
	return text
}

// doubtOfOwner says what a mistyped value or key would lead to: no owner, or the same as before.
// It lists the scopes that do run, among which the one that was meant is easy to find.
func (p *Plan) doubtOfOwner(root *objectgraph.Object, owners []scope.Registration) string {
	isNew := func(owner scope.Registration) bool { return !owner.Scope.Owns(&root.Unstructured) }
	if len(owners) > 0 && (p.to.holds(root) || slices.ContainsFunc(owners, isNew)) {
		return ""
	}
	doubt := "no running instance owns objects with " + p.to.String()
	if len(owners) > 0 {
		doubt = fmt.Sprintf("with %s, %s stays with the instance that has it", p.to, root.ID)
	}
	var scopes []string
	for _, instance := range p.graph.Instances {
		scopes = append(scopes, "["+instance.Scope.String()+"]")
	}
	slices.Sort(scopes)
	return doubt + "; running: " + cmp.Or(strings.Join(scopes, ", "), "none")
}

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
			reasons = append(reasons, fmt.Sprintf("%s is shared with %s, which stays; move both at once, or give each its own", object.ID, link.From.ID))
		}
	}
	for _, link := range object.Out {
		if !members[link.To] && !p.to.holds(link.To) {
			reasons = append(reasons, fmt.Sprintf("%s reads %s, which stays", object.ID, link.To.ID))
		}
	}
	return slices.Compact(reasons)
}
