package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Instance is a running operator.
type Instance struct {
	Scope string `json:"scope"`
	// Host is the pod or machine of the replica that is at work.
	Host string `json:"host"`
	// Lease is the namespace/name of the Lease in which it publishes its scope.
	Lease   string `json:"lease"`
	Objects int    `json:"objects"`
	// Version is empty for a release that did not publish it.
	Version string `json:"version,omitempty"`
	// Election is the namespace/name of the Lease that it leads by. It is empty if it runs without an election.
	Election string `json:"election,omitempty"`
}

// Owners has, for each object, the running instances whose scope it is in.
type Owners map[*objectgraph.Object][]scope.Registration

// OwnersIn works out the owners of every object once, since a scope may have an expression to evaluate.
func OwnersIn(graph *objectgraph.Graph) Owners {
	owners := Owners{}
	for _, object := range graph.Objects {
		owners[object] = graph.Owners(object)
	}
	return owners
}

// Instances describes the running instances, in the order of their scopes.
func (o Owners) Instances(running []scope.Registration) []Instance {
	counts := map[string]int{}
	for _, owners := range o {
		for _, owner := range owners {
			counts[owner.Lease]++
		}
	}
	instances := []Instance{}
	for _, notice := range running {
		instances = append(instances, Instance{
			Scope: notice.Scope.String(), Host: notice.Host, Lease: notice.Lease, Objects: counts[notice.Lease],
			Version: notice.Version, Election: notice.Election,
		})
	}
	slices.SortStableFunc(instances, func(x, y Instance) int { return strings.Compare(x.Scope, y.Scope) })
	return instances
}

// Assignment says in words which label and annotation assign an object to an instance.
func Assignment(object *objectgraph.Object) string {
	text := "it has no watch-filter label"
	if value, labelled := object.GetLabels()[v1alpha1.WatchFilterLabel]; labelled {
		text = fmt.Sprintf("its watch filter is %q", value)
	}
	if value, annotated := object.GetAnnotations()[v1alpha1.ScopeAnnotation]; annotated {
		text += fmt.Sprintf(" and its scope annotation is %q", value)
	}
	return text
}
