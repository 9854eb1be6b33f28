package move

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

const (
	// mostConflicts is how often a move plans anew because an object has changed under it.
	mostConflicts = 20
	pollInterval  = 100 * time.Millisecond
	// withdrawalTime bounds the tidying up after a failure or an interrupt.
	withdrawalTime = 30 * time.Second
)

// errUnfinished goes with any failure that leaves a group out of work.
var errUnfinished = errors.New("the move is unfinished; run it again, or move the group back")

// Mover carries a plan out.
type Mover struct {
	Client client.Client
	// Timeout is how long each wait for an owner may take. With Force, the move then goes on without it.
	Timeout time.Duration
	Force   bool
	// Moved is called after each object, and Say with a sentence when the move waits or is forced.
	Moved func(objectgraph.ID)
	Say   func(string)

	plan *Plan
	// begun means that objects may have changed hands, so that the old owner cannot simply go on.
	begun bool
	// drained has the requests that were acknowledged before the plan was read, which therefore lacks no child of theirs.
	drained map[objectgraph.ID]string
	forced  bool
}

// isOutdated reports whether an object of a plan has changed or gone since it was read.
func isOutdated(err error) bool { return apierrors.IsConflict(err) || apierrors.IsNotFound(err) }

// Run moves the group. It plans anew after each wait and each conflict, since the group may have grown or become busy.
func (m *Mover) Run(ctx context.Context, plan *Plan) error {
	m.plan, m.drained = plan, map[objectgraph.ID]string{}
	m.begun = slices.ContainsFunc(plan.group, func(object *objectgraph.Object) bool { return markOf(object) != "" })
	for conflicts := 0; ; {
		done, err := m.advance(ctx)
		if isOutdated(err) && conflicts < mostConflicts {
			conflicts, done, err = conflicts+1, false, pause(ctx)
		}
		if err == nil && !done {
			err = m.replan(ctx)
		}
		if err != nil {
			return m.giveUp(ctx, err)
		}
		if done {
			return nil
		}
	}
}

func (m *Mover) advance(ctx context.Context) (done bool, err error) {
	if m.plan.allowBusy {
		if drained, err := m.drain(ctx); !drained || err != nil {
			return false, err
		}
		if err := m.plan.rehearse(ctx, m.Client); err != nil {
			return false, err
		}
	}
	m.begun = true
	return true, m.plan.Apply(ctx, m.Client, m.Moved)
}

// replan starts from the hardware that is left of the group, since what the user named may have been deleted.
func (m *Mover) replan(ctx context.Context) error {
	graph, err := objectgraph.Read(ctx, m.Client)
	if err != nil {
		return err
	}
	request := Request{To: m.plan.to, AllowBusy: m.plan.allowBusy}
	for _, object := range m.plan.group {
		if IsRoot(object) && graph.Find(object.ID) != nil {
			request.Roots = append(request.Roots, object.ID)
		} else if IsRoot(object) {
			m.Say(fmt.Sprintf("Warning: %s was deleted meanwhile; what only it referred to stays behind", object.ID))
		}
	}
	plan, err := NewPlan(graph, request)
	if err != nil {
		return err
	}
	// An object that has left the group stays with its owner.
	kept := map[objectgraph.ID]bool{}
	for _, object := range plan.group {
		kept[object.ID] = true
	}
	left := slices.DeleteFunc(m.plan.inOrderOfRelease(), func(object *objectgraph.Object) bool { return kept[object.ID] })
	if err := m.withdraw(ctx, left); err != nil {
		return err
	}
	m.plan = plan
	return nil
}

// giveUp lets the old owner go on, if nothing has changed hands yet.
func (m *Mover) giveUp(ctx context.Context, cause error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawalTime)
	defer cancel()
	if errors.Is(cause, context.Canceled) {
		cause = errors.New("interrupted")
	}
	if m.begun {
		return errors.Join(cause, errUnfinished)
	}
	if err := m.withdraw(ctx, m.plan.inOrderOfRelease()); err != nil {
		return errors.Join(cause, err, errUnfinished)
	}
	return errors.Join(cause, errors.New("nothing has moved"))
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(pollInterval):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
