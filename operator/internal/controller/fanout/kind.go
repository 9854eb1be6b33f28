// Package fanout is the controller of every Set kind. It gives each target that a set's selectors
// match a child with the set's template, as fast as its rollout allows,
// passes operations on, and sums the children up.
package fanout

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// Kind is what one kind of set has of its own.
type Kind[Set, Child, Template any] struct {
	Targets []TargetKind[Set, Child]
	// SetList and ChildList are empty lists of the two kinds.
	SetList, ChildList client.ObjectList
	// Templates returns the template in a set's spec, and the one in a child's.
	Templates func(*Set, *Child) (wanted, actual Template)
	// SameGoal, if set, says whether two templates lead to the same. A target that the set leaves
	// to another object then keeps it from being Ready, unless that object has reached the set's goal.
	SameGoal func(wanted, actual Template) bool
	// SetTemplate puts a template into a child's spec.
	SetTemplate func(*Child, Template)
	// State returns the state in a child's status, and the generation that it is about.
	State func(*Child) (state State, observedGeneration int64)
	// Attempts returns how often a child has failed, and its limit for that.
	Attempts func(*Child) (failed int32, policy *v1alpha1.RetryPolicy)
	// Rollout returns a set's limits, which may be nil, and the place in its status that goes with them.
	Rollout func(*Set) (*v1alpha1.Rollout, **v1alpha1.RolloutStatus)
	// SetCounts puts the counts into a set's status.
	SetCounts func(*Set, Counts)
	// CompletedReason is the reason of a set that is Ready, and the children's word for [Completed].
	CompletedReason string
	// LegacyFinalizer is the finalizer that metal-operator put on the sets.
	LegacyFinalizer string
}

// TargetKind is a kind of object that a set selects, such as Server or BMC. It is cluster-scoped.
type TargetKind[Set, Child any] struct {
	// Object and List are empty values of the kind.
	Object client.Object
	List   client.ObjectList
	// Selector returns a set's selector for the kind. Nil selects nothing.
	Selector func(*Set) *metav1.LabelSelector
	// Ref returns a child's reference to a target of the kind, or nil. SetRef sets it.
	Ref    func(*Child) *v1alpha1.Reference
	SetRef func(*Child, v1alpha1.Reference)
	// NamePrefix goes before the target's name in that of its child: SET-PREFIXTARGET.
	NamePrefix string
	// NoRetry means that these children do not take the operation retry, and so would never remove it.
	NoRetry bool
}

// Counts sum a set up. Each child is in exactly one state.
type Counts struct {
	// Targets counts the objects that the selectors match, whether the set serves them or not.
	Targets  int32
	Children int32
	ByState  map[State]int32
}
