// Package audit finds what is wrong with the way a cluster is sharded.
package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// The types of finding.
const (
	NoOwner        = "NoOwner"
	TwoOwners      = "TwoOwners"
	CrossReference = "CrossReference"
	SharedAddress  = "SharedAddress"
	UnfinishedMove = "UnfinishedMove"
)

// Report is the result of an audit.
type Report struct {
	Instances []Instance `json:"instances"`
	Findings  []Finding  `json:"findings"`
	// Unread lists the kinds that the user may not list, and that were left out.
	Unread []string `json:"unread,omitempty"`
}

// Finding is one problem.
type Finding struct {
	Type   string `json:"type"`
	Object string `json:"object"`
	Detail string `json:"detail"`
}

type auditor struct {
	Report
	owners Owners
}

// Of audits a cluster.
func Of(graph *objectgraph.Graph) Report {
	owners := OwnersIn(graph)
	report := Report{Instances: owners.Instances(graph.Instances), Findings: []Finding{}, Unread: graph.Unread}
	a := auditor{Report: report, owners: owners}
	for _, object := range graph.Objects {
		a.checkOwners(object)
		a.checkReferences(object)
	}
	addresses := graph.ByAddress()
	for _, address := range slices.Sorted(maps.Keys(addresses)) {
		a.checkAddress(address, addresses[address])
	}
	return a.Report
}

func (a *auditor) find(kind string, object *objectgraph.Object, format string, args ...any) {
	a.Findings = append(a.Findings, Finding{Type: kind, Object: object.ID.String(), Detail: fmt.Sprintf(format, args...)})
}

func (a *auditor) checkOwners(object *objectgraph.Object) {
	if access.IsHeldByMove(object) {
		a.find(UnfinishedMove, object, "no instance works on it until the move is run again")
	}
	switch owners := a.owners[object]; {
	case len(owners) == 0:
		detail := Assignment(object)
		if slices.ContainsFunc(object.GetFinalizers(), func(name string) bool { return strings.HasPrefix(name, v1alpha1.Group) }) {
			detail += "; its finalizer will block its deletion"
		}
		a.find(NoOwner, object, "%s", detail)
	// Values are only read, so instances may share them.
	case len(owners) > 1 && !objectgraph.HoldsValues(object.ID.Kind):
		a.find(TwoOwners, object, "it is in %s", a.scopesOf(object))
	}
}

// checkReferences names each target once, however many fields lead to it.
func (a *auditor) checkReferences(object *objectgraph.Object) {
	named := map[*objectgraph.Object]bool{}
	for _, link := range object.Out {
		blind := slices.ContainsFunc(a.owners[object], func(owner scope.Registration) bool { return !owner.Scope.Owns(&link.To.Unstructured) })
		if blind && !named[link.To] {
			named[link.To] = true
			a.find(CrossReference, object, "it is in %s, and %s names %s in %s", a.scopesOf(object), link.Field, link.To.ID, a.scopesOf(link.To))
		}
	}
}

func (a *auditor) checkAddress(address string, holders []*objectgraph.Object) {
	holders = slices.DeleteFunc(holders, func(holder *objectgraph.Object) bool { return len(a.owners[holder]) == 0 })
	for _, holder := range holders {
		if first := holders[0]; a.scopesOf(holder) != a.scopesOf(first) {
			a.find(SharedAddress, holder, "it is in %s, and %s in %s has the address %s too", a.scopesOf(holder), first.ID, a.scopesOf(first), address)
		}
	}
}

func (a *auditor) scopesOf(object *objectgraph.Object) string {
	var scopes []string
	for _, owner := range a.owners[object] {
		scopes = append(scopes, "["+owner.Scope.String()+"]")
	}
	if len(scopes) == 0 {
		return "no scope"
	}
	slices.Sort(scopes)
	return strings.Join(scopes, " and ")
}
