// Package status tells whoever is on call what runs in a cluster, and what needs attention.
package status

import (
	"slices"
	"time"

	"github.com/bmclab-dev/bmclab/operator/internal/audit"
)

// The reasons that are not taken from a condition.
const (
	// NoStatus is for an object that has no Ready condition.
	NoStatus = "NoStatus"
	// Outdated is for an object that was Ready for an earlier spec.
	Outdated = "Outdated"
	// Finalizers is for an object whose deletion they hold up.
	Finalizers = "Finalizers"
	Moving     = "Moving"
	GateOpen   = "GateOpen"
)

// Report is the state of a cluster at one time. Each list of items has the oldest first.
type Report struct {
	Time      time.Time  `json:"time"`
	Instances []Instance `json:"instances"`
	Unowned   []Shard    `json:"unowned"`

	NotReady    []Item `json:"notReady"`
	Deleting    []Item `json:"deleting"`
	Moving      []Item `json:"moving"`
	OpenGates   []Item `json:"openGates"`
	FailingBMCs []Item `json:"failingBMCs"`
	SlowBMCs    []Item `json:"slowBMCs"`

	// Younger counts the items that were left out for their age.
	Younger int `json:"younger,omitempty"`
	// Unread lists the kinds that the user may not list, and that were left out.
	Unread []string `json:"unread,omitempty"`
}

// Instance is a running operator, with what it owns.
type Instance struct {
	audit.Instance
	Counts
}

// Shard is the objects that are assigned alike, and that no running instance owns.
type Shard struct {
	// Assignment says what its objects' label and annotation are.
	Assignment string `json:"assignment"`
	// Example names one of the objects.
	Example string `json:"example"`
	Objects int    `json:"objects"`
	Counts
}

// Counts are the objects of an instance or a shard.
type Counts struct {
	Kinds    map[string]int `json:"kinds"`
	NotReady int            `json:"notReady"`
}

// Item is an object that needs attention.
type Item struct {
	// Object is KIND/NAME, or KIND/NAMESPACE/NAME.
	Object  string `json:"object"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Since is when it began, or zero if that cannot be known.
	Since time.Time `json:"since,omitzero"`
	// OrEarlier means that it may have begun before Since.
	OrEarlier bool `json:"orEarlier,omitempty"`
}

// section is one list of items, with its heading.
type section struct {
	title string
	items *[]Item
}

func (r *Report) sections() []section {
	return []section{
		{"Not Ready", &r.NotReady}, {"Stuck deleting", &r.Deleting}, {"Being moved", &r.Moving},
		{"Open gates", &r.OpenGates}, {"Failing BMCs", &r.FailingBMCs}, {"Slow BMCs", &r.SlowBMCs},
	}
}

// NeedsAttention reports whether no instance runs, or anything but instances is listed.
func (r *Report) NeedsAttention() bool {
	for _, section := range r.sections() {
		if len(*section.items) > 0 {
			return true
		}
	}
	return len(r.Instances) == 0 || len(r.Unowned) > 0
}

// DropYoungerThan leaves out the items that began less than age ago. One of unknown age stays, and so do the counts.
func (r *Report) DropYoungerThan(age time.Duration) {
	for _, section := range r.sections() {
		before := len(*section.items)
		*section.items = slices.DeleteFunc(*section.items, func(item Item) bool {
			return age > 0 && r.Time.Sub(item.Since) < age
		})
		r.Younger += before - len(*section.items)
	}
}
