package fanout

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// How many failed children the status lists, and how many the message of Ready names.
const (
	mostListed = 100
	mostNamed  = 5
)

// planRollout decides which children this pass holds back, and says so in the set's status.
//
// A start is stored in that status before it is made, and stays there until the API server shows the child finished.
// So it counts although the cache is behind, its reply is lost, or another process has taken over.
// After an error, nothing starts.
func (p *pass[S, C, T, Set, Child]) planRollout(ctx context.Context, children []Child, unserved []targetKey) error {
	limits, status := p.kind.Rollout(p.set)
	if limits == nil {
		*status = nil
		return nil
	}
	members := p.members(children, unserved)
	var recorded []string
	if *status != nil {
		recorded = (*status).InProgress
	}
	places, err := p.keptPlaces(ctx, recorded, members)

	var failed []string
	p.held = map[string]bool{}
	for _, m := range members {
		if m.due {
			p.held[m.name] = true
		}
		if m.failed {
			failed = append(failed, m.name)
		}
	}
	var starts []string
	if p.stop = p.whyStopped(limits, failed); !p.stop.EndsPass() && !isFrozen(p.set) && err == nil {
		starts = choose(members, places, limits.MaxInProgress)
	}
	if len(starts) > 0 && limits.MaxFailed != nil {
		if err = p.confirmNoFailure(ctx, places); err != nil {
			starts = nil
		}
	}

	grown := false
	for _, name := range starts {
		delete(p.held, name)
		if limits.MaxInProgress != nil && !places[name] {
			places[name], grown = true, true
		}
	}
	*status = &v1alpha1.RolloutStatus{
		InProgress: slices.Sorted(maps.Keys(places)),
		Waiting:    int32(len(p.held)),
		Failed:     failed[:min(len(failed), mostListed)],
	}
	if grown {
		if err = p.client.UpdateStatus(ctx, p.set); err != nil {
			for _, name := range starts {
				p.held[name] = true
			}
		}
	}
	return err
}

// members returns what the rollout must know of each child and of each target that lacks one, in the order of their turns.
func (p *pass[S, C, T, Set, Child]) members(children []Child, unserved []targetKey) []member {
	members := make([]member, 0, len(children)+len(unserved))
	for _, child := range children {
		state, _ := p.kind.State(child)
		m := member{name: child.GetName(), target: p.kind.targetOf(child), child: child, running: p.isRunning(child)}
		m.due = state != InProgress && (!p.hasTemplate(child) || p.wantsRetry(child))
		m.startable = m.due && p.isWithinReach(m.target) && child.GetDeletionTimestamp() == nil &&
			v1alpha1.OperationOf(child) != v1alpha1.OperationIgnore && !access.IsHeldByMove(child)
		m.wasFailed = state == Failed && !m.running
		m.failed = m.wasFailed && !m.due && p.countedState(child) == Failed
		members = append(members, m)
	}
	for _, key := range unserved {
		members = append(members, member{name: p.childName(key), target: key, due: true, startable: p.isWithinReach(key)})
	}
	// The children of a set that was deleted, and made again, are still at work on its targets.
	for _, other := range p.others {
		if state, _ := p.kind.State(other); state == InProgress && other.GetDeletionTimestamp() != nil {
			members = append(members, member{name: other.GetName(), target: p.kind.targetOf(other), running: true})
		}
	}
	slices.SortStableFunc(members, byTurn)
	return members
}

// isWithinReach reports whether a child could work on its target. One that could not would only take a place.
func (p *pass[S, C, T, Set, Child]) isWithinReach(key targetKey) bool {
	target := p.targets.wanted[key]
	return target != nil && access.Suspension(target) == nil && !access.IsHeldByMove(target)
}

// isRunning reports whether a child may change hardware with no further word from the set.
func (p *pass[S, C, T, Set, Child]) isRunning(child Child) bool {
	state, observedGeneration := p.kind.State(child)
	switch {
	case state == Pending, state == AwaitingHosts, state == InProgress, observedGeneration != child.GetGeneration():
		return true
	case state == Completed, !p.takesRetry(child):
		return false
	}
	failed, policy := p.kind.Attempts(child)
	return isRetry(v1alpha1.OperationOf(child)) || lifecycle.WillRetry(child, failed, policy, p.retries)
}

// keptPlaces returns the recorded children that still take a place.
func (p *pass[S, C, T, Set, Child]) keptPlaces(
	ctx context.Context, recorded []string, members []member,
) (places map[string]bool, firstErr error) {
	byName := make(map[string]member, len(members))
	for _, m := range members {
		byName[m.name] = m
	}
	places = map[string]bool{}
	for _, name := range recorded {
		m := byName[name]
		if m.running || m.startable {
			places[name] = true
			continue
		}
		// The cache may show the child as it was before its start. If so, an event will follow.
		live, err := p.readLive(ctx, name)
		if err != nil || live != nil && (m.child == nil || live.GetResourceVersion() != m.child.GetResourceVersion()) {
			places[name], firstErr = true, cmp.Or(firstErr, err)
		}
	}
	return places, firstErr
}

// confirmNoFailure returns [scope.ErrStale] if a started child has failed, and the cache does not show that yet.
func (p *pass[S, C, T, Set, Child]) confirmNoFailure(ctx context.Context, places map[string]bool) error {
	for name := range places {
		live, err := p.readLive(ctx, name)
		if err != nil {
			return err
		}
		if live != nil && p.countedState(live) == Failed && !p.isRunning(live) && !p.wantsRetry(live) {
			return scope.ErrStale
		}
	}
	return nil
}

// readLive returns a child as the API server has it, or nil.
func (p *pass[S, C, T, Set, Child]) readLive(ctx context.Context, name string) (Child, error) {
	child := Child(new(C))
	err := p.client.Live.Get(ctx, client.ObjectKey{Name: name}, child)
	if err != nil || !metav1.IsControlledBy(child, p.set) {
		return nil, client.IgnoreNotFound(err)
	}
	return child, nil
}

// whyStopped continues if the rollout may start children.
func (p *pass[S, C, T, Set, Child]) whyStopped(limits *v1alpha1.Rollout, failed []string) loop.Outcome {
	switch {
	case limits.MaxFailed != nil && len(failed) > int(*limits.MaxFailed):
		names := strings.Join(failed[:min(len(failed), mostNamed)], ", ")
		if len(failed) > mostNamed {
			names += " and more"
		}
		return loop.Wait(v1alpha1.ReasonRolloutHalted,
			"%d Failed, and maxFailed is %d: %s; to go on, correct the template or use the operation %s",
			len(failed), *limits.MaxFailed, names, v1alpha1.OperationRetryChild)
	case limits.Paused && len(p.held) > 0:
		return loop.Wait(v1alpha1.ReasonRolloutPaused, "the rollout is paused, with %d still to start", len(p.held))
	}
	return loop.Continue()
}
