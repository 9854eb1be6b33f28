package firmware

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// readGates reads the gate of an unmanaged host, or those of all that a BMC has. A missing target is left for the lifecycle to report.
func (j *job) readGates(ctx context.Context) error {
	target := lifecycle.TargetOf(j.object)
	if is[*v1alpha1.Server](target) {
		return nil
	}
	if err := j.Client.Get(ctx, client.ObjectKeyFromObject(target), target); err != nil {
		return client.IgnoreNotFound(err)
	}
	var hosts []v1alpha1.UnmanagedServer
	var err error
	if host, isHost := target.(*v1alpha1.UnmanagedServer); isHost {
		hosts = append(hosts, *host)
	} else if hosts, err = j.Access.UnmanagedServers(ctx, target); err != nil {
		return err
	}
	for i := range hosts {
		gate, err := lifecycle.Gates{Client: j.Client, BMCs: j.Access, Clock: j.Pace.Clock}.Read(ctx, &hosts[i], j.object)
		if err != nil {
			return err
		}
		j.gates = append(j.gates, gate)
	}
	return nil
}

// openGates is the part of the window that comes before any maintenance. It continues once every gate admits the update.
// The opening in which an image was sent serves for its restart too, even past its time.
func (j *job) openGates(ctx context.Context, due lifecycle.Due) (loop.Outcome, error) {
	if j.isUnmanaged() && len(j.gates) == 0 {
		return loop.Outcome{}, scope.ErrStale // the host has only just appeared
	}
	var hosts []*v1alpha1.UnmanagedServer
	for _, gate := range j.gates {
		if err := access.HandsOff(gate.Host); err != nil {
			return loop.Outcome{}, err
		}
		if finishes := due == lifecycle.Activate && gate.IsOurs() && gate.HasTurn(); !gate.Admits() && !finishes {
			state := j.status.State
			outcome := gate.Waiting(j.run.Status, fmt.Sprintf("install version %.100q", j.spec.Version), j.otherGates())
			if j.isBusy() {
				j.status.State = state
			}
			return outcome, nil
		}
		hosts = append(hosts, gate.Host)
	}
	for _, gate := range j.gates {
		if err := gate.Take(ctx); err != nil {
			return loop.Outcome{}, err
		}
	}
	var err error
	if j.isOfBMC() {
		j.restarter, err = j.Access.AccountForHosts(ctx, j.hardware, hosts)
	}
	return loop.Continue(), err
}

func (j *job) otherGates() string {
	if len(j.gates) < 2 {
		return ""
	}
	return fmt.Sprintf("; the gates of all %d unmanaged hosts of the BMC must be open at once", len(j.gates))
}

// endsTurn has the reasons for which an update that has not failed can do no more in an opening.
var endsTurn = []string{
	v1alpha1.ReasonCompleted, v1alpha1.ReasonRebootRequired, v1alpha1.ReasonFirmwareStaged, v1alpha1.ReasonInvalidSpec,
}

// answerGates records as spent each opening that the update is done with, and returns the gates that it is to leave.
//
// It keeps an opening while it waits for a BMC, a maintenance or another gate, until that expires.
// While an image is written it keeps it even longer, since the host's owner takes a closed gate as leave to reboot.
func (j *job) answerGates(ctx context.Context, outcome loop.Outcome) (answered []*lifecycle.Gate, err error) {
	isDone := j.status.State == v1alpha1.FirmwareFailed || slices.Contains(endsTurn, outcome.Reason) ||
		j.lacksSecret && outcome.Reason == v1alpha1.ReasonNotFound
	var spent []string
	for _, gate := range j.gates {
		if access.HandsOff(gate.Host) != nil {
			continue
		}
		answers := gate.HasTurn() && !j.isBusy() && (isDone || gate.HasExpired())
		if answers || gate.HasTurn() && j.isBusy() {
			if err := gate.Take(ctx); err != nil {
				return nil, err
			}
		}
		if answers || gate.IsOurs() && !gate.HasTurn() {
			answered, spent = append(answered, gate), append(spent, gate.Opening())
		}
	}
	// An older record does no harm, and taking it out would cost a write.
	if len(spent) > 0 {
		j.status.SpentOpenings = spent
	}
	return answered, nil
}

// leaveForGood ends the turn of an update that is being deleted. Like any other, it records that first.
func (j *job) leaveForGood(ctx context.Context, gate *lifecycle.Gate) error {
	if !gate.IsOurs() {
		return nil
	}
	if gate.HasTurn() {
		j.status.SpentOpenings = append(j.status.SpentOpenings, gate.Opening())
		if err := j.Client.UpdateStatus(ctx, j.object); err != nil {
			return err
		}
	}
	return gate.Leave(ctx)
}
