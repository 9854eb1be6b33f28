package fanout

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// pass is one pass over a set.
type pass[S, C, T any, Set loop.Object[S], Child loop.Object[C]] struct {
	client  *scope.Client
	retries int
	kind    Kind[S, C, T]
	set     Set
	targets targets
	// others has the objects of the children's kind that name a wanted target, and are not the set's.
	others []Child
	// held has the names of the children that the rollout does not start in this pass.
	held map[string]bool
	// stop ends the pass if the rollout is halted or paused.
	stop loop.Outcome
}

// run goes on after a write that fails, so that one child holds no other up.
func (p *pass[S, C, T, Set, Child]) run(ctx context.Context) (_ loop.Outcome, err error) {
	if p.targets, err = p.kind.readTargets(ctx, p.client, p.set); err != nil {
		return loop.Outcome{}, err
	}
	children, unserved, err := p.readChildren(ctx)
	if err != nil {
		return loop.Outcome{}, err
	}
	p.stop = loop.Continue()
	firstErr := p.planRollout(ctx, children, unserved)
	for _, child := range children {
		firstErr = cmp.Or(firstErr, p.updateChild(ctx, child))
	}
	for _, key := range unserved {
		firstErr = cmp.Or(firstErr, p.createChild(ctx, key))
	}
	if firstErr == nil && asksForRetry(p.set) {
		firstErr = p.client.Patch(ctx, p.set, func() { delete(p.set.GetAnnotations(), v1alpha1.OperationAnnotation) })
	}

	outcome := p.sumUp(children, unserved)
	if outcome.IsReady() && !isReady(p.set) {
		// The cache may not show yet what an earlier pass, or a user, did to a child.
		for _, child := range children {
			if err := p.client.Confirm(ctx, child); err != nil {
				return loop.Outcome{}, err
			}
		}
	}
	return outcome.WithError(firstErr), nil
}

// readChildren returns the set's children, and the wanted targets that no object of the children's kind names.
func (p *pass[S, C, T, Set, Child]) readChildren(ctx context.Context) (children []Child, unserved []targetKey, err error) {
	all, err := listShared(ctx, p.client, p.kind.ChildList)
	free := maps.Clone(p.targets.wanted)
	for _, object := range all {
		child := object.(Child)
		delete(free, p.kind.targetOf(child))
		if metav1.IsControlledBy(child, p.set) {
			children = append(children, child)
		} else if p.targets.wanted[p.kind.targetOf(child)] != nil {
			p.others = append(p.others, child)
		}
	}
	slices.SortFunc(p.others, func(a, b Child) int { return cmp.Compare(a.GetName(), b.GetName()) })
	slices.SortFunc(children, func(a, b Child) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return children, slices.SortedFunc(maps.Keys(free), compareKeys), err
}

// sumUp counts the children as they were read, before any change of this pass.
func (p *pass[S, C, T, Set, Child]) sumUp(children []Child, unserved []targetKey) loop.Outcome {
	counts := Counts{Targets: int32(len(p.targets.wanted)), Children: int32(len(children)), ByState: map[State]int32{}}
	// The message names a child that is at work before one that waits for its turn.
	var awaited, held string
	await := func(name string) {
		if p.held[name] {
			held = cmp.Or(held, name)
		} else {
			awaited = cmp.Or(awaited, name)
		}
	}
	for _, child := range children {
		state := p.countedState(child)
		counts.ByState[state]++
		if state != Completed {
			await(child.GetName())
		}
	}
	for _, key := range unserved {
		await(p.childName(key))
	}
	awaited = cmp.Or(awaited, held)
	p.kind.SetCounts(p.set, counts)

	kind, reason := scope.KindOf(Child(new(C))), p.kind.CompletedReason
	if p.stop.EndsPass() {
		return p.stop
	}
	if awaited != "" {
		return loop.Wait(v1alpha1.ReasonWaitingForChildren, "%d of %d %s are %s; %q is not",
			counts.ByState[Completed], len(children)+len(unserved), kind, reason, awaited)
	}
	for _, other := range p.others {
		if p.kind.SameGoal != nil && (!p.kind.SameGoal(p.kind.Templates(p.set, other)) || !isReady(other)) {
			return loop.Wait(v1alpha1.ReasonConflict, "%s %q is not of this set, and has not brought its target to the set's version; delete or edit it",
				kind, other.GetName())
		}
	}
	return loop.Ready(reason, "all %d %s are %s", len(children), kind, reason)
}

// countedState is a child's state with respect to the set's present spec. A result for any other spec is Pending.
func (p *pass[S, C, T, Set, Child]) countedState(child Child) State {
	state, observedGeneration := p.kind.State(child)
	switch {
	case state == InProgress, state == AwaitingHosts:
		return InProgress
	case child.GetDeletionTimestamp() != nil, p.targets.unwanted[p.kind.targetOf(child)]:
		return Pending
	case !p.hasTemplate(child):
		return Pending
	case observedGeneration != child.GetGeneration():
		return Pending
	case state == Completed && !isReady(child):
		return Pending
	}
	return state
}

// isReady reports whether Ready is true of an object's current generation.
func isReady[T any, P loop.Object[T]](object P) bool {
	ready := meta.FindStatusCondition(*object.ConditionList(), v1alpha1.ConditionReady)
	return ready != nil && ready.Status == metav1.ConditionTrue && ready.ObservedGeneration == object.GetGeneration()
}
