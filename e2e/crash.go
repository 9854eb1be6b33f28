package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// crashFault is a name that no fault of a scenario can have.
const crashFault = "(crash point)"

// crashPoints returns a point before and one after each write that an instance got through to a BMC by some time.
func crashPoints(h *history.History, faults []scenario.Fault, until time.Time) []scenario.CrashPoint {
	// A fault that does not stack takes a request for itself.
	takes := map[string]bool{}
	for _, f := range faults {
		takes[f.Name] = !f.Effect.Stacks()
	}
	type sort struct {
		bmc string
		op  journal.Op
	}
	counts := map[sort]int{}
	var points []scenario.CrashPoint
	for _, request := range h.Fleet.Requests {
		if !request.Op.Is(journal.Write) || !isReplica(request.Sender) || request.Blocked || takes[request.Fault] || request.Time.After(until) {
			continue
		}
		counts[sort{request.BMC, request.Op}]++
		// The op Write matches every write, so its points count them all.
		if request.Op != journal.Write {
			counts[sort{request.BMC, journal.Write}]++
		}
		for _, after := range []bool{false, true} {
			points = append(points, scenario.CrashPoint{BMC: request.BMC, Op: request.Op, Nth: counts[sort{request.BMC, request.Op}], After: after})
		}
	}
	return points
}

func isReplica(sender string) bool { return sender != "" && !history.IsActor(sender) }

// crash kills the sender of one write, and starts it again. A nil crash does nothing.
type crash struct {
	point  scenario.CrashPoint
	struck bool
}

// armCrash has the BMC hold the write, or its reply, so that the sender cannot get past the point.
func armCrash(ctx context.Context, world *lab.Lab, s *scenario.Scenario, point scenario.CrashPoint) (*crash, error) {
	if _, exists := world.BMCs[point.BMC]; !exists {
		return nil, fmt.Errorf("crash point %s: the fleet has no BMC %q", point, point.BMC)
	}
	writes := scenario.RequestFilter{BMCs: []string{point.BMC}, Op: []journal.Op{point.Op}}
	for _, instance := range s.Instances {
		writes.From = append(writes.From, instance.Name)
	}
	return &crash{point: point}, world.Do(ctx, &scenario.Step{Fault: &scenario.Fault{
		Name: crashFault, Request: writes,
		Effect: fault.Effect{Hold: !point.After, HoldReply: point.After}, Skip: point.Nth - 1, Times: 1, Yields: true,
	}})
}

func (c *crash) isPending() bool { return c != nil && !c.struck }

func isAtCrashPoint(request journal.Entry) bool { return request.Fault == crashFault }

// strike acts if the history shows the write. The fault is never cleared, so a held write is never carried out.
func (c *crash) strike(ctx context.Context, world *lab.Lab, h *history.History) error {
	if !c.isPending() {
		return nil
	}
	i := slices.IndexFunc(h.Fleet.Requests, isAtCrashPoint)
	if c.struck = i >= 0; !c.struck {
		return nil
	}
	instance, replica, _ := strings.Cut(h.Fleet.Requests[i].Sender, "/")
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

// asSeenBySteps hides a write that was stopped before it took effect, as if its sender had died before
// sending it. Otherwise no scenario that counts its writes could pass. The invariants still see it.
func (c *crash) asSeenBySteps(h *history.History) *history.History {
	if c == nil || c.point.After {
		return h
	}
	seen := *h
	seen.Fleet.Requests = slices.DeleteFunc(slices.Clone(h.Fleet.Requests), isAtCrashPoint)
	return &seen
}
