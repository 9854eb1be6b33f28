package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// These are names that no fault of a scenario can have.
const (
	crashFault  = "(crash point)"
	sweepFault  = "(sweep point)"
	expiryFault = "(expiry)"
)

// watchHold is how long a swept watch is held, from its first event. It is long against a pass, and short against a step's patience.
const watchHold = time.Second

// perturbation is a sweep's point in one run. A nil one does nothing.
type perturbation struct {
	point scenario.SweepPoint
	fault *scenario.Fault
	// fired is when the fault was seen to have fired, and done when all that follows had been done.
	fired, done time.Time
}

func newPerturbation(s *scenario.Scenario, point scenario.SweepPoint) (*perturbation, error) {
	f := &scenario.Fault{Name: sweepFault, Yields: true, Effect: map[scenario.Perturbation]fault.Effect{
		scenario.CrashBefore: {Hold: true}, scenario.CrashAfter: {HoldReply: true}, scenario.LostReply: {LoseReply: true},
		scenario.Conflict: {Status: http.StatusConflict}, scenario.WatchReleased: {Hold: true}, scenario.WatchExpired: {Hold: true},
	}[point.What]}
	if point.IsCrash() {
		f.Name = crashFault
	}
	if !point.IsWatch() {
		f.Skip, f.Times = point.Nth-1, 1
	}
	var err error
	if point.InMove {
		f.Extra.API, err = callsInMove(s, point)
	} else if point.BMC == "" {
		f.Extra.API, err = callsAt(s, point)
	} else if f.Request = (scenario.RequestFilter{BMCs: []string{point.BMC}, Op: []journal.Op{point.Op}}); !slices.Contains(s.SelectBMCs(nil, nil), point.BMC) {
		err = fmt.Errorf("the fleet has no BMC %q", point.BMC)
	}
	if err != nil {
		return nil, fmt.Errorf("point %s: %w", point, err)
	}
	for _, instance := range s.Instances {
		f.Request.From = append(f.Request.From, instance.Name)
	}
	return &perturbation{point: point, fault: f}, nil
}

func callsAt(s *scenario.Scenario, point scenario.SweepPoint) (*scenario.CallFilter, error) {
	kindName, _, isNamed := strings.Cut(point.Target, "/")
	kind := slices.IndexFunc(s.Watched, func(kind scenario.Kind) bool { return kind.Name == kindName })
	switch {
	case s.Instance(point.Instance) == nil:
		return nil, noInstance(point)
	case kind < 0:
		return nil, fmt.Errorf("there is no kind %q", kindName)
	case point.IsWatch() && !point.InMove && point.Nth > len(s.Steps):
		return nil, fmt.Errorf("the scenario has %d steps", len(s.Steps))
	}
	calls := &scenario.CallFilter{From: []string{point.Instance}, Verb: []string{point.Verb}, Kind: s.Watched[kind : kind+1], Subresource: []string{point.Subresource}}
	if !isNamed {
		return calls, nil
	}
	var ref scenario.ObjectRef
	err := ref.UnmarshalText([]byte(point.Target))
	ref.Kind = s.Watched[kind]
	calls.Object = []scenario.ObjectRef{ref}
	return calls, err
}

func noInstance(point scenario.SweepPoint) error {
	return fmt.Errorf("the scenario has no instance %q", point.Instance)
}

// callsInMove returns the watch that a point in a move holds, if it holds one.
func callsInMove(s *scenario.Scenario, point scenario.SweepPoint) (*scenario.CallFilter, error) {
	switch {
	case !slices.ContainsFunc(s.Steps, func(step scenario.Step) bool { return step.Moves() }):
		return nil, errors.New("the scenario has no move step")
	case point.IsWatch():
		return callsAt(s, point)
	case point.Instance != "" && s.Instance(point.Instance) == nil:
		return nil, noInstance(point)
	}
	return nil, nil
}

// armMove says what is to happen at a write of the plugin.
func (p *perturbation) armMove(world *lab.Lab) {
	if p == nil || !p.point.InMove {
		return
	}
	world.Sweep.At, world.Sweep.LoseReply = p.point.Nth, p.point.What == scenario.LostReply
	if p.point.IsWatch() {
		world.Sweep.Strike = func(ctx context.Context) error { return world.Do(ctx, &scenario.Step{Fault: p.fault}) }
	} else if p.point.Instance != "" {
		world.Sweep.Strike = func(ctx context.Context) error { return restart(ctx, world, p.point.Instance) }
	}
}

// arm sets the fault if its step has come. That is the start, which is step 0, for all but a watch.
func (p *perturbation) arm(ctx context.Context, world *lab.Lab, step int) error {
	if p == nil || p.point.InMove || p.point.IsWatch() && p.point.Nth != step || !p.point.IsWatch() && step != 0 {
		return nil
	}
	return world.Do(ctx, &scenario.Step{Fault: p.fault})
}

// isPending reports whether the run must wait for the point. Writes to BMCs are the same in each run, and those to the API server need not be.
func (p *perturbation) isPending() bool {
	return p != nil && p.done.IsZero() && (p.point.BMC != "" || !p.fired.IsZero())
}

// isMissed reports whether the run has not come to a point on the API server.
func (p *perturbation) isMissed(h *history.History, world *lab.Lab) bool {
	if p != nil && p.point.InMove && !p.point.IsWatch() {
		return world.Sweep.Writes() < p.point.Nth
	}
	return p != nil && p.point.BMC == "" && h.Proxy.Fired[p.fault.Name] == 0
}

// lostAnUpdate reports whether the point's crash has kept an update that was recorded from being sent.
func (p *perturbation) lostAnUpdate(s *scenario.Scenario, h *history.History) bool {
	return p != nil && p.point.IsCrash() && !p.done.IsZero() &&
		check.UpdateLostIn(history.Span{From: p.fired, Until: p.done}, s, p.asSeenBySteps(h))
}

func (p *perturbation) isAtRequest(request journal.Entry) bool { return request.Fault == p.fault.Name }

func (p *perturbation) isAtCall(call history.Call) bool {
	return call.Fault != nil && strings.HasSuffix(call.Fault.Name, p.fault.Name)
}

// advanceSweep acts on the lab: once a history shows that the point's fault has fired, it kills the sender or ends the hold.
func (t *Trial) advanceSweep(ctx context.Context, h *history.History) (err error) {
	p, world := t.perturbation, t.lab
	if p == nil || !p.done.IsZero() || h.Fleet.Fired[p.fault.Name]+h.Proxy.Fired[p.fault.Name] == 0 {
		return nil
	}
	if p.fired.IsZero() {
		p.fired = h.Taken
	}
	switch sender := p.heldSender(h); {
	case p.point.IsCrash() && sender == "", p.point.IsWatch() && h.Taken.Sub(p.fired) < watchHold:
		return nil
	case p.point.IsCrash():
		err = restart(ctx, world, sender)
	case p.point.IsWatch():
		err = p.endHold(ctx, world)
	}
	p.done = time.Now()
	return err
}

// heldSender returns the replica that waits at a crash point, or nothing. The fault is never cleared, so a held write is never carried out.
func (p *perturbation) heldSender(h *history.History) string {
	if i := slices.IndexFunc(h.Fleet.Requests, p.isAtRequest); i >= 0 {
		return h.Fleet.Requests[i].Sender
	}
	if i := slices.IndexFunc(h.Calls, p.isAtCall); i >= 0 && (p.point.What == scenario.CrashBefore || h.Calls[i].Status != 0) {
		return h.Calls[i].From
	}
	return ""
}

func restart(ctx context.Context, world *lab.Lab, sender string) error {
	instance, replica, _ := strings.Cut(sender, "/")
	for _, action := range []string{scenario.DoKill, scenario.DoStart} {
		err := world.Do(ctx, &scenario.Step{Instance: &scenario.InstanceAction{Name: instance, Replica: replica, Do: action}})
		if _, ended := errors.AsType[*lab.StepError](err); ended {
			return nil // a step has ended the sender first, and means it to stay down
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *perturbation) endHold(ctx context.Context, world *lab.Lab) error {
	if p.point.What == scenario.WatchExpired {
		expiry := &scenario.Fault{Name: expiryFault, Extra: scenario.APIFault{API: p.fault.Extra.API, Expire: true}}
		if err := world.Do(ctx, &scenario.Step{Fault: expiry}); err != nil {
			return err
		}
	}
	return world.Do(ctx, &scenario.Step{Clear: p.fault.Name})
}

// asSeenBySteps hides a write that was stopped before it took effect, as if it had never been
// sent. Otherwise no scenario that counts its writes could pass. The invariants still see it.
func (p *perturbation) asSeenBySteps(h *history.History) *history.History {
	if p == nil || p.point.What != scenario.CrashBefore && p.point.What != scenario.Conflict {
		return h
	}
	seen := *h
	seen.Fleet.Requests = slices.DeleteFunc(slices.Clone(h.Fleet.Requests), p.isAtRequest)
	seen.Calls = slices.DeleteFunc(slices.Clone(h.Calls), p.isAtCall)
	return &seen
}
